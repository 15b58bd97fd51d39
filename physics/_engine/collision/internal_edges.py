"""Internal edges between bodies: no ghost collisions on a floor that is made of tiles.

The narrow phase sees one pair at a time, so to it the side of the next tile is a wall. But an
obstacle that does not rise above the floor that a body is on cannot stop that body from the side.
That floor is said to cover the obstacle. "Floor", "top" and "down" are meant along a contact's
normal, so the rule holds for walls too.

        +-----+
        | box |--> inward: the normal of the ghost collision
    ----+--|--++----------+
      floor|   | obstacle |
           v down: the floor's normal
"""

from typing import NamedTuple

from physics._compile import Integers, Record, Table, formula, inlined_formula, integers, kernel
from physics._engine.collision.free_flight import min_gap
from physics._engine.collision.time_of_impact import RESTITUTION_THRESHOLD
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, primitive_of, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.broadphase.pairs import pair_of_key
from physics.geometry.shapes.primitive import (
    CURVED_KINDS,
    SPHERE,
    extent,
    is_exact,
    surface_displacement,
)
from physics.maths.vector import Vec3

# Cosines of the angle between a contact's normal and a floor's:
# 3°. A flat side that is this nearly level lies on the next tile, and is not stopped by it.
LEVEL_COSINE = 0.9986
# The same for a round body, whose normal tilts by any small amount as it nears an edge.
ROUND_LEVEL_COSINE = 1 - 1e-15
# 45°. A contact that is tilted further is with the side of a tile.
SIDE_COSINE = 0.707
# 120°. A contact that is tilted further is with a ceiling, and not with an internal edge.
CEILING_COSINE = -0.5
# m by which rounding can make two equal heights differ.
HEIGHT_TOLERANCE = 1e-10
# In place of an index into the table of floors: the end of a list, and a body that needs no list.
END, NOT_NEEDED = -1, -2


class Floor(Record):
    """A surface that a body rests on, or is landing on."""

    owner: int  # The body whose surface it is
    down: Vec3  # The normal, pointing into the surface
    level: float  # point · down, for any point of the surface
    next: int


class Floors(NamedTuple):
    """A linked list of floors for each body."""

    heads: Integers
    table: Table[Floor]


@stage
def filter_internal_edges(state: State, updated: Integers) -> None:
    """Correct or remove the new contacts that are with internal edges."""
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    capacity = 2 * min(len(pairs), state.contacts_used)  # Two for each pair that has contacts
    floors = Floors(integers(len(bodies)), state.scratch.table(Floor, capacity))
    filter_updated_pairs(bodies, pairs, contacts, state.pair_keys, updated, floors, state.dt)


@kernel
def filter_updated_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    pair_keys: Integers,
    updated: Integers,
    floors: Floors,
    dt: float,
) -> None:
    if not start_lists(bodies, pairs, updated, floors.heads):
        return
    find_floors(bodies, pairs, contacts, pair_keys, floors, dt)
    for index in updated:
        pair = pairs[index]
        for side in (1.0, -1.0):
            own, other = (pair.a, pair.b) if side > 0 else (pair.b, pair.a)
            if pair.size == 0 or not may_be_tile(bodies[other]):
                continue
            cover = find_cover(own, other, contacts[pair.first].normal * side, bodies, floors)
            if cover != END:
                down = floors.table[cover].down
                flatten_contacts(pair, contacts, bodies[own], bodies[other], down, side)
                break


@formula
def may_be_tile(body: Body) -> bool:
    """A sphere has no side that could be flush with another body's."""
    return body.shape_kind != SPHERE


@formula
def start_lists(
    bodies: Table[Body], pairs: Table[Pair], updated: Integers, heads: Integers
) -> bool:
    """Give an empty list to each dynamic body that has new contacts with a tile. Is there any?"""
    for index in range(len(heads)):
        heads[index] = NOT_NEEDED
    any_needed = False
    for index in updated:
        pair = pairs[index]
        for own, other in ((pair.a, pair.b), (pair.b, pair.a)):
            if pair.size > 0 and is_dynamic(bodies[own]) and may_be_tile(bodies[other]):
                heads[own], any_needed = END, True
    return any_needed


@formula
def find_floors(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    pair_keys: Integers,
    floors: Floors,
    dt: float,
) -> None:
    """Fill the lists. Every pair is searched, since a floor's contacts need not be new."""
    heads, count = floors.heads, 0
    for index in range(len(pair_keys)):
        i, j = pair_of_key(pair_keys[index])
        if heads[i] == heads[j] == NOT_NEEDED or pairs[index].size == 0:
            continue
        pair, a, b = pairs[index], bodies[i], bodies[j]
        for_a = heads[i] != NOT_NEEDED and may_be_tile(b)
        for_b = heads[j] != NOT_NEEDED and may_be_tile(a)
        if (for_a or for_b) and will_touch(pair, a, b, contacts, dt):
            contact = contacts[pair.first]
            if for_a:
                set_floor(floors.table[count], j, b, contact.normal, contact.arm_b, heads[i])
                heads[i], count = count, count + 1
            if for_b:
                set_floor(floors.table[count], i, a, -contact.normal, contact.arm_a, heads[j])
                heads[j], count = count, count + 1


@formula
def will_touch(pair: Pair, a: Body, b: Body, contacts: Table[Contact], dt: float) -> bool:
    """Whether a pair touches now, or will by the end of the step."""
    for index in range(pair.first, pair.first + pair.size):
        if min_gap(contacts[index], a, b, dt) < slop_of(a, b):
            return True
    return False


@formula
def set_floor(
    floor: Floor, index: int, owner: Body, down: Vec3, arm: Vec3, next_floor: int
) -> None:
    floor.owner, floor.down, floor.next = index, down, next_floor
    if is_exact(owner.shape_kind):
        floor.level = top_of(owner, down)
    else:  # Its bounding box may be far higher than the point that is touched.
        floor.level = (owner.position + arm).dot(down)


@inlined_formula
def top_of(body: Body, down: Vec3) -> float:
    """point · down, at the highest point of the body's primitive."""
    return body.position.dot(down) - extent(primitive_of(body), -down)


@formula
def find_cover(own: int, obstacle: int, inward: Vec3, bodies: Table[Body], floors: Floors) -> int:
    """A floor of one body that covers an obstacle which it meets along ``inward``, or ``END``.

    A floor that is itself covered may be only the side of a tile, so it does not count.
    """
    body, head, table = bodies[own], floors.heads[own], floors.table
    index = next_cover(head, body, obstacle, inward, bodies, table)
    while index != END:
        floor = table[index]
        if next_cover(head, body, floor.owner, floor.down, bodies, table) == END:
            break
        index = next_cover(floor.next, body, obstacle, inward, bodies, table)
    return index


@formula
def next_cover(
    index: int, body: Body, obstacle: int, inward: Vec3, bodies: Table[Body], floors: Table[Floor]
) -> int:
    """The first floor, from ``index`` on in a body's list, that covers the obstacle."""
    while index >= 0:
        floor = floors[index]
        owner = bodies[floor.owner]
        if floor.owner != obstacle and covers(floor, owner, body, bodies[obstacle], inward):
            return index
        index = floor.next
    return END


@inlined_formula
def covers(floor: Floor, owner: Body, body: Body, obstacle: Body, inward: Vec3) -> bool:
    """Whether a floor is level with the top of an obstacle, and moves with it."""
    level_cosine = ROUND_LEVEL_COSINE if body.shape_kind in CURVED_KINDS else LEVEL_COSINE
    if not CEILING_COSINE < floor.down.dot(inward) < level_cosine:
        return False
    difference = abs(top_of(obstacle, floor.down) - floor.level)
    return (
        difference < slop_of(body, body)
        and (obstacle.velocity - owner.velocity).length() < RESTITUTION_THRESHOLD
        # Each of two tiles may be nearly level with the other's plane. The better fit covers.
        and difference <= abs(top_of(owner, inward) - top_of(obstacle, inward)) + HEIGHT_TOLERANCE
    )


@formula
def flatten_contacts(
    pair: Pair, contacts: Table[Contact], body: Body, obstacle: Body, down: Vec3, side: float
) -> None:
    """Remove contacts with the obstacle's side. Give those with its edge the plane of its top.

    ``side`` is 1 if the body is the first of the pair, and -1 if it is the second.
    """
    inward = contacts[pair.first].normal * side
    if inward.dot(down) < SIDE_COSINE:
        pair.size = 0
        return
    for index in range(pair.first, pair.first + pair.size):
        contact = contacts[index]
        arm = contact.arm_a if side > 0 else contact.arm_b
        arm += surface_displacement(primitive_of(body), contact.normal * side, down)
        contact.arm_a, contact.arm_b = (arm, contact.arm_b) if side > 0 else (contact.arm_a, arm)
        contact.normal = down * side
        contact.gap = top_of(obstacle, down) - (body.position + arm).dot(down)
        pair.depth = max(pair.depth, min(-contact.gap, slop_of(body, body)))
