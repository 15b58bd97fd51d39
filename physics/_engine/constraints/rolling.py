"""Rolling resistance and spinning friction: torques that oppose the relative rotation of a pair.

Each is at most a length times the normal force, as friction is at most a number times that force.
"""

from physics._compile import Record, Table, formula
from physics._engine.constraints.contact import ContactConstraint
from physics._engine.constraints.solver_body import SolverBody
from physics.maths.matrix import Mat3
from physics.maths.scalar import clamp, sqrt
from physics.maths.vector import ZERO, Vec3, across, perpendicular
from physics.mechanics.friction import clamp_to_disc


class RollingConstraint(Record):
    """One for each pair whose materials have either torque."""

    a: int
    b: int
    pair: int
    start: int  # The pair's contact constraints are the rows from start up to stop.
    stop: int
    rolling_resistance: float
    spinning_friction: float
    size: float  # m. It turns an angular velocity into a speed, for the stopping rule.
    impulse: Vec3  # The accumulated angular impulse on b


@formula
def apply_angular_impulse_pair(a: SolverBody, b: SolverBody, impulse: Vec3) -> None:
    a.angular_velocity -= a.inverse_inertia @ impulse
    b.angular_velocity += b.inverse_inertia @ impulse


@formula
def solve_rolling(
    constraint: RollingConstraint, contacts: Table[ContactConstraint], a: SolverBody, b: SolverBody
) -> float:
    """Returns the size of the change, in m/s."""
    load, total = 0.0, ZERO
    for index in range(constraint.start, constraint.stop):
        pressing = max(contacts[index].normal_impulse + contacts[index].rebound_impulse, 0.0)
        load, total = load + pressing, total + contacts[index].normal * pressing
    normal = total.normalised() if total.length() > 0 else contacts[constraint.start].normal
    spin, old = b.angular_velocity - a.angular_velocity, constraint.impulse
    most_rolling, most_spinning = (
        constraint.rolling_resistance * load,
        constraint.spinning_friction * load,
    )
    response = a.inverse_inertia + b.inverse_inertia
    scale = response.x.x + response.y.y + response.z.z  # So that the determinant cannot overflow
    sticking = old - (response / scale).inverse() @ spin / scale
    if (
        across(sticking, normal).length() <= most_rolling
        and abs(sticking.dot(normal)) <= most_spinning
    ):
        constraint.impulse = sticking
    else:
        rolling_inertia, spinning_inertia = effective_inertias(response, normal)
        rolling = clamp_to_disc(across(old - spin * rolling_inertia, normal), most_rolling)
        spinning = clamp((old - spin * spinning_inertia).dot(normal), -most_spinning, most_spinning)
        constraint.impulse = rolling + normal * spinning
    apply_angular_impulse_pair(a, b, constraint.impulse - old)
    return (b.angular_velocity - a.angular_velocity - spin).length() * constraint.size


@formula
def effective_inertias(response: Mat3, normal: Vec3) -> tuple[float, float]:
    """For rolling, in the direction where it is least, and for spinning about the normal.

    The two are solved at once. So each allows for the other's effect, or both would overshoot.
    """
    u = perpendicular(normal)
    v, of_normal = normal.cross(u), response @ normal
    uu, uv, vv = u.dot(response @ u), u.dot(response @ v), v.dot(response @ v)
    greatest = (uu + vv + sqrt((uu - vv) * (uu - vv) + 4 * uv * uv)) / 2
    coupling = across(of_normal, normal).length()
    return 1 / (greatest + coupling), 1 / (of_normal.dot(normal) + coupling)
