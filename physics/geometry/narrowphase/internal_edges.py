"""Removing ghost collisions with the internal edges of a mesh.

Each triangle is tested alone, so a body that slides across a flat mesh can hit the edge of the next
triangle as if it were a wall. Such a contact is on an internal edge if another triangle continues
from the contact point towards the body. The BVH finds these neighbours, so a mesh needs no shared
vertices and no consistent winding.
"""

import math

from physics._compile import Table, formula
from physics.geometry.bounding.aabb import AABB
from physics.geometry.narrowphase.boxes import ALIGNED_COSINE
from physics.geometry.narrowphase.convex_pairs import (
    normal_towards,
    projects_inside,
    triangle_plane_witness,
)
from physics.geometry.narrowphase.gjk import add_radii
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint, single_point
from physics.geometry.narrowphase.supporting_faces import face_normal, supporting_segment
from physics.geometry.shapes.convex import (
    Convex,
    as_primitive,
    bounding_radius,
    core_support,
    triangle_normal,
)
from physics.geometry.shapes.primitive import CAPSULE, CYLINDER, follow_normal
from physics.geometry.shapes.table import PosedShape, next_leaf, part_at
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO, Vec3

# A smaller slope is only the rounding error of a single-precision mesh, or of a normal.
SLOPE_TOLERANCE = 1e-4
# If an edge slopes away from the contact plane more steeply than this, only its end touches.
MAX_EDGE_CONTACT_SLOPE = 5e-3
# A fraction of a body's size. A body that extends farther than this below a triangle's plane is
# beside the triangle, not resting on it.
MAX_RELATIVE_DEPTH = 0.1


@formula
def centroid(triangle: Convex) -> Vec3:
    return triangle.position + (triangle.axes.x + triangle.axes.y + triangle.axes.z) / 3.0


@formula
def contains(triangle: Convex, point: Vec3, tolerance: float) -> bool:
    height = (point - triangle.position).dot(triangle_normal(triangle))
    return abs(height) <= tolerance and projects_inside(triangle, point, tolerance)


@formula
def is_concave(triangle: Convex, neighbour: Convex, point: Vec3, viewpoint: Vec3) -> bool:
    """Whether each triangle rises above the other's plane. At a saddle vertex, only one does."""
    to_triangle, to_neighbour = centroid(triangle) - point, centroid(neighbour) - point
    height = to_triangle.dot(normal_towards(neighbour, viewpoint))
    neighbour_height = to_neighbour.dot(normal_towards(triangle, viewpoint))
    return (
        height > SLOPE_TOLERANCE * to_triangle.length()
        and neighbour_height > SLOPE_TOLERANCE * to_neighbour.length()
    )


@formula
def snap_to_boundary(triangle: Convex, point: Vec3, normal: Vec3) -> Vec3:
    """Move a contact point exactly onto its edge or vertex, so that neighbours contain it."""
    start, end = supporting_segment(triangle, normal)
    along = end - start
    if -along.dot(normal) > MAX_EDGE_CONTACT_SLOPE * along.length():
        return start
    return start + along * clamp((point - start).dot(along) / along.dot(along), 0.0, 1.0)


@formula
def check_neighbours(
    mesh: PosedShape, triangle: Convex, body: Convex, point: Vec3, normal: Vec3, tolerance: float
) -> tuple[bool, Vec3]:
    """Whether a contact is on an internal edge, and which normal to use if that edge is concave.

    The normal is the triangle's, on the side of the body. It is zero unless the edge is concave.
    """
    nodes, local = mesh.table.nodes, mesh.axes @ (point - mesh.position)
    region, top = AABB(local, local).padded(tolerance), core_support(triangle, normal)
    is_internal, concave_normal = False, ZERO
    leaf = next_leaf(nodes, mesh.root, region)
    while leaf >= 0:
        neighbour = part_at(mesh, leaf)
        neighbour_top = core_support(neighbour, normal)
        min_rise = SLOPE_TOLERANCE * (neighbour_top - point).length() + tolerance / 100
        rises = (neighbour_top - top).dot(normal) > min_rise
        if rises and contains(neighbour, point, tolerance):
            if not is_concave(triangle, neighbour, point, body.position):
                return True, ZERO
            is_internal, concave_normal = True, normal_towards(triangle, body.position)
        leaf = next_leaf(nodes, nodes[leaf].escape, region)
    return is_internal, concave_normal


@formula
def is_face_contact(triangle: Convex, normal: Vec3) -> bool:
    return normal.cross(triangle_normal(triangle)).length() < SLOPE_TOLERANCE / 100


@formula
def is_edge_contact(triangle: Convex, normal: Vec3, tolerance: float) -> bool:
    """Whether two vertices are equally far along a normal, so that their edge touches."""
    x, y, z = triangle.axes @ normal
    return max(x, y, z) - max(min(x, y), min(max(x, y), z)) <= tolerance


@formula
def lies_on_side(body: Convex, up: Vec3) -> bool:
    """Whether the axis of a capsule or a cylinder is nearly perpendicular to ``up``."""
    return body.kind in (CAPSULE, CYLINDER) and body.axes.y.cross(up).length() > ALIGNED_COSINE


@formula
def with_face_normal(
    face: Vec3, triangle: Convex, body: Convex, manifold: Manifold, points: Table[ManifoldPoint]
) -> Manifold:
    """Give a manifold the triangle's face normal, but let no point penetrate more than before."""
    min_gap = math.inf
    for index in range(manifold.size):
        point = points[index]
        on_body = point.position + manifold.normal * point.gap
        on_body = follow_normal(as_primitive(body), on_body, -manifold.normal, -face)
        point.gap = max((on_body - triangle.position).dot(face), min(point.gap, 0.0))
        point.position, min_gap = on_body - face * point.gap, min(min_gap, point.gap)
    return Manifold(face, min_gap, manifold.size)


@formula
def filter_internal_edge(
    mesh: PosedShape,
    triangle: Convex,
    body: Convex,
    manifold: Manifold,
    tolerance: float,
    points: Table[ManifoldPoint],
) -> tuple[Manifold, bool]:
    """Correct a triangle's manifold for its neighbours. Also returns whether to discard it.

    A discarded manifold still has the true gap, which tells how soon the body could reach the
    triangle.
    """
    if manifold.size == 0 or is_face_contact(triangle, manifold.normal):
        return manifold, False
    deepest = points[0]
    for index in range(manifold.size):
        deepest = points[index] if points[index].gap < deepest.gap else deepest
    point = snap_to_boundary(triangle, deepest.position, manifold.normal)
    is_internal, concave_normal = check_neighbours(
        mesh, triangle, body, point, manifold.normal, tolerance
    )
    if not is_internal:
        return manifold, False
    on_plane = add_radii(triangle_plane_witness(triangle, body), triangle, body)
    touches = deepest.gap < 5 * tolerance
    # A long body can touch a triangle's edge and extend far below its plane, without penetrating.
    min_separation = 4 * min(deepest.gap, 0.0) - MAX_RELATIVE_DEPTH * bounding_radius(body)
    is_shallow = on_plane.separation > min_separation
    if touches and is_shallow and projects_inside(triangle, on_plane.on_a, tolerance):
        gap = max(on_plane.separation, min(deepest.gap, 0.0))
        return single_point(on_plane.on_a, on_plane.normal, gap, points), False
    if concave_normal != ZERO and (
        touches or is_edge_contact(triangle, manifold.normal, 2 * tolerance)
    ):
        return with_face_normal(concave_normal, triangle, body, manifold, points), False
    # A face or a straight side that overhangs the triangle may rotate down onto it.
    is_flat = face_normal(body, -manifold.normal) != ZERO
    is_aligned = manifold.normal.dot(on_plane.normal) > ALIGNED_COSINE
    overhangs = is_aligned and (is_flat or lies_on_side(body, on_plane.normal))
    if overhangs or (is_flat and is_shallow and deepest.gap < -5 * tolerance):
        return with_face_normal(on_plane.normal, triangle, body, manifold, points), False
    return manifold, True
