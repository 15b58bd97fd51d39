"""Convex shapes and their support mappings.

A support mapping takes a direction, and returns the point of the shape that is farthest in that
direction. GJK and EPA need to know nothing else about a shape.
"""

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
    polygon_start: int  # The row of a face's first vertex, counted from the shape's first row
    vertex_count: int  # Of the face


class FeatureRanges(NamedTuple):
    """The first row of each kind of a shape's features. Each kind ends where the next begins."""

    vertices: int
    faces: int
    edges: int
    polygons: int
    """The vertices of each face, in order around the face."""


NO_FEATURES = FeatureRanges(0, 0, 0, 0)


class Convex(NamedTuple):
    """A core shape with a radius added all around it.

    A sphere's core is a point, and a capsule's is a line segment. Other shapes have radius 0.
    """

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    """Its local x, y and z axes as rows. For a triangle, its vertices relative to ``position``."""
    rows: FeatureRanges
    features: Table[Feature]


@formula
def transformed(convex: Convex, position: Vec3, axes: Mat3) -> Convex:
    """Transform a convex shape out of a local frame, which has this position and these axes."""
    kind, half_size, radius, local_position, local_axes, rows, features = convex
    position += axes.undo(local_position)
    return Convex(kind, half_size, radius, position, local_axes @ axes, rows, features)


@formula
def as_primitive(convex: Convex) -> Primitive:
    """Not for a triangle, whose ``axes`` hold its vertices and not a rotation."""
    return Primitive(convex.kind, convex.half_size, convex.radius, convex.position, convex.axes)


@formula
def hull_support(features: Table[Feature], rows: FeatureRanges, direction: Vec3) -> Vec3:
    """The vertex of a box or hull that is farthest in a direction, in the shape's own frame."""
    best, max_projection = ZERO, -math.inf
    for row in range(rows.vertices, rows.faces):
        vertex = features[row].point
        projection = vertex.dot(direction)
        if projection > max_projection:
            best, max_projection = vertex, projection
    return best


@formula
def cylinder_support(half_size: Vec3, direction: Vec3) -> Vec3:
    """A point of the rim. For a direction along the axis, the centre of the cap is equally far."""
    x, y, z = direction
    radial = math.sqrt(x * x + z * z)
    scale = half_size.x / radial if radial > 0 else 0.0
    return Vec3(x * scale, sign(y) * half_size.y, z * scale)


@formula
def core_support(convex: Convex, direction: Vec3) -> Vec3:
    """The support point of the core: its farthest point along a direction of any length."""
    local, half = convex.axes @ direction, convex.half_size
    if convex.kind == TRIANGLE:
        return convex.position + convex.axes[largest_axis(local)]
    if convex.kind == HULL:
        point = hull_support(convex.features, convex.rows, local)
    elif convex.kind == CYLINDER:
        point = cylinder_support(half, local)
    else:
        point = Vec3(sign(local.x) * half.x, sign(local.y) * half.y, sign(local.z) * half.z)
    return convex.position + convex.axes.undo(point)


@formula
def support(convex: Convex, direction: Vec3) -> Vec3:
    """The support point of the whole shape, along a unit direction. A plane has none."""
    return core_support(convex, direction) + direction * convex.radius


@formula
def gap_along(a: Convex, b: Convex, direction: Vec3) -> float:
    """Project both shapes on a unit direction: the gap from a's maximum to b's minimum."""
    return (support(b, -direction) - support(a, direction)).dot(direction)


@formula
def bounding_radius(convex: Convex) -> float:
    """An upper bound in m on the distance from the shape's position to any of its points."""
    return convex.half_size.length() + convex.radius


@formula
def triangle_normal(triangle: Convex) -> Vec3:
    p, q, r = triangle.axes
    return (q - p).cross(r - p).normalised()
