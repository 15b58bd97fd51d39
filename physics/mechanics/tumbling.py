"""Torque-free rotation that conserves both angular momentum and energy, up to rounding error."""

import math

from physics._compile import formula, inlined_formula
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.dynamics import angular_acceleration

# rad. Each iteration of midpoint_spin multiplies its error by about this number.
MAX_SUBSTEP_ANGLE = 0.5
# Enough iterations to reach rounding error at that angle.
MAX_ITERATIONS = 50
# rad in one call. A larger angle means that the simulation has become unstable. It would need so
# many substeps that the program would seem to hang.
BLOW_UP_ANGLE = 1e5


@formula
def midpoint_spin(spin: Vec3, inertia: Mat3, inverse_inertia: Mat3, half_step: float) -> Vec3:
    """Solve middle = spin + half_step · α(middle) by fixed-point iteration, in the body's frame."""
    middle = spin
    for _ in range(MAX_ITERATIONS):
        estimate = spin + angular_acceleration(inertia, inverse_inertia, middle, ZERO) * half_step
        change, middle = estimate - middle, estimate
        if change.dot(change) <= 1e-30 * spin.dot(spin):
            break
    return middle


@inlined_formula
def tumble(
    orientation: Quat, angular_velocity: Vec3, inertia: Mat3, inverse_inertia: Mat3, time: float
) -> tuple[Quat, Vec3]:
    """The orientation and angular velocity after a ``time`` without torque.

    This is the implicit midpoint rule. The inertia is in the body's frame, and the angular
    velocity in the world's.
    """
    angle = angular_velocity.length() * abs(time)
    if not 0 < angle < BLOW_UP_ANGLE:
        return orientation, angular_velocity
    substeps = int(angle / MAX_SUBSTEP_ANGLE) + 1
    spin = orientation.conjugate().rotate(angular_velocity)
    for _ in range(substeps):
        rate = spin.length()
        # About half a substep. The tangent makes the angle exact about a principal axis.
        half_step = math.tan(rate * time / substeps / 2) / rate
        middle = midpoint_spin(spin, inertia, inverse_inertia, half_step)
        x, y, z = middle * half_step
        orientation = (orientation * Quat(1.0, x, y, z)).normalised()
        spin = middle + (middle - spin)
    return orientation, orientation.rotate(spin)
