"""Resolving impacts by Poisson's rule of restitution.

The compression phase stops the approach. The expansion phase then gives back e times its impulse.
Newton's rule, which reverses the velocity, can create energy when there is friction. In rare cases
Poisson's does too, so the expansion may return at most the energy that the compression absorbed.
"""

from physics._compile import Record, Table, formula, kernel
from physics._engine.collision.active_set import ActiveSet
from physics._engine.collision.arrivals import min_impact_speed, restitution_threshold
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.constraints.contact import total_impulse
from physics._engine.reporting.events import record_waypoints
from physics._engine.solver.islands import Island, build_islands
from physics._engine.solver.jointed_islands import solve_system
from physics._engine.solver.jointed_stages import begin_joint_impact, end_joint_phase
from physics._engine.solver.stopping import SolverSettings, measure_islands
from physics._engine.solver.system import (
    System,
    limit_impulse,
    prepare_system,
    store_velocities,
    touches,
)
from physics._engine.stages import stage
from physics._engine.state.body import (
    Body,
    invalidate_contacts,
    is_dynamic,
    slop_of,
)
from physics._engine.state.records import Contact, ContactReport, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.contact import apply_impulse_pair, relative_velocity
from physics.mechanics.impulse import mixed_restitution


class PhaseStart(Record):
    """One for each constraint."""

    velocity: Vec3  # The relative velocity when the present phase began
    arrival_rate: float  # The normal velocity before the impact, or 0 if that is too slow to bounce


class Compression(Record):
    """One for each island."""

    energy: float  # J that the compression phase absorbed


@stage
def resolve_impacts(state: State, colliding: ActiveSet, settings: SolverSettings) -> None:
    """The bodies are at the moment of their impact."""
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    joined = colliding.pairs[: select_pairs(bodies, pairs, contacts, colliding, state.dt)]
    islands = build_islands(state, ActiveSet(colliding.bodies, joined))
    system = prepare_system(state, islands, speculative=False, one_point=True)
    measure_islands(bodies, islands)
    solve_impacts(state, system, settings)
    if state.waypoints is not None:
        record_waypoints(bodies, colliding.bodies, state.waypoints)


@kernel
def select_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    colliding: ActiveSet,
    dt: float,
) -> int:
    """Move the pairs that take part to the front of their list, and count them.

    A crate that is struck from above resists as firmly as all that is under it. But two elastic
    bodies that only touch pass a blow on in a later round, as the balls of Newton's cradle do.
    """
    count = 0
    for index in colliding.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        is_elastic = mixed_restitution(a.restitution, b.restitution) > 0
        waits, takes_part = is_elastic and is_dynamic(a) and is_dynamic(b), False
        for row in range(pair.first, pair.first + pair.size):
            contact = contacts[row]
            contact.gap, rate = gap_at(contact, a, b, present_time(a, b))
            at_rest = abs(rate) < min_impact_speed(contact, a, b, dt) / 2
            takes_part |= touches(contact, a, b) and not (waits and at_rest)
        if takes_part:
            colliding.pairs[count] = index
            count += 1
    for index in colliding.bodies:
        body = bodies[index]
        body.start_velocity, body.start_angular_velocity = body.velocity, body.angular_velocity
        body.dirty = True
        invalidate_contacts(body)
    return count


def solve_impacts(state: State, system: System, settings: SolverSettings) -> None:
    starts = state.scratch.table(PhaseStart, len(system.constraints))
    absorbed, log = state.scratch.table(Compression, len(system.islands)), state.impulse_log
    log.reuse(len(log) + len(system.constraints))
    begin_joint_impact(state, system)

    prepare_compression(system, starts, state.bodies, state.contacts, state.dt)
    solve_system(state, system, settings)
    finish_compression(system, starts, state.bodies, absorbed, log)
    end_joint_phase(state, system)

    prepare_expansion(system, starts)
    solve_system(state, system, settings)
    finish_expansion(system, starts, absorbed, log)
    end_joint_phase(state, system)
    store_impact(system, state.bodies, state.pairs, state.contacts, state.dt)


@formula
def start_phase(system: System, starts: Table[PhaseStart]) -> None:
    for index in range(len(system.constraints)):
        constraint = system.constraints[index]
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        starts[index].velocity = relative_velocity(constraint, a, b)


@kernel
def prepare_compression(
    system: System,
    starts: Table[PhaseStart],
    bodies: Table[Body],
    contacts: Table[Contact],
    dt: float,
) -> None:
    start_phase(system, starts)
    for index in range(len(system.constraints)):
        constraint = system.constraints[index]
        a, b, contact = bodies[constraint.a], bodies[constraint.b], contacts[constraint.contact]
        rate = starts[index].velocity.dot(constraint.normal)
        bounces = abs(rate) > restitution_threshold(contact, a, b, dt)
        limit_impulse(constraint, a, b, system.islands)
        starts[index].arrival_rate = rate if bounces else 0.0
        constraint.bias, constraint.friction = 0.0, constraint.dynamic_friction


@kernel
def finish_compression(
    system: System,
    starts: Table[PhaseStart],
    bodies: Table[Body],
    absorbed: Table[Compression],
    log: Table[ContactReport],
) -> None:
    """Measure the energy that was absorbed, and write the impulses in the last rows of the log."""
    for index in range(len(system.islands)):
        absorbed[index].energy = max(-phase_work(system, starts, system.islands[index]), 0.0)
    first_row = len(log) - len(system.constraints)
    for index in range(len(system.constraints)):
        constraint, report = system.constraints[index], log[first_row + index]
        a, b = bodies[constraint.a], bodies[constraint.b]
        report.a, report.b, report.point = constraint.a, constraint.b, a.position + constraint.arm_a
        report.normal, report.impulse = constraint.normal, total_impulse(constraint)
        report.depth, report.time = 0.0, present_time(a, b)


@kernel
def prepare_expansion(system: System, starts: Table[PhaseStart]) -> None:
    """Apply the rebound. The solver then adds friction, and stops any new approach.

    A contact that was opening may be driven back, and then has an impact of its own.
    """
    start_phase(system, starts)
    for index in range(len(system.constraints)):
        constraint, rate = system.constraints[index], starts[index].arrival_rate
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        restitution = constraint.restitution if rate < 0 else 0.0
        constraint.bias = -constraint.restitution * max(rate, 0.0)
        constraint.rebound_impulse = restitution * constraint.normal_impulse
        constraint.normal_impulse, constraint.friction_impulse = 0.0, ZERO
        apply_impulse_pair(constraint, a, b, total_impulse(constraint))
    for island in system.islands:
        island.pending = island.stop > island.start


@kernel
def finish_expansion(
    system: System,
    starts: Table[PhaseStart],
    absorbed: Table[Compression],
    log: Table[ContactReport],
) -> None:
    """Friction that reverses can return more energy than was absorbed. Then scale the impulses."""
    first_row = len(log) - len(system.constraints)
    for number in range(len(system.islands)):
        island, limit = system.islands[number], absorbed[number].energy
        returned = phase_work(system, starts, island)
        share = limit / returned if returned > limit else 1.0
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            a, b = system.bodies[constraint.a], system.bodies[constraint.b]
            apply_impulse_pair(constraint, a, b, total_impulse(constraint) * (share - 1))
            log[first_row + index].impulse += total_impulse(constraint) * share


@formula
def phase_work(system: System, starts: Table[PhaseStart], island: Island) -> float:
    """The work that a phase did: each impulse times the mean velocity of its point."""
    work = 0.0
    for index in range(island.start, island.stop):
        constraint = system.constraints[index]
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        velocity = relative_velocity(constraint, a, b)
        work += total_impulse(constraint).dot(starts[index].velocity + velocity) / 2
    return work


@kernel
def store_impact(
    system: System,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    dt: float,
) -> None:
    """Store the velocities, and note what the solve failed to stop.

    A contact that has opened carries no load any more.
    """
    store_velocities(system, bodies, pairs)
    for constraint in system.constraints:
        pairs[constraint.pair].unresolved_speed = 0.0
    for constraint in system.constraints:
        a, b, contact = bodies[constraint.a], bodies[constraint.b], contacts[constraint.contact]
        pair, rate = pairs[constraint.pair], gap_at(contact, a, b, present_time(a, b))[1]
        if constraint.bias == 0:
            pair.unresolved_speed = max(pair.unresolved_speed, -rate)
        if rate * dt > slop_of(a, b) and contact.normal_impulse > 0:
            contact.normal_impulse, contact.friction_impulse = 0.0, ZERO
            a.support = b.support = ZERO
