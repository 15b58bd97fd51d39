"""Contact manifolds: a normal, and a few points that represent the whole area of contact."""

import math
from typing import NamedTuple

from physics._compile import Record, Table, formula
from physics.maths.vector import UP, Vec3, lerp

# The rows needed in a table of points. Four clips leave at most 8 vertices, or 19 with rounding.
POINT_CAPACITY = 20
MAX_POINTS = 4


class ManifoldPoint(Record):
    position: Vec3  # On the first shape's surface. The second's is at position + gap · normal.
    gap: float  # m, negative where the shapes overlap


class Manifold(NamedTuple):
    """Its points are the first ``size`` rows of the table that the caller passed in."""

    normal: Vec3
    separation: float
    size: int


NO_CONTACT = Manifold(UP, math.inf, 0)


@formula
def single_point(
    position: Vec3, normal: Vec3, gap: float, points: Table[ManifoldPoint]
) -> Manifold:
    points[0].position = position
    points[0].gap = gap
    return Manifold(normal, gap, 1)


@formula
def clip(
    polygon: Table[ManifoldPoint],
    size: int,
    outward: Vec3,
    limit: float,
    kept: Table[ManifoldPoint],
) -> int:
    """Sutherland-Hodgman clipping against one plane. Returns the number of vertices in ``kept``.

    The part of the polygon where position · outward > limit is removed.
    """
    count = 0
    for index in range(size):
        start = polygon[index - 1 if index > 0 else size - 1].position
        end = polygon[index].position
        start_distance, end_distance = start.dot(outward) - limit, end.dot(outward) - limit
        if start_distance * end_distance < 0:
            fraction = start_distance / (start_distance - end_distance)
            kept[count].position = lerp(start, end, fraction)
            count += 1
        if end_distance <= 0:
            kept[count].position = end
            count += 1
    return count


@formula
def swap(first: ManifoldPoint, second: ManifoldPoint) -> None:
    first.position, second.position = second.position, first.position
    first.gap, second.gap = second.gap, first.gap


@formula
def keep_within(points: Table[ManifoldPoint], size: int, margin: float) -> int:
    """Move the points whose gap is at most ``margin`` to the front, and count them."""
    count = 0
    for index in range(size):
        if points[index].gap <= margin:
            swap(points[count], points[index])
            count += 1
    return count


@formula
def point_score(
    points: Table[ManifoldPoint], chosen: int, point: ManifoldPoint, normal: Vec3
) -> float:
    """How good a point is as the next choice: by depth, then by distance, then by signed area."""
    if chosen == 0:
        return -point.gap
    offset = point.position - points[0].position
    if chosen == 1:
        return offset.dot(offset)
    area = (points[1].position - points[0].position).cross(offset).dot(normal)
    return area if chosen == 2 else -area


@formula
def reduce_manifold(points: Table[ManifoldPoint], size: int, normal: Vec3) -> int:
    """Manifold reduction: keep four points that cover a large area.

    They are the deepest point, the farthest from it, and the farthest on each side of their line.
    """
    if size <= MAX_POINTS:
        return size
    for chosen in range(MAX_POINTS):
        best, best_score = chosen, -math.inf
        for index in range(chosen, size):
            score = point_score(points, chosen, points[index], normal)
            if score > best_score:
                best, best_score = index, score
        swap(points[chosen], points[best])
    return MAX_POINTS
