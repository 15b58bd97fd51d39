"""Taking the impacts of a step in the order in which they happen.

Each round resolves every impact that is the earliest for both of its bodies. Only those bodies are
advanced to its moment, so each body has its own clock.
"""

import math

import numpy as np

from physics._compile import Integers, Table, formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet, active_set_of
from physics._engine.collision.contacts import ContactUpdate
from physics._engine.collision.fast_rotation import fast_distance, has_fast_rotation
from physics._engine.collision.free_flight import gap_at
from physics._engine.collision.time_of_impact import (
    RESTITUTION_THRESHOLD,
    first_arrival,
    needs_exact_time,
)
from physics._engine.reporting.events import record_waypoints
from physics._engine.stages import stage
from physics._engine.state.body import (
    Body,
    invalidate_contacts,
    is_dynamic,
    slop_of,
    update_axes_and_inertia,
)
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.mechanics.kinematics import arrival, position_after, velocity_after
from physics.mechanics.tumbling import tumble


@stage
def find_impacts(state: State, update: ContactUpdate) -> ActiveSet | None:
    """The bodies that have an impact ahead in this step, or None if there are none."""
    marks = np.zeros(len(state.bodies), np.int64)
    tables = state.bodies, state.pairs, state.contacts
    if time_impacts(*tables, update.active, update.updated, state.dt, marks):
        return active_set_of(state, marks)
    return None


@kernel
def time_impacts(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    active: ActiveSet,
    updated: Integers,
    dt: float,
    marks: Integers,
) -> bool:
    """Set the time of each pair's next impact, and each body's. Mark the bodies that have one."""
    for index in updated:
        pair = pairs[index]
        if pair.size > 0:
            a, b = bodies[pair.a], bodies[pair.b]
            pair.impact_time, pair.impact_speed = next_impact(pair, a, b, contacts, dt)
    for index in active.bodies:
        bodies[index].next_impact = math.inf
    any_impact = False
    for index in active.pairs:
        pair = pairs[index]
        if pair.impact_time < dt:
            for own in (pair.a, pair.b):
                if is_dynamic(bodies[own]):
                    bodies[own].next_impact = min(bodies[own].next_impact, pair.impact_time)
                    marks[own] = any_impact = True
    return any_impact


@formula
def next_impact(
    pair: Pair, a: Body, b: Body, contacts: Table[Contact], dt: float
) -> tuple[float, float]:
    """A time and a speed. A slow arrival without a bounce is left to the velocity solve.

    A fast one is an impact even so, since it may throw a body past the contacts that it has.
    """
    start, stop = pair.first, pair.first + pair.size
    if not needs_exact_time(a, b, dt):
        fast = max(fast_distance(a, b) / dt, RESTITUTION_THRESHOLD)
        if first_arrival(contacts, start, stop, a, b, fast)[0] >= dt:
            return math.inf, 0.0
    # A slower corner may arrive first, and the body must not pass through it.
    return first_arrival(contacts, start, stop, a, b, RESTITUTION_THRESHOLD)


def advance_to_impacts(state: State, active: ActiveSet) -> Integers:
    """Advance the bodies of the earliest impacts to their moments. Returns the pairs to solve."""
    struck, chosen = np.zeros(len(state.bodies), np.int64), integers(len(active.pairs))
    tables = state.bodies, state.pairs, state.contacts
    count = advance_earliest(*tables, active, state.dt, struck, chosen)
    if state.waypoints is not None:
        record_waypoints(state.bodies, np.flatnonzero(struck), state.waypoints)
    return chosen[:count]


@kernel
def advance_earliest(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    active: ActiveSet,
    dt: float,
    struck: Integers,
    chosen: Integers,
) -> int:
    """Mark the ``struck`` bodies, list the ``chosen`` pairs, and return the number of those."""
    for index in active.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if is_earliest(pair, a, b, dt):
            struck[pair.a], struck[pair.b] = is_dynamic(a), is_dynamic(b)
    # The contacts go first, since their gaps are predicted from where the bodies are now.
    count = 0
    for index in active.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if is_earliest(pair, a, b, dt):
            time = pair.impact_time
        elif pair.size > 0 and (struck[pair.a] or struck[pair.b]) and is_braced(a, b, dt):
            time = min(a.next_impact, b.next_impact)
        else:
            continue
        for row in range(pair.first, pair.first + pair.size):
            advance_contact(contacts[row], a, b, time)
        chosen[count] = index
        count += 1
    for index in active.bodies:
        if struck[index]:
            advance_body(bodies[index], bodies[index].next_impact)
    return count


@formula
def is_earliest(pair: Pair, a: Body, b: Body, dt: float) -> bool:
    """Impacts within the slop of each other act together, so that a flat landing stays flat."""
    if pair.impact_time >= dt:
        return False
    delay = pair.impact_time - min(a.next_impact, b.next_impact)
    return delay * pair.impact_speed < slop_of(a, b)


@formula
def is_braced(a: Body, b: Body, dt: float) -> bool:
    """Whether a pair joins the impact of one of its bodies, because the other is immovable.

    A crate that is struck from above must resist as firmly as the floor under it does. A dynamic
    neighbour does not join, and is struck in a later round.
    """
    return not (is_dynamic(a) and is_dynamic(b)) and not has_fast_rotation(a, b, dt)


@formula
def advance_contact(contact: Contact, a: Body, b: Body, time: float) -> None:
    """A point that was resting has sunk a little by now, in free fall. It must not bounce."""
    contact.gap, rate = gap_at(contact, a, b, time)
    _, speed = arrival(contact.gap, rate, (b.acceleration - a.acceleration).dot(contact.normal))
    contact.bounces = rate < 0 and speed > RESTITUTION_THRESHOLD


@formula
def advance_body(body: Body, time: float) -> None:
    wait = time - body.clock
    body.position = position_after(body.position, body.velocity, body.acceleration, wait)
    body.velocity = velocity_after(body.velocity, body.acceleration, wait)
    inertia, inverse = body.local_inertia, body.local_inverse_inertia
    body.orientation, body.angular_velocity = tumble(
        body.orientation, body.angular_velocity, inertia, inverse, wait
    )
    body.clock, body.dirty = time, True
    body.awake, body.still_time = True, 0.0
    update_axes_and_inertia(body)
    invalidate_contacts(body)
