"""Continuous collision detection: the contacts of two convex shapes at their time of impact.

Speculative contacts from the start of the step have the normal of that moment. With those alone,
a near miss would be a hit, and a glancing blow would leave in the wrong direction.
"""

import math

from physics._compile import Table, formula, inlined_formula
from physics._engine.collision.arrivals import (
    arrival_of,
    contacts_expire,
    first_impact,
    rotation_rate,
)
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.collision.speculative import (
    Collide,
    CollisionSettings,
    ContactResult,
    Query,
    contacts_at,
)
from physics._engine.state.body import NEGLIGIBLE_DISTANCE, Body, slop_of
from physics._engine.state.records import Contact

# A straight approach needs two to four.
MAX_ITERATIONS = 16


@inlined_formula
def convex_contacts(
    a: Body, b: Body, settings: CollisionSettings, collide: Collide[Query], query: Query
) -> tuple[int, float]:
    """Both narrow phases call this. It fills the query's contacts for the step.

    Returns their number, and the present overlap.
    """
    found = contacts_at(a, b, present_time(a, b), settings.horizon, collide, query)
    depth = 0.0 if found.is_ghost else max(-found.separation, 0.0)
    if settings.time_of_impact and found.size > 0 and found.separation >= slop_of(a, b):
        time = first_sample(query.contacts, found.size, a, b, settings.horizon)
        if time < math.inf:
            found = contacts_at_impact(a, b, found, time, settings.horizon, collide, query)
    return (0 if found.is_ghost else found.size), depth


@inlined_formula
def first_sample(contacts: Table[Contact], size: int, a: Body, b: Body, dt: float) -> float:
    """The time at which two bodies that are apart should be collided next, or infinity.

    A rotation may bring down a corner that has no contact yet. That shows at the last moment for
    which the contacts are used. A pile has too many rotating pairs to look.
    """
    last = contacts_expire(a, b, dt)
    if first_impact(contacts, 0, size, a, b, dt, 0.0)[0] < last:
        return min(first_touch(contacts, size, a, b)[0], last)
    arc = rotation_rate(a, b) * dt * min(a.inner_radius, b.inner_radius)
    return last if arc > slop_of(a, b) and not (a.in_pile or b.in_pile) else math.inf


@inlined_formula
def contacts_at_impact(
    a: Body,
    b: Body,
    found: ContactResult,
    sampled: float,
    horizon: float,
    collide: Collide[Query],
    query: Query,
) -> ContactResult:
    """Newton's method: collide at a time, predict the touch from those contacts, and repeat.

    No time is returned. The contacts have the normal and arms of the impact, and gaps that are
    taken back to the present. From those, ``first_impact`` finds the time again.
    """
    now, last, distance = present_time(a, b), contacts_expire(a, b, horizon), found.separation
    tolerance = NEGLIGIBLE_DISTANCE * slop_of(a, b)
    for iteration in range(1, MAX_ITERATIONS + 1):
        found = contacts_at(a, b, sampled, horizon, collide, query)
        predicted, speed = first_touch(query.contacts, found.size, a, b)
        has_converged = predicted >= last or abs(predicted - sampled) * speed < tolerance
        # If the method fails, substeps will come closer to the impact.
        if has_converged or sampled == now or iteration == MAX_ITERATIONS:
            break
        sampled = predicted
    for index in range(found.size):
        contact = query.contacts[index]
        contact.predicted = sampled > now
        if contact.predicted and gap_at(contact, a, b, sampled)[1] >= 0:
            contact.gap = max(contact.gap, distance)  # A near miss, which never overlapped
    return found


@formula
def first_touch(contacts: Table[Contact], size: int, a: Body, b: Body) -> tuple[float, float]:
    """The time and the speed of the first contact to close."""
    now = present_time(a, b)
    first, first_speed = math.inf, 0.0
    for index in range(size):
        gap, rate = gap_at(contacts[index], a, b, now)
        wait, speed = arrival_of(contacts[index], a, b, gap, rate)
        if now + wait < first:
            first, first_speed = now + wait, speed
    return max(first, now), first_speed
