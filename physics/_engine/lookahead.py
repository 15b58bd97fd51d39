"""Continuous collision: find a pair's contacts at the moment that it will touch."""

import math
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from physics._compile import Table, formula, inlined_formula
from physics._engine.bodies import gap_at, slop_of, solid_at
from physics._engine.records import Body, Contact
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint
from physics.geometry.shapes.primitive import Primitive
from physics.maths.vector import ZERO
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import arrival

Extra = TypeVar("Extra")
# A narrow phase: two solids, a margin, a bias, the table for its points and whatever else it needs.
Narrow: TypeAlias = Callable[
    [Primitive, Primitive, float, float, Table[ManifoldPoint], Extra], Manifold
]

# m/s. A slower arrival does not bounce, or a ball would make endlessly many hops in finite time.
BOUNCE_SPEED = 0.1
# Of the thinner body's thickness, per step. A dead hit this swift is timed like a bounce, since
# it may fling a body past the contacts that were found for it.
SWIFT = 0.25
# Of the same. Below it, the normal has no time to change before the touch.
NOTICEABLE = 0.04
# rad between looks at a spinning pair. A corner's arc then leaves its tangent by 2% of its reach.
TURN_PER_LOOK = 0.2
# Of the slop. A look this near the touch is at the touch.
CLOSE_ENOUGH = 0.001
# A straight approach needs two to four looks. The rest are for following a spin.
MAX_LOOKS = 32


@formula
def look(
    a: Body,
    b: Body,
    time: float,
    horizon: float,
    narrow: Narrow[Extra],
    points: Table[ManifoldPoint],
    extra: Extra,
    found: Table[Contact],
) -> tuple[int, float]:
    """Collide two bodies as they will be at a ``time``. Returns a count and their separation.

    Either body may yet be stopped dead, so each one's own approach counts towards the margin.
    """
    ahead, slop = horizon - min(a.clock, b.clock), slop_of(a, b)
    margin = a.margin + b.margin
    solid_a, solid_b = solid_at(a, time), solid_at(b, time)
    widest = margin + (a.velocity.length() + b.velocity.length()) * ahead
    normal, separation, size = narrow(solid_a, solid_b, widest, slop / 5, points, extra)
    margin += (max(a.velocity.dot(normal), 0.0) + max(-b.velocity.dot(normal), 0.0)) * ahead

    # While the bodies are apart, clipping may have cut off the corner that will touch first.
    hidden = math.inf if separation > slop else 0.0
    for index in range(size):
        hidden = min(hidden, max(points[index].gap - separation, 0.0))
    count = 0
    for index in range(size):
        point, contact = points[index], found[count]
        if point.gap - hidden <= margin:
            contact.normal = normal
            contact.arm_a = point.position - solid_a.position
            contact.arm_b = point.position + normal * point.gap - solid_b.position
            contact.normal_impulse, contact.friction_impulse = 0.0, ZERO
            contact.gap = 0.0  # So that gap_at gives the change from now until then.
            contact.gap = point.gap - hidden - gap_at(contact, a, b, time)[0]
            count += 1
    return count, separation


@inlined_formula
def first_arrival(
    contacts: Table[Contact], start: int, stop: int, a: Body, b: Body, least_speed: float
) -> tuple[float, float]:
    """The time and speed of the first contact to close faster than ``least_speed``."""
    now = max(a.clock, b.clock)
    first, first_speed = math.inf, 0.0
    for index in range(start, stop):
        contact = contacts[index]
        gap, rate = gap_at(contact, a, b, now)
        wait, speed = arrival(gap, rate, (b.acceleration - a.acceleration).dot(contact.normal))
        if speed > least_speed and now + wait < first:
            first, first_speed = now + wait, speed
    return max(first, now), first_speed


@formula
def whirl_rate(a: Body, b: Body, dt: float) -> float:
    """How fast the pair's corners turn, in rad/s; or 0 if slowly enough to pass for straight."""
    rate_a = a.angular_velocity.length() if a.reach > 0 else 0.0
    rate_b = b.angular_velocity.length() if b.reach > 0 else 0.0
    swing = (rate_a * a.reach + rate_b * b.reach) * dt
    return rate_a + rate_b if swing > SWIFT * min(a.thickness, b.thickness) else 0.0


@formula
def is_lively(a: Body, b: Body, dt: float) -> bool:
    """Whether the very moment of any touch matters, since the pair would bounce or is whirling."""
    return mixed_restitution(a.restitution, b.restitution) > 0 or whirl_rate(a, b, dt) > 0


@formula
def is_resting(found: Table[Contact], size: int, a: Body, b: Body) -> bool:
    for index in range(size):
        gap, rate = gap_at(found[index], a, b, max(a.clock, b.clock))
        if gap < slop_of(a, b) and abs(rate) <= BOUNCE_SPEED:
            return True
    return False


@formula
def depth_at(found: Table[Contact], size: int, a: Body, b: Body, time: float) -> float:
    depth = 0.0
    for index in range(size):
        depth = max(depth, -gap_at(found[index], a, b, time)[0])
    return depth


@formula
def harmless_depth(a: Body, b: Body, wait: float) -> float:
    """How far a point can sink in free flight without having struck."""
    fall = (b.acceleration - a.acceleration).length() * wait / 2
    return slop_of(a, b) + (BOUNCE_SPEED + fall) * wait


@inlined_formula
def look_ahead(
    a: Body,
    b: Body,
    size: int,
    dt: float,
    narrow: Narrow[Extra],
    points: Table[ManifoldPoint],
    extra: Extra,
    found: Table[Contact],
) -> int:
    """Replace the contacts of the present with those of the first touch, by Newton's method.

    Without this a near miss is a hit, and a glancing blow goes off along the wrong normal.
    """
    time = now = max(a.clock, b.clock)
    passing = (b.velocity - a.velocity).length() * dt
    if passing < NOTICEABLE * min(a.thickness, b.thickness) and not is_lively(a, b, dt):
        return size
    whirl = whirl_rate(a, b, dt)
    stride = max(TURN_PER_LOOK / whirl, 2 * dt / MAX_LOOKS) if whirl > 0 else math.inf
    resting = whirl > 0 and is_resting(found, size, a, b)
    touch, speed = first_arrival(found, 0, size, a, b, BOUNCE_SPEED)
    if min(touch, now + stride) >= dt:  # As for most pairs, there is no later moment to look at.
        return size
    clear, buried, depth = now, math.inf, depth_at(found, size, a, b, now)
    for _ in range(MAX_LOOKS):
        if size == 0 or (touch < dt and abs(touch - time) * speed < CLOSE_ENOUGH * slop_of(a, b)):
            break
        if depth_at(found, size, a, b, time) > depth + harmless_depth(a, b, time - now):
            buried = time
        elif touch > time:
            clear = time
        later = min(touch, time + stride)
        # A spinning corner can be rising while its body sinks, and lead Newton's method astray.
        if buried < math.inf and not clear <= later < buried:
            later = (clear + buried) / 2
        if later >= dt:
            if resting and time > now:  # Nothing strikes, so the resting contact is what counts.
                return look(a, b, now, dt, narrow, points, extra, found)[0]
            break
        time = later
        size = look(a, b, time, dt, narrow, points, extra, found)[0]
        touch, speed = first_arrival(found, 0, size, a, b, BOUNCE_SPEED)
    return size
