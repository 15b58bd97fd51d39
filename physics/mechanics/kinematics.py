"""Kinematics: the description of motion, without the forces that cause it."""

import math

from physics._compile import formula
from physics.maths.quaternion import Quat, axis_angle
from physics.maths.scalar import sqrt
from physics.maths.vector import Vec3


@formula
def velocity_after(velocity: Vec3, acceleration: Vec3, time: float) -> Vec3:
    """Under constant acceleration. The same law holds for angular velocity."""
    return velocity + acceleration * time


@formula
def position_after(position: Vec3, velocity: Vec3, acceleration: Vec3, time: float) -> Vec3:
    """Under constant acceleration. The same law holds for an angle, about a fixed axis only."""
    return position + velocity * time + acceleration * (time * time / 2)


@formula
def point_velocity(velocity: Vec3, angular_velocity: Vec3, arm: Vec3) -> Vec3:
    """The velocity of the point of a rigid body that is ``arm`` away from its centre of mass."""
    return velocity + angular_velocity.cross(arm)


def orientation_rate(orientation: Quat, angular_velocity: Vec3) -> Quat:
    """dq/dt, for an angular velocity in the world's frame."""
    return Quat(0, *angular_velocity) * orientation / 2


@formula
def orientation_after(orientation: Quat, angular_velocity: Vec3, time: float) -> Quat:
    """Under constant angular velocity. It is in the world's frame, so it goes on the left."""
    rate = angular_velocity.length()
    if rate == 0:  # There is no axis to normalise.
        return orientation
    return (axis_angle(angular_velocity / rate, rate * time) * orientation).normalised()


@formula
def arrival(gap: float, rate: float, acceleration: float) -> tuple[float, float]:
    """The time at which gap + rate·t + acceleration·t²/2 falls to 0, and the closing speed then.

    The time is infinite if the gap never closes, and negative if it has closed already.
    """
    speed_squared = rate * rate - 2 * acceleration * gap
    if speed_squared <= 0 or (rate >= 0 and acceleration >= 0):
        return math.inf, 0.0
    speed = sqrt(speed_squared)
    # Two forms of one root. Each is used where it does not subtract nearly equal numbers.
    if rate < 0:
        return 2 * gap / (speed - rate), speed
    return (speed + rate) / -acceleration, speed
