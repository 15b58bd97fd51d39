"""Projected Gauss-Seidel, also called sequential impulses.

Each iteration solves the constraints one at a time. Solving one disturbs its neighbours, so the
iterations go on until the changes are small.
"""

import math

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.constraints.contact import solve_contact
from physics._engine.solver.conjugate_gradient import (
    SearchRow,
    conjugate_gradient_step,
    start_search,
)
from physics._engine.solver.islands import Island
from physics._engine.solver.stopping import SolverSettings, should_stop
from physics._engine.solver.system import System
from physics._engine.state.state import State

# Iterations in which a poor first guess is corrected. The error after them is the reference.
STARTING_ITERATIONS = 8
# An error this many times the reference comes from a conjugate-gradient step that overshot. A
# series of those can multiply an island's energy, so each one halves the steps that follow.
DIVERGENCE_FACTOR = 2.0
# m/s. The reference is at least this.
MIN_REFERENCE_ERROR = 0.1


def solve(state: State, system: System, settings: SolverSettings) -> None:
    """Solve the islands that are pending."""
    solve_islands(system, state.scratch.table(SearchRow, len(system.constraints)), settings)


@kernel
def solve_islands(system: System, searches: Table[SearchRow], settings: SolverSettings) -> None:
    for island in system.islands:
        if island.pending:
            solve_island(system, searches, island, settings)
            island.pending = False


@formula
def solve_island(
    system: System, searches: Table[SearchRow], island: Island, settings: SolverSettings
) -> None:
    if settings.accelerated:
        start_search(system, searches, island)
    step_scale, reference_error = 1.0, math.inf
    for iteration in range(1, settings.max_iterations + 1):
        # One fixed order favours one side of a tall stack, which then starts to sway.
        backwards = settings.symmetric and iteration % 2 == 0
        island.error, rms_error = iterate(system, island, backwards, settings.pyramid_friction)
        if settings.symmetric and not backwards:
            continue
        if should_stop(iteration, rms_error, island, settings):
            island.settled = iteration <= 2
            return
        if settings.accelerated and iteration < settings.max_iterations:
            if iteration <= STARTING_ITERATIONS:
                reference_error = max(island.error, MIN_REFERENCE_ERROR)
            elif island.error > DIVERGENCE_FACTOR * reference_error:
                step_scale /= 2
            conjugate_gradient_step(system, searches, island, step_scale)
    island.settled = False


@inlined_formula
def iterate(system: System, island: Island, backwards: bool, pyramid: bool) -> tuple[float, float]:
    """Solve each constraint once. Returns the largest and the root mean square change, in m/s."""
    bodies, count = system.bodies, island.stop - island.start
    largest = total = 0.0
    for done in range(count):
        constraint = system.constraints[
            island.stop - 1 - done if backwards else island.start + done
        ]
        square = solve_contact(constraint, bodies[constraint.a], bodies[constraint.b], pyramid)
        largest, total = max(largest, square), total + square
    return math.sqrt(largest), math.sqrt(total / count)
