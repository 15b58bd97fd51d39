"""A ray against each kind of convex part, and against a tree of them.

A ray is origin + t · direction. A convex shape is what a few simple conditions leave, and each
condition trims the span of t that is inside. The ray hits if anything is left.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Node
from physics.geometry.shapes.convex import Convex, size_of, triangle_normal
from physics.geometry.shapes.primitive import BOX, CYLINDER, HULL, PLANE, SPHERE, TRIANGLE
from physics.geometry.shapes.table import ShapeTable, local_part
from physics.maths.matrix import IDENTITY
from physics.maths.scalar import sqrt
from physics.maths.vector import UP, ZERO, Vec3, across

# Of the coordinates. A triangle is this much wider to a ray, so none slips between two.
SEAM = 1e-13


class Ray(NamedTuple):
    origin: Vec3
    direction: Vec3


class Interval(NamedTuple):
    """The part of a ray that is inside a shape, and the shape's normal where it enters."""

    enter: float
    leave: float
    normal: Vec3


MISS = Interval(math.inf, -math.inf, ZERO)


@formula
def below_plane(span: Interval, ray: Ray, outward: Vec3, limit: float) -> Interval:
    """Trim a span to where point · outward ≤ limit."""
    height, rate = ray.origin.dot(outward) - limit, ray.direction.dot(outward)
    if rate == 0:
        return span if height <= 0 else MISS
    crossing = -height / rate
    if rate > 0:
        return Interval(span.enter, min(span.leave, crossing), span.normal)
    return Interval(crossing, span.leave, outward) if crossing >= span.enter else span


@formula
def between_planes(span: Interval, ray: Ray, axis: Vec3, half: float) -> Interval:
    return below_plane(below_plane(span, ray, axis, half), ray, -axis, half)


@formula
def ball_crossings(origin: Vec3, direction: Vec3, radius: float) -> tuple[float, float]:
    """|origin + t · direction| = radius at t = middle ± √square. Returns middle and square.

    Measuring from the closest approach keeps the digits that the school formula loses far away.
    """
    middle = -origin.dot(direction) / direction.dot(direction)
    closest = origin + direction * middle
    return middle, (radius * radius - closest.dot(closest)) / direction.dot(direction)


@formula
def within_radius(span: Interval, origin: Vec3, direction: Vec3, radius: float) -> Interval:
    """Trim a span to a ball. Given vectors with no y, the ball is an endless cylinder."""
    if direction.dot(direction) == 0:
        return span if origin.length() <= radius else MISS
    middle, square = ball_crossings(origin, direction, radius)
    if square < 0:
        return MISS
    enter, leave = middle - sqrt(square), min(span.leave, middle + sqrt(square))
    if enter < span.enter:
        return Interval(span.enter, leave, span.normal)
    return Interval(enter, leave, (origin + direction * enter) / radius)


@formula
def within_cylinder(span: Interval, ray: Ray, radius: float, half_height: float) -> Interval:
    span = between_planes(span, ray, UP, half_height)
    return within_radius(span, across(ray.origin, UP), across(ray.direction, UP), radius)


@formula
def within_capsule(span: Interval, ray: Ray, radius: float, half_height: float) -> Interval:
    """Whichever is entered first: the cylinder, or the ball at either end."""
    first = within_cylinder(span, ray, radius, half_height)
    for end in (-half_height, half_height):
        ball = within_radius(span, ray.origin - UP * end, ray.direction, radius)
        if ball.enter <= ball.leave and (ball.enter < first.enter or first.enter > first.leave):
            first = ball
    return first


@formula
def within_primitive(span: Interval, ray: Ray, convex: Convex) -> Interval:
    """The ray is in the shape's own frame."""
    half = convex.half_size
    if convex.kind == PLANE:
        return below_plane(span, ray, UP, 0.0)
    if convex.kind == SPHERE:
        return within_radius(span, ray.origin, ray.direction, convex.radius)
    if convex.kind == CYLINDER:
        return within_cylinder(span, ray, half.x, half.y)
    if convex.kind == BOX:
        for axis in range(3):
            span = between_planes(span, ray, IDENTITY[axis], half[axis])
        return span
    if convex.kind == HULL:
        for row in range(convex.rows.faces, convex.rows.edges):
            face = convex.features[row]
            span = below_plane(span, ray, face.normal, face.point.dot(face.normal))
        return span
    return within_capsule(span, ray, convex.radius, half.y)


@formula
def through_triangle(ray: Ray, triangle: Convex, reach: float) -> Interval:
    """From either side. The ray meets the triangle's plane, and must then be inside each edge."""
    normal, origin = triangle_normal(triangle), ray.origin - triangle.position
    rate = ray.direction.dot(normal)
    if rate == 0:
        return MISS
    crossing = (triangle.axes.x - origin).dot(normal) / rate
    if not 0 <= crossing <= reach:
        return MISS
    point = origin + ray.direction * crossing
    seam = SEAM * (ray.origin.length() + crossing + size_of(triangle))
    for corner in range(3):
        edge = triangle.axes[(corner + 1) % 3] - triangle.axes[corner]
        if edge.cross(point - triangle.axes[corner]).dot(normal) < -seam * edge.length():
            return MISS
    return Interval(crossing, crossing, normal if rate < 0 else -normal)


@formula
def through_part(ray: Ray, convex: Convex, reach: float) -> Interval:
    """A ray that starts inside enters at once, and the normal points back along it."""
    if convex.kind == TRIANGLE:
        return through_triangle(ray, convex, reach)
    local = Ray(convex.axes @ (ray.origin - convex.position), convex.axes @ ray.direction)
    enter, leave, normal = within_primitive(Interval(0.0, reach, -local.direction), local, convex)
    return Interval(enter, leave, convex.axes.undo(normal)) if enter <= leave else MISS


@formula
def meets_box(ray: Ray, box: AABB, padding: Vec3, reach: float) -> bool:
    """The slab test: the same trimming, for a padded box along the axes and with no normal."""
    lower, upper = box.lower - padding - ray.origin, box.upper + padding - ray.origin
    enter, leave = 0.0, reach
    for axis in range(3):
        rate = ray.direction[axis]
        if rate != 0:
            one, other = lower[axis] / rate, upper[axis] / rate
            enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
        elif lower[axis] > 0 or upper[axis] < 0:
            return False
    return enter <= leave


@formula
def next_leaf_along(nodes: Table[Node], index: int, ray: Ray, padding: Vec3, reach: float) -> int:
    """The first leaf from this node on whose padded box the ray meets, or -1."""
    while index >= 0:
        node = nodes[index]
        if not meets_box(ray, node.bounds, padding, reach):
            index = node.after
        elif node.child > 0:
            index = node.child
        else:
            break
    return index


@kernel
def first_along(table: ShapeTable, ray: Ray, reach: float) -> tuple[float, Vec3, int]:
    """The distance, normal and label of the nearest part hit. With none, the label is -1.

    Each hit shortens the ray, so that the boxes behind it are never opened.
    """
    nodes, normal, label = table.nodes, ZERO, -1
    size = (nodes[0].bounds.upper - nodes[0].bounds.lower).length()
    padding = Vec3(1.0, 1.0, 1.0) * (SEAM * (ray.origin.length() + size))
    leaf = next_leaf_along(nodes, 0, ray, padding, reach)
    while leaf >= 0:
        span = through_part(ray, local_part(table, leaf), reach)
        if span.enter <= span.leave:
            reach, normal, label = span.enter, span.normal, table.parts[nodes[leaf].start].label
        leaf = next_leaf_along(nodes, nodes[leaf].after, ray, padding, reach)
    return reach, normal, label
