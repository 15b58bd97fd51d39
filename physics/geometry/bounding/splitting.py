"""Dividing polygons by a plane, and choosing the plane: the two steps that build a BSP tree."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics.geometry.shapes.polytopes import Floats
from physics.maths.vector import Vec3, lerp

Flags: TypeAlias = NDArray[np.bool_]
Polygon: TypeAlias = tuple[Vec3, ...]


class Pieces(NamedTuple):
    """Convex polygons, each all or part of one triangle."""

    corners: Floats
    """(most vertices, n, 3). A polygon with fewer repeats its last, which changes no test."""
    triangles: NDArray[np.int64]

    def polygon(self, index: int) -> Polygon:
        return tuple(dict.fromkeys(Vec3(*corner) for corner in self.corners[:, index].tolist()))

    def where(self, wanted: Flags) -> "Pieces":
        return Pieces(self.corners[:, wanted], self.triangles[wanted])

    def plus(self, polygons: list[Polygon], triangles: NDArray[np.int64]) -> "Pieces":
        if not polygons:
            return self
        most = max(len(self.corners), *map(len, polygons))
        old = self.corners[np.minimum(np.arange(most), len(self.corners) - 1)]
        new = np.array([each + each[-1:] * (most - len(each)) for each in polygons])
        return Pieces(np.hstack([old, new.swapaxes(0, 1)]), np.hstack([self.triangles, triangles]))


def split_polygon(
    polygon: Polygon, normal: Vec3, offset: float, thickness: float
) -> tuple[Polygon, Polygon]:
    """The parts in front of and behind a thick plane. A vertex within the plane goes to both."""
    front, back = [], []
    for start, end in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        start_distance, end_distance = start.dot(normal) - offset, end.dot(normal) - offset
        if start_distance >= -thickness:
            front.append(start)
        if start_distance <= thickness:
            back.append(start)
        lowest, highest = min(start_distance, end_distance), max(start_distance, end_distance)
        if lowest < -thickness and highest > thickness:
            crossing = lerp(start, end, start_distance / (start_distance - end_distance))
            front.append(crossing)
            back.append(crossing)
    return tuple(front), tuple(back)


def plane_cost(front: int, back: int, split: int, split_weight: float) -> float:
    """Each split adds a polygon to the tree, and an unbalanced division makes the tree deep."""
    return split_weight * split + (1 - split_weight) * abs(front - back)


def choose_plane(
    pieces: Pieces, normals: Floats, offsets: Floats, thickness: float, split_weight: float
) -> tuple[int, Flags, Flags]:
    """The plane of lowest cost, and which polygons extend in front of it and which behind it."""
    heights = normals @ pieces.corners.swapaxes(1, 2)
    in_front = heights.max(axis=0) > offsets[:, None] + thickness
    behind = heights.min(axis=0) < offsets[:, None] - thickness
    counts = (each.sum(axis=1).tolist() for each in (in_front, behind, in_front & behind))
    costs = [plane_cost(f - s, b - s, s, split_weight) for f, b, s in zip(*counts, strict=True)]
    best = costs.index(min(costs))
    return best, in_front[best], behind[best]
