"""Rotation matrices. A positive angle is anticlockwise, seen from the tip of the axis."""

from physics._compile import formula
from physics.maths.matrix import Mat3, cross_matrix, diagonal, outer
from physics.maths.scalar import cos, sin
from physics.maths.vector import Vec3, across


def rotation_x(angle: float) -> Mat3:
    c, s = cos(angle), sin(angle)
    return Mat3(Vec3(1, 0, 0), Vec3(0, c, -s), Vec3(0, s, c))


def rotation_y(angle: float) -> Mat3:
    c, s = cos(angle), sin(angle)
    return Mat3(Vec3(c, 0, s), Vec3(0, 1, 0), Vec3(-s, 0, c))


def rotation_z(angle: float) -> Mat3:
    c, s = cos(angle), sin(angle)
    return Mat3(Vec3(c, -s, 0), Vec3(s, c, 0), Vec3(0, 0, 1))


def rotation_about(axis: Vec3, angle: float) -> Mat3:
    """Rodrigues' formula, for an axis of length 1."""
    c, s = cos(angle), sin(angle)
    return diagonal(c, c, c) + cross_matrix(axis) * s + outer(axis, axis) * (1 - c)


@formula
def rotate_tensor(rotation: Mat3, tensor: Mat3) -> Mat3:
    """R σ Rᵀ: rotate a vector into the tensor's frame, apply the tensor, and rotate it back."""
    return rotation @ tensor @ rotation.transposed()


def orthonormalised(drifted: Mat3) -> Mat3:
    """A rotation close to a matrix that has drifted from one, by Gram-Schmidt on its columns."""
    columns = drifted.transposed()
    x = columns.x.normalised()
    y = across(columns.y, x).normalised()
    return Mat3(x, y, x.cross(y)).transposed()
