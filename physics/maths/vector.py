"""Vectors in three dimensions."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from physics._compile import formula, formula_like, value_type
from physics._support import checks
from physics.maths.scalar import sqrt

VectorLike: TypeAlias = Sequence[float] | NDArray[Any]


@formula_like(lambda factor: factor)
def _not_a_vector(factor: float) -> float:
    if isinstance(factor, tuple):
        raise TypeError("a Vec3 is multiplied by a number; for two vectors use dot or cross")
    return factor


@value_type
class Vec3(NamedTuple):
    """An immutable vector of numbers or of sympy expressions.

    >>> 2 * Vec3(1, 2, 3) - (1, 1, 1)
    Vec3(x=1, y=3, z=5)
    >>> Vec3(1, 0, 0).cross((0, 1, 0))
    Vec3(x=0, y=0, z=1)
    >>> Vec3(1, 2, 3) * Vec3(1, 2, 3)
    Traceback (most recent call last):
    TypeError: a Vec3 is multiplied by a number; for two vectors use dot or cross
    """

    x: float
    y: float
    z: float

    def __add__(self, other: VectorLike) -> "Vec3":  # type: ignore[override]
        x, y, z = other
        return Vec3(self.x + x, self.y + y, self.z + z)

    def __radd__(self, other: VectorLike) -> "Vec3":
        return self + other

    def __sub__(self, other: VectorLike) -> "Vec3":
        x, y, z = other
        return Vec3(self.x - x, self.y - y, self.z - z)

    def __rsub__(self, other: VectorLike) -> "Vec3":
        return -self + other

    def __mul__(self, factor: float) -> "Vec3":  # type: ignore[override]
        factor = _not_a_vector(factor)
        return Vec3(self.x * factor, self.y * factor, self.z * factor)

    def __rmul__(self, factor: float) -> "Vec3":  # type: ignore[override]
        return Vec3(factor * self.x, factor * self.y, factor * self.z)

    def __truediv__(self, divisor: float) -> "Vec3":
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)

    def dot(self, other: VectorLike) -> float:
        x, y, z = other
        return self.x * x + self.y * y + self.z * z

    def cross(self, other: VectorLike) -> "Vec3":
        x, y, z = other
        return Vec3(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)

    def length(self) -> float:
        return sqrt(self.dot(self))

    def normalised(self) -> "Vec3":
        """The vector of length 1 that points the same way."""
        return self / self.length()


ZERO = Vec3(0.0, 0.0, 0.0)
UP = Vec3(0.0, 1.0, 0.0)


@formula
def lerp(start: Vec3, end: Vec3, fraction: float) -> Vec3:
    """The point a ``fraction`` of the way along the straight line from ``start`` to ``end``."""
    return start + fraction * (end - start)


@formula
def absolute(v: Vec3) -> Vec3:
    return Vec3(abs(v.x), abs(v.y), abs(v.z))


@formula
def least_of(a: Vec3, b: Vec3) -> Vec3:
    """The component-wise minimum."""
    return Vec3(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))


@formula
def greatest_of(a: Vec3, b: Vec3) -> Vec3:
    """The component-wise maximum."""
    return Vec3(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))


@formula
def largest_axis(v: Vec3) -> int:
    """0, 1 or 2: which component is greatest."""
    if v.x >= v.y and v.x >= v.z:
        return 0
    return 1 if v.y >= v.z else 2


@formula
def across(v: Vec3, normal: Vec3) -> Vec3:
    """The component of ``v`` that is perpendicular to a unit ``normal``."""
    return v - v.dot(normal) * normal


@formula
def perpendicular(unit: Vec3) -> Vec3:
    """Some unit vector that is perpendicular to the given one."""
    if abs(unit.x) > abs(unit.z):
        return Vec3(-unit.y, unit.x, 0.0).normalised()
    return Vec3(0.0, -unit.z, unit.y).normalised()


def as_vector(name: str, value: VectorLike) -> Vec3:
    """A caller's sequence or array as a Vec3 of finite floats."""
    return Vec3(*checks.numbers(name, value, "xyz"))


def as_direction(name: str, value: VectorLike) -> Vec3:
    """A caller's vector, scaled to length 1."""
    vector = as_vector(name, value)
    if (largest := max(absolute(vector))) == 0:
        raise ValueError(f"{name} must point somewhere, such as (0, 1, 0), but it is zero")
    # Scale first, so that the squares cannot overflow or underflow.
    return (vector / largest).normalised()
