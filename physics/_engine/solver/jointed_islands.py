"""Solving the islands that have joints or rolling resistance. It is compiled only if there are any.

Each articulation is one block of Gauss-Seidel, and is solved exactly. So the contacts converge as
if the joints were a part of the bodies' inertia, and the conjugate-gradient steps still apply.
"""

from physics._compile import formula, kernel
from physics._engine.constraints.contact import ROWS_PER_CONTACT
from physics._engine.constraints.rolling import solve_rolling
from physics._engine.constraints.row import Row
from physics._engine.joints.rows import JointRow, Joints, joints_of
from physics._engine.joints.sparse import solve_articulation
from physics._engine.solver.conjugate_gradient import conjugate_gradient_step, start_search
from physics._engine.solver.direct import DirectTables
from physics._engine.solver.gauss_seidel import (
    SolverTables,
    is_small,
    iterate,
    solve_directly,
    solve_islands,
    solver_tables,
)
from physics._engine.solver.islands import Island
from physics._engine.solver.stopping import SolverSettings, should_stop
from physics._engine.solver.system import System
from physics._engine.state.body import END
from physics._engine.state.state import State

# More than for loose bodies, since the direct solve takes longer with the rows of joints.
ITERATIONS_BEFORE_DIRECT = 300


def solve_system(state: State, system: System, settings: SolverSettings) -> None:
    """Solve the islands that are pending, with all their constraints."""
    tables = solver_tables(state, system)
    if len(system.articulations) > 0 or len(system.rolling) > 0:
        solve_jointed_islands(system, joints_of(state), tables, settings)
    solve_islands(system, tables, settings)


@kernel
def solve_jointed_islands(
    system: System, joints: Joints, tables: SolverTables, settings: SolverSettings
) -> None:
    for island in system.islands:
        if island.pending and (island.articulation != END or has_rolling(island)):
            solve_blocks(joints, island)
            if island.stop > island.start:
                iterate_with_blocks(system, joints, tables, island, settings)
            island.pending = False


@formula
def has_rolling(island: Island) -> bool:
    return island.rolling_stop > island.rolling_start


@formula
def iterate_with_blocks(
    system: System, joints: Joints, tables: SolverTables, island: Island, settings: SolverSettings
) -> None:
    start_search(system, tables.searches, island)
    for iteration in range(2, settings.max_iterations + 2, 2):
        # Only the first pass over the contacts sees what the blocks have undone.
        error, rms_error = iterate(system, island, False, False)
        island.error = max(error, iterate_rolling(system, island))
        iterate(system, island, settings.symmetric, False)
        solve_blocks(joints, island)
        if should_stop(iteration, rms_error, island, settings):
            island.settled = iteration <= 2
            return
        if settings.accelerated and iteration < settings.max_iterations:
            if (
                iteration == ITERATIONS_BEFORE_DIRECT
                and is_small(island)
                and not has_rolling(island)
            ):
                solve_all_directly(system, joints, tables.direct, island, settings.tolerance)
                solve_blocks(joints, island)
                start_search(system, tables.searches, island)
            else:
                conjugate_gradient_step(system, tables.searches, island)
                solve_blocks(joints, island)
    island.settled = False


@formula
def iterate_rolling(system: System, island: Island) -> float:
    """Returns the largest change, in m/s."""
    error = 0.0
    for index in range(island.rolling_start, island.rolling_stop):
        rolling = system.rolling[index]
        a, b = system.bodies[rolling.a], system.bodies[rolling.b]
        error = max(error, solve_rolling(rolling, system.constraints, a, b))
    return error


@formula
def solve_blocks(joints: Joints, island: Island) -> None:
    number = island.articulation
    while number != END:
        solve_articulation(joints, joints.articulations[number])
        number = joints.articulations[number].next


@formula
def solve_all_directly(
    system: System, joints: Joints, tables: DirectTables, island: Island, tolerance: float
) -> None:
    """The joints' rows follow those of the contacts in the table of the direct solve."""
    first = ROWS_PER_CONTACT * (island.stop - island.start)
    count, number = first, island.articulation
    while number != END:
        articulation = joints.articulations[number]
        for index in range(articulation.start, articulation.stop):
            copy_row(joints.rows[index], tables.rows[count])
            count += 1
        number = articulation.next
    solve_directly(system, tables, island, tolerance, count - first)
    count, number = first, island.articulation
    while number != END:
        articulation = joints.articulations[number]
        for index in range(articulation.start, articulation.stop):
            row = joints.rows[index]
            row.impulse = min(max(tables.rows[count].impulse, row.lower), row.upper)
            row.is_free, count = row.lower < row.impulse < row.upper, count + 1
        number = articulation.next


@formula
def copy_row(source: JointRow, row: Row) -> None:
    row.a, row.b, row.jacobian, row.bias = source.a, source.b, source.jacobian, source.bias
    row.lower, row.upper, row.normal_row = source.lower, source.upper, source.normal_row
    row.compliance, row.impulse = source.compliance, source.impulse
