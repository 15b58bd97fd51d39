"""When the solver stops. An island is solved until its error is not visible.

A still island is solved to the tolerance. One that moves is solved until its error is small
compared with its motion, but always gets a minimum of work.
"""

from typing import NamedTuple

from physics._compile import Table, formula, kernel
from physics._engine.solver.islands import MAX_SMALL_ISLAND, Island, Islands
from physics._engine.state.body import VISIBLE_MOTION, Body, size_of
from physics.maths.scalar import sqrt

# The errors of a solve add up along an island. A velocity is wrong by up to this many times the
# last iteration's change, for each body.
ERROR_PER_BODY = 10.0


class SolverSettings(NamedTuple):
    """Tolerances are for the largest change of a constraint's velocity in an iteration, in m/s."""

    max_iterations: int
    tolerance: float = 0.0
    settled_tolerance: float = 0.0
    """A settled island gets two iterations a step, until its error has grown to this."""
    relative_tolerance: float = 0.0
    """For each iteration done, an error of this fraction of the island's motion is accepted."""
    min_work: int = 0
    """Constraints × iterations before that applies, which solves most small islands fully."""
    min_iterations: int = 0
    """Iterations before that applies. With too few, a tall pile is soft enough to buckle."""
    symmetric: bool = False
    """Go backwards in every second iteration."""
    accelerated: bool = False
    """Take conjugate-gradient steps between the iterations."""
    pyramid_friction: bool = False


@formula
def should_stop(
    iterations: int, rms_error: float, island: Island, settings: SolverSettings
) -> bool:
    if island.error <= settings.tolerance:
        return True
    if iterations <= 2 and island.settled:
        return island.error <= settings.settled_tolerance
    work = iterations * (island.stop - island.start)
    too_soon = iterations < settings.min_iterations or work < settings.min_work
    if settings.relative_tolerance == 0 or too_soon:
        return False
    # The root mean square, since the largest error grows with the number of constraints.
    motion = internal_motion(island) - VISIBLE_MOTION
    if island.body_count <= MAX_SMALL_ISLAND:
        # An iteration changes a heavy body's velocity little, even where that is far from right.
        rms_error *= island.greatest_mass / island.least_mass
    return rms_error <= settings.relative_tolerance * iterations * motion


@formula
def error_bound(island: Island) -> float:
    """m/s by which a solve may have left the island's velocities wrong."""
    return ERROR_PER_BODY * island.body_count * island.error


@formula
def internal_motion(island: Island) -> float:
    """m/s: the root mean square speed of an island's bodies, relative to their mean velocity.

    So a stack that slides as a whole is as still as one that stands, and is solved as exactly.
    """
    common = island.velocity_sum.dot(island.velocity_sum) / island.body_count
    return sqrt(max(island.squared_speed_sum - common, 0.0) / island.body_count)


@kernel
def measure_islands(bodies: Table[Body], islands: Islands) -> None:
    """Gather from the bodies what ``should_stop`` needs to know of each island."""
    for index in islands.bodies:
        body = bodies[index]
        if body.awake:
            island, size = islands.table[body.island], size_of(body)
            velocity, spin = body.start_velocity, body.start_angular_velocity
            island.velocity_sum += velocity
            island.squared_speed_sum += velocity.dot(velocity)
            island.squared_speed_sum += spin.dot(spin) * size * size
            island.settled &= body.settled
            speed = body.velocity.length() + body.angular_velocity.length() * size
            island.top_speed = max(island.top_speed, speed)
