"""The full contact manifold of two convex shapes, from one pair of witness points.

GJK and EPA give one point, but a body needs several to rest without rocking. So the supporting face
of one shape (the incident face) is clipped against that of the other (the reference face), by
Sutherland-Hodgman clipping.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula
from physics.geometry.narrowphase.boxes import ALIGNED_COSINE
from physics.geometry.narrowphase.epa import FACET_CAPACITY, Facet
from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.narrowphase.manifold import (
    Manifold,
    ManifoldPoint,
    clip,
    keep_within,
    single_point,
)
from physics.geometry.narrowphase.sat import PARALLEL_SINE
from physics.geometry.narrowphase.supporting_faces import (
    face_normal,
    supporting_polygon,
    supporting_segment,
)
from physics.geometry.shapes.convex import Convex, as_primitive, gap_along
from physics.geometry.shapes.polytopes import MAX_FACE_VERTICES
from physics.geometry.shapes.primitive import (
    CURVED_KINDS,
    CYLINDER,
    PLANE,
    SPHERE,
    follow_normal,
)
from physics.maths.scalar import clamp, sign
from physics.maths.vector import ZERO, Vec3, across, lerp

# Clipping two faces gives at most 2 × MAX_FACE_VERTICES points, or a few more with rounding.
CLIP_CAPACITY = 8 * MAX_FACE_VERTICES


class Workspace(NamedTuple):
    """Temporary tables for the general narrow phase. Its result is left in ``points``."""

    points: Table[ManifoldPoint]
    scratch: Table[ManifoldPoint]
    reference: Table[ManifoldPoint]
    facets: Table[Facet]


def new_workspace() -> Workspace:
    points, scratch, reference = (Table(ManifoldPoint, CLIP_CAPACITY) for _ in range(3))
    return Workspace(points, scratch, reference, Table(Facet, FACET_CAPACITY))


@formula
def cylinder_side_normal(cylinder: Convex, other: Convex, direction: Vec3) -> Vec3:
    """The contact normal if a cylinder touches with its curved side, or else zero."""
    axis = cylinder.axes.y
    start, end = supporting_segment(other, -direction)
    normal = axis.cross(end - start)
    crosses = normal.length() > PARALLEL_SINE * (end - start).length()
    if not crosses or abs(normal.normalised().dot(direction)) < 1 - 1e-6:
        is_round = other.kind in CURVED_KINDS and not crosses
        normal = across((other.position if is_round else start) - cylinder.position, axis)
    return normal.normalised() * sign(normal.dot(direction)) if normal.length() > 0 else ZERO


@formula
def refine_normal(a: Convex, b: Convex, witness: WitnessPoints, bias: float) -> tuple[Vec3, float]:
    """Prefer a face normal, unless it is worse by more than ``bias``. Also returns the separation.

    GJK and EPA leave a small error in the normal, which would make a resting body drift or jitter.
    """
    for is_a in (True, False):
        own, other, side = (a, b, 1.0) if is_a else (b, a, -1.0)
        normal = face_normal(own, witness.normal * side) * side
        if normal.dot(witness.normal) > ALIGNED_COSINE:
            separation = gap_along(a, b, normal)
            if separation >= witness.separation - bias:
                return normal, separation
    best, max_separation = witness.normal, gap_along(a, b, witness.normal)
    for is_a in (True, False):
        own, other, side = (a, b, 1.0) if is_a else (b, a, -1.0)
        if own.kind == CYLINDER:
            normal = cylinder_side_normal(own, other, witness.normal * side) * side
            if normal != ZERO and gap_along(a, b, normal) >= max_separation:
                best, max_separation = normal, gap_along(a, b, normal)
    return best, max_separation


@formula
def clip_segment(points: Table[ManifoldPoint], outward: Vec3, limit: float) -> int:
    """``clip`` for a segment. Treated as a polygon, it would cross the plane twice."""
    start, end = points[0].position, points[1].position
    start_distance, end_distance = start.dot(outward) - limit, end.dot(outward) - limit
    if start_distance > 0 and end_distance > 0:
        return 0
    if start_distance > 0 or end_distance > 0:
        crossing = lerp(start, end, start_distance / (start_distance - end_distance))
        points[0 if start_distance > 0 else 1].position = crossing
    return 2


@formula
def clip_to_reference_face(
    workspace: Workspace, size: int, vertex_count: int, normal: Vec3, tolerance: float
) -> int:
    """Clip to the reference face's side planes, which are parallel to the contact normal."""
    points, scratch, reference, _ = workspace
    origin = reference[0].position
    winding = (reference[1].position - origin).cross(reference[2].position - origin)
    up = normal * sign(winding.dot(normal))
    for index in range(vertex_count):
        start, end = reference[index].position, reference[(index + 1) % vertex_count].position
        outward = (end - start).cross(up)
        limit = start.dot(outward) + tolerance * outward.length()
        if size == 2:
            size = clip_segment(points, outward, limit)
        else:
            size = clip(points, size, outward, limit, scratch)
            for row in range(size):
                points[row].position = scratch[row].position
    return size


@formula
def clip_faces(
    reference: Convex,
    incident: Convex,
    face: Vec3,
    normal: Vec3,
    tolerance: float,
    workspace: Workspace,
) -> int:
    """Clip the incident core's supporting face, and project it onto the reference core's face."""
    size, origin = supporting_polygon(incident, -normal, workspace.points), reference.position
    if reference.kind != PLANE:
        vertex_count = supporting_polygon(reference, normal, workspace.reference)
        size = clip_to_reference_face(workspace, size, vertex_count, normal, tolerance)
        origin = workspace.reference[0].position
    for index in range(size):
        point = workspace.points[index]
        point.gap = (point.position - origin).dot(face) / normal.dot(face)
        point.position -= normal * point.gap
    return size


@formula
def curvature_radius(convex: Convex) -> float:
    """The radius of a shape's curved surface, or 0 if it has none."""
    return convex.half_size.x if convex.kind == CYLINDER else convex.radius


@formula
def clip_parallel_segments(a: Convex, b: Convex, normal: Vec3, points: Table[ManifoldPoint]) -> int:
    """The two ends of the range in which two nearly parallel segments lie side by side."""
    (start, end), (first, last) = supporting_segment(a, normal), supporting_segment(b, -normal)
    along, other = across(end - start, normal), last - first
    if abs(along.dot(other)) <= ALIGNED_COSINE * (end - start).length() * other.length():
        return 0
    points[0].position, points[1].position = first, last
    if clip_segment(points, along, end.dot(along)) == 0:
        return 0
    if clip_segment(points, -along, -start.dot(along)) == 0:
        return 0
    radii = curvature_radius(a) + curvature_radius(b)
    for index in range(2):
        point = points[index]
        fraction = (point.position - start).dot(along) / along.dot(along)
        on_a = lerp(start, end, clamp(fraction, 0.0, 1.0))
        # Where the segments are offset sideways, the curved surfaces are farther apart.
        lateral = across(point.position - on_a, normal)
        extra_gap = math.sqrt(radii * radii + lateral.dot(lateral)) - radii
        point.position, point.gap = on_a, (point.position - on_a).dot(normal) + extra_gap
    return 2


@formula
def clip_cores(a: Convex, b: Convex, normal: Vec3, tolerance: float, workspace: Workspace) -> int:
    """The face that is better aligned with the normal is the reference face.

    If neither face is aligned, only two parallel segments can give more than one point.
    """
    face_a, face_b = face_normal(a, normal), face_normal(b, -normal)
    alignment_a, alignment_b = face_a.dot(normal), -face_b.dot(normal)
    if max(alignment_a, alignment_b) < ALIGNED_COSINE:
        return clip_parallel_segments(a, b, normal, workspace.points)
    if a.kind == PLANE or alignment_a >= alignment_b:
        return clip_faces(a, b, face_a, normal, tolerance, workspace)
    size = clip_faces(b, a, face_b, -normal, tolerance, workspace)
    for index in range(size):
        workspace.points[index].position -= normal * workspace.points[index].gap
    return size


@formula
def set_witness_point(
    a: Convex, b: Convex, witness: WitnessPoints, normal: Vec3, point: ManifoldPoint
) -> None:
    """Make a contact point from the witness points, for a normal that has been refined.

    On a curved surface the point must move with the normal. Otherwise the normal impulse would have
    a torque that slows a rolling body.
    """
    on_a = follow_normal(as_primitive(a), witness.on_a, witness.normal, normal)
    on_b = witness.on_a + witness.normal * witness.separation
    on_b = follow_normal(as_primitive(b), on_b, -witness.normal, -normal)
    point.gap = (on_b - on_a).dot(normal)
    point.position = on_a if curvature_radius(a) > 0 else on_b - normal * point.gap


@formula
def build_manifold(
    a: Convex, b: Convex, witness: WitnessPoints, margin: float, bias: float, workspace: Workspace
) -> Manifold:
    """The manifold of two convex shapes, with no reduction to four points.

    A cylinder that stood on only four points of its rim would topple at a 30% smaller tilt.
    """
    points, normal, separation = workspace.points, witness.normal, witness.separation
    if a.kind != PLANE:
        normal, separation = refine_normal(a, b, witness, bias)
    if a.kind == SPHERE:
        return single_point(a.position + normal * a.radius, normal, separation, points)
    if b.kind == SPHERE:
        on_a = b.position - normal * (b.radius + separation)
        return single_point(on_a, normal, separation, points)
    size, min_gap = clip_cores(a, b, normal, bias / 100, workspace), math.inf
    for index in range(size):
        point = points[index]
        point.position += normal * a.radius
        point.gap = max(point.gap - a.radius - b.radius, separation)
        min_gap = min(min_gap, point.gap)
    # If clipping has missed the closest or deepest point, add it.
    if min_gap > min(witness.separation + bias, margin):
        set_witness_point(a, b, witness, normal, points[size])
        points[size].gap = max(points[size].gap, separation)
        size += 1
    return Manifold(normal, separation, keep_within(points, size, margin))
