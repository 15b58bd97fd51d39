"""Acceleration in the manner of conjugate gradients. Gauss-Seidel alone is slow on a tall stack.

The residual of the constraints is linear in the impulses λ: r = Aλ + b, where A = J M⁻¹ Jᵀ. It is
the gradient of the energy E = λ·Aλ/2 + b·λ, and without friction the right impulses minimise E.

So between iterations we step to the minimum of E in the plane of two directions: the change c that
the iterations have just made, and the last search direction d. The matrix A is never built. The
"effect" of a direction, Ac or Ad, is read from the change in the residual.
"""

from physics._compile import Record, Table, formula, inlined_formula
from physics._engine.constraints.contact import ContactConstraint, friction_limit, residual_of
from physics._engine.solver.islands import Island
from physics._engine.solver.system import System
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, across
from physics.mechanics.contact import apply_impulse_pair

# A fraction of the size of the impulses. The quadratic ignores their limits. A longer step can end
# so far outside those that the next iteration throws the bodies apart.
MAX_STEP = 0.3
# A fraction of the squared friction limit. A contact with this much friction is slipping.
SLIPPING_FRACTION = 0.999999


class SearchRow(Record):
    """One constraint's part of the search. An effect is the change in the residual."""

    impulse: Vec3  # Before the latest iterations
    residual: Vec3
    change: Vec3  # Of the impulse, in the latest iterations
    change_effect: Vec3
    direction: Vec3  # The change before that, together with the step that followed it
    direction_effect: Vec3


@inlined_formula
def start_search(system: System, searches: Table[SearchRow], island: Island) -> None:
    for index in range(island.start, island.stop):
        constraint, search = system.constraints[index], searches[index]
        search.impulse = accumulated_impulse(constraint)
        search.residual = residual_of(
            constraint, system.bodies[constraint.a], system.bodies[constraint.b]
        )
        search.direction = search.direction_effect = ZERO


@inlined_formula
def conjugate_gradient_step(system: System, searches: Table[SearchRow], island: Island) -> None:
    """The impulses may leave their limits here. The next iteration clamps them again."""
    of_change, of_direction = step_lengths(system, searches, island)
    for index in range(island.start, island.stop):
        constraint, search = system.constraints[index], searches[index]
        step = of_change * search.change + of_direction * search.direction
        effect = of_change * search.change_effect + of_direction * search.direction_effect
        search.direction = search.change + step
        search.direction_effect = search.change_effect + effect
        search.impulse += search.direction
        search.residual += effect
        if step == ZERO:  # An open contact
            continue
        constraint.normal_impulse += step.dot(constraint.normal)
        if constraint.friction > 0:
            constraint.friction_impulse += across(step, constraint.normal)
        apply_impulse_pair(
            constraint, system.bodies[constraint.a], system.bodies[constraint.b], step
        )


@inlined_formula
def step_lengths(system: System, searches: Table[SearchRow], island: Island) -> tuple[float, float]:
    """Record the latest change. Return the multiples u of it, and v of the direction, to add."""
    slope_u = slope_v = 0.0  # r·c and r·d
    uu = uv = vv = 0.0  # c·Ac, c·Ad and d·Ad
    change_size = direction_size = impulse_size = 0.0  # Squared
    for index in range(island.start, island.stop):
        constraint, search = system.constraints[index], searches[index]
        residual = residual_of(constraint, system.bodies[constraint.a], system.bodies[constraint.b])
        change = search.change = accumulated_impulse(constraint) - search.impulse
        search.change_effect, search.residual = residual - search.residual, residual
        gradient = projected_residual(constraint, residual)
        slope_u += gradient.dot(change)
        slope_v += gradient.dot(search.direction)
        uu += change.dot(search.change_effect)
        uv += change.dot(search.direction_effect)
        vv += search.direction.dot(search.direction_effect)
        change_size += change.dot(change)
        direction_size += search.direction.dot(search.direction)
        impulse_size += search.impulse.dot(search.impulse)
    u, v = minimise_quadratic(slope_u, slope_v, uu, uv, vv)
    u = max(u, -0.5)  # Never undo most of what the iterations did.
    length = abs(u) * sqrt(change_size) + v * sqrt(direction_size)
    allowed = MAX_STEP * sqrt(impulse_size)
    share = allowed / length if length > allowed else 1.0
    return u * share, v * share


@formula
def minimise_quadratic(
    slope_u: float, slope_v: float, uu: float, uv: float, vv: float
) -> tuple[float, float]:
    """Where slope_u·u + slope_v·v + (uu·u² + 2uv·u·v + vv·v²)/2 is least, with v not negative.

    A step back along the last direction would mean that the quadratic is wrong, as after a slip.
    """
    determinant = uu * vv - uv * uv
    if vv > 0 and determinant > 1e-10 * uu * vv:  # Otherwise the two directions are parallel.
        v = (uv * slope_u - uu * slope_v) / determinant
        if v >= 0:  # Otherwise u would make up for a step that is not taken, and overshoot.
            return (uv * slope_v - vv * slope_u) / determinant, v
    return (-slope_u / uu if uu > 0 else 0.0), 0.0


@formula
def accumulated_impulse(constraint: ContactConstraint) -> Vec3:
    return constraint.normal * constraint.normal_impulse + constraint.friction_impulse


@formula
def projected_residual(constraint: ContactConstraint, residual: Vec3) -> Vec3:
    """Leave out the part that is no error: a contact may separate, and it may slip."""
    if not 0 < constraint.normal_impulse < constraint.max_impulse:
        return ZERO
    friction, limit = constraint.friction_impulse, friction_limit(constraint)
    if friction.dot(friction) >= SLIPPING_FRACTION * limit * limit:
        return constraint.normal * residual.dot(constraint.normal)
    return residual
