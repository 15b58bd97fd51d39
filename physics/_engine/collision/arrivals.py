"""Which arrivals are impacts, and which impacts bounce.

An impact is resolved at its own moment within the step. A slower arrival is left to the velocity
solve, which lets it close its gap and then stops it.
"""

import math

from physics._compile import Table, formula, inlined_formula
from physics._engine.collision.free_flight import gap_at, present_time
from physics._engine.state.body import (
    Body,
    expected_acceleration,
    is_supported,
    slop_of,
    velocity_error,
)
from physics._engine.state.records import Contact
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import arrival

# m/s. A faster arrival always bounces. See `restitution_threshold` for the slower ones.
RESTITUTION_THRESHOLD = 0.1
# A fraction of the smaller inner radius, per step. In a pile, a slower arrival that does not bounce
# is no impact, because a pile has too many of them.
FAST_MOTION = 0.25
# rad. A contact moves its points in straight lines, which is right only for a small rotation.
MAX_SUBSTEP_ANGLE = 0.2
# In one step, for rotation. This limits the work for a body that spins absurdly fast.
MAX_SUBSTEPS = 256


@formula
def restitution_threshold(contact: Contact, a: Body, b: Body, dt: float) -> float:
    """m/s. A slower arrival does not bounce.

    A ball that is pressed down would make infinitely many hops in a finite time. So the threshold
    is the speed that the pressing acceleration gives in one step. If nothing presses, all bounce.
    """
    of_a, of_b = a.acceleration.dot(contact.normal), -b.acceleration.dot(contact.normal)
    held = is_supported(a) or is_supported(b)  # Then one may fall while the other does not.
    pressing = max(of_a, 0.0) + max(of_b, 0.0) if held else of_a + of_b
    least = slop_of(a, b) / dt if contact.normal_impulse > 0 else 0.0
    return min(max(pressing * dt, least, velocity_error(a, b)), RESTITUTION_THRESHOLD)


@inlined_formula
def min_impact_speed(contact: Contact, a: Body, b: Body, dt: float) -> float:
    """m/s. An arrival is an impact if it bounces, or if it moves visibly far in a step."""
    speed = max(slop_of(a, b) / dt, velocity_error(a, b))
    if (a.in_pile or b.in_pile) and rotation_rate(a, b) * dt <= MAX_SUBSTEP_ANGLE:
        speed = FAST_MOTION * min(a.inner_radius, b.inner_radius) / dt
    if mixed_restitution(a.restitution, b.restitution) > 0:
        return min(speed, restitution_threshold(contact, a, b, dt))
    return speed


@inlined_formula
def arrival_of(contact: Contact, a: Body, b: Body, gap: float, rate: float) -> tuple[float, float]:
    """How long a contact with this gap and rate takes to close, and how fast it then closes."""
    acceleration = (expected_acceleration(b) - expected_acceleration(a)).dot(contact.normal)
    return arrival(max(gap, 0.0), rate, 0.0 if contact.normal_impulse > 0 else acceleration)


@inlined_formula
def impact_of(contact: Contact, a: Body, b: Body, dt: float) -> tuple[float, float]:
    """The time and the speed of a contact's impact. The time is infinite if there is none."""
    now = present_time(a, b)
    gap, rate = gap_at(contact, a, b, now)
    wait, speed = arrival_of(contact, a, b, gap, rate)
    if rate < 0 and (is_supported(a) or is_supported(b)):
        # Other contacts may speed this one up. To be early costs only one more substep.
        bound = acceleration_bound(a) + acceleration_bound(b)
        wait = min(wait, arrival(max(gap, 0.0) + slop_of(a, b) / 2, rate, -bound)[0])
    if now + wait < dt and speed > min_impact_speed(contact, a, b, dt):
        return now + wait, speed
    return math.inf, 0.0


@formula
def acceleration_bound(body: Body) -> float:
    """The end of a toppling rod falls at up to 1.5 times the acceleration of free fall."""
    return 1.5 * body.acceleration.length()


@inlined_formula
def first_impact(
    contacts: Table[Contact], start: int, stop: int, a: Body, b: Body, dt: float, min_speed: float
) -> tuple[float, float]:
    """The earliest of the impacts of some contacts that are faster than ``min_speed``."""
    first, first_speed = math.inf, 0.0
    for index in range(start, stop):
        time, speed = impact_of(contacts[index], a, b, dt)
        if time < first and speed > min_speed:
            first, first_speed = time, speed
    return first, first_speed


@formula
def rotation_rate(a: Body, b: Body) -> float:
    """rad/s, of the faster of two bodies. A sphere does not count: rotation does not change it."""
    rate_a = a.angular_velocity.length() if a.max_extent > 0 else 0.0
    return max(rate_a, b.angular_velocity.length() if b.max_extent > 0 else 0.0)


@formula
def contacts_expire(a: Body, b: Body, dt: float) -> float:
    """s into the step, by which a pair will have rotated too far for its present contacts."""
    return end_of_substep(present_time(a, b), rotation_rate(a, b), dt)


@formula
def end_of_substep(now: float, rate: float, dt: float) -> float:
    """Divide the rest of the step evenly, into substeps that each have a small rotation."""
    rate = min(rate, MAX_SUBSTEPS * MAX_SUBSTEP_ANGLE / dt)
    substeps = math.ceil(rate * (dt - now) / MAX_SUBSTEP_ANGLE)
    return now + (dt - now) / substeps if substeps > 1 else dt
