"""Stopping a simulation that has blown up, with a clear error."""

from physics._compile import Table, formula, kernel
from physics._engine.state.body import Body
from physics._engine.state.state import State
from physics.errors import SimulationError
from physics.maths.vector import ZERO
from physics.mechanics.tumbling import BLOW_UP_ANGLE

BLOW_UP_SPEED = 1e8  # m/s: a third of the speed of light
BLOW_UP_DISTANCE = 1e16  # m. Beyond it, a float cannot tell one metre from the next.


@formula
def has_blown_up(body: Body, dt: float) -> bool:
    """Written so that NaN, which fails every comparison, counts too."""
    speed = body.velocity.length() + body.acceleration.length() * dt
    spin = body.angular_velocity.length()
    if body.torque != ZERO:  # In the local frame, since `inverse_inertia` may be out of date.
        torque = body.orientation.conjugate().rotate(body.torque)
        spin += (body.local_inverse_inertia @ torque).length() * dt
    distance = body.position.length()
    return not (speed < BLOW_UP_SPEED and spin * dt < BLOW_UP_ANGLE and distance < BLOW_UP_DISTANCE)


@kernel
def first_blown_up(bodies: Table[Body], dt: float) -> int:
    for index in range(len(bodies)):
        if bodies[index].awake and has_blown_up(bodies[index], dt):
            return index
    return -1


def check_for_blow_up(state: State) -> None:
    if (index := first_blown_up(state.bodies, state.dt)) >= 0:
        body = state.bodies[index]
        raise SimulationError(
            f"The simulation blew up: body {index} has a speed of {body.velocity.length():.3g} m/s "
            f"and a spin of {body.angular_velocity.length():.3g} rad/s. Try a time_step smaller "
            f"than {state.dt:.3g} s, or gentler forces."
        )
