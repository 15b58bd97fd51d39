"""Coulomb friction, in terms of impulses."""

from physics._compile import formula
from physics.maths.scalar import clamp, sqrt
from physics.maths.vector import Vec3, perpendicular


@formula
def mixed_friction(first: float, second: float) -> float:
    """The geometric mean, so that the result is 0 if either surface has no friction."""
    return sqrt(first * second)


@formula
def clamp_to_disc(impulse: Vec3, limit: float) -> Vec3:
    """Shorten a friction impulse to the ``limit``, keeping its direction: the friction cone."""
    length_squared = impulse.dot(impulse)
    if length_squared <= limit * limit:
        return impulse
    return impulse * (limit / sqrt(length_squared))


@formula
def clamp_to_square(impulse: Vec3, limit: float, normal: Vec3) -> Vec3:
    """The friction pyramid: clamp along two fixed tangents. It is too strong on the diagonals."""
    first = perpendicular(normal)
    second = normal.cross(first)
    along_first = clamp(impulse.dot(first), -limit, limit)
    along_second = clamp(impulse.dot(second), -limit, limit)
    return first * along_first + second * along_second


@formula
def coulomb_impulse(sticking: Vec3, normal_impulse: float, static: float, dynamic: float) -> Vec3:
    """The ``sticking`` impulse if static friction can supply it, and otherwise dynamic friction."""
    if sticking.length() <= static * normal_impulse:
        return sticking
    return clamp_to_disc(sticking, dynamic * normal_impulse)
