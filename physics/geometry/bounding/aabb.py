"""Axis-aligned bounding boxes."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics._compile import formula, value_type
from physics._support import checks
from physics.geometry.shapes.primitive import PLANE, Primitive, extent
from physics.maths.vector import ZERO, Vec3, VectorLike, absolute, as_vector, greatest_of, least_of


@value_type
class AABB(NamedTuple):
    """A box whose sides follow the world's axes, between two Vec3 corners.

    >>> AABB.around([(0, 0, 0), (1, 2, 3)]).volume
    6.0
    """

    lower: Vec3
    upper: Vec3

    @staticmethod
    def around(points: ArrayLike) -> "AABB":
        """The tight box. It must be fitted again whenever the points rotate."""
        rows = checks.points("points", points)
        return AABB(Vec3(*rows.min(axis=0).tolist()), Vec3(*rows.max(axis=0).tolist()))

    @staticmethod
    def rotation_proof(points: ArrayLike, *, pivot: VectorLike = ZERO) -> "AABB":
        """The cube that contains the points after any rotation about a ``pivot``."""
        rows, pivot = checks.points("points", points), as_vector("pivot", pivot)
        return AABB(pivot, pivot).padded(float(np.linalg.norm(rows - pivot, axis=1).max()))

    @property
    def volume(self) -> float:
        return math.prod(self.upper - self.lower)

    @property
    def corners(self) -> NDArray[np.float64]:
        """(8, 3), with z changing fastest."""
        return np.array(list(product(*zip(self.lower, self.upper, strict=True))))

    def overlaps(self, other: "AABB") -> bool:
        """Compare intervals. Looking for a corner inside would miss two boxes that form a cross."""
        gaps = greatest_of(self.lower - other.upper, other.lower - self.upper)
        return max(gaps.x, gaps.y, gaps.z) <= 0

    def contains(self, other: "AABB") -> bool:
        outside = greatest_of(self.lower - other.lower, other.upper - self.upper)
        return max(outside.x, outside.y, outside.z) <= 0

    def joined(self, other: "AABB") -> "AABB":
        return AABB(least_of(self.lower, other.lower), greatest_of(self.upper, other.upper))

    def padded(self, margin: float) -> "AABB":
        padding = Vec3(margin, margin, margin)
        return AABB(self.lower - padding, self.upper + padding)


@formula
def aabb_of(primitive: Primitive) -> AABB:
    """The tight AABB of a primitive. A plane's is infinite on five or six sides."""
    if primitive.kind == PLANE:
        below, above = _extents(primitive, -1.0), _extents(primitive, 1.0)
        return AABB(primitive.position - below, primitive.position + above)
    axes, half = primitive.axes, primitive.half_size
    extents = absolute(axes.x) * half.x + absolute(axes.y) * half.y + absolute(axes.z) * half.z
    return AABB(primitive.position - extents, primitive.position + extents).padded(primitive.radius)


@formula
def _extents(primitive: Primitive, side: float) -> Vec3:
    x, y, z = Vec3(side, 0.0, 0.0), Vec3(0.0, side, 0.0), Vec3(0.0, 0.0, side)
    return Vec3(extent(primitive, x), extent(primitive, y), extent(primitive, z))
