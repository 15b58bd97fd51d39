"""Any convex shape, known by one question: which of its points lies farthest in a direction?"""

import math
from typing import NamedTuple

from physics._compile import Record, Table, formula
from physics.geometry.shapes.primitive import CYLINDER, HULL, TRIANGLE, Primitive
from physics.maths.matrix import Mat3
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3, largest_axis


class Feature(Record):
    """A vertex, a face or an edge of a box or hull, in the shape's own frame."""

    point: Vec3  # The vertex, a point of the face, or the start of the edge
    normal: Vec3  # Of the face, or of the face on one side of the edge
    other_normal: Vec3  # Of the face on its other side
    end: Vec3  # Of the edge
    outline: int  # A face's corners are `corners` rows, this far after the shape's first row.
    corners: int


class Rows(NamedTuple):
    """Where each kind of a shape's features begins. It ends where the next begins."""

    vertices: int
    faces: int
    edges: int
    outlines: int


NO_FEATURES = Rows(0, 0, 0, 0)


class Convex(NamedTuple):
    """A core padded by a radius. A sphere's core is a point, and a capsule's a line segment."""

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    """Its own x, y and z directions as rows. For a triangle, its corners from ``position``."""
    rows: Rows
    features: Table[Feature]


@formula
def moved(convex: Convex, position: Vec3, axes: Mat3) -> Convex:
    """A convex shape given in a local frame, once that frame is put at a pose."""
    kind, half_size, radius, local_position, local_axes, rows, features = convex
    position += axes.undo(local_position)
    return Convex(kind, half_size, radius, position, local_axes @ axes, rows, features)


@formula
def as_primitive(convex: Convex) -> Primitive:
    """Not for a triangle, whose ``axes`` are no frame."""
    return Primitive(convex.kind, convex.half_size, convex.radius, convex.position, convex.axes)


@formula
def farthest_vertex(features: Table[Feature], rows: Rows, direction: Vec3) -> Vec3:
    best, farthest = ZERO, -math.inf
    for row in range(rows.vertices, rows.faces):
        vertex = features[row].point
        reach = vertex.dot(direction)
        if reach > farthest:
            best, farthest = vertex, reach
    return best


@formula
def farthest_on_rim(half_size: Vec3, direction: Vec3) -> Vec3:
    """Of a cylinder. Straight along its axis, the middle of the cap is as far as any point."""
    x, y, z = direction
    sideways = math.sqrt(x * x + z * z)
    scale = half_size.x / sideways if sideways > 0 else 0.0
    return Vec3(x * scale, sign(y) * half_size.y, z * scale)


@formula
def core_support(convex: Convex, direction: Vec3) -> Vec3:
    """A point of the core that lies farthest along a direction of any length."""
    local, half = convex.axes @ direction, convex.half_size
    if convex.kind == TRIANGLE:
        return convex.position + convex.axes[largest_axis(local)]
    if convex.kind == HULL:
        point = farthest_vertex(convex.features, convex.rows, local)
    elif convex.kind == CYLINDER:
        point = farthest_on_rim(half, local)
    else:
        point = Vec3(sign(local.x) * half.x, sign(local.y) * half.y, sign(local.z) * half.z)
    return convex.position + convex.axes.undo(point)


@formula
def support(convex: Convex, direction: Vec3) -> Vec3:
    """A point of the shape that lies farthest along a unit direction. A plane has none."""
    return core_support(convex, direction) + direction * convex.radius


@formula
def gap_along(a: Convex, b: Convex, direction: Vec3) -> float:
    """From the end of a's shadow on a unit direction to the start of b's."""
    return (support(b, -direction) - support(a, direction)).dot(direction)


@formula
def size_of(convex: Convex) -> float:
    """m from its position to its farthest point, or somewhat more."""
    return convex.half_size.length() + convex.radius


@formula
def triangle_normal(triangle: Convex) -> Vec3:
    p, q, r = triangle.axes
    return (q - p).cross(r - p).normalised()
