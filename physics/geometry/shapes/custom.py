"""What hulls, compounds and meshes share. Each is made from the caller's data, in its frame."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics._support import checks
from physics.geometry.shapes.basic import MAX_LENGTH, MIN_LENGTH, Shape
from physics.geometry.shapes.polytopes import Floats, MassProperties
from physics.geometry.shapes.primitive import Primitive
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import Vec3

MAX_GIVEN_POINTS = 3_000_000


class CustomShape(Shape):
    """A shape whose mass is summed from its pieces. Two are equal only if they are one object."""

    @cached_property
    @abstractmethod
    def _mass(self) -> MassProperties:
        """The mass properties, computed on first use."""

    @property
    def volume(self) -> float:
        return self._mass.volume

    @property
    def centre_of_mass(self) -> Vec3:
        return self._mass.centre

    def inertia(self, mass: float) -> Mat3:
        return self._mass.unit_inertia * checks.positive("mass", mass)

    def _bounding_primitive(self, kind: int) -> Primitive:
        lower, upper = self._table.nodes[0].bounds
        return Primitive(kind, (upper - lower) / 2, 0.0, (upper + lower) / 2, IDENTITY)


def check_row_limit(name: str, value: Any, limit: int) -> None:
    """Reject input that is too large, before time and memory are spent on converting it."""
    if hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0 and len(value) > limit:
        raise ValueError(f"{name} has {len(value):,} rows, and the limit is {limit:,}; simplify it")


def as_coordinates(name: str, value: ArrayLike, least: int) -> Floats:
    check_row_limit(name, value, MAX_GIVEN_POINTS)
    points = np.array(checks.points(name, value, least))
    if np.abs(points).max() > MAX_LENGTH or 0 < np.ptp(points, axis=0).max() < MIN_LENGTH:
        raise ValueError(
            f"{name} must lie within {MAX_LENGTH:g} m of the origin "
            f"and span at least {MIN_LENGTH:g} m; scale them"
        )
    return points
