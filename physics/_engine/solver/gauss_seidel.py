"""Projected Gauss-Seidel, also called sequential impulses.

Each iteration solves the constraints one at a time. Solving one disturbs its neighbours, so the
iterations go on until the changes are small.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.constraints.contact import (
    ROWS_PER_CONTACT,
    contact_from_rows,
    contact_to_rows,
    solve_contact,
)
from physics._engine.solver.conjugate_gradient import (
    SearchRow,
    conjugate_gradient_step,
    start_search,
)
from physics._engine.solver.direct import DirectTables, direct_tables, solve_rows
from physics._engine.solver.islands import MAX_SMALL_ISLAND, Island
from physics._engine.solver.stopping import SolverSettings, should_stop
from physics._engine.solver.system import System
from physics._engine.state.state import State

# A small island that has not converged after so many iterations gets a direct solve.
ITERATIONS_BEFORE_DIRECT = 100
# The most contacts that a direct solve has room for.
MAX_DIRECT_CONTACTS = 1000


class SolverTables(NamedTuple):
    """Temporary memory for a solve."""

    searches: Table[SearchRow]
    direct: DirectTables


def solver_tables(state: State, system: System) -> SolverTables:
    count = len(system.constraints)
    small = min(count, MAX_DIRECT_CONTACTS)
    return SolverTables(
        state.scratch.table(SearchRow, count),
        direct_tables(state.scratch, ROWS_PER_CONTACT * small + len(state.layout.parts)),
    )


def solve(state: State, system: System, settings: SolverSettings) -> None:
    """Solve the contacts of the islands that are pending."""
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
    searching = settings.accelerated and not island.settled  # A settled one seldom needs it.
    if searching:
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
            if iteration == ITERATIONS_BEFORE_DIRECT and is_small(island):
                solve_directly(system, tables.direct, island, settings.tolerance, 0)
                searching = False
            if searching:
                conjugate_gradient_step(system, tables.searches, island)
            else:
                start_search(system, tables.searches, island)
                searching = True
    island.settled = False


@formula
def is_small(island: Island) -> bool:
    return (
        island.body_count <= MAX_SMALL_ISLAND and island.stop - island.start <= MAX_DIRECT_CONTACTS
    )


@formula
def solve_directly(
    system: System, tables: DirectTables, island: Island, tolerance: float, joint_rows: int
) -> None:
    """The table may already have some ``joint_rows``, after the room for the contacts."""
    count = island.stop - island.start
    for index in range(count):
        contact_to_rows(
            system.constraints[island.start + index], tables.rows, ROWS_PER_CONTACT * index
        )
    solve_rows(system.bodies, tables, ROWS_PER_CONTACT * count + joint_rows, tolerance)
    for index in range(count):
        contact_from_rows(
            system.constraints[island.start + index], tables.rows, ROWS_PER_CONTACT * index
        )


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
