"""A direct solve for the rows of a small island, by the augmented Lagrangian method.

Gauss-Seidel is slow when a heavy body presses on a light one. Here each row gets a stiff damper,
which adds to its impulse within its bounds. The velocities then minimise a convex function, and
Newton's method finds that minimum with a dense matrix, whatever the masses are. The dampers'
impulses are given to the rows, and a few repeats of this remove the softness.
"""

from typing import NamedTuple

from physics._compile import Record, Table, formula
from physics._engine.constraints.row import NO_ROW, Row, apply_row_impulse, row_residual
from physics._engine.constraints.solver_body import SolverBody
from physics._engine.solver.dense import (
    add_block,
    add_vector,
    clear,
    read_vector,
    solve_symmetric,
)
from physics._engine.solver.islands import MAX_SMALL_ISLAND
from physics._engine.state.records import Entry
from physics._engine.state.scratch import Scratch
from physics.maths.matrix import IDENTITY, Mat3, outer
from physics.maths.scalar import clamp, sqrt
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.jacobians import Jacobian

# A damper's impulse for a unit velocity, over the largest mass. Each repeat divides the error by
# about this number. Stiffer dampers need more of Newton's steps.
STIFFNESS = 1000.0
MAX_NEWTON_STEPS = 60
IMMOVABLE = -1


class Damper(Record):
    """One for each row."""

    a: int  # The row's bodies, in the table of unknowns
    b: int
    stiffness: float
    residual: float  # At the present estimate of the velocities
    effect: float  # Of Newton's step on the residual
    impulse: float


class Unknown(Record):
    """One for each dynamic body."""

    index: int  # In the table of solver bodies
    mass: float
    inertia: Mat3
    velocity: Vec3  # The estimate, as a change from the solver body's
    spin: Vec3


class DirectTables(NamedTuple):
    rows: Table[Row]
    dampers: Table[Damper]
    unknowns: Table[Unknown]
    matrix: Table[Entry]
    step: Table[Entry]
    """Six numbers for each body: first the right side of Newton's equations, then the solution."""


def direct_tables(scratch: Scratch, row_count: int) -> DirectTables:
    rows, dampers = scratch.table(Row, row_count), scratch.table(Damper, row_count)
    return DirectTables(rows, dampers, *scratch.workspace(_fixed_tables))


def _fixed_tables() -> tuple[Table[Unknown], Table[Entry], Table[Entry]]:
    size = 6 * MAX_SMALL_ISLAND
    return Table(Unknown, MAX_SMALL_ISLAND), Table(Entry, size * size), Table(Entry, size)


@formula
def solve_rows(
    bodies: Table[SolverBody], tables: DirectTables, rows: int, tolerance: float
) -> None:
    """Solve the first ``rows`` of the table, until the velocities change by under a tolerance."""
    count = list_unknowns(bodies, tables, rows)
    start_repeat(bodies, tables, rows, count)
    for _ in range(MAX_NEWTON_STEPS):
        build_matrix(tables, rows, count)
        find_imbalance(tables, rows, count)
        solve_symmetric(tables.matrix, tables.step, 6 * count)
        take_step(tables, rows, count)
        find_imbalance(tables, rows, count)
        imbalance, change = measure_progress(bodies, tables, count)
        if imbalance <= tolerance + change / STIFFNESS:
            give_impulses_to_rows(bodies, tables, rows)
            if change <= tolerance:
                return
            start_repeat(bodies, tables, rows, count)


@formula
def list_unknowns(bodies: Table[SolverBody], tables: DirectTables, rows: int) -> int:
    """Also set up the dampers. Returns the number of dynamic bodies."""
    count, stiffness = 0, 0.0
    for index in range(rows):
        row, damper = tables.rows[index], tables.dampers[index]
        damper.a, count = find_or_add(bodies, tables.unknowns, count, row.a)
        damper.b, count = find_or_add(bodies, tables.unknowns, count, row.b)
    for index in range(count):
        stiffness = max(stiffness, STIFFNESS * tables.unknowns[index].mass)
    for index in range(rows):  # A row's own compliance acts in series with its damper.
        tables.dampers[index].stiffness = 1 / (1 / stiffness + tables.rows[index].compliance)
    return count


@formula
def find_or_add(
    bodies: Table[SolverBody], unknowns: Table[Unknown], count: int, index: int
) -> tuple[int, int]:
    """A body's place in the table of unknowns, and the new length of that."""
    body = bodies[index]
    if body.inverse_mass == 0:
        return IMMOVABLE, count
    for place in range(count):
        if unknowns[place].index == index:
            return place, count
    mass = 1 / body.inverse_mass
    unknowns[count].index, unknowns[count].mass = index, mass
    unknowns[count].inertia = (body.inverse_inertia * mass).inverse() * mass
    return count, count + 1


@formula
def start_repeat(bodies: Table[SolverBody], tables: DirectTables, rows: int, count: int) -> None:
    """The limits of friction are held fixed during a repeat, which keeps the function convex."""
    for index in range(count):
        tables.unknowns[index].velocity = tables.unknowns[index].spin = ZERO
    for index in range(rows):
        row, damper = tables.rows[index], tables.dampers[index]
        damper.residual, damper.effect = row_residual(row, bodies[row.a], bodies[row.b]), 0.0
        if row.normal_row != NO_ROW:
            row.upper = row.friction * max(tables.rows[row.normal_row].impulse, 0.0)


@formula
def unbounded_impulse(rows: Table[Row], dampers: Table[Damper], index: int, length: float) -> float:
    """The impulse of a row and its damper, after a ``length`` of Newton's step."""
    damper = dampers[index]
    return rows[index].impulse - damper.stiffness * (damper.residual + damper.effect * length)


@formula
def damper_impulse(rows: Table[Row], dampers: Table[Damper], index: int, length: float) -> float:
    """What the damper adds to a row's impulse, within the bounds."""
    row, wanted = rows[index], unbounded_impulse(rows, dampers, index, length)
    if row.normal_row == NO_ROW:
        return clamp(wanted, row.lower, row.upper) - row.impulse
    other = unbounded_impulse(rows, dampers, partner_of(row, index), length)
    size = sqrt(wanted * wanted + other * other)
    return (wanted * row.upper / size if size > row.upper else wanted) - row.impulse


@formula
def partner_of(row: Row, index: int) -> int:
    """The other row of a block of friction."""
    return index + 1 if index == row.normal_row + 1 else index - 1


@formula
def build_matrix(tables: DirectTables, rows: int, count: int) -> None:
    """The matrix is M + Σ stiffness · JᵀJ, over the dampers that are not at a bound."""
    matrix, size = tables.matrix, 6 * count
    clear(matrix, size * size)
    for index in range(count):
        unknown = tables.unknowns[index]
        add_block(matrix, size, 2 * index, 2 * index, IDENTITY * unknown.mass)
        add_block(matrix, size, 2 * index + 1, 2 * index + 1, unknown.inertia)
    for index in range(rows):
        row, damper = tables.rows[index], tables.dampers[index]
        wanted = unbounded_impulse(tables.rows, tables.dampers, index, 0.0)
        if row.normal_row == NO_ROW:
            if row.lower < wanted < row.upper:
                add_row(matrix, size, damper, row.jacobian, 1.0)
            continue
        partner = partner_of(row, index)
        other = unbounded_impulse(tables.rows, tables.dampers, partner, 0.0)
        length = sqrt(wanted * wanted + other * other)
        if length < row.upper:  # It sticks.
            add_row(matrix, size, damper, row.jacobian, 1.0)
        elif row.upper > 0 and index < partner:  # It slips, so friction can change only sideways.
            first, second = row.jacobian, tables.rows[partner].jacobian
            sine, cosine = other / length, wanted / length
            sideways = Jacobian(
                second.linear * cosine - first.linear * sine,
                second.angular_a * cosine - first.angular_a * sine,
                second.angular_b * cosine - first.angular_b * sine,
            )
            add_row(matrix, size, damper, sideways, row.upper / length)


@formula
def add_row(
    matrix: Table[Entry], size: int, damper: Damper, jacobian: Jacobian, share: float
) -> None:
    """Add a ``share`` of a damper's stiffness · JᵀJ to the lower triangle."""
    blocks = (2 * damper.a, 2 * damper.a + 1, 2 * damper.b, 2 * damper.b + 1)
    parts = (-jacobian.linear, jacobian.angular_a, jacobian.linear, jacobian.angular_b)
    for i in range(4):
        for j in range(4):
            if blocks[i] >= blocks[j] >= 0:
                block = outer(parts[i] * (damper.stiffness * share), parts[j])
                add_block(matrix, size, blocks[i], blocks[j], block)


@formula
def find_imbalance(tables: DirectTables, rows: int, count: int) -> None:
    """Set ``step`` to the dampers' impulses on each body, less the momentum that it has gained."""
    step = tables.step
    clear(step, 6 * count)
    for index in range(count):
        unknown = tables.unknowns[index]
        add_vector(step, 6 * index, unknown.velocity * -unknown.mass)
        add_vector(step, 6 * index + 3, -(unknown.inertia @ unknown.spin))
    for index in range(rows):
        damper, impulse = (
            tables.dampers[index],
            damper_impulse(tables.rows, tables.dampers, index, 0.0),
        )
        linear, angular_a, angular_b = tables.rows[index].jacobian
        for place, push, twist in ((damper.a, -linear, angular_a), (damper.b, linear, angular_b)):
            if place != IMMOVABLE:
                add_vector(step, 6 * place, push * impulse)
                add_vector(step, 6 * place + 3, twist * impulse)


@formula
def take_step(tables: DirectTables, rows: int, count: int) -> None:
    step = tables.step
    for index in range(rows):
        damper, effect = tables.dampers[index], 0.0
        linear, angular_a, angular_b = tables.rows[index].jacobian
        for place, push, twist in ((damper.a, -linear, angular_a), (damper.b, linear, angular_b)):
            if place != IMMOVABLE:
                effect += push.dot(read_vector(step, 6 * place))
                effect += twist.dot(read_vector(step, 6 * place + 3))
        damper.effect = effect
    length = line_search(tables, rows, count)
    for index in range(count):
        tables.unknowns[index].velocity += read_vector(step, 6 * index) * length
        tables.unknowns[index].spin += read_vector(step, 6 * index + 3) * length
    for index in range(rows):
        tables.dampers[index].residual += tables.dampers[index].effect * length


@formula
def line_search(tables: DirectTables, rows: int, count: int) -> float:
    """The length of Newton's step at which the function is least, by bisection of its slope.

    That is the whole step, unless a damper reaches or leaves a bound on the way.
    """
    slope = curvature = 0.0  # Of the kinetic energy of the estimate
    for index in range(count):
        unknown = tables.unknowns[index]
        velocity, spin = (
            read_vector(tables.step, 6 * index),
            read_vector(tables.step, 6 * index + 3),
        )
        momentum, angular_momentum = velocity * unknown.mass, unknown.inertia @ spin
        slope += momentum.dot(unknown.velocity) + angular_momentum.dot(unknown.spin)
        curvature += momentum.dot(velocity) + angular_momentum.dot(spin)
    lower, upper, length = 0.0, 1.0, 1.0
    while upper - lower > upper / STIFFNESS and upper > 1e-12:
        total = slope + curvature * length
        for index in range(rows):
            impulse = damper_impulse(tables.rows, tables.dampers, index, length)
            total -= impulse * tables.dampers[index].effect
        if abs(total) <= curvature / STIFFNESS:
            return length
        lower, upper = (length, upper) if total < 0 else (lower, length)
        length = (lower + upper) / 2
    return upper


@formula
def measure_progress(
    bodies: Table[SolverBody], tables: DirectTables, count: int
) -> tuple[float, float]:
    """In m/s: the largest effect of the imbalance on a body, and the size of the estimate."""
    imbalance = change = 0.0
    for index in range(count):
        unknown = tables.unknowns[index]
        push, twist = read_vector(tables.step, 6 * index), read_vector(tables.step, 6 * index + 3)
        turning = twist.dot(bodies[unknown.index].inverse_inertia @ twist)
        imbalance = max(imbalance, (push.dot(push) / unknown.mass + turning) / unknown.mass)
        spinning = unknown.spin.dot(unknown.inertia @ unknown.spin) / unknown.mass
        change = max(change, unknown.velocity.dot(unknown.velocity) + spinning)
    return sqrt(imbalance), sqrt(change)


@formula
def give_impulses_to_rows(bodies: Table[SolverBody], tables: DirectTables, rows: int) -> None:
    for index in range(rows):  # All are found first, since a row of friction reads its partner.
        tables.dampers[index].impulse = damper_impulse(tables.rows, tables.dampers, index, 0.0)
    for index in range(rows):
        row = tables.rows[index]
        apply_row_impulse(row, bodies[row.a], bodies[row.b], tables.dampers[index].impulse)
