"""Contact manifolds: a normal, and a few points that stand for the whole patch of contact."""

import math
from typing import NamedTuple

from physics._compile import Record, Table, formula
from physics.maths.vector import UP, Vec3, lerp

# Rows that a table of points needs. Four clips leave at most 8 corners, or 19 with rounding.
POINT_CAPACITY = 20
MAX_POINTS = 4


class ManifoldPoint(Record):
    position: Vec3  # On the first shape's surface. The second's is at position + gap · normal.
    gap: float  # m, negative where the shapes overlap


class Manifold(NamedTuple):
    """Its points are the first ``size`` rows of the table that the caller lent."""

    normal: Vec3
    separation: float
    size: int


APART = Manifold(UP, math.inf, 0)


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
    """Cut away the part of a polygon where position · outward > limit. Returns the new size."""
    count = 0
    for index in range(size):
        start = polygon[index - 1 if index > 0 else size - 1].position
        end = polygon[index].position
        start_beyond, end_beyond = start.dot(outward) - limit, end.dot(outward) - limit
        if start_beyond * end_beyond < 0:
            kept[count].position = lerp(start, end, start_beyond / (start_beyond - end_beyond))
            count += 1
        if end_beyond <= 0:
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
def merit(points: Table[ManifoldPoint], chosen: int, point: ManifoldPoint, normal: Vec3) -> float:
    """How much a point would add to those already chosen."""
    if chosen == 0:
        return -point.gap
    offset = point.position - points[0].position
    if chosen == 1:
        return offset.dot(offset)
    area = (points[1].position - points[0].position).cross(offset).dot(normal)
    return area if chosen == 2 else -area


@formula
def reduce_manifold(points: Table[ManifoldPoint], size: int, normal: Vec3) -> int:
    """Keep the deepest point, the farthest from it, and the farthest on each side of their line."""
    if size <= MAX_POINTS:
        return size
    for chosen in range(MAX_POINTS):
        best, best_merit = chosen, -math.inf
        for index in range(chosen, size):
            gain = merit(points, chosen, points[index], normal)
            if gain > best_merit:
                best, best_merit = index, gain
        swap(points[chosen], points[best])
    return MAX_POINTS
