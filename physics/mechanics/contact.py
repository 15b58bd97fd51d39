"""Two bodies that meet at a point: how fast they approach, and what an impulse does to them."""

from typing import Protocol

from physics._compile import formula, inlined_formula
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3
from physics.mechanics.impulse import spin_change
from physics.mechanics.kinematics import point_velocity


class Movable(Protocol):
    """All that an impulse needs to know of a body. An inverse mass of 0 makes it immovable."""

    inverse_mass: float
    inverse_inertia: Mat3
    velocity: Vec3
    angular_velocity: Vec3


class ContactPoint(Protocol):
    """The point, as seen from the centre of mass of each body."""

    arm_a: Vec3
    arm_b: Vec3


@formula
def relative_velocity(point: ContactPoint, a: Movable, b: Movable) -> Vec3:
    """The velocity of b's point, less that of a's."""
    of_a = point_velocity(a.velocity, a.angular_velocity, point.arm_a)
    return point_velocity(b.velocity, b.angular_velocity, point.arm_b) - of_a


@formula
def apply_impulse(body: Movable, impulse: Vec3, arm: Vec3) -> None:
    if body.inverse_mass > 0:
        body.velocity += body.inverse_mass * impulse
        body.angular_velocity += spin_change(body.inverse_inertia, arm, impulse)


@inlined_formula
def apply_impulse_pair(point: ContactPoint, a: Movable, b: Movable, impulse: Vec3) -> None:
    """Newton's third law: b gets the impulse, and a its opposite."""
    apply_impulse(a, -impulse, point.arm_a)
    apply_impulse(b, impulse, point.arm_b)
