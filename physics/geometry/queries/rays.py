"""Ray casts against each kind of convex part, and against a BVH of parts.

A ray is origin + t · direction. A convex shape is an intersection of simple regions, such as
half-spaces and slabs. Each region clips the interval of t in which the ray is inside. The ray hits
the shape if the final interval is not empty.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Node
from physics.geometry.shapes.convex import Convex, bounding_radius, triangle_normal
from physics.geometry.shapes.primitive import BOX, CYLINDER, HULL, PLANE, SPHERE, TRIANGLE
from physics.geometry.shapes.table import ShapeTable, local_part
from physics.maths.matrix import IDENTITY
from physics.maths.scalar import sqrt
from physics.maths.vector import UP, ZERO, Vec3, across

# A fraction of the coordinates. Triangles are enlarged by this much, so that rounding cannot let a
# ray pass between two that share an edge.
EDGE_TOLERANCE = 1e-13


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
def clip_to_half_space(interval: Interval, ray: Ray, outward: Vec3, limit: float) -> Interval:
    """Clip an interval to where point · outward ≤ limit."""
    height, rate = ray.origin.dot(outward) - limit, ray.direction.dot(outward)
    if rate == 0:
        return interval if height <= 0 else MISS
    crossing = -height / rate
    if rate > 0:
        return Interval(interval.enter, min(interval.leave, crossing), interval.normal)
    return Interval(crossing, interval.leave, outward) if crossing >= interval.enter else interval


@formula
def clip_to_slab(interval: Interval, ray: Ray, axis: Vec3, half: float) -> Interval:
    return clip_to_half_space(clip_to_half_space(interval, ray, axis, half), ray, -axis, half)


@formula
def sphere_roots(origin: Vec3, direction: Vec3, radius: float) -> tuple[float, float]:
    """|origin + t · direction| = radius at t = middle ± √discriminant. Returns those two values.

    Measuring from the closest point of the ray avoids the cancellation that makes the usual
    quadratic formula inaccurate for a distant sphere.
    """
    middle = -origin.dot(direction) / direction.dot(direction)
    closest = origin + direction * middle
    return middle, (radius * radius - closest.dot(closest)) / direction.dot(direction)


@formula
def clip_to_sphere(interval: Interval, origin: Vec3, direction: Vec3, radius: float) -> Interval:
    """Clip an interval to a sphere. If both vectors have y = 0, this is an infinite cylinder."""
    if direction.dot(direction) == 0:
        return interval if origin.length() <= radius else MISS
    middle, discriminant = sphere_roots(origin, direction, radius)
    if discriminant < 0:
        return MISS
    enter, leave = middle - sqrt(discriminant), min(interval.leave, middle + sqrt(discriminant))
    if enter < interval.enter:
        return Interval(interval.enter, leave, interval.normal)
    return Interval(enter, leave, (origin + direction * enter) / radius)


@formula
def clip_to_cylinder(interval: Interval, ray: Ray, radius: float, half_height: float) -> Interval:
    interval = clip_to_slab(interval, ray, UP, half_height)
    return clip_to_sphere(interval, across(ray.origin, UP), across(ray.direction, UP), radius)


@formula
def clip_to_capsule(interval: Interval, ray: Ray, radius: float, half_height: float) -> Interval:
    """Whichever the ray enters first: the cylinder, or the sphere at either end."""
    first = clip_to_cylinder(interval, ray, radius, half_height)
    for end in (-half_height, half_height):
        sphere = clip_to_sphere(interval, ray.origin - UP * end, ray.direction, radius)
        is_earlier = sphere.enter < first.enter or first.enter > first.leave
        if sphere.enter <= sphere.leave and is_earlier:
            first = sphere
    return first


@formula
def clip_to_convex(interval: Interval, ray: Ray, convex: Convex) -> Interval:
    """The ray is in the shape's own frame."""
    half = convex.half_size
    if convex.kind == PLANE:
        return clip_to_half_space(interval, ray, UP, 0.0)
    if convex.kind == SPHERE:
        return clip_to_sphere(interval, ray.origin, ray.direction, convex.radius)
    if convex.kind == CYLINDER:
        return clip_to_cylinder(interval, ray, half.x, half.y)
    if convex.kind == BOX:
        for axis in range(3):
            interval = clip_to_slab(interval, ray, IDENTITY[axis], half[axis])
        return interval
    if convex.kind == HULL:
        for row in range(convex.rows.faces, convex.rows.edges):
            face = convex.features[row]
            interval = clip_to_half_space(interval, ray, face.normal, face.point.dot(face.normal))
        return interval
    return clip_to_capsule(interval, ray, convex.radius, half.y)


@formula
def ray_triangle(ray: Ray, triangle: Convex, max_t: float) -> Interval:
    """Intersect the ray with the triangle's plane, from either side, and test the three edges."""
    normal, origin = triangle_normal(triangle), ray.origin - triangle.position
    rate = ray.direction.dot(normal)
    if rate == 0:
        return MISS
    crossing = (triangle.axes.x - origin).dot(normal) / rate
    if not 0 <= crossing <= max_t:
        return MISS
    point = origin + ray.direction * crossing
    tolerance = EDGE_TOLERANCE * (ray.origin.length() + crossing + bounding_radius(triangle))
    for vertex in range(3):
        edge = triangle.axes[(vertex + 1) % 3] - triangle.axes[vertex]
        if edge.cross(point - triangle.axes[vertex]).dot(normal) < -tolerance * edge.length():
            return MISS
    return Interval(crossing, crossing, normal if rate < 0 else -normal)


@formula
def ray_part(ray: Ray, convex: Convex, max_t: float) -> Interval:
    """A ray that starts inside hits at t = 0, with a normal opposite to its direction."""
    if convex.kind == TRIANGLE:
        return ray_triangle(ray, convex, max_t)
    local = Ray(convex.axes @ (ray.origin - convex.position), convex.axes @ ray.direction)
    enter, leave, normal = clip_to_convex(Interval(0.0, max_t, -local.direction), local, convex)
    return Interval(enter, leave, convex.axes.undo(normal)) if enter <= leave else MISS


@formula
def ray_hits_aabb(ray: Ray, box: AABB, padding: Vec3, max_t: float) -> bool:
    """The slab test: clip the interval to the three slabs of a padded AABB."""
    lower, upper = box.lower - padding - ray.origin, box.upper + padding - ray.origin
    enter, leave = 0.0, max_t
    for axis in range(3):
        rate = ray.direction[axis]
        if rate != 0:
            t_lower, t_upper = lower[axis] / rate, upper[axis] / rate
            enter, leave = max(enter, min(t_lower, t_upper)), min(leave, max(t_lower, t_upper))
        elif lower[axis] > 0 or upper[axis] < 0:
            return False
    return enter <= leave


@formula
def next_leaf_along(nodes: Table[Node], index: int, ray: Ray, padding: Vec3, max_t: float) -> int:
    """Stackless BVH traversal: the next leaf whose padded AABB the ray hits, or -1."""
    while index >= 0:
        node = nodes[index]
        if not ray_hits_aabb(ray, node.bounds, padding, max_t):
            index = node.escape
        elif node.child > 0:
            index = node.child
        else:
            break
    return index


@kernel
def closest_ray_hit(table: ShapeTable, ray: Ray, max_t: float) -> tuple[float, Vec3, int]:
    """The distance, normal and label of the closest part hit. With no hit, the label is -1.

    Each hit shortens the ray, so that the nodes behind it are skipped.
    """
    nodes, normal, label = table.nodes, ZERO, -1
    size = (nodes[0].bounds.upper - nodes[0].bounds.lower).length()
    padding = Vec3(1.0, 1.0, 1.0) * (EDGE_TOLERANCE * (ray.origin.length() + size))
    leaf = next_leaf_along(nodes, 0, ray, padding, max_t)
    while leaf >= 0:
        interval = ray_part(ray, local_part(table, leaf), max_t)
        if interval.enter <= interval.leave:
            max_t, normal = interval.enter, interval.normal
            label = table.parts[nodes[leaf].start].label
        leaf = next_leaf_along(nodes, nodes[leaf].escape, ray, padding, max_t)
    return max_t, normal, label
