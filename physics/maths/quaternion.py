"""Quaternions. Those of length 1 represent rotations."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics._compile import formula, value_type
from physics._support import checks
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.scalar import cos, sin, sqrt
from physics.maths.vector import Vec3, VectorLike, as_direction, as_vector

OrientationLike: TypeAlias = Sequence[float] | Sequence[VectorLike] | NDArray[Any]

# How far each entry of RᵀR may be from the identity. This accepts a matrix typed to three decimals.
_ROTATION_TOLERANCE = 3e-3


@value_type
class Quat(NamedTuple):
    """The immutable quaternion w + xi + yj + zk. In ``p * q``, the rotation q happens first.

    >>> quarter_turn = Quat.from_axis_angle((0, 0, 1), math.pi / 2)
    >>> [round(part, 9) for part in quarter_turn.rotate((1, 0, 0))]
    [0.0, 1.0, 0.0]
    """

    w: float = 1.0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @staticmethod
    def from_axis_angle(axis: VectorLike, angle: float) -> "Quat":
        """The rotation by ``angle`` radians about an ``axis`` of any length."""
        parts = checks.items("axis", axis, 3, "numbers (x, y, z)")
        if checks.is_symbolic(angle) or any(map(checks.is_symbolic, parts)):
            # Adding angle - angle makes each part symbolic, so that sympy keeps 1/√2 exact.
            return axis_angle(Vec3(*(part + (angle - angle) for part in parts)).normalised(), angle)
        return axis_angle(as_direction("axis", parts), checks.number("angle", angle))

    @staticmethod
    def from_matrix(matrix: Sequence[VectorLike] | NDArray[Any]) -> "Quat":
        """The quaternion of a rotation matrix, given by rows."""
        return matrix_to_quaternion(_as_rotation_matrix("matrix", matrix))

    def __mul__(self, other: "Quat") -> "Quat":  # type: ignore[override]
        w, x, y, z = other
        return Quat(
            self.w * w - self.x * x - self.y * y - self.z * z,
            self.w * x + self.x * w + self.y * z - self.z * y,
            self.w * y - self.x * z + self.y * w + self.z * x,
            self.w * z + self.x * y - self.y * x + self.z * w,
        )

    def __rmul__(self, factor: float) -> "Quat":  # type: ignore[override]
        return Quat(factor * self.w, factor * self.x, factor * self.y, factor * self.z)

    def __truediv__(self, divisor: float) -> "Quat":
        return Quat(self.w / divisor, self.x / divisor, self.y / divisor, self.z / divisor)

    def __add__(self, other: "Quat") -> "Quat":  # type: ignore[override]
        w, x, y, z = other
        return Quat(self.w + w, self.x + x, self.y + y, self.z + z)

    def __sub__(self, other: "Quat") -> "Quat":
        w, x, y, z = other
        return Quat(self.w - w, self.x - x, self.y - y, self.z - z)

    def __neg__(self) -> "Quat":
        return Quat(-self.w, -self.x, -self.y, -self.z)

    def dot(self, other: "Quat") -> float:
        w, x, y, z = other
        return self.w * w + self.x * x + self.y * y + self.z * z

    def length(self) -> float:
        return sqrt(self.dot(self))

    def normalised(self) -> "Quat":
        return self / self.length()

    def conjugate(self) -> "Quat":
        return Quat(self.w, -self.x, -self.y, -self.z)

    def inverse(self) -> "Quat":
        """Equal to the conjugate only at length 1."""
        return self.conjugate() / self.dot(self)

    def rotate(self, vector: VectorLike) -> Vec3:
        """q v q⁻¹ for a unit quaternion, multiplied out."""
        axis = Vec3(self.x, self.y, self.z)
        twice_cross = axis.cross(vector) * 2
        return twice_cross * self.w + axis.cross(twice_cross) + vector

    def to_matrix(self) -> Mat3:
        """The matrix of a unit quaternion. Its columns are where the x, y and z axes go."""
        w, x, y, z = self
        return Mat3(
            Vec3(1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
            Vec3(2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
            Vec3(2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        )

    def to_axis_angle(self) -> tuple[Vec3, float]:
        """A unit axis, and an angle from 0 to π. If the angle is 0, the axis is x."""
        w, x, y, z = self if self.w >= 0 else -self
        sine = Vec3(x, y, z).length()
        if sine == 0:
            return Vec3(1.0, 0.0, 0.0), 0.0
        return Vec3(x, y, z) / sine, 2 * math.atan2(sine, w)


def _naming_the_cure(product: Callable[[Quat, Quat], Quat]) -> Callable[[Quat, Quat], Quat]:
    """Add a helpful error message, without adding lines to the product, which is compiled."""

    @functools.wraps(product)
    def checked(self: Quat, other: Quat) -> Quat:
        try:
            return product(self, other)
        except (TypeError, ValueError):
            if np.iterable(other) and len(tuple(other)) == 4:
                raise
        raise TypeError(
            f"in q * p, p must be a quaternion, not {other!r}; to scale q put the number first, "
            "as in 2 * q, and to rotate a vector v use q.rotate(v)"
        )

    return checked


Quat.__mul__ = _naming_the_cure(Quat.__mul__)  # type: ignore[method-assign]

NO_ROTATION = Quat(1.0, 0.0, 0.0, 0.0)


@formula
def axis_angle(axis: Vec3, angle: float) -> Quat:
    """The rotation about an axis of length 1. The angle is halved as q v q⁻¹ applies q twice."""
    x, y, z = axis * sin(angle / 2)
    return Quat(cos(angle / 2), x, y, z)


def matrix_to_quaternion(m: Mat3) -> Quat:
    """Each candidate is q times 4 times one of q's components. The longest is the most accurate."""
    candidates = (
        Quat(1 + m.x.x + m.y.y + m.z.z, m.z.y - m.y.z, m.x.z - m.z.x, m.y.x - m.x.y),
        Quat(m.z.y - m.y.z, 1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.x.z + m.z.x),
        Quat(m.x.z - m.z.x, m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y),
        Quat(m.y.x - m.x.y, m.x.z + m.z.x, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z),
    )
    return max(candidates, key=Quat.length).normalised()


def nlerp(start: Quat, end: Quat, fraction: float) -> Quat:
    """Normalised linear interpolation. It follows the same path as slerp, at a varying speed."""
    if start.dot(end) < 0:
        end = -end
    return (start + fraction * (end - start)).normalised()


def great_arc(start: Quat, end: Quat, arc: float, fraction: float) -> Quat:
    """Move at constant speed between unit quaternions that are ``arc`` radians apart.

    The arc is half the angle of the rotation between them.
    """
    return (sin((1 - fraction) * arc) * start + sin(fraction * arc) * end) / sin(arc)


def slerp(start: Quat, end: Quat, fraction: float) -> Quat:
    """Spherical linear interpolation of unit quaternions: constant speed, along the shorter arc."""
    if start.dot(end) < 0:  # q and -q are the same rotation; take the nearer.
        end = -end
    # acos of the dot product would lose half the digits of a small angle.
    arc = 2 * math.atan2((end - start).length(), (end + start).length())
    if arc < 1e-8:  # rad. Avoid dividing by sin(arc) ≈ 0. So short an arc is a straight line.
        return nlerp(start, end, fraction)
    return great_arc(start, end, arc, fraction)


def _as_rotation_matrix(name: str, value: Any) -> Mat3:
    rows = checks.items(name, value, 3, "rows of 3 numbers")
    matrix = Mat3(*(as_vector(f"{name}[{index}]", row) for index, row in enumerate(rows)))
    errors = matrix.transposed() @ matrix - IDENTITY
    if not all(abs(error) <= _ROTATION_TOLERANCE for row in errors for error in row):
        raise ValueError(
            f"{name} stretches or shears, so it is not a rotation: "
            "its columns must have length 1 and be perpendicular"
        )
    if matrix.determinant() < 0:
        raise ValueError(
            f"{name} is a reflection (its determinant is -1), not a rotation: negate one column"
        )
    return matrix


def as_orientation(name: str, value: OrientationLike) -> Quat:
    """A caller's quaternion, of any length but 0, or rotation matrix, as a unit quaternion."""
    if isinstance(value, np.ndarray):  # An array with no dimensions has a __len__ that raises.
        value = value.tolist()
    if hasattr(value, "__len__") and len(value) == 3 and all(hasattr(r, "__len__") for r in value):
        return matrix_to_quaternion(_as_rotation_matrix(name, value))
    quaternion = Quat(*checks.numbers(name, value, "wxyz"))
    if abs(quaternion.dot(quaternion) - 1) < 1e-15:  # Normalising again could change its last bit.
        return quaternion
    if (largest := max(map(abs, quaternion))) == 0:
        raise ValueError(f"{name} is the zero quaternion; for no rotation use Quat(1, 0, 0, 0)")
    return (quaternion / largest).normalised()
