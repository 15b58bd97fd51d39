"""What hulls, compounds and meshes share. Each is made from the caller's data, in its frame."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics._support import checks
from physics.geometry.shapes.basic import LARGEST, SMALLEST, Shape
from physics.geometry.shapes.polytopes import Floats, Mass
from physics.geometry.shapes.primitive import Primitive
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import Vec3

MAX_GIVEN_POINTS = 3_000_000


class CustomShape(Shape):
    """A shape whose mass is summed from its pieces. Two are equal only if they are one object."""

    @cached_property
    @abstractmethod
    def _mass(self) -> Mass:
        """Summed when it is first asked for."""

    @property
    def volume(self) -> float:
        return self._mass.volume

    @property
    def centre_of_mass(self) -> Vec3:
        return self._mass.centre

    def inertia(self, mass: float) -> Mat3:
        return self._mass.unit_inertia * checks.positive("mass", mass)

    def _boxed(self, kind: int) -> Primitive:
        lower, upper = self._table.nodes[0].bounds
        return Primitive(kind, (upper - lower) / 2, 0.0, (upper + lower) / 2, IDENTITY)


def refuse_more(name: str, value: Any, most: int) -> None:
    """Before anything is copied or converted."""
    if hasattr(value, "__len__") and getattr(value, "ndim", 1) > 0 and len(value) > most:
        raise ValueError(f"{name} has {len(value):,} rows, and the limit is {most:,}; simplify it")


def as_coordinates(name: str, value: ArrayLike, least: int) -> Floats:
    refuse_more(name, value, MAX_GIVEN_POINTS)
    points = np.array(checks.points(name, value, least))
    if np.abs(points).max() > LARGEST or 0 < np.ptp(points, axis=0).max() < SMALLEST:
        raise ValueError(
            f"{name} must lie within {LARGEST:g} m of the origin and span at least {SMALLEST:g} m; "
            "scale them"
        )
    return points
