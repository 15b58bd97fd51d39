"""One pair's run of contacts: when it may be kept, and handing on its impulses when not."""

import math

from physics._compile import Table, formula, inlined_formula
from physics._engine.bodies import slop_of
from physics._engine.records import Body, Contact, Pair
from physics.maths.vector import across


@inlined_formula
def inherit(old: Contact, found: Table[Contact], size: int) -> None:
    """Hand a contact's impulses to the nearest new one, on whichever body the point stayed put."""
    nearest, least = 0, math.inf
    lever = min(old.arm_a.dot(old.arm_a), old.arm_b.dot(old.arm_b))
    for index in range(size):
        on_a, on_b = found[index].arm_a - old.arm_a, found[index].arm_b - old.arm_b
        # A corner in a valley of a mesh has two contacts at one point, with different normals.
        turned = found[index].normal - old.normal
        square = min(on_a.dot(on_a), on_b.dot(on_b)) + turned.dot(turned) * lever
        if square < least:
            nearest, least = index, square
    heir = found[nearest]
    heir.normal_impulse += old.normal_impulse * max(old.normal.dot(heir.normal), 0.0)
    heir.friction_impulse += across(old.friction_impulse, heir.normal)


@inlined_formula
def store_contacts(
    pair: Pair, found: Table[Contact], size: int, contacts: Table[Contact], used: int
) -> int:
    """Make the ``found`` contacts the pair's own. Returns how many rows are now taken."""
    if size > 0:
        for index in range(pair.first, pair.first + pair.size):
            inherit(contacts[index], found, size)
    if size > pair.room:
        pair.first, pair.room = used, size
        used += size
    for index in range(size):
        contacts[pair.first + index] = found[index]
    pair.size = size
    return used


@inlined_formula
def has_hardly_moved(pair: Pair, a: Body, b: Body, horizon: float) -> bool:
    """Whether old contacts still serve. Moving the bodies keeps their gaps up to date."""
    speed = a.velocity.length() + a.angular_velocity.length() * a.reach
    speed += b.velocity.length() + b.angular_velocity.length() * b.reach
    travel = a.travel + b.travel - pair.travel + speed * horizon
    return travel < slop_of(a, b)


@formula
def keeps_contacts(
    pair: Pair, a: Body, b: Body, contacts: Table[Contact], horizon: float, reuse: bool
) -> bool:
    """Begin a pair's update. Is there nothing more to do?"""
    pair.fresh = False
    if not (a.stale or b.stale):
        return True
    pair.impact_time = math.inf
    if not (reuse and pair.size > 0 and has_hardly_moved(pair, a, b, horizon)):
        return False
    pair.overlap = 0.0
    for row in range(pair.first, pair.first + pair.size):
        pair.overlap = max(pair.overlap, -contacts[row].gap)
    return True
