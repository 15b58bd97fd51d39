"""Conjugate gradients on top of the sweeps, which alone pass a load down a stack very slowly.

The right impulses are those that leave the least kinetic energy. That energy is a quadratic in
the impulses, so after each iteration we can jump to its lowest point in the plane of two
directions: the change that the sweeps just made, and the heading of the jump before.
"""

from physics._compile import Table, formula, inlined_formula
from physics._engine.bodies import relative_velocity
from physics._engine.fetching import prefetch_trends
from physics._engine.records import Body, Island, Row, Trend
from physics._engine.rows import push_apart
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, across

# Of the impulses' own size. The quadratic knows nothing of lifting off or slipping, and a longer
# jump can land so far outside those limits that mending it throws the bodies apart.
LONGEST_JUMP = 0.3
# Of the friction limit, squared. A row this near the limit is slipping.
AT_THE_LIMIT = 0.999999


@formula
def misfit(row: Row, a: Body, b: Body) -> Vec3:
    """How far a row is from its target velocity: the slope of the energy against its impulse."""
    return relative_velocity(a, b, row.arm_a, row.arm_b) - row.normal * row.target


@formula
def mendable(row: Row, slope: Vec3) -> Vec3:
    """Leave out the misfit that is rightly there: at a contact that parts, or slips."""
    if row.normal_impulse == 0:
        return ZERO
    limit = row.friction * (row.normal_impulse + row.preload)
    if row.friction_impulse.dot(row.friction_impulse) >= AT_THE_LIMIT * limit * limit:
        return row.normal * slope.dot(row.normal)
    return slope


@inlined_formula
def start_trends(
    bodies: Table[Body], rows: Table[Row], trends: Table[Trend], island: Island
) -> None:
    for index in range(island.start, island.stop):
        prefetch_trends(trends, rows, index, bodies)
        row, trend = rows[index], trends[index]
        trend.impulse = row.normal * row.normal_impulse + row.friction_impulse
        trend.misfit = misfit(row, bodies[row.a], bodies[row.b])
        trend.heading = trend.heading_effect = ZERO


@formula
def lowest_point(
    slope_u: float, slope_v: float, uu: float, uv: float, vv: float
) -> tuple[float, float]:
    """Where slope_u·u + slope_v·v + (uu·u² + 2uv·u·v + vv·v²)/2 is least, with v not negative.

    To turn back along the old heading would mean that the model is wrong, as where a row slips.
    """
    determinant = uu * vv - uv * uv
    if vv > 0 and determinant > 1e-10 * uu * vv:  # Otherwise the two directions are as one.
        v = (uv * slope_u - uu * slope_v) / determinant
        if v >= 0:  # Otherwise u would make up for a step that is not taken, and overshoot.
            return (uv * slope_v - vv * slope_u) / determinant, v
    return -slope_u / uu if uu > 0 else 0.0, 0.0


@inlined_formula
def plan_jump(
    bodies: Table[Body], rows: Table[Row], trends: Table[Trend], island: Island, trust: float
) -> tuple[float, float]:
    """How many times the latest change, and how many times the old heading, to add."""
    slope_change = slope_heading = changes = mixed = headings = 0.0
    change_size = heading_size = impulse_size = 0.0
    for index in range(island.start, island.stop):
        prefetch_trends(trends, rows, index, bodies)
        row, trend = rows[index], trends[index]
        slope = misfit(row, bodies[row.a], bodies[row.b])
        change = row.normal * row.normal_impulse + row.friction_impulse - trend.impulse
        trend.change, trend.change_effect, trend.misfit = change, slope - trend.misfit, slope
        slope = mendable(row, slope)
        slope_change += slope.dot(change)
        slope_heading += slope.dot(trend.heading)
        changes += change.dot(trend.change_effect)
        mixed += change.dot(trend.heading_effect)
        headings += trend.heading.dot(trend.heading_effect)
        change_size += change.dot(change)
        heading_size += trend.heading.dot(trend.heading)
        impulse_size += trend.impulse.dot(trend.impulse)
    further, onward = lowest_point(slope_change, slope_heading, changes, mixed, headings)
    further = max(further, -0.5)  # Never undo most of what the sweeps did.
    length = abs(further) * sqrt(change_size) + onward * sqrt(heading_size)
    allowed = trust * LONGEST_JUMP * sqrt(impulse_size)
    share = allowed / length if length > allowed else 1.0
    return further * share, onward * share


@inlined_formula
def jump(
    bodies: Table[Body], rows: Table[Row], trends: Table[Trend], island: Island, trust: float
) -> None:
    """The impulses may leave their limits here. The next sweep puts them back."""
    further, onward = plan_jump(bodies, rows, trends, island, trust)
    for index in range(island.start, island.stop):
        prefetch_trends(trends, rows, index, bodies)
        row, trend = rows[index], trends[index]
        step = further * trend.change + onward * trend.heading
        effect = further * trend.change_effect + onward * trend.heading_effect
        trend.heading, trend.heading_effect = trend.change + step, trend.change_effect + effect
        trend.impulse += trend.heading
        trend.misfit += effect
        if step == ZERO:  # An open contact
            continue
        row.normal_impulse += step.dot(row.normal)
        if row.friction > 0:
            row.friction_impulse += across(step, row.normal)
        push_apart(row, bodies[row.a], bodies[row.b], step)
