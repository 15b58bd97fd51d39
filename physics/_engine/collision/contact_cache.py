"""Persistent contacts. A pair keeps its contacts while it can, and their impulses after that."""

import math

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.state.body import NEGLIGIBLE_DISTANCE, Body, slop_of, velocity_error
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.geometry.narrowphase.boxes import ALIGNED_COSINE
from physics.maths.vector import across

# The free rows that compaction leaves: this fraction of those in use, and so many more.
# A manifold that grows moves to the end of the table. With more free rows, the table would lose
# its order for longer, and a large world would wait for memory.
SPARE_FRACTION, SPARE_ROWS = 0.125, 300


@inlined_formula
def can_reuse_contacts(
    pair: Pair, a: Body, b: Body, contacts: Table[Contact], horizon: float
) -> bool:
    if pair.size == 0 or pair.revision != a.revision + b.revision:
        return False
    return not has_moved(pair, a, b, contacts, horizon)


@inlined_formula
def has_moved(pair: Pair, a: Body, b: Body, contacts: Table[Contact], time: float) -> bool:
    """Whether, after a further ``time``, the bodies will be too far from where they were collided.

    On one or two points a body can rock, and then the least change of an arm decides its motion.
    Such a pair may move only as far as the solver's error would take it.
    """
    travel = a.travel + b.travel - pair.travel + (a.max_speed + b.max_speed) * time
    slop, touching = slop_of(a, b), 0
    if travel >= slop or travel < max(NEGLIGIBLE_DISTANCE * slop, velocity_error(a, b) * time):
        return travel >= slop
    for index in range(pair.first, pair.first + pair.size):
        touching += contacts[index].gap < slop
    return touching < 3


@formula
def cached_depth(pair: Pair, contacts: Table[Contact]) -> float:
    """The gaps of cached contacts are up to date, since the solver follows each move."""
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
    """For warm starting: give an old contact's impulses to the nearest new one."""
    match = nearest_contact(old, new, 0, size)
    match.normal_impulse += old.normal_impulse * max(old.normal.dot(match.normal), 0.0)
    match.friction_impulse += across(old.friction_impulse, match.normal)


@inlined_formula
def follow_contacts(pair: Pair, new: Table[Contact], size: int, contacts: Table[Contact]) -> None:
    """Give each contact of the middle pose the velocity that it had at the start of the substep."""
    for index in range(size if pair.size > 0 else 0):
        contact = new[index]
        old = nearest_contact(contact, contacts, pair.first, pair.first + pair.size)
        contact.followed = old.touched and old.normal.dot(contact.normal) > ALIGNED_COSINE
        contact.start_rate, contact.start_slip = old.start_rate, old.start_slip


@inlined_formula
def nearest_contact(contact: Contact, others: Table[Contact], start: int, stop: int) -> Contact:
    """Contact matching.

    The distance is measured on the body where it is smaller, since the point slides on the other.
    """
    nearest, least = start, math.inf
    arm_squared = min(contact.arm_a.dot(contact.arm_a), contact.arm_b.dot(contact.arm_b))
    for index in range(start, stop):
        on_a, on_b = others[index].arm_a - contact.arm_a, others[index].arm_b - contact.arm_b
        # A corner in a valley of a mesh has two contacts at one point, with different normals.
        tilt = others[index].normal - contact.normal
        square = min(on_a.dot(on_a), on_b.dot(on_b)) + tilt.dot(tilt) * arm_squared
        if square < least:
            nearest, least = index, square
    return others[nearest]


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
