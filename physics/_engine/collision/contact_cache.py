"""Persistent contacts. A pair keeps its contacts while it can, and their impulses after that."""

import math

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import across

# The free rows that compaction leaves: this fraction of those in use, and so many more.
# A manifold that grows moves to the end of the table. With more free rows, the table would lose
# its order for longer, and a large world would wait for memory.
SPARE_FRACTION, SPARE_ROWS = 0.125, 300


@inlined_formula
def can_reuse_contacts(pair: Pair, a: Body, b: Body, horizon: float) -> bool:
    """Whether the bodies will have moved by less than the slop since the contacts were found."""
    if pair.size == 0 or pair.revision != a.revision + b.revision:
        return False
    speed = a.velocity.length() + a.angular_velocity.length() * a.max_extent
    speed += b.velocity.length() + b.angular_velocity.length() * b.max_extent
    travel = a.travel + b.travel - pair.travel + speed * horizon
    return travel < slop_of(a, b)


@formula
def cached_depth(pair: Pair, contacts: Table[Contact]) -> float:
    """The gaps of cached contacts are up to date, since ``update_gaps`` follows each move."""
    depth = 0.0
    for index in range(pair.first, pair.first + pair.size):
        depth = max(depth, -contacts[index].gap)
    return depth


@inlined_formula
def replace_contacts(
    pair: Pair, new: Table[Contact], size: int, contacts: Table[Contact], used: int
) -> int:
    """Make ``size`` new contacts the pair's manifold. Returns how many rows are now in use."""
    if size > 0:
        for index in range(pair.first, pair.first + pair.size):
            transfer_impulses(contacts[index], new, size)
    if size > pair.capacity:
        pair.first, pair.capacity = used, size
        used += size
    for index in range(size):
        contacts[pair.first + index] = new[index]
    pair.size = size
    return used


@inlined_formula
def transfer_impulses(old: Contact, new: Table[Contact], size: int) -> None:
    """Contact matching, for warm starting: give an old contact's impulses to the nearest new one.

    The distance is measured on the body where it is smaller, since the point slides on the other.
    """
    nearest, least = 0, math.inf
    arm_squared = min(old.arm_a.dot(old.arm_a), old.arm_b.dot(old.arm_b))
    for index in range(size):
        on_a, on_b = new[index].arm_a - old.arm_a, new[index].arm_b - old.arm_b
        # A corner in a valley of a mesh has two contacts at one point, with different normals.
        tilt = new[index].normal - old.normal
        square = min(on_a.dot(on_a), on_b.dot(on_b)) + tilt.dot(tilt) * arm_squared
        if square < least:
            nearest, least = index, square
    match = new[nearest]
    match.normal_impulse += old.normal_impulse * max(old.normal.dot(match.normal), 0.0)
    match.friction_impulse += across(old.friction_impulse, match.normal)


def make_room(state: State, size: int) -> None:
    """Compact the table of contacts, and leave at least ``size`` rows free."""
    contacts = state.scratch.table(Contact, state.contacts_used)
    used = compact(state.pairs, state.contacts, contacts)
    contacts.reuse(used + int(SPARE_FRACTION * used) + SPARE_ROWS + size)
    state.scratch.recycle(state.contacts)
    state.contacts, state.contacts_used = contacts, used


@kernel
def compact(pairs: Table[Pair], old: Table[Contact], new: Table[Contact]) -> int:
    used = 0
    for pair in pairs:
        for index in range(pair.size):
            new[used + index] = old[pair.first + index]
        pair.first, pair.capacity = used, pair.size
        used += pair.size
    return used
