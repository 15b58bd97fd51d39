"""3×3 matrices. They act on column vectors: ``matrix @ vector``."""

from typing import Any, NamedTuple, overload

from physics._compile import formula, value_type
from physics.maths.vector import Vec3, VectorLike


@value_type
class Mat3(NamedTuple):
    """An immutable matrix of three Vec3 rows: ``m.x.y`` is row x, column y.

    >>> diagonal(1, 2, 3) @ (1, 1, 1)
    Vec3(x=1, y=2, z=3)
    """

    x: Vec3
    y: Vec3
    z: Vec3

    def __add__(self, other: "Mat3") -> "Mat3":  # type: ignore[override]
        return Mat3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Mat3") -> "Mat3":
        return Mat3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Mat3":  # type: ignore[override]
        return Mat3(self.x * factor, self.y * factor, self.z * factor)

    def __rmul__(self, factor: float) -> "Mat3":  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> "Mat3":
        return Mat3(self.x / divisor, self.y / divisor, self.z / divisor)

    @overload
    def __matmul__(self, other: "Mat3") -> "Mat3": ...

    @overload
    def __matmul__(self, other: VectorLike) -> Vec3: ...

    def __matmul__(self, other: Any) -> Any:
        return self._times_matrix(other) if isinstance(other, Mat3) else self._times_vector(other)

    def _times_vector(self, vector: VectorLike) -> Vec3:
        return Vec3(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))

    def _times_matrix(self, other: "Mat3") -> "Mat3":
        return Mat3(other.undo(self.x), other.undo(self.y), other.undo(self.z))

    def undo(self, vector: VectorLike) -> Vec3:
        """The transpose times a vector. For a rotation matrix, this is the inverse rotation."""
        x, y, z = vector
        return self.x * x + self.y * y + self.z * z

    def transposed(self) -> "Mat3":
        x, y, z = self
        return Mat3(Vec3(x.x, y.x, z.x), Vec3(x.y, y.y, z.y), Vec3(x.z, y.z, z.z))

    def determinant(self) -> float:
        return self.x.dot(self.y.cross(self.z))

    def inverse(self) -> "Mat3":
        x, y, z = self
        return Mat3(y.cross(z), z.cross(x), x.cross(y)).transposed() / self.determinant()


@formula
def diagonal(x: float, y: float, z: float) -> Mat3:
    zero = x - x  # Of the same type as x: a float for the compiler, an exact 0 for sympy.
    return Mat3(Vec3(x, zero, zero), Vec3(zero, y, zero), Vec3(zero, zero, z))


@formula
def outer(a: Vec3, b: Vec3) -> Mat3:
    """The outer product a bᵀ."""
    return Mat3(a.x * b, a.y * b, a.z * b)


@formula
def cross_matrix(a: Vec3) -> Mat3:
    """The skew-symmetric matrix that takes any vector b to a × b."""
    zero = a.x - a.x
    return Mat3(Vec3(zero, -a.z, a.y), Vec3(a.z, zero, -a.x), Vec3(-a.y, a.x, zero))


IDENTITY = diagonal(1.0, 1.0, 1.0)
