"""Continuous collision detection: the contacts of two convex shapes at their time of impact.

Speculative contacts from the start of the step have the normal of that moment. With those alone,
a near miss would be a hit, and a glancing blow would leave in the wrong direction.
"""

import math

from physics._compile import Table, formula, inlined_formula
from physics._engine.collision.fast_rotation import fast_rotation_rate, has_fast_rotation
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.collision.speculative import (
    Collide,
    CollisionSettings,
    ContactResult,
    Query,
    contacts_at,
)
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import arrival

# m/s. A slower arrival does not bounce, or a ball would make infinitely many hops in finite time.
RESTITUTION_THRESHOLD = 0.1
# A fraction of the smaller inner radius, per step. In less motion, the normal hardly changes before
# the touch.
SLOW_MOTION = 0.04
# rad between two iterations. A corner's arc then leaves its tangent by 2% of its radius.
MAX_ANGLE_PER_ITERATION = 0.2
# A fraction of the slop: the gap that may remain at the time of impact.
TIME_OF_IMPACT_TOLERANCE = 0.001
# A straight approach needs two to four. The rest are for following a rotation.
MAX_ITERATIONS = 32


@inlined_formula
def convex_contacts(
    a: Body, b: Body, settings: CollisionSettings, collide: Collide[Query], query: Query
) -> tuple[int, float]:
    """Both narrow phases call this. It fills the query's contacts for the step.

    Returns their number, and the present overlap.
    """
    found = contacts_at(a, b, present_time(a, b), settings.horizon, collide, query)
    depth = 0.0 if found.is_ghost else max(-found.separation, 0.0)
    if settings.time_of_impact and found.size > 0 and not is_slow(a, b, settings.horizon):
        found = contacts_at_impact(a, b, found, settings.horizon, collide, query)
    return (0 if found.is_ghost else found.size), depth


@formula
def is_slow(a: Body, b: Body, dt: float) -> bool:
    distance = (b.velocity - a.velocity).length() * dt
    limit = SLOW_MOTION * min(a.inner_radius, b.inner_radius)
    return distance < limit and not needs_exact_time(a, b, dt)


@formula
def needs_exact_time(a: Body, b: Body, dt: float) -> bool:
    """Whether the result of a touch depends on its moment: the pair bounces, or rotates fast."""
    return mixed_restitution(a.restitution, b.restitution) > 0 or has_fast_rotation(a, b, dt)


@inlined_formula
def contacts_at_impact(
    a: Body, b: Body, found: ContactResult, horizon: float, collide: Collide[Query], query: Query
) -> ContactResult:
    """Newton's method: predict the impact from the contacts, collide at that time, and repeat.

    No time is returned. The contacts have the normal and arms of the impact, and gaps that are
    taken back to the present. From those, ``first_arrival`` finds the time again.

    A rotating corner can rise while its body sinks, and mislead the prediction. So the search keeps
    a time when the shapes are apart and one when they overlap, and bisects if it leaves those.
    """
    contacts, now = query.contacts, present_time(a, b)
    spin = fast_rotation_rate(a, b, horizon)
    min_advance = 2 * horizon / MAX_ITERATIONS
    max_advance = max(MAX_ANGLE_PER_ITERATION / spin, min_advance) if spin > 0 else math.inf
    predicted, speed = first_arrival(contacts, 0, found.size, a, b, RESTITUTION_THRESHOLD)
    if min(predicted, now + max_advance) >= horizon:
        return found  # As for most pairs, nothing happens in this step.
    resting = spin > 0 and is_resting(contacts, found.size, a, b)
    start_depth = depth_at(contacts, found.size, a, b, now)
    tolerance = TIME_OF_IMPACT_TOLERANCE * slop_of(a, b)
    sampled, lower, upper = now, now, math.inf
    for _ in range(MAX_ITERATIONS):  # If these run out, the last contacts are the best we have.
        if found.size == 0:
            break  # A near miss
        if predicted < horizon and abs(predicted - sampled) * speed < tolerance:
            break  # The last sample was at the impact.
        depth = depth_at(contacts, found.size, a, b, sampled)
        if depth > start_depth + resting_sink(a, b, sampled - now):
            upper = sampled
        elif predicted > sampled:
            lower = sampled
        guess = min(predicted, sampled + max_advance)
        if upper < math.inf and not lower <= guess < upper:
            guess = (lower + upper) / 2
        if guess >= horizon:  # There is no impact in this step.
            if resting and sampled > now:  # The contact that it rests on now is what counts.
                return contacts_at(a, b, now, horizon, collide, query)
            break
        sampled = guess
        found = contacts_at(a, b, sampled, horizon, collide, query)
        predicted, speed = first_arrival(contacts, 0, found.size, a, b, RESTITUTION_THRESHOLD)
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
