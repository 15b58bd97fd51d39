"""The end of a step: an island that has been still for long enough goes to sleep."""

from physics._compile import Table, formula, kernel
from physics._engine.blow_up import check_for_blow_up
from physics._engine.solver.islands import Island, Islands
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic
from physics._engine.state.state import State
from physics.maths.vector import ZERO

# m/s below which a body counts as still.
SLEEP_SPEED = 0.005
# A fraction of the inner radius, per second. A small body gets this smaller threshold.
SLEEP_FRACTION = 0.05
# s that a whole island must be still. Longer than a body pauses at the top of a throw or a swing.
TIME_TO_SLEEP = 0.5


@stage
def end_step(state: State, islands: Islands) -> None:
    finish_bodies(state.bodies, islands.table, state.dt, state.sleeping)
    check_for_blow_up(state)


@kernel
def finish_bodies(bodies: Table[Body], islands: Table[Island], dt: float, sleeping: bool) -> None:
    """Clear the forces, update the sleep timers, and put the still islands to sleep."""
    for body in bodies:
        if body.awake:
            island = islands[body.island]
            body.force = body.torque = ZERO
            body.settled = island.settled
            body.dirty = True  # Even if it now goes to sleep, its contacts need one more update.
            still = is_still(body, island.has_contacts, dt)
            body.still_time = body.still_time + dt if still else 0.0
            island.still_time = min(island.still_time, body.still_time)
    for body in bodies:
        if body.awake and not is_dynamic(body):
            body.awake = body.velocity.length() + body.angular_velocity.length() > 0
        elif body.awake and sleeping and islands[body.island].still_time >= TIME_TO_SLEEP:
            body.awake = False
            body.velocity = body.angular_velocity = ZERO
            body.start_velocity = body.start_angular_velocity = ZERO


@formula
def is_still(body: Body, has_contacts: bool, dt: float) -> bool:
    """A body with no contacts must be exactly still. Nothing would stop it, so sleep must not."""
    limit = min(SLEEP_SPEED, SLEEP_FRACTION * body.inner_radius) if has_contacts else 0.0
    size = body.max_extent + body.radius
    speed = body.velocity.length() + body.angular_velocity.length() * size
    # Position correction moves a body without giving it a velocity.
    moved = (body.position - body.previous_position).length() / dt
    return max(speed, moved) <= limit
