"""Two safeguards for bodies that turn so far in a step that a contact's straight-line model fails.

A rod that friction has set spinning about its length can turn fifty radians in one step.
"""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import is_dynamic
from physics._engine.fetching import FOR_FILTERS, prefetch_ends
from physics._engine.lookahead import SWIFT
from physics._engine.records import Body, Contact, Pair
from physics.maths.vector import Vec3

# Of the thickness. Well inside the body, so that the core acts only when real contacts have failed.
CORE = 0.5


@formula
def whirls(body: Body, turn: Vec3, other: Body) -> bool:
    swing = turn.length() * body.reach
    return is_dynamic(body) and swing > SWIFT * min(body.thickness, other.thickness)


@formula
def add_core_contact(a: Body, b: Body, dt: float, found: Table[Contact], size: int) -> int:
    """However a body turns, a ball inside it must not cross the surface."""
    a_whirls = whirls(a, a.angular_velocity * dt, b)
    b_whirls = whirls(b, b.angular_velocity * dt, a)
    if not (a_whirls or b_whirls):
        return size
    found[size] = found[0]
    core = found[size]
    if a_whirls:
        core.arm_a = core.normal * (CORE * a.thickness)
    if b_whirls:
        core.arm_b = core.normal * (-CORE * b.thickness)
    core.gap = (b.position + core.arm_b - a.position - core.arm_a).dot(core.normal)
    return size + 1


@kernel
def mark_whirled(bodies: Table[Body], pairs: Table[Pair], chosen: Integers) -> bool:
    """After a move, make stale the bodies whose contacts may have lied. Are there any?"""
    widest_swing, thinnest = 0.0, math.inf
    for body in bodies:
        widest_swing = max(widest_swing, body.turn.length() * body.reach)
        thinnest = min(thinnest, body.thickness)
    if widest_swing <= SWIFT * thinnest:
        return False
    any_whirled = False
    for index in range(len(chosen)):
        prefetch_ends(pairs, chosen, index, bodies, FOR_FILTERS)
        pair = pairs[chosen[index]]
        if pair.active:
            a, b = bodies[pair.a], bodies[pair.b]
            a.stale |= whirls(a, a.turn, b)
            b.stale |= whirls(b, b.turn, a)
            any_whirled = any_whirled or a.stale or b.stale
    return any_whirled
