"""Continuous collision detection: the contacts of two convex shapes at their time of impact.

Speculative contacts from the start of the step have the normal of that moment. With those alone,
a near miss would be a hit, and a glancing blow would leave in the wrong direction.
"""

import math

from physics._compile import Table, formula, inlined_formula
from physics._engine.collision.fast_rotation import fast_rotation_rate
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.collision.speculative import (
    Collide,
    CollisionSettings,
    Found,
    Query,
    contacts_at,
)
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import arrival

# m/s. A slower arrival does not bounce, or a ball would make infinitely many hops in finite time.
RESTITUTION_THRESHOLD = 0.1
# Of the smaller inner radius, per step. In less motion, the normal hardly changes before the touch.
SLOW_MOTION = 0.04
# rad between two iterations. A corner's arc then leaves its tangent by 2% of its radius.
MAX_ANGLE_PER_ITERATION = 0.2
# Of the slop: the gap that may remain at the time of impact.
TIME_OF_IMPACT_TOLERANCE = 0.001
# A straight approach needs two to four. The rest are for following a rotation.
MAX_ITERATIONS = 32


@inlined_formula
def convex_contacts(
    a: Body, b: Body, settings: CollisionSettings, collide: Collide[Query], query: Query
) -> tuple[int, float]:
    """Fill the query's contacts for this step. Returns their number, and the present overlap."""
    found = contacts_at(a, b, present_time(a, b), settings.horizon, collide, query)
    depth = 0.0 if found.is_ghost else max(-found.separation, 0.0)
    if settings.time_of_impact and found.size > 0 and not is_slow(a, b, settings.horizon):
        found = contacts_at_impact(a, b, found, settings.horizon, collide, query)
    return 0 if found.is_ghost else found.size, depth


@formula
def is_slow(a: Body, b: Body, dt: float) -> bool:
    distance = (b.velocity - a.velocity).length() * dt
    limit = SLOW_MOTION * min(a.inner_radius, b.inner_radius)
    return distance < limit and not needs_exact_time(a, b, dt)


@formula
def needs_exact_time(a: Body, b: Body, dt: float) -> bool:
    """Whether the result of a touch depends on its moment: the pair bounces, or rotates fast."""
    return mixed_restitution(a.restitution, b.restitution) > 0 or fast_rotation_rate(a, b, dt) > 0


@inlined_formula
def contacts_at_impact(
    a: Body, b: Body, found: Found, dt: float, collide: Collide[Query], query: Query
) -> Found:
    """Newton's method: predict the impact from the contacts, collide at that time, and repeat.

    A rotating corner can rise while its body sinks, and mislead the prediction. So a time when the
    shapes are apart and a time when they overlap bracket the search, with bisection as a fallback.
    """
    contacts = query.contacts
    time = now = present_time(a, b)
    rate = fast_rotation_rate(a, b, dt)
    max_advance = max(MAX_ANGLE_PER_ITERATION / rate, 2 * dt / MAX_ITERATIONS) if rate else math.inf
    impact, speed = first_arrival(contacts, 0, found.size, a, b, RESTITUTION_THRESHOLD)
    if min(impact, now + max_advance) >= dt:  # As for most pairs, nothing happens in this step.
        return found
    resting = rate > 0 and is_resting(contacts, found.size, a, b)
    apart, overlapping, depth = now, math.inf, depth_at(contacts, found.size, a, b, now)
    tolerance = TIME_OF_IMPACT_TOLERANCE * slop_of(a, b)
    for _ in range(MAX_ITERATIONS):
        if found.size == 0 or (impact < dt and abs(impact - time) * speed < tolerance):
            break
        if depth_at(contacts, found.size, a, b, time) > depth + resting_sink(a, b, time - now):
            overlapping = time
        elif impact > time:
            apart = time
        guess = min(impact, time + max_advance)
        if overlapping < math.inf and not apart <= guess < overlapping:
            guess = (apart + overlapping) / 2
        if guess >= dt:
            if resting and time > now:  # There is no impact, so the resting contact is what counts.
                return contacts_at(a, b, now, dt, collide, query)
            break
        time = guess
        found = contacts_at(a, b, time, dt, collide, query)
        impact, speed = first_arrival(contacts, 0, found.size, a, b, RESTITUTION_THRESHOLD)
    return found


@inlined_formula
def first_arrival(
    contacts: Table[Contact], start: int, stop: int, a: Body, b: Body, min_speed: float
) -> tuple[float, float]:
    """The time and speed of the first contact to close faster than ``min_speed``."""
    now = present_time(a, b)
    first, first_speed = math.inf, 0.0
    for index in range(start, stop):
        contact = contacts[index]
        gap, rate = gap_at(contact, a, b, now)
        wait, speed = arrival(gap, rate, (b.acceleration - a.acceleration).dot(contact.normal))
        if speed > min_speed and now + wait < first:
            first, first_speed = now + wait, speed
    return max(first, now), first_speed


@formula
def is_resting(contacts: Table[Contact], size: int, a: Body, b: Body) -> bool:
    for index in range(size):
        gap, rate = gap_at(contacts[index], a, b, present_time(a, b))
        if gap < slop_of(a, b) and abs(rate) <= RESTITUTION_THRESHOLD:
            return True
    return False


@formula
def depth_at(contacts: Table[Contact], size: int, a: Body, b: Body, time: float) -> float:
    depth = 0.0
    for index in range(size):
        depth = max(depth, -gap_at(contacts[index], a, b, time)[0])
    return depth


@formula
def resting_sink(a: Body, b: Body, wait: float) -> float:
    """How far free flight makes a resting point sink in a time. Only a deeper one is an impact."""
    fall = (b.acceleration - a.acceleration).length() * wait / 2
    return slop_of(a, b) + (RESTITUTION_THRESHOLD + fall) * wait
