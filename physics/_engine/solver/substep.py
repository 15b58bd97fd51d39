"""The bookkeeping of a substep: the clocks, and the contacts at its start, middle and end.

Bodies fly to the middle of the substep, get their forces and contact impulses there, and fly on. A
contact impulse does no work only if it has the normal and the arms of the middle pose.
"""

import math

from physics._compile import Integers, Table, inlined_formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet
from physics._engine.collision.arrivals import RESTITUTION_THRESHOLD, impact_of
from physics._engine.collision.contact_cache import has_moved
from physics._engine.collision.contacts import run_narrow_phase
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.collision.internal_edges import filter_internal_edges
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.constraints.contact import total_impulse
from physics._engine.reporting.contacts import fill_report
from physics._engine.solver.system import System, share_of_step
from physics._engine.stages import stage
from physics._engine.state.body import (
    Body,
    invalidate_contacts,
    slop_of,
    update_axes_and_inertia,
)
from physics._engine.state.records import Contact, ContactReport, Pair
from physics._engine.state.state import State
from physics.maths.vector import across
from physics.mechanics.contact import relative_velocity


def begin_substep(state: State, chosen: ActiveSet, share: float) -> Integers:
    """Set the clocks and the gaps for the kick, which comes after a ``share`` of the substep.

    Returns the pairs that must be collided again there.
    """
    outdated = integers(len(chosen.pairs))
    tables = state.bodies, state.pairs, state.contacts
    return outdated[: extrapolate_to_kick(*tables, chosen, state.dt, share, outdated)]


@kernel
def extrapolate_to_kick(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen: ActiveSet,
    dt: float,
    share: float,
    outdated: Integers,
) -> int:
    for index in chosen.bodies:
        body = bodies[index]
        body.substep = min(body.next_event, dt) - body.clock
    count = 0
    for index in chosen.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        now, time, touches = present_time(a, b), share * substep_of(a, b), False
        for row in range(pair.first, pair.first + pair.size):
            contact = contacts[row]
            gap, rate = gap_at(contact, a, b, now)
            closes = gap + rate * substep_of(a, b) < slop_of(a, b) and not contact.predicted
            is_near = gap < slop_of(a, b) and not contact.predicted
            contact.touched = is_near and (
                contact.normal_impulse > 0 or abs(rate) < RESTITUTION_THRESHOLD
            )
            touches |= is_near or (closes and impact_of(contact, a, b, dt)[0] == math.inf)
            contact.gap, contact.followed, contact.start_rate = gap + rate * time, False, rate
            contact.start_slip = across(relative_velocity(contact, a, b), contact.normal)
        if time > 0 and (touches or pair.covered) and has_moved(pair, a, b, contacts, 2 * time):
            outdated[count] = index
            count += 1
    for index in chosen.bodies:
        body = bodies[index]
        if body.awake:
            body.clock += share * body.substep
    return count


@inlined_formula
def substep_of(a: Body, b: Body) -> float:
    """A pair's substep begins at the later of its two clocks."""
    return min(a.substep, b.substep)


@stage
def find_middle_contacts(
    state: State, chosen: Integers, outdated: Integers, horizon: float, between_bodies: bool
) -> None:
    """The ``chosen`` bodies have moved to the kick. Collide the ``outdated`` pairs again there."""
    update_axes(state.bodies, chosen)
    if len(outdated) > 0:
        run_narrow_phase(state, outdated, CollisionSettings(horizon, False, False, follow=True))
        filter_internal_edges(state, outdated, between_bodies)
        bring_gaps_to_kick(state.bodies, state.pairs, state.contacts, outdated)


@kernel
def bring_gaps_to_kick(
    bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], outdated: Integers
) -> None:
    """The narrow phase gives gaps for the present poses, and one body's clock may be behind."""
    for index in outdated:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if a.clock != b.clock:
            for row in range(pair.first, pair.first + pair.size):
                contacts[row].gap = gap_at(contacts[row], a, b, present_time(a, b))[0]


@kernel
def update_axes(bodies: Table[Body], chosen: Integers) -> None:
    for index in chosen:
        if bodies[index].awake:
            update_axes_and_inertia(bodies[index])


@kernel
def end_substep(bodies: Table[Body], chosen: Integers) -> None:
    """For a substep that is not the last. The contacts of its bodies must be found again."""
    for index in chosen:
        body = bodies[index]
        body.clock, body.dirty = body.next_event, True
        invalidate_contacts(body)


def log_substep(state: State, system: System) -> None:
    """A contact can report its impulse only if that was for the whole step. Log the others."""
    log, start = state.impulse_log, len(state.impulse_log)
    log.reuse(start + len(system.constraints))
    log.reuse(log_impulses(system, state.bodies, state.pairs, state.contacts, log, start, state.dt))


@kernel
def log_impulses(
    system: System,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    log: Table[ContactReport],
    count: int,
    dt: float,
) -> int:
    for constraint in system.constraints:
        a, b, pair = bodies[constraint.a], bodies[constraint.b], pairs[constraint.pair]
        if constraint.normal_impulse > 0 and share_of_step(a, b, dt) < 1:
            fill_report(log[count], pair, a, b, contacts[constraint.contact])
            log[count].impulse, pair.logged = total_impulse(constraint), True
            log[count].time = min(a.next_event, b.next_event, dt)
            count += 1
    return count
