"""Projected Gauss-Seidel, also called sequential impulses.

Each iteration solves the constraints one at a time. Solving one disturbs its neighbours, so the
iterations go on until the changes are small.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.constraints.contact import solve_contact
from physics._engine.solver.conjugate_gradient import (
    SearchRow,
    conjugate_gradient_step,
    start_search,
)
from physics._engine.solver.direct import DirectTables, direct_tables, solve_directly
from physics._engine.solver.islands import MAX_SMALL_ISLAND, Island
from physics._engine.solver.stopping import SolverSettings, should_stop
from physics._engine.solver.system import System
from physics._engine.state.state import State

# A small island that has not converged after so many iterations gets a direct solve.
ITERATIONS_BEFORE_DIRECT = 16


class SolverTables(NamedTuple):
    """Temporary memory for a solve."""

    searches: Table[SearchRow]
    direct: DirectTables


def solver_tables(state: State, system: System) -> SolverTables:
    count = len(system.constraints)
    return SolverTables(state.scratch.table(SearchRow, count), direct_tables(state, count))


def solve(state: State, system: System, settings: SolverSettings) -> None:
    """Solve the islands that are pending."""
    solve_islands(system, solver_tables(state, system), settings)


@kernel
def solve_islands(system: System, tables: SolverTables, settings: SolverSettings) -> None:
    for island in system.islands:
        if island.pending:
            solve_island(system, tables, island, settings)
            island.pending = False


@formula
def solve_island(
    system: System, tables: SolverTables, island: Island, settings: SolverSettings
) -> None:
    if settings.accelerated:
        start_search(system, tables.searches, island)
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
            if iteration == ITERATIONS_BEFORE_DIRECT and island.body_count <= MAX_SMALL_ISLAND:
                solve_directly(system, tables.direct, island, settings.tolerance)
                start_search(system, tables.searches, island)
            else:
                conjugate_gradient_step(system, tables.searches, island)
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
