"""The contact manifold of a box against a plane or another box.

The separating axis test gives the normal. For a face contact, the incident face of one box is
clipped against the side planes of the reference face of the other. An edge contact has one point.
"""

from physics._compile import Table, formula, inlined_formula
from physics.geometry.narrowphase.manifold import (
    NO_CONTACT,
    Manifold,
    ManifoldPoint,
    clip,
    keep_within,
    reduce_manifold,
    single_point,
)
from physics.geometry.narrowphase.sat import EDGES, SECOND_FACES, Axis, separating_axis
from physics.geometry.shapes.primitive import Primitive, box_support, extent
from physics.maths.scalar import clamp, sign
from physics.maths.vector import Vec3, absolute, largest_axis

# Cosine of 18°. Two directions within this angle count as aligned. If a face is aligned with the
# normal of an edge contact, the face is clipped instead. With only one contact point the box could
# rock, and push a vertex into the other box.
ALIGNED_COSINE = 0.95


@formula
def most_aligned_face(box: Primitive, direction: Vec3) -> tuple[int, Vec3]:
    """The face whose normal is closest to a direction: its axis index, and its outward normal."""
    along = box.axes @ direction
    face = largest_axis(absolute(along))
    return face, box.axes[face] * sign(along[face])


@formula
def face_vertices(box: Primitive, direction: Vec3, vertices: Table[ManifoldPoint]) -> int:
    face, outward = most_aligned_face(box, direction)
    centre = box.position + outward * box.half_size[face]
    u = box.axes[(face + 1) % 3] * box.half_size[(face + 1) % 3]
    v = box.axes[(face + 2) % 3] * box.half_size[(face + 2) % 3]
    vertices[0].position = centre + u + v
    vertices[1].position = centre - u + v
    vertices[2].position = centre - u - v
    vertices[3].position = centre + u - v
    return 4


@formula
def plane_box(
    plane: Primitive, box: Primitive, margin: float, points: Table[ManifoldPoint]
) -> Manifold:
    normal = plane.axes.y
    separation = (box.position - plane.position).dot(normal) - extent(box, normal)
    if separation > margin:
        return NO_CONTACT
    for index in range(face_vertices(box, -normal, points)):
        vertex = points[index]
        vertex.gap = (vertex.position - plane.position).dot(normal)
        vertex.position -= normal * vertex.gap
    return Manifold(normal, separation, keep_within(points, 4, margin))


@inlined_formula
def face_contact(
    reference: Primitive,
    incident: Primitive,
    normal: Vec3,
    points: Table[ManifoldPoint],
    scratch: Table[ManifoldPoint],
) -> int:
    """Clip the incident face against the four side planes of the reference face."""
    face, outward = most_aligned_face(reference, normal)
    size = face_vertices(incident, -normal, points)
    for offset in range(1, 3):
        side, half = reference.axes[(face + offset) % 3], reference.half_size[(face + offset) % 3]
        middle = reference.position.dot(side)
        size = clip(points, size, side, half + middle, scratch)
        size = clip(scratch, size, -side, half - middle, points)
    for index in range(size):
        point = points[index]
        height = (point.position - reference.position).dot(outward) - reference.half_size[face]
        point.gap = height * outward.dot(normal)
        point.position -= normal * point.gap
    return size


@formula
def closest_on_first_line(p: Vec3, u: Vec3, q: Vec3, v: Vec3) -> float:
    """The s at which p + s·u comes closest to the line q + t·v. They must not be parallel."""
    common = u.cross(v)
    return (q - p).cross(v).dot(common) / common.dot(common)


@formula
def edge_contact(a: Primitive, b: Primitive, axis: Axis, points: Table[ManifoldPoint]) -> Manifold:
    edge_a, edge_b = (axis.number - EDGES) // 3, (axis.number - EDGES) % 3
    along, half = a.axes[edge_a], a.half_size[edge_a]
    vertex = box_support(a, axis.normal)
    middle = vertex - along * (vertex - a.position).dot(along)
    crossing = closest_on_first_line(middle, along, box_support(b, -axis.normal), b.axes[edge_b])
    closest = middle + along * clamp(crossing, -half, half)
    return single_point(closest, axis.normal, axis.separation, points)


@formula
def flipped(manifold: Manifold, points: Table[ManifoldPoint]) -> Manifold:
    """The same manifold with the two shapes swapped."""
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
    scratch: Table[ManifoldPoint],
) -> Manifold:
    axis = separating_axis(a, b, margin, bias)
    if axis.separation > margin:
        return NO_CONTACT
    swapped = axis.number >= SECOND_FACES
    if axis.number >= EDGES:
        alignment_a = most_aligned_face(a, axis.normal)[1].dot(axis.normal)
        alignment_b = most_aligned_face(b, axis.normal)[1].dot(axis.normal)
        if max(alignment_a, alignment_b) < ALIGNED_COSINE:
            return edge_contact(a, b, axis, points)
        swapped = alignment_b > alignment_a
    reference, incident, normal = (b, a, -axis.normal) if swapped else (a, b, axis.normal)

    size = keep_within(points, face_contact(reference, incident, normal, points, scratch), margin)
    if size > 0:
        manifold = Manifold(normal, axis.separation, reduce_manifold(points, size, normal))
    elif axis.number >= EDGES:
        return edge_contact(a, b, axis, points)
    else:  # The boxes are vertex to vertex, so clipping left no point.
        vertex = box_support(incident, -normal) - normal * axis.separation
        manifold = single_point(vertex, normal, axis.separation, points)
    return flipped(manifold, points) if swapped else manifold
