"""Not catching on the edges inside a mesh.

Taken alone, each triangle has a sharp rim, and a body that slides towards it meets that rim as
a wall. Such a contact is a ghost if another triangle goes on from the same point towards the
body. The tree finds those, so a mesh needs no shared vertices and no consistent winding.
"""

import math

from physics._compile import Table, formula
from physics.geometry.bounding.aabb import AABB
from physics.geometry.narrowphase.boxes import NEARLY_LEVEL
from physics.geometry.narrowphase.convex_pairs import above_triangle, is_over, side_towards
from physics.geometry.narrowphase.gjk import padded
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint, single_point
from physics.geometry.narrowphase.supporting_faces import face_normal, leading_segment
from physics.geometry.shapes.convex import (
    Convex,
    as_primitive,
    core_support,
    size_of,
    triangle_normal,
)
from physics.geometry.shapes.primitive import CAPSULE, CYLINDER, roll
from physics.geometry.shapes.table import PosedShape, next_leaf, part_at
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO, Vec3

# A slope. Less than this is the rounding of a single-precision mesh, or of a normal.
RISE = 1e-4
# A slope. An edge that falls away from a contact faster touches with its end alone.
ASKEW = 5e-3
# Of a body's size. If it reaches farther below a triangle's plane, it is beside that triangle.
SUNK = 0.1


@formula
def middle_of(triangle: Convex) -> Vec3:
    return triangle.position + (triangle.axes.x + triangle.axes.y + triangle.axes.z) / 3.0


@formula
def contains(triangle: Convex, point: Vec3, slack: float) -> bool:
    height = (point - triangle.position).dot(triangle_normal(triangle))
    return abs(height) <= slack and is_over(triangle, point, slack)


@formula
def is_valley(triangle: Convex, neighbour: Convex, point: Vec3, seen_from: Vec3) -> bool:
    """Each must rise above the other's plane. At the corner of a saddle, only one does."""
    back, onward = middle_of(triangle) - point, middle_of(neighbour) - point
    return (
        back.dot(side_towards(neighbour, seen_from)) > RISE * back.length()
        and onward.dot(side_towards(triangle, seen_from)) > RISE * onward.length()
    )


@formula
def on_rim(triangle: Convex, point: Vec3, normal: Vec3) -> Vec3:
    """A point of contact put exactly on its edge or corner, where the neighbours will hold it."""
    start, end = leading_segment(triangle, normal)
    along = end - start
    if -along.dot(normal) > ASKEW * along.length():
        return start
    return start + along * clamp((point - start).dot(along) / along.dot(along), 0.0, 1.0)


@formula
def survey(
    mesh: PosedShape, triangle: Convex, body: Convex, point: Vec3, normal: Vec3, slack: float
) -> tuple[bool, Vec3]:
    """Is a contact a ghost? If it lies in a valley, also the side of the triangle that shows."""
    nodes, local = mesh.table.nodes, mesh.axes @ (point - mesh.position)
    region, top = AABB(local, local).padded(slack), core_support(triangle, normal)
    is_ghost, showing = False, ZERO
    leaf = next_leaf(nodes, mesh.root, region)
    while leaf >= 0:
        neighbour = part_at(mesh, leaf)
        onward = core_support(neighbour, normal)
        rises = (onward - top).dot(normal) > RISE * (onward - point).length() + slack / 100
        if rises and contains(neighbour, point, slack):
            if not is_valley(triangle, neighbour, point, body.position):
                return True, ZERO
            is_ghost, showing = True, side_towards(triangle, body.position)
        leaf = next_leaf(nodes, nodes[leaf].after, region)
    return is_ghost, showing


@formula
def is_along_an_edge(triangle: Convex, normal: Vec3, slack: float) -> bool:
    """Whether two corners are the farthest along a normal, and not one."""
    x, y, z = triangle.axes @ normal
    return max(x, y, z) - max(min(x, y), min(max(x, y), z)) <= slack


@formula
def lies_down(body: Convex, up: Vec3) -> bool:
    """Whether the straight side of a capsule or a cylinder is nearly level."""
    return body.kind in (CAPSULE, CYLINDER) and body.axes.y.cross(up).length() > NEARLY_LEVEL


@formula
def turned_to(
    face: Vec3, triangle: Convex, body: Convex, manifold: Manifold, points: Table[ManifoldPoint]
) -> Manifold:
    """Measure the body's points against the triangle's plane, but make none deeper than it was."""
    way, least = roll(as_primitive(body), -manifold.normal, -face), math.inf
    for index in range(manifold.size):
        point = points[index]
        on_body = point.position + manifold.normal * point.gap + way
        point.gap = max((on_body - triangle.position).dot(face), min(point.gap, 0.0))
        point.position, least = on_body - face * point.gap, min(least, point.gap)
    return Manifold(face, least, manifold.size)


@formula
def filter_internal_edge(
    mesh: PosedShape,
    triangle: Convex,
    body: Convex,
    manifold: Manifold,
    slack: float,
    points: Table[ManifoldPoint],
) -> tuple[Manifold, bool]:
    """A triangle's manifold as the whole mesh would have it, and whether to throw it away.

    One to throw away is still a true gap, and so can tell when the triangle might be reached.
    """
    if manifold.size == 0 or manifold.normal.cross(triangle_normal(triangle)).length() < RISE / 100:
        return manifold, False
    deepest = points[0]
    for index in range(manifold.size):
        deepest = points[index] if points[index].gap < deepest.gap else deepest
    point = on_rim(triangle, deepest.position, manifold.normal)
    is_ghost, showing = survey(mesh, triangle, body, point, manifold.normal, slack)
    if not is_ghost:
        return manifold, False
    flat, touches = padded(above_triangle(triangle, body), triangle, body), deepest.gap < 5 * slack
    # A long body can touch a triangle's rim and reach far beyond its plane. That is no overlap.
    stands = flat.separation > 4 * min(deepest.gap, 0.0) - SUNK * size_of(body)
    if touches and stands and is_over(triangle, flat.on_a, slack):
        gap = max(flat.separation, min(deepest.gap, 0.0))
        return single_point(flat.on_a, flat.normal, gap, points), False
    if showing != ZERO and (touches or is_along_an_edge(triangle, manifold.normal, 2 * slack)):
        return turned_to(showing, triangle, body, manifold, points), False
    # A flat or straight side that hangs over the triangle may swing down on it. A ball's cannot.
    is_flat = face_normal(body, -manifold.normal) != ZERO
    is_level = manifold.normal.dot(flat.normal) > NEARLY_LEVEL
    hangs_over = is_level and (is_flat or lies_down(body, flat.normal))
    if hangs_over or (is_flat and stands and deepest.gap < -5 * slack):
        return turned_to(flat.normal, triangle, body, manifold, points), False
    return manifold, True
