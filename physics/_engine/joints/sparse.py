"""Solving all rows of an articulation at once: an active-set method on a sparse Cholesky factor.

Gauss-Seidel needs thousands of iterations for a chain that carries a heavy load. Here the impulses
λ come from the linear equations Aλ = -residual, where A = J M⁻¹ Jᵀ. Two rows have an entry in A
only if they share a body. Each row is stored from its first such entry on: that is skyline storage.

A row whose impulse reaches a bound is held there, and leaves the equations. It is set free again
when its residual asks for an impulse within the bounds.
"""

import math

from physics._compile import formula, inlined_formula
from physics._engine.constraints.row import NO_ROW, apply_row_impulse, row_residual
from physics._engine.joints.rows import JointRow, Joints
from physics._engine.state.joints import Articulation
from physics.maths.vector import Vec3

# A fraction that is added to each diagonal entry. Without it, redundant rows, as in a door with two
# hinges, would make the matrix singular. A repeat of the solve removes its effect.
REGULARISATION = 1e-10
# m/s or rad/s
TOLERANCE = 1e-9
# Passes of the method, beyond two for each row. Only rounding errors could use them all up.
SPARE_PASSES = 20


@formula
def solve_articulation(joints: Joints, articulation: Articulation) -> None:
    """The residuals of rows that contradict each other are made as small as they can be."""
    last_error = math.inf
    for _ in range(2 * (articulation.stop - articulation.start) + SPARE_PASSES):
        error = find_residuals(joints, articulation)
        has_stalled = error > last_error / 10
        if error <= TOLERANCE or (has_stalled and not articulation.stale):
            if not release_rows(joints, articulation):
                return
            error = find_residuals(joints, articulation)
        elif has_stalled:
            articulation.factorised = articulation.start
        factorise(joints, articulation)
        substitute(joints, articulation)
        last_error = error if apply_changes(joints, articulation) else math.inf


@formula
def find_residuals(joints: Joints, articulation: Articulation) -> float:
    """Put the right side of the equations in ``change``. Returns its largest number."""
    error = 0.0
    for index in range(articulation.start, articulation.stop):
        row = joints.rows[index]
        row.change = -residual_of(joints, row) if row.is_free else 0.0
        error = max(error, abs(row.change))
        if index < articulation.factorised and row.is_free != (row.inverse_pivot > 0):
            articulation.factorised = index
    return error


@inlined_formula
def residual_of(joints: Joints, row: JointRow) -> float:
    return row_residual(row, joints.bodies[row.a], joints.bodies[row.b])


@formula
def release_rows(joints: Joints, articulation: Articulation) -> bool:
    """Returns whether any row was set free."""
    any_released = False
    for index in range(articulation.start, articulation.stop):
        row = joints.rows[index]
        if not row.is_free and row.lower < row.upper:
            residual = residual_of(joints, row)
            room = row.upper - row.impulse if residual < 0 else row.impulse - row.lower
            row.is_free = room > 0 and abs(residual) > TOLERANCE
            any_released |= row.is_free
    return any_released


@formula
def factorise(joints: Joints, articulation: Articulation) -> None:
    """Find the rows of L that are out of date, where L Lᵀ = A. Each needs only those before it."""
    if articulation.factorised == articulation.stop:
        return
    rows, parts, factor = joints.rows, joints.parts, joints.factor
    start = articulation.start if articulation.stale else articulation.factorised
    articulation.factorised, articulation.stale = articulation.stop, False
    for i in range(start, articulation.stop):
        row, first, offset = rows[i], parts[i].first, parts[i].offset
        row.inverse_pivot = 0.0
        if not row.is_free:
            continue
        a, b = joints.bodies[row.a], joints.bodies[row.b]
        linear, angular_a, angular_b = row.jacobian
        push_a, turn_a = linear * -a.inverse_mass, a.inverse_inertia @ angular_a
        push_b, turn_b = linear * b.inverse_mass, b.inverse_inertia @ angular_b
        squares = 0.0
        for j in range(first, i):
            entry = 0.0
            if rows[j].is_free:
                entry = effect_on(rows[j], row.a, push_a, turn_a)
                entry += effect_on(rows[j], row.b, push_b, turn_b)
                for k in range(max(first, parts[j].first), j):
                    entry -= factor[offset + k].value * factor[parts[j].offset + k].value
                entry *= rows[j].inverse_pivot
            factor[offset + j].value, squares = entry, squares + entry * entry
        diagonal = effect_on(row, row.a, push_a, turn_a) + effect_on(row, row.b, push_b, turn_b)
        pivot = max(diagonal - squares, 0.0) + row.compliance + REGULARISATION * diagonal
        row.is_free = 0 < pivot < math.inf  # Otherwise the row can change nothing.
        row.inverse_pivot = 1 / math.sqrt(pivot) if row.is_free else 0.0


@inlined_formula
def effect_on(row: JointRow, body: int, velocity: Vec3, spin: Vec3) -> float:
    """How much a row's rate changes when one body gains these velocities."""
    linear, angular_a, angular_b = row.jacobian
    if body == row.a:
        return angular_a.dot(spin) - linear.dot(velocity)
    return angular_b.dot(spin) + linear.dot(velocity) if body == row.b else 0.0


@formula
def substitute(joints: Joints, articulation: Articulation) -> None:
    """Replace ``change`` by A⁻¹ times it: forwards with L, and then backwards with Lᵀ."""
    rows, parts, factor = joints.rows, joints.parts, joints.factor
    for i in range(articulation.start, articulation.stop):
        if rows[i].is_free:
            rest, offset = rows[i].change, parts[i].offset
            for j in range(parts[i].first, i):
                rest -= factor[offset + j].value * rows[j].change
            rows[i].change = rest * rows[i].inverse_pivot
        else:
            rows[i].change = 0.0
    for i in range(articulation.stop - 1, articulation.start - 1, -1):
        if rows[i].is_free:
            change, offset = rows[i].change * rows[i].inverse_pivot, parts[i].offset
            rows[i].change = change
            for j in range(parts[i].first, i):
                rows[j].change -= factor[offset + j].value * change


@formula
def apply_changes(joints: Joints, articulation: Articulation) -> bool:
    """Apply as much of the changes as the bounds allow. Returns whether that was all."""
    share, blocked = 1.0, NO_ROW
    for index in range(articulation.start, articulation.stop):
        row = joints.rows[index]
        room = (row.upper if row.change > 0 else row.lower) - row.impulse
        if row.change != 0 and room / row.change < share:
            share, blocked = max(room / row.change, 0.0), index
    for index in range(articulation.start, articulation.stop):
        row = joints.rows[index]
        if row.change != 0:
            apply_row_impulse(row, joints.bodies[row.a], joints.bodies[row.b], row.change * share)
    if blocked != NO_ROW:
        row = joints.rows[blocked]
        row.impulse, row.is_free = row.upper if row.change > 0 else row.lower, False
    return blocked == NO_ROW
