"""The Jacobians of constraints between two bodies, a and b.

A constraint is a function C of the two poses. Its Jacobian J gives its rate from the velocities:
dC/dt = J·v. An arm goes from a body's centre of mass to its anchor, and the ``offset`` goes from
a's anchor to b's. All vectors are in the world's frame.
"""

from typing import NamedTuple

from physics._compile import formula
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import Vec3


class Jacobian(NamedTuple):
    """dC/dt = linear · (v_b − v_a) + angular_a · ω_a + angular_b · ω_b."""

    linear: Vec3
    angular_a: Vec3
    angular_b: Vec3


@formula
def constraint_rate(
    jacobian: Jacobian, velocity_a: Vec3, spin_a: Vec3, velocity_b: Vec3, spin_b: Vec3
) -> float:
    """J·v."""
    linear, angular_a, angular_b = jacobian
    return linear.dot(velocity_b - velocity_a) + angular_a.dot(spin_a) + angular_b.dot(spin_b)


@formula
def point_jacobian(direction: Vec3, arm_a: Vec3, arm_b: Vec3) -> Jacobian:
    """For C = offset · direction, where the direction is fixed in the world."""
    return Jacobian(direction, direction.cross(arm_a), arm_b.cross(direction))


@formula
def slider_jacobian(direction: Vec3, arm_a: Vec3, arm_b: Vec3, offset: Vec3) -> Jacobian:
    """For C = offset · direction, where the direction rotates with a."""
    return point_jacobian(direction, arm_a + offset, arm_b)


@formula
def distance_jacobian(arm_a: Vec3, arm_b: Vec3, offset: Vec3) -> Jacobian:
    """For C = the length of the offset."""
    return point_jacobian(offset / offset.length(), arm_a, arm_b)


@formula
def angular_jacobian(axis: Vec3) -> Jacobian:
    """For a constraint whose rate is axis · (ω_b − ω_a)."""
    return Jacobian(axis - axis, -axis, axis)


@formula
def rotation_jacobian(unit: Vec3, axes_a: Mat3, relative: Quat) -> Jacobian:
    """For C = 2 unit · (x, y, z) of ``relative``, which is b's orientation in a's frame.

    For a small rotation, C is the angle about ``unit``. That is in a's frame too. The rows of
    ``axes_a`` are the axes of this frame.
    """
    w, x, y, z = relative
    return angular_jacobian(axes_a.undo(unit * w + Vec3(x, y, z).cross(unit)))


@formula
def twist_jacobian(axis_a: Vec3, axis_b: Vec3) -> Jacobian:
    """For C = the angle by which b has rotated about its unit axis, after a swing from a's.

    In a hinge the two axes are the same, and C is the hinge's angle.
    """
    return angular_jacobian((axis_a + axis_b) / (1 + axis_a.dot(axis_b)))


@formula
def swing_jacobian(axis_a: Vec3, axis_b: Vec3) -> Jacobian:
    """For C = the angle between two unit axes, one fixed in each body."""
    normal = axis_a.cross(axis_b)
    return angular_jacobian(normal / normal.length())
