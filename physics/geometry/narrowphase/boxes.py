"""The manifold of a box against a plane or another box."""

from physics._compile import Table, formula, inlined_formula
from physics.geometry.narrowphase.manifold import (
    APART,
    Manifold,
    ManifoldPoint,
    clip,
    keep_within,
    reduce_manifold,
    single_point,
)
from physics.geometry.narrowphase.sat import EDGES, SECOND_FACES, Axis, separating_axis
from physics.geometry.shapes.primitive import Primitive, extent, farthest_corner
from physics.maths.scalar import clamp, sign
from physics.maths.vector import Vec3, absolute, largest_axis

# Cosine of 18°. Edges that cross under a face this nearly level get the clipped face's points,
# since one point alone would let the box rock and drive a corner in.
NEARLY_LEVEL = 0.95


@formula
def facing(box: Primitive, direction: Vec3) -> tuple[int, Vec3]:
    """The face that looks most nearly along a direction: its axis, and its outward normal."""
    along = box.axes @ direction
    face = largest_axis(absolute(along))
    return face, box.axes[face] * sign(along[face])


@formula
def face_corners(box: Primitive, direction: Vec3, corners: Table[ManifoldPoint]) -> int:
    face, outward = facing(box, direction)
    centre = box.position + outward * box.half_size[face]
    u = box.axes[(face + 1) % 3] * box.half_size[(face + 1) % 3]
    v = box.axes[(face + 2) % 3] * box.half_size[(face + 2) % 3]
    corners[0].position = centre + u + v
    corners[1].position = centre - u + v
    corners[2].position = centre - u - v
    corners[3].position = centre + u - v
    return 4


@formula
def plane_box(
    plane: Primitive, box: Primitive, margin: float, points: Table[ManifoldPoint]
) -> Manifold:
    normal = plane.axes.y
    separation = (box.position - plane.position).dot(normal) - extent(box, normal)
    if separation > margin:
        return APART
    for index in range(face_corners(box, -normal, points)):
        corner = points[index]
        corner.gap = (corner.position - plane.position).dot(normal)
        corner.position -= normal * corner.gap
    return Manifold(normal, separation, keep_within(points, 4, margin))


@inlined_formula
def face_contact(
    reference: Primitive,
    incident: Primitive,
    normal: Vec3,
    points: Table[ManifoldPoint],
    spare: Table[ManifoldPoint],
) -> int:
    """Clip the incident box's nearest face to the sides of the reference box's nearest face."""
    face, outward = facing(reference, normal)
    size = face_corners(incident, -normal, points)
    for offset in range(1, 3):
        side, half = reference.axes[(face + offset) % 3], reference.half_size[(face + offset) % 3]
        middle = reference.position.dot(side)
        size = clip(points, size, side, half + middle, spare)
        size = clip(spare, size, -side, half - middle, points)
    for index in range(size):
        point = points[index]
        height = (point.position - reference.position).dot(outward) - reference.half_size[face]
        point.gap = height * outward.dot(normal)
        point.position -= normal * point.gap
    return size


@formula
def nearest_on_first_line(p: Vec3, u: Vec3, q: Vec3, v: Vec3) -> float:
    """The s at which p + s·u comes closest to the line q + t·v. They must not be parallel."""
    common = u.cross(v)
    return (q - p).cross(v).dot(common) / common.dot(common)


@formula
def edge_contact(a: Primitive, b: Primitive, axis: Axis, points: Table[ManifoldPoint]) -> Manifold:
    edge_a, edge_b = (axis.number - EDGES) // 3, (axis.number - EDGES) % 3
    along, half = a.axes[edge_a], a.half_size[edge_a]
    corner = farthest_corner(a, axis.normal)
    middle = corner - along * (corner - a.position).dot(along)
    crossing = nearest_on_first_line(
        middle, along, farthest_corner(b, -axis.normal), b.axes[edge_b]
    )
    nearest = middle + along * clamp(crossing, -half, half)
    return single_point(nearest, axis.normal, axis.separation, points)


@formula
def flipped(manifold: Manifold, points: Table[ManifoldPoint]) -> Manifold:
    """The same manifold with the two shapes exchanged."""
    for index in range(manifold.size):
        points[index].position += manifold.normal * points[index].gap
    return Manifold(-manifold.normal, manifold.separation, manifold.size)


@inlined_formula
def box_box(
    a: Primitive,
    b: Primitive,
    margin: float,
    bias: float,
    points: Table[ManifoldPoint],
    spare: Table[ManifoldPoint],
) -> Manifold:
    axis = separating_axis(a, b, margin, bias)
    if axis.separation > margin:
        return APART
    exchanged = axis.number >= SECOND_FACES
    if axis.number >= EDGES:
        level_a = facing(a, axis.normal)[1].dot(axis.normal)
        level_b = facing(b, axis.normal)[1].dot(axis.normal)
        if max(level_a, level_b) < NEARLY_LEVEL:
            return edge_contact(a, b, axis, points)
        exchanged = level_b > level_a
    reference, incident, normal = (b, a, -axis.normal) if exchanged else (a, b, axis.normal)

    size = keep_within(points, face_contact(reference, incident, normal, points, spare), margin)
    if size > 0:
        manifold = Manifold(normal, axis.separation, reduce_manifold(points, size, normal))
    elif axis.number >= EDGES:
        return edge_contact(a, b, axis, points)
    else:  # The boxes lie corner to corner, and no part of one face is over the other.
        corner = farthest_corner(incident, -normal) - normal * axis.separation
        manifold = single_point(corner, normal, axis.separation, points)
    return flipped(manifold, points) if exchanged else manifold
