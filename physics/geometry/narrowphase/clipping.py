"""From one nearest or deepest point of two convex shapes to the patch that lets them rest."""

import math
from typing import NamedTuple

from physics._compile import Table, formula
from physics.geometry.narrowphase.boxes import NEARLY_LEVEL
from physics.geometry.narrowphase.epa import FACET_CAPACITY, Facet
from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.narrowphase.manifold import (
    Manifold,
    ManifoldPoint,
    clip,
    keep_within,
    single_point,
)
from physics.geometry.narrowphase.sat import PARALLEL
from physics.geometry.narrowphase.supporting_faces import face_normal, leading_segment, outline
from physics.geometry.shapes.convex import Convex, as_primitive, gap_along
from physics.geometry.shapes.polytopes import MAX_CORNERS
from physics.geometry.shapes.primitive import CYLINDER, PLANE, ROUND, SPHERE, roll
from physics.maths.scalar import clamp, sign
from physics.maths.vector import ZERO, Vec3, across, lerp

# Two outlines cross in twice MAX_CORNERS points at most, or a few more with rounding.
PATCH_CAPACITY = 8 * MAX_CORNERS


class Workspace(NamedTuple):
    """The tables that the general narrow phase borrows. Its result is left in ``points``."""

    points: Table[ManifoldPoint]
    spare: Table[ManifoldPoint]
    reference: Table[ManifoldPoint]
    facets: Table[Facet]


def new_workspace() -> Workspace:
    points, spare, reference = (Table(ManifoldPoint, PATCH_CAPACITY) for _ in range(3))
    return Workspace(points, spare, reference, Table(Facet, FACET_CAPACITY))


@formula
def side_normal(cylinder: Convex, other: Convex, direction: Vec3) -> Vec3:
    """What the normal is if a cylinder touches with its round side, or else zero."""
    axis = cylinder.axes.y
    start, end = leading_segment(other, -direction)
    normal = axis.cross(end - start)
    crosses = normal.length() > PARALLEL * (end - start).length()
    if not crosses or abs(normal.normalised().dot(direction)) < 1 - 1e-6:
        is_round = other.kind in ROUND and not crosses
        normal = across((other.position if is_round else start) - cylinder.position, axis)
    return normal.normalised() * sign(normal.dot(direction)) if normal.length() > 0 else ZERO


@formula
def truest_normal(a: Convex, b: Convex, nearest: WitnessPoints, bias: float) -> tuple[Vec3, float]:
    """Prefer a face's own normal, unless it is worse by ``bias``. Returns the separation too.

    An iteration leaves a normal slightly off, and a body would creep along it or flicker.
    """
    for is_a in (True, False):
        own, other, side = (a, b, 1.0) if is_a else (b, a, -1.0)
        normal = face_normal(own, nearest.normal * side) * side
        if normal.dot(nearest.normal) > NEARLY_LEVEL:
            separation = gap_along(a, b, normal)
            if separation >= nearest.separation - bias:
                return normal, separation
    best, widest = nearest.normal, gap_along(a, b, nearest.normal)
    for is_a in (True, False):
        own, other, side = (a, b, 1.0) if is_a else (b, a, -1.0)
        if own.kind == CYLINDER:
            normal = side_normal(own, other, nearest.normal * side) * side
            if normal != ZERO and gap_along(a, b, normal) >= widest:
                best, widest = normal, gap_along(a, b, normal)
    return best, widest


@formula
def clip_segment(points: Table[ManifoldPoint], outward: Vec3, limit: float) -> int:
    """``clip`` for two points, which as a polygon would cross the plane twice."""
    start, end = points[0].position, points[1].position
    start_beyond, end_beyond = start.dot(outward) - limit, end.dot(outward) - limit
    if start_beyond > 0 and end_beyond > 0:
        return 0
    if start_beyond > 0 or end_beyond > 0:
        crossing = lerp(start, end, start_beyond / (start_beyond - end_beyond))
        points[0 if start_beyond > 0 else 1].position = crossing
    return 2


@formula
def clip_to_outline(space: Workspace, size: int, corners: int, normal: Vec3, slack: float) -> int:
    """Keep what lies over the reference outline, as seen along the normal."""
    points, spare, reference, _ = space
    origin = reference[0].position
    winding = (reference[1].position - origin).cross(reference[2].position - origin)
    up = normal * sign(winding.dot(normal))
    for index in range(corners):
        start, end = reference[index].position, reference[(index + 1) % corners].position
        outward = (end - start).cross(up)
        limit = start.dot(outward) + slack * outward.length()
        if size == 2:
            size = clip_segment(points, outward, limit)
        else:
            size = clip(points, size, outward, limit, spare)
            for row in range(size):
                points[row].position = spare[row].position
    return size


@formula
def face_patch(
    reference: Convex, incident: Convex, face: Vec3, normal: Vec3, slack: float, space: Workspace
) -> int:
    """Points of the reference core's face that lie under the incident core's outline."""
    size, origin = outline(incident, -normal, space.points), reference.position
    if reference.kind != PLANE:
        corners = outline(reference, normal, space.reference)
        size = clip_to_outline(space, size, corners, normal, slack)
        origin = space.reference[0].position
    for index in range(size):
        point = space.points[index]
        point.gap = (point.position - origin).dot(face) / normal.dot(face)
        point.position -= normal * point.gap
    return size


@formula
def roundness(convex: Convex) -> float:
    return convex.half_size.x if convex.kind == CYLINDER else convex.radius


@formula
def segment_patch(a: Convex, b: Convex, normal: Vec3, points: Table[ManifoldPoint]) -> int:
    """The ends of the stretch along which two nearly parallel lines lie side by side."""
    (start, end), (first, last) = leading_segment(a, normal), leading_segment(b, -normal)
    along, other = across(end - start, normal), last - first
    if abs(along.dot(other)) <= NEARLY_LEVEL * (end - start).length() * other.length():
        return 0
    points[0].position, points[1].position = first, last
    if clip_segment(points, along, end.dot(along)) == 0:
        return 0
    if clip_segment(points, -along, -start.dot(along)) == 0:
        return 0
    radii = roundness(a) + roundness(b)
    for index in range(2):
        point = points[index]
        fraction = (point.position - start).dot(along) / along.dot(along)
        on_a = lerp(start, end, clamp(fraction, 0.0, 1.0))
        # Where the lines have drawn apart sideways, the surfaces have curved away from each other.
        aside = across(point.position - on_a, normal)
        drop = math.sqrt(radii * radii + aside.dot(aside)) - radii
        point.position, point.gap = on_a, (point.position - on_a).dot(normal) + drop
    return 2


@formula
def core_patch(a: Convex, b: Convex, normal: Vec3, slack: float, space: Workspace) -> int:
    """The more level face is the reference. With no level face, only two lines can lie together."""
    face_a, face_b = face_normal(a, normal), face_normal(b, -normal)
    level_a, level_b = face_a.dot(normal), -face_b.dot(normal)
    if max(level_a, level_b) < NEARLY_LEVEL:
        return segment_patch(a, b, normal, space.points)
    if a.kind == PLANE or level_a >= level_b:
        return face_patch(a, b, face_a, normal, slack, space)
    size = face_patch(b, a, face_b, -normal, slack, space)
    for index in range(size):
        space.points[index].position -= normal * space.points[index].gap
    return size


@formula
def place_nearest(
    a: Convex, b: Convex, nearest: WitnessPoints, normal: Vec3, point: ManifoldPoint
) -> None:
    """On a round side the point must follow a change of normal, or it would brake a roll."""
    on_a = nearest.on_a + roll(as_primitive(a), nearest.normal, normal)
    on_b = nearest.on_a + nearest.normal * nearest.separation
    on_b += roll(as_primitive(b), -nearest.normal, -normal)
    point.gap = (on_b - on_a).dot(normal)
    point.position = on_a if roundness(a) > 0 else on_b - normal * point.gap


@formula
def patch(
    a: Convex, b: Convex, nearest: WitnessPoints, margin: float, bias: float, space: Workspace
) -> Manifold:
    """All its corners are kept: on four points of its rim, a drum would tip 30% too soon."""
    points, normal, separation = space.points, nearest.normal, nearest.separation
    if a.kind != PLANE:
        normal, separation = truest_normal(a, b, nearest, bias)
    if a.kind == SPHERE:
        return single_point(a.position + normal * a.radius, normal, separation, points)
    if b.kind == SPHERE:
        on_a = b.position - normal * (b.radius + separation)
        return single_point(on_a, normal, separation, points)
    size, least = core_patch(a, b, normal, bias / 100, space), math.inf
    for index in range(size):
        point = points[index]
        point.position += normal * a.radius
        point.gap = max(point.gap - a.radius - b.radius, separation)
        least = min(least, point.gap)
    if least > min(nearest.separation + bias, margin):  # The outlines have missed the very point.
        place_nearest(a, b, nearest, normal, points[size])
        points[size].gap = max(points[size].gap, separation)
        size += 1
    return Manifold(normal, separation, keep_within(points, size, margin))
