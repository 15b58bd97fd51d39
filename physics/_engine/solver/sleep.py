"""The end of a step: an island that has been still for long enough goes to sleep."""

from physics._compile import Table, formula, kernel
from physics._engine.blow_up import check_for_blow_up
from physics._engine.joints.stages import report_joint_forces
from physics._engine.solver.islands import Island, Islands
from physics._engine.stages import stage
from physics._engine.state.body import SLOP, Body, is_dynamic, size_of, slop_of, velocity_error
from physics._engine.state.state import State
from physics.maths.vector import ZERO

# m/s. A faster body is never still. A small body's limit is smaller, as its slop is.
SLEEP_SPEED = 0.005
# s that a whole island must be still. Longer than a body pauses at the top of a throw or a swing.
TIME_TO_SLEEP = 0.5


@stage
def end_step(state: State, islands: Islands) -> None:
    report_joint_forces(state, islands.articulations)
    finish_bodies(state.bodies, islands.table, state.dt, state.sleeping)
    check_for_blow_up(state)


@kernel
def finish_bodies(bodies: Table[Body], islands: Table[Island], dt: float, sleeping: bool) -> None:
    """Clear the forces, update the sleep timers, and put the still islands to sleep."""
    for body in bodies:
        if body.awake:
            island = islands[body.island]
            body.force = body.torque = ZERO
            body.dirty = True  # Even if it now goes to sleep, its contacts need one more update.
            still = is_still(body, island, dt)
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
def is_still(body: Body, island: Island, dt: float) -> bool:
    """Sleep may remove only the creep that the solver's errors cause, and no true motion.

    A ball that rolls slowly must roll on, and so must a block that has just begun to slide.
    """
    limit = min(velocity_error(body, body), SLEEP_SPEED * slop_of(body, body) / SLOP)
    speed = body.velocity.length() + body.angular_velocity.length() * size_of(body)
    # Position correction moves a body without giving it a velocity.
    moved = (body.position - body.previous_position).length() / dt
    return not island.driven and max(speed, moved) <= (limit if island.grounded else 0.0)
