"""The general constraint: one row of the Jacobian, with bounds on its impulse.

A row asks for J·v + compliance · impulse = bias. If that needs an impulse outside its bounds, the
impulse stays at the bound. So a contact's normal is a row with the bounds 0 and infinity, a motor
is one with two finite bounds, and a spring one with a compliance.

Friction is a block of two rows. Their impulses are bounded together, by the friction cone.
"""

import math

from physics._compile import Record, formula
from physics._engine.constraints.solver_body import SolverBody
from physics.mechanics.jacobians import Jacobian, constraint_rate

NO_ROW = -1
# A lever or a wedge may need this many times the impulse that would stop all of an island.
MAX_LEVERAGE = 10.0


class Row(Record):
    a: int
    b: int
    jacobian: Jacobian
    bias: float
    compliance: float  # 0 for a rigid constraint
    lower: float
    upper: float
    impulse: float  # Accumulated. It has been applied to the bodies.

    # For a row of friction. Otherwise `normal_row` is NO_ROW.
    normal_row: int  # The block's two rows come directly after this one.
    friction: float


@formula
def prepare_row(row: Row, a: int, b: int, jacobian: Jacobian, bias: float, impulse: float) -> None:
    """A rigid row with no bounds. The caller then sets what differs from that."""
    row.a, row.b, row.jacobian, row.bias, row.impulse = a, b, jacobian, bias, impulse
    row.compliance, row.lower, row.upper = 0.0, -math.inf, math.inf
    row.normal_row, row.friction = NO_ROW, 0.0


@formula
def row_rate(row: Row, a: SolverBody, b: SolverBody) -> float:
    spin_a, spin_b = a.angular_velocity, b.angular_velocity
    return constraint_rate(row.jacobian, a.velocity, spin_a, b.velocity, spin_b)


@formula
def row_residual(row: Row, a: SolverBody, b: SolverBody) -> float:
    return row_rate(row, a, b) + row.compliance * row.impulse - row.bias


@formula
def apply_row_impulse(row: Row, a: SolverBody, b: SolverBody, impulse: float) -> None:
    """The bodies get Jᵀ times the impulse."""
    linear, angular_a, angular_b = row.jacobian
    row.impulse += impulse
    a.velocity -= linear * (impulse * a.inverse_mass)
    b.velocity += linear * (impulse * b.inverse_mass)
    a.angular_velocity += a.inverse_inertia @ angular_a * impulse
    b.angular_velocity += b.inverse_inertia @ angular_b * impulse
