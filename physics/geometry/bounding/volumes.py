"""Bounding volumes: simple shapes around a complex one, which rule out a collision cheaply.

Each is fitted by ``around(points)`` and tested against another of its kind by ``overlaps``. The
test is conservative: it may say yes when the objects inside are apart, but never says no when they
touch.
"""

import math
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from physics._support import checks
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.fitting import minimum_bounding_sphere, obb_axes
from physics.geometry.narrowphase.gjk import closest_points
from physics.geometry.narrowphase.sat import separating_axis
from physics.geometry.shapes.basic import only_part
from physics.geometry.shapes.hull import ConvexHull
from physics.geometry.shapes.polytopes import Floats
from physics.geometry.shapes.primitive import BOX, Primitive
from physics.maths.pose import Pose, as_pose
from physics.maths.quaternion import Quat, as_orientation
from physics.maths.vector import Vec3, absolute, as_vector

Volume = TypeVar("Volume")

# A fraction of the coordinates. Volumes this close count as touching, so that rounding cannot hide
# a real overlap.
ROUNDING_ERROR = 1e-14


def _tolerance(*lengths: float) -> float:
    return ROUNDING_ERROR * sum(lengths)


def _same_kind(volume: Volume, other: Any) -> Volume:
    return checks.instance("other", other, type(volume), f"{type(volume).__name__}.around(points)")


def _set_fields(volume: object, **checked: object) -> None:
    for name, value in checked.items():
        object.__setattr__(volume, name, value)


@dataclass(frozen=True)
class BoundingSphere:
    """The cheapest test, and unchanged by rotation. It fits a long or flat object badly."""

    centre: Vec3
    radius: float

    def __post_init__(self) -> None:
        radius = checks.not_negative("radius", self.radius)
        _set_fields(self, centre=as_vector("centre", self.centre), radius=radius)

    @staticmethod
    def around(points: ArrayLike) -> "BoundingSphere":
        """The smallest sphere that contains the points."""
        centre, radius = minimum_bounding_sphere(checks.points("points", points))
        return BoundingSphere(Vec3(*centre), radius)

    @property
    def volume(self) -> float:
        return 4 * math.pi * self.radius**3 / 3

    def overlaps(self, other: "BoundingSphere") -> bool:
        radii = self.radius + _same_kind(self, other).radius
        tolerance = _tolerance(radii, self.centre.length())
        return (other.centre - self.centre).length() <= radii + tolerance


@dataclass(frozen=True)
class BoundingCylinder:
    """Upright, and so unchanged by rotation about y. It suits characters that stand and walk."""

    centre: Vec3
    radius: float
    height: float

    def __post_init__(self) -> None:
        _set_fields(
            self,
            centre=as_vector("centre", self.centre),
            radius=checks.not_negative("radius", self.radius),
            height=checks.not_negative("height", self.height),
        )

    @staticmethod
    def around(points: ArrayLike) -> "BoundingCylinder":
        """The smallest upright cylinder that contains the points."""
        rows = checks.points("points", points)
        (x, z), radius = minimum_bounding_sphere(rows[:, ::2])
        bottom, top = rows[:, 1].min(), rows[:, 1].max()
        return BoundingCylinder(Vec3(x, (bottom + top) / 2, z), radius, top - bottom)

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.height

    def overlaps(self, other: "BoundingCylinder") -> bool:
        """Two circles seen from above, and two intervals seen from the side."""
        x, y, z = _same_kind(self, other).centre - self.centre
        radii, half_heights = self.radius + other.radius, (self.height + other.height) / 2
        tolerance = _tolerance(radii, half_heights, self.centre.length())
        return math.hypot(x, z) <= radii + tolerance and abs(y) <= half_heights + tolerance


@dataclass(frozen=True)
class OBB:
    """An oriented bounding box, which rotates with its object. ``size`` has its full lengths."""

    centre: Vec3
    size: Vec3
    orientation: Quat

    def __post_init__(self) -> None:
        size = as_vector("size", self.size)
        checks.not_negative("each side in size", min(size))
        orientation = as_orientation("orientation", self.orientation)
        _set_fields(
            self, centre=as_vector("centre", self.centre), size=size, orientation=orientation
        )

    @staticmethod
    def around(points: ArrayLike) -> "OBB":
        """A small box, but not always the smallest: it lies flat on a face of the points' hull."""
        rows = checks.points("points", points)
        orientation = Quat.from_matrix(obb_axes(rows).T)
        lower, upper = AABB.around(rows @ np.array(orientation.to_matrix()))
        return OBB(orientation.rotate((lower + upper) / 2), upper - lower, orientation)

    @property
    def volume(self) -> float:
        return math.prod(self.size)

    @property
    def corners(self) -> Floats:
        """(8, 3), with its own z changing fastest."""
        local = AABB(-self.size / 2, self.size / 2).corners
        return np.array([self.centre + self.orientation.rotate(corner) for corner in local])

    def moved(self, pose: Pose) -> "OBB":
        """Where this box goes when the frame that it was fitted in is put at a pose."""
        as_pose("pose", pose)
        return OBB(pose.to_world(self.centre), self.size, pose.orientation * self.orientation)

    def aabb(self) -> AABB:
        """Looser than the tight box of the points inside, but found without visiting them."""
        rotation = self.orientation.to_matrix()
        extents = Vec3(*(absolute(row).dot(self.size) / 2 for row in rotation))
        tolerance = _tolerance(extents.length(), self.centre.length())
        return AABB(self.centre - extents, self.centre + extents).padded(tolerance)

    def overlaps(self, other: "OBB") -> bool:
        a, b = self._primitive(), _same_kind(self, other)._primitive()
        tolerance = _tolerance(self.size.length(), other.size.length(), self.centre.length())
        return separating_axis(a, b, tolerance, 0.0).separation <= tolerance

    def _primitive(self) -> Primitive:
        return Primitive(
            BOX, self.size / 2, 0.0, self.centre, self.orientation.to_matrix().transposed()
        )


def _cube_directions(*kinds: int) -> Floats:
    """One of each opposite pair of directions to a cube's faces (1), edges (2) or corners (3)."""
    half = [each for each in product((1, 0, -1), repeat=3) if each > (0, 0, 0)]
    return np.array([d for kind in kinds for d in half if np.count_nonzero(d) == kind], float)


DIRECTIONS = {
    6: _cube_directions(1),
    14: _cube_directions(1, 3),
    18: _cube_directions(1, 2),
    26: _cube_directions(1, 2, 3),
}


@dataclass(frozen=True)
class KDOP:
    """A discrete oriented polytope: a box with its corners or edges cut off.

    It has k faces: two perpendicular to each of k/2 fixed directions.
    """

    lower: tuple[float, ...]
    upper: tuple[float, ...]
    """The least and greatest value of point · direction, for each of the ``directions``."""

    def __post_init__(self) -> None:
        k = 2 * len(self.lower)
        if k not in DIRECTIONS or len(self.upper) != len(self.lower):
            raise ValueError("lower and upper must both have 3, 7, 9 or 13 numbers")
        lower = tuple(checks.number("lower", each) for each in self.lower)
        _set_fields(self, lower=lower, upper=tuple(checks.number("upper", u) for u in self.upper))

    @staticmethod
    def around(points: ArrayLike, *, k: int = 18) -> "KDOP":
        """With 6 faces it is an AABB. 14 cuts off the corners, 18 the edges, and 26 both."""
        if checks.count("k", k) not in DIRECTIONS:
            raise ValueError(f"k must be 6, 14, 18 or 26, not {k}")
        projections = checks.points("points", points) @ DIRECTIONS[k].T
        return KDOP(tuple(projections.min(axis=0)), tuple(projections.max(axis=0)))

    @property
    def directions(self) -> Floats:
        """(k/2, 3). Their components are 1, 0 and -1, so a projection needs no multiplication."""
        return DIRECTIONS[2 * len(self.lower)].copy()

    @property
    def corners(self) -> Floats:
        """(n, 3): the points where three faces meet that no other face cuts off."""
        normals = np.vstack([self.directions, -self.directions])
        limits = np.concatenate([self.upper, np.negative(self.lower)])
        triples = np.array(list(combinations(range(len(normals)), 3)))
        triples = triples[np.abs(np.linalg.det(normals[triples])) > 0.5]
        points = np.linalg.solve(normals[triples], limits[triples, None])[..., 0]
        tolerance = _tolerance(np.abs(limits).max())
        points = np.unique(points[(points @ normals.T <= limits + tolerance).all(axis=1)], axis=0)
        duplicates = np.abs(points[:, None] - points).max(axis=2) <= 10 * tolerance
        return points[~np.tril(duplicates, -1).any(axis=1)]  # type: ignore[no-any-return]

    @property
    def volume(self) -> float:
        try:
            return ConvexHull(self.corners).volume
        except ValueError:  # It is flat.
            return 0.0

    def overlaps(self, other: "KDOP") -> bool:
        """Compare k/2 intervals. No other axis is tried, so there are a few false positives."""
        if len(_same_kind(self, other).lower) != len(self.lower):
            raise ValueError(f"other must be fitted with k={2 * len(self.lower)}, as this one was")
        intervals = zip(self.lower, self.upper, other.lower, other.upper, strict=True)
        return all(a0 <= b1 and b0 <= a1 for a0, a1, b0, b1 in intervals)


@dataclass(frozen=True)
class BoundingHull:
    """The convex hull: the tightest convex volume, and the most expensive to test."""

    shape: ConvexHull

    def __post_init__(self) -> None:
        checks.instance("shape", self.shape, ConvexHull, "ConvexHull(points)")

    @staticmethod
    def around(points: ArrayLike) -> "BoundingHull":
        """The points must not all lie in one plane."""
        return BoundingHull(ConvexHull(points))

    @property
    def volume(self) -> float:
        return self.shape.volume

    @property
    def corners(self) -> Floats:
        return self.shape.vertices

    def overlaps(self, other: "BoundingHull") -> bool:
        a, b = (only_part(v.shape, Pose()) for v in (self, _same_kind(self, other)))
        return closest_points(a, b).separation <= 0
