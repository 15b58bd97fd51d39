"""A direct solve for a small island, by the augmented Lagrangian method.

Gauss-Seidel is slow when a heavy body presses on a light one. Here each contact is replaced by a
stiff damper that adds to its impulse. The velocities then minimise a convex function, and Newton's
method finds that minimum with a dense matrix, whatever the masses are. The dampers' impulses become
those of the contacts, and a few repeats remove the softness.
"""

from typing import NamedTuple

from physics._compile import Record, Table, formula
from physics._engine.constraints.contact import ContactConstraint, friction_limit, residual_of
from physics._engine.constraints.row import point_jacobian
from physics._engine.solver.cholesky import Entry, solve_symmetric
from physics._engine.solver.islands import MAX_SMALL_ISLAND, Island
from physics._engine.solver.system import System
from physics._engine.state.state import State
from physics.maths.matrix import IDENTITY, Mat3, outer
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, across, perpendicular
from physics.mechanics.contact import apply_impulse_pair
from physics.mechanics.friction import clamp_to_disc
from physics.mechanics.kinematics import point_velocity

# A damper's impulse for a unit velocity, over the island's largest mass. Each repeat divides the
# error by about this number. Stiffer dampers need more of Newton's steps.
STIFFNESS = 1000.0
MAX_NEWTON_STEPS, MAX_LINE_SEARCH_STEPS = 60, 30
IMMOVABLE = -1


class Damper(Record):
    """One for each constraint."""

    a: int  # The bodies, as rows of the table of unknowns
    b: int
    residual: Vec3  # At the present estimate of the velocities
    effect: Vec3  # Of Newton's step on the residual
    friction_limit: float  # It is held fixed until the next repeat, to keep the function convex.


class Unknown(Record):
    """One for each dynamic body."""

    index: int  # In the table of solver bodies
    mass: float
    inertia: Mat3
    velocity: Vec3  # The estimate, as a change from the solver body's
    spin: Vec3


class DirectTables(NamedTuple):
    dampers: Table[Damper]
    unknowns: Table[Unknown]
    matrix: Table[Entry]
    step: Table[Entry]


def direct_tables(state: State, constraint_count: int) -> DirectTables:
    return DirectTables(
        state.scratch.table(Damper, constraint_count), *state.scratch.workspace(_fixed_tables)
    )


def _fixed_tables() -> tuple[Table[Unknown], Table[Entry], Table[Entry]]:
    size = 6 * MAX_SMALL_ISLAND
    return Table(Unknown, MAX_SMALL_ISLAND), Table(Entry, size * size), Table(Entry, size)


@formula
def solve_directly(system: System, tables: DirectTables, island: Island, tolerance: float) -> None:
    count, largest_mass = list_unknowns(system, tables, island)
    stiffness = STIFFNESS * largest_mass
    start_repeat(system, tables, island, count)
    for _ in range(MAX_NEWTON_STEPS):
        build_equations(system, tables, island, count, stiffness)
        solve_symmetric(tables.matrix, tables.step, 6 * count)
        take_step(system, tables, island, count, stiffness)
        imbalance, change = measure(system, tables, island, count, stiffness)
        if imbalance <= tolerance + change / STIFFNESS:
            apply_damper_impulses(system, tables, island, stiffness)
            if change <= tolerance:
                return
            start_repeat(system, tables, island, count)


@formula
def list_unknowns(system: System, tables: DirectTables, island: Island) -> tuple[int, float]:
    """Returns the number of dynamic bodies, and their largest mass."""
    count, largest_mass = 0, 0.0
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        damper.a, count = find_or_add(system, tables.unknowns, count, constraint.a)
        damper.b, count = find_or_add(system, tables.unknowns, count, constraint.b)
    for unknown in range(count):
        largest_mass = max(largest_mass, tables.unknowns[unknown].mass)
    return count, largest_mass


@formula
def find_or_add(system: System, unknowns: Table[Unknown], count: int, body: int) -> tuple[int, int]:
    """A body's row in the table of unknowns, and the new number of rows."""
    solver_body = system.bodies[body]
    if solver_body.inverse_mass == 0:
        return IMMOVABLE, count
    for row in range(count):
        if unknowns[row].index == body:
            return row, count
    unknowns[count].index, unknowns[count].mass = body, 1 / solver_body.inverse_mass
    unit_inertia = (solver_body.inverse_inertia / solver_body.inverse_mass).inverse()
    unknowns[count].inertia = unit_inertia / solver_body.inverse_mass
    return count, count + 1


@formula
def start_repeat(system: System, tables: DirectTables, island: Island, count: int) -> None:
    for row in range(count):
        tables.unknowns[row].velocity = tables.unknowns[row].spin = ZERO
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        damper.residual = residual_of(constraint, a, b)
        damper.friction_limit = max(friction_limit(constraint), 0.0)


@formula
def damper_impulse(
    constraint: ContactConstraint, damper: Damper, residual: Vec3, stiffness: float
) -> Vec3:
    """What the damper adds to the contact's impulse, within the limits of that."""
    normal = constraint.normal
    pressing = max(-stiffness * residual.dot(normal), -constraint.normal_impulse)
    friction = constraint.friction_impulse - across(residual, normal) * stiffness
    limited = clamp_to_disc(friction, damper.friction_limit)
    return normal * pressing + (limited - constraint.friction_impulse)


@formula
def build_equations(
    system: System, tables: DirectTables, island: Island, count: int, stiffness: float
) -> None:
    """The matrix is M + Σ stiffness · JᵀJ, over the directions in which a damper is not clamped."""
    matrix, size = tables.matrix, 6 * count
    for index in range(size * size):
        matrix[index].value = 0.0
    for row in range(count):
        unknown = tables.unknowns[row]
        add_block(matrix, size, 2 * row, 2 * row, IDENTITY * unknown.mass)
        add_block(matrix, size, 2 * row + 1, 2 * row + 1, unknown.inertia)
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        normal, limit = constraint.normal, damper.friction_limit
        if constraint.normal_impulse > stiffness * damper.residual.dot(normal):
            add_direction(matrix, size, constraint, damper, normal, stiffness)
        friction = constraint.friction_impulse - across(damper.residual, normal) * stiffness
        if friction.length() < limit:  # It sticks.
            tangent = perpendicular(normal)
            add_direction(matrix, size, constraint, damper, tangent, stiffness)
            add_direction(matrix, size, constraint, damper, normal.cross(tangent), stiffness)
        elif limit > 0:  # It slips, so only the direction of its friction can change.
            sideways, share = normal.cross(friction.normalised()), limit / friction.length()
            add_direction(matrix, size, constraint, damper, sideways, stiffness * share)
    unbalanced_impulses(system, tables, island, count, stiffness)


@formula
def add_direction(
    matrix: Table[Entry],
    size: int,
    constraint: ContactConstraint,
    damper: Damper,
    direction: Vec3,
    stiffness: float,
) -> None:
    linear, angular_a, angular_b = point_jacobian(direction, constraint.arm_a, constraint.arm_b)
    blocks = (2 * damper.a, 2 * damper.a + 1, 2 * damper.b, 2 * damper.b + 1)
    parts = (-linear, angular_a, linear, angular_b)
    for i in range(4):
        for j in range(4):
            if blocks[i] >= blocks[j] >= 0:
                add_block(matrix, size, blocks[i], blocks[j], outer(parts[i] * stiffness, parts[j]))


@formula
def add_block(matrix: Table[Entry], size: int, row: int, column: int, block: Mat3) -> None:
    for i in range(3):
        add_vector(matrix, (3 * row + i) * size + 3 * column, block[i])


@formula
def add_vector(entries: Table[Entry], start: int, vector: Vec3) -> None:
    entries[start].value += vector.x
    entries[start + 1].value += vector.y
    entries[start + 2].value += vector.z


@formula
def read_vector(entries: Table[Entry], start: int) -> Vec3:
    return Vec3(entries[start].value, entries[start + 1].value, entries[start + 2].value)


@formula
def unbalanced_impulses(
    system: System, tables: DirectTables, island: Island, count: int, stiffness: float
) -> None:
    """Set ``step`` to the dampers' impulses on each body, less the momentum that it has gained."""
    step = tables.step
    for index in range(6 * count):
        step[index].value = 0.0
    for row in range(count):
        unknown = tables.unknowns[row]
        add_vector(step, 6 * row, unknown.velocity * -unknown.mass)
        add_vector(step, 6 * row + 3, -(unknown.inertia @ unknown.spin))
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        impulse = damper_impulse(constraint, damper, damper.residual, stiffness)
        for row, arm, push in (
            (damper.a, constraint.arm_a, -impulse),
            (damper.b, constraint.arm_b, impulse),
        ):
            if row != IMMOVABLE:
                add_vector(step, 6 * row, push)
                add_vector(step, 6 * row + 3, arm.cross(push))


@formula
def point_step(step: Table[Entry], row: int, arm: Vec3) -> Vec3:
    if row == IMMOVABLE:
        return ZERO
    return point_velocity(read_vector(step, 6 * row), read_vector(step, 6 * row + 3), arm)


@formula
def take_step(
    system: System, tables: DirectTables, island: Island, count: int, stiffness: float
) -> None:
    """Go along Newton's step to the minimum. A damper may reach a limit before the step's end."""
    slope = curvature = 0.0  # Of the kinetic energy of the estimate, along the step
    for row in range(count):
        unknown = tables.unknowns[row]
        velocity, spin = read_vector(tables.step, 6 * row), read_vector(tables.step, 6 * row + 3)
        momentum, angular_momentum = velocity * unknown.mass, unknown.inertia @ spin
        slope += momentum.dot(unknown.velocity) + angular_momentum.dot(unknown.spin)
        curvature += momentum.dot(velocity) + angular_momentum.dot(spin)
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        of_a = point_step(tables.step, damper.a, constraint.arm_a)
        damper.effect = point_step(tables.step, damper.b, constraint.arm_b) - of_a
    lower, upper, length = 0.0, 1.0, 1.0
    for _ in range(MAX_LINE_SEARCH_STEPS):  # Bisection
        total = slope + curvature * length
        for index in range(island.start, island.stop):
            constraint, damper = system.constraints[index], tables.dampers[index]
            residual = damper.residual + damper.effect * length
            total -= damper_impulse(constraint, damper, residual, stiffness).dot(damper.effect)
        if total <= 0:
            lower = length
        else:
            upper = length
        if upper - lower < upper / STIFFNESS or abs(total) < curvature / STIFFNESS:
            upper = max(length, lower) if abs(total) < curvature / STIFFNESS else upper
            break
        length = (lower + upper) / 2
    for row in range(count):
        tables.unknowns[row].velocity += read_vector(tables.step, 6 * row) * upper
        tables.unknowns[row].spin += read_vector(tables.step, 6 * row + 3) * upper
    for index in range(island.start, island.stop):
        tables.dampers[index].residual += tables.dampers[index].effect * upper


@formula
def measure(
    system: System, tables: DirectTables, island: Island, count: int, stiffness: float
) -> tuple[float, float]:
    """In m/s: the largest effect of the unbalanced impulses, and the size of the estimate."""
    unbalanced_impulses(system, tables, island, count, stiffness)
    imbalance = change = 0.0
    for row in range(count):
        unknown = tables.unknowns[row]
        body, mass = system.bodies[unknown.index], unknown.mass
        push, twist = read_vector(tables.step, 6 * row), read_vector(tables.step, 6 * row + 3)
        imbalance = max(
            imbalance, (push.dot(push) / mass + twist.dot(body.inverse_inertia @ twist)) / mass
        )
        spin = unknown.spin.dot(unknown.inertia @ unknown.spin) / mass
        change = max(change, unknown.velocity.dot(unknown.velocity) + spin)
    return sqrt(imbalance), sqrt(change)


@formula
def apply_damper_impulses(
    system: System, tables: DirectTables, island: Island, stiffness: float
) -> None:
    for index in range(island.start, island.stop):
        constraint, damper = system.constraints[index], tables.dampers[index]
        impulse = damper_impulse(constraint, damper, damper.residual, stiffness)
        constraint.normal_impulse = max(
            constraint.normal_impulse + impulse.dot(constraint.normal), 0.0
        )
        if constraint.friction > 0:
            constraint.friction_impulse += across(impulse, constraint.normal)
        apply_impulse_pair(
            constraint, system.bodies[constraint.a], system.bodies[constraint.b], impulse
        )
