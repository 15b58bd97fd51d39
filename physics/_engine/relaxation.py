"""The iterative solver: mend one row at a time, over and over, until all agree."""

import math
from typing import NamedTuple

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.bodies import relative_velocity
from physics._engine.conjugate import jump, start_trends
from physics._engine.fetching import prefetch_rows
from physics._engine.records import Body, Island, Row, Trend
from physics._engine.rows import push_apart
from physics._engine.state import State
from physics.maths.vector import across
from physics.mechanics.friction import clamp_to_disc, clamp_to_square
from physics.mechanics.impulse import collision_impulse

# m/s. An island that moves more slowly than this may be a structure that is meant to stand.
VISIBLE_MOTION = 2e-3
# Steps in a row without a full solution, after which an island is taken to have none: a heap in
# which something always creeps. A tall stack needs about half as many to find its first.
PATIENCE = 8
# What such an island is then allowed: this many rows × sweeps, or this many sweeps if that is more.
WEARY_WORK, WEARY_SWEEPS = 40_000, 24
# Sweeps in which a poor first guess is mended. The error after them is a solve's yardstick.
SETTLING = 8
# Of the yardstick, or of this many m/s if that is more. An error so large comes from a jump that
# overshot. A run of those can multiply an island's energy, so each halves the jumps to come.
WILD_GROWTH, TAME_ERROR = 2.0, 0.1


class Effort(NamedTuple):
    """How hard to try on an island. Its error is the largest change of a row in a sweep, in m/s."""

    most_sweeps: int
    tolerance: float = 0.0
    calm_tolerance: float = 0.0
    """A calm island is left as it is until its error grows to this, and is then solved in full."""
    coarseness: float = 0.0
    """For a visibly moving island, each sweep makes this much more of its motion tolerable."""
    least_work: int = 0
    """Rows × sweeps before that may end the solve, so that small islands are always exact."""
    least_sweeps: int = 0
    """Sweeps before that may end the solve. With too few, a tall pile is soft enough to buckle."""
    symmetric: bool = False
    accelerated: bool = False
    square_friction: bool = False


@inlined_formula
def relax(row: Row, a: Body, b: Body, square_friction: bool) -> float:
    """Make one row hold, whatever that does to the others. Returns the squared change in m/s.

    The totals are clamped, not the changes, so a later sweep can take back an earlier excess.
    """
    velocity = relative_velocity(a, b, row.arm_a, row.arm_b)
    shortfall = velocity.dot(row.normal) - row.target
    pressed = max(row.normal_impulse + collision_impulse(shortfall, row.safe_mass, 0.0), 0.0)
    extra, limit = pressed - row.normal_impulse, row.friction * (pressed + row.preload)
    if extra == 0 and limit == 0:
        return 0.0
    row.normal_impulse = pressed
    impulse, change = row.normal * extra, extra / row.safe_mass
    error = change * change
    if row.friction > 0:
        sticking = row.friction_impulse - across(velocity, row.normal) * row.tangent_mass
        sticking -= row.coupling * extra
        if square_friction:
            friction = clamp_to_square(sticking, limit, row.normal)
        else:
            friction = clamp_to_disc(sticking, limit)
        drag, row.friction_impulse = friction - row.friction_impulse, friction
        impulse += drag
        error += drag.dot(drag) / (row.tangent_mass * row.tangent_mass)
    push_apart(row, a, b, impulse)
    return error


@inlined_formula
def sweep(
    bodies: Table[Body], rows: Table[Row], island: Island, backwards: bool, square_friction: bool
) -> tuple[float, float]:
    """Relax each row of an island once. Returns the largest and the r.m.s. change, in m/s."""
    worst = total = 0.0
    first, direction = (island.stop - 1, -1) if backwards else (island.start, 1)
    for count in range(island.stop - island.start):
        index = first + direction * count
        prefetch_rows(rows, index, direction, bodies)
        row = rows[index]
        square = relax(row, bodies[row.a], bodies[row.b], square_friction)
        worst, total = max(worst, square), total + square
    return math.sqrt(worst), math.sqrt(total / (island.stop - island.start))


@formula
def is_solved(sweeps: int, typical_error: float, island: Island, effort: Effort) -> bool:
    if island.error <= effort.tolerance:
        return True
    if sweeps <= 2 and island.calm:
        return island.error <= effort.calm_tolerance
    work = sweeps * (island.stop - island.start)
    if effort.coarseness == 0 or sweeps < effort.least_sweeps or work < effort.least_work:
        return False
    if island.unsolved_steps > PATIENCE and sweeps >= WEARY_SWEEPS and work >= WEARY_WORK:
        return True
    # The typical error and not the worst, which grows with the number of rows.
    return typical_error <= effort.coarseness * sweeps * (island.motion - VISIBLE_MOTION)


@formula
def solve_island(
    bodies: Table[Body], rows: Table[Row], trends: Table[Trend], island: Island, effort: Effort
) -> None:
    if effort.accelerated:
        start_trends(bodies, rows, trends, island)
    trust, wild_error = 1.0, math.inf
    for sweeps in range(1, effort.most_sweeps + 1):
        # One fixed order favours one side, like a crooked spring, and a tall stack starts to whirl.
        backwards = effort.symmetric and sweeps % 2 == 0
        island.error, typical_error = sweep(bodies, rows, island, backwards, effort.square_friction)
        if effort.symmetric and not backwards:
            continue
        if is_solved(sweeps, typical_error, island, effort):
            island.calm = sweeps <= 2
            return
        if effort.accelerated and sweeps < effort.most_sweeps:
            if sweeps <= SETTLING:
                wild_error = WILD_GROWTH * max(island.error, TAME_ERROR)
            elif island.error > wild_error:
                trust /= 2
            jump(bodies, rows, trends, island, trust)
    island.calm = False


@kernel
def solve_islands(
    bodies: Table[Body],
    rows: Table[Row],
    trends: Table[Trend],
    islands: Table[Island],
    effort: Effort,
) -> None:
    for island in islands:
        if island.unsolved:
            solve_island(bodies, rows, trends, island, effort)
            island.unsolved = False


def solve(state: State, effort: Effort) -> None:
    scratch = state.scratch
    scratch.trends.reserve(len(scratch.rows.array))
    solve_islands(state.bodies, scratch.rows, scratch.trends, scratch.islands, effort)
