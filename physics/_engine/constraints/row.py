"""The general constraint: one row of the Jacobian, with bounds on its impulse.

A row asks for J·v + compliance · impulse = bias. If that needs an impulse outside the bounds, the
impulse stays at the bound. A contact's normal is a row with the bounds 0 and infinity.
"""

from typing import NamedTuple

from physics._compile import formula
from physics.maths.vector import Vec3


class Jacobian(NamedTuple):
    """How fast a constraint changes with the velocities of two bodies, a and b.

    A constraint does not change if both bodies translate together, so a's linear part is -linear.
    """

    linear: Vec3
    angular_a: Vec3
    angular_b: Vec3


@formula
def point_jacobian(direction: Vec3, arm_a: Vec3, arm_b: Vec3) -> Jacobian:
    """For the velocity of a point of b, less that of a point of a, along a direction."""
    return Jacobian(direction, direction.cross(arm_a), arm_b.cross(direction))
