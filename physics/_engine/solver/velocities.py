"""The velocity solve: the impulses that hold bodies up, stop gentle arrivals and resist sliding."""

from physics._compile import Table, inlined_formula, kernel
from physics._engine.collision.arrivals import (
    arrival_of,
    min_impact_speed,
    restitution_threshold,
    rotation_rate,
)
from physics._engine.constraints.contact import (
    ContactConstraint,
    friction_coefficient,
    residual_of,
    start_velocity,
)
from physics._engine.solver.islands import Islands
from physics._engine.solver.jointed_islands import solve_system
from physics._engine.solver.jointed_stages import store_joint_results, warm_start_rolling
from physics._engine.solver.stopping import SolverSettings, error_bound, measure_islands
from physics._engine.solver.substep import substep_of
from physics._engine.solver.system import (
    System,
    limit_impulse,
    prepare_system,
    store_impulses,
    store_velocities,
    warm_start,
)
from physics._engine.stages import stage
from physics._engine.state.body import (
    CLOSED_GAP,
    END,
    MIN_VELOCITY_ERROR,
    Body,
    is_dynamic,
    slop_of,
)
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO, Vec3, across
from physics.mechanics.contact import relative_velocity
from physics.mechanics.friction import clamp_to_disc


@stage
def solve_contacts(
    state: State,
    islands: Islands,
    settings: SolverSettings,
    theta: float,
    warm: bool,
    timed_impacts: bool,
) -> System:
    """The bodies will move with the new velocities for a share ``theta`` of the substep."""
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    system = prepare_system(state, islands, one_point=True)
    measure_islands(bodies, islands)
    set_velocity_bias(system, bodies, pairs, contacts, state.dt, theta, timed_impacts)
    if warm:
        warm_start(system, bodies, contacts, state.dt)
        warm_start_rolling(state, system)
    solve_system(state, system, settings)
    if switch_to_dynamic_friction(system):
        solve_system(state, system, settings)
    store_results(system, islands, bodies, pairs, contacts, state.dt, theta)
    store_joint_results(state, system)
    return system


@kernel
def set_velocity_bias(
    system: System,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    dt: float,
    theta: float,
    timed_impacts: bool,
) -> None:
    """Set the velocity that each contact asks for, along its normal and along its surface."""
    for constraint in system.constraints:
        a, b, contact = bodies[constraint.a], bodies[constraint.b], contacts[constraint.contact]
        pair, time, before = (
            pairs[constraint.pair],
            substep_of(a, b),
            start_velocity(constraint, a, b),
        )
        if contact.followed:
            constraint.drift = drift_of(contact, before, rotation_rate(a, b) * time)
        constraint.bias = normal_bias(constraint, contact, pair, a, b, dt, theta, timed_impacts)
        constraint.friction = friction_coefficient(constraint, a, b)
        pressing = load_of(pair, contacts) * time / dt
        constraint.slip_bias = slip_bias(constraint, across(before, constraint.normal), pressing)
        limit_impulse(constraint, a, b, system.islands)


@inlined_formula
def normal_bias(
    constraint: ContactConstraint,
    contact: Contact,
    pair: Pair,
    a: Body,
    b: Body,
    dt: float,
    theta: float,
    timed_impacts: bool,
) -> float:
    """Let a contact approach just fast enough to close its gap by the end of the substep.

    On a curved path, the drift of the first half of the substep comes again in the second half.
    """
    normal, time, slop = constraint.normal, substep_of(a, b), slop_of(a, b)
    drift, room = constraint.drift.dot(normal), contact.gap
    start_rate = start_velocity(constraint, a, b).dot(normal) - drift
    start_gap = contact.gap - (start_rate + drift / 2) * (1 - theta) * time
    _, speed = arrival_of(contact, a, b, start_gap, start_rate)
    is_impact = speed > 2 * pair.unresolved_speed and speed > min_impact_speed(contact, a, b, dt)
    if is_impact and timed_impacts:
        # It is resolved after this substep. What this solve stopped of it would not bounce.
        room += min(slop, speed * time)
        room += rotation_error(a, b, speed, time) if constraint.restitution > 0 else 0.0
    elif contact.normal_impulse > 0 or start_gap < CLOSED_GAP * slop:
        room -= CLOSED_GAP * slop
    # The contact must not end with a velocity out of an overlap, which would add energy.
    bias = min(-room / (theta * time) - drift / 2, -drift)
    if is_impact and constraint.restitution > 0:  # One that was not foreseen must bounce here.
        closes = relative_velocity(constraint, a, b).dot(normal) < bias
        if closes and -start_rate > restitution_threshold(contact, a, b, dt):
            return -constraint.restitution * start_rate - drift
    return bias


@inlined_formula
def drift_of(contact: Contact, velocity: Vec3, angle: float) -> Vec3:
    """How much free flight has changed a contact's velocity since the start of the substep.

    The last substep has left an error of about the ``angle`` of rotation times the drift. So small
    a velocity at the start counts as none. Otherwise a box would creep outwards on a turntable.
    """
    at_start = across(contact.start_slip, contact.normal) + contact.normal * contact.start_rate
    drift = velocity - at_start
    return drift + clamp_to_disc(at_start, 2 * angle * drift.length())


@inlined_formula
def rotation_error(a: Body, b: Body, speed: float, time: float) -> float:
    """m by which a gap may differ from its straight-line prediction."""
    arc = a.angular_velocity.length() * a.max_extent + b.angular_velocity.length() * b.max_extent
    return rotation_rate(a, b) * time * (arc + speed) * time / 2


@inlined_formula
def load_of(pair: Pair, contacts: Table[Contact]) -> float:
    total = 0.0
    for index in range(pair.first, pair.first + pair.size):
        total += contacts[index].normal_impulse
    return total


@inlined_formula
def slip_bias(constraint: ContactConstraint, slip: Vec3, pressing: float) -> Vec3:
    """Friction opposes the mean slip of a substep, but must bring the final slip to 0, not beyond.

    ``slip`` is that before the kick. So friction opposes the sum of the slips before and after,
    less the part of the slip at the start that friction can stop within the substep.
    """
    at_start = slip - across(constraint.drift, constraint.normal)
    if pressing > 0:
        stoppable = 2 * constraint.friction * pressing / constraint.tangent_mass
        at_start = clamp_to_disc(at_start, stoppable)
    return at_start - slip


@kernel
def switch_to_dynamic_friction(system: System) -> bool:
    """Do so where static friction was not enough. Returns whether there is such a contact."""
    any_switched = False
    for island in system.islands:
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            if constraint.friction > constraint.dynamic_friction and constraint.normal_impulse > 0:
                a, b = system.bodies[constraint.a], system.bodies[constraint.b]
                slip = across(residual_of(constraint, a, b), constraint.normal)
                if slip.length() > max(error_bound(island), MIN_VELOCITY_ERROR):
                    constraint.friction = constraint.dynamic_friction
                    island.pending = any_switched = True
    return any_switched


@kernel
def store_results(
    system: System,
    islands: Islands,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    dt: float,
    theta: float,
) -> None:
    """Also take each gap to the end of the substep, and note what supports each body."""
    for index in islands.bodies:
        body = bodies[index]
        if body.awake and is_dynamic(body):
            island, body.support = islands.table[body.island], ZERO
            body.settled, body.velocity_error = island.settled, error_bound(island)
            if island.stop > island.start or body.articulation != END:
                body.support = (system.bodies[index].velocity - body.velocity) / body.substep
    store_impulses(system, bodies, contacts, dt)
    store_velocities(system, bodies, pairs)
    for constraint in system.constraints:
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        rate = (relative_velocity(constraint, a, b) + constraint.drift / 2.0).dot(constraint.normal)
        time = theta * substep_of(bodies[constraint.a], bodies[constraint.b])
        contacts[constraint.contact].gap += rate * time
