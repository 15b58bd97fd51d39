"""Sliding over the seams of a floor that is made of pieces.

The narrow phase sees one pair at a time, so to it the side of the next tile is a wall. But what
does not rise above the surface that a body is held on cannot stop that body from the side.
"""

import numpy as np

from physics._compile import Integers, Table, formula, inlined_formula, kernel
from physics._engine.bodies import is_dynamic, least_gap, slop_of, solid_of
from physics._engine.fetching import FOR_FILTERS, FOR_SOLID, prefetch_ends, prefetch_touching
from physics._engine.focus import all_rows, in_focus, pair_keys
from physics._engine.lookahead import BOUNCE_SPEED
from physics._engine.records import Body, Contact, Pair, Support
from physics._engine.state import State
from physics.broadphase.pairs import pair_of_key
from physics.geometry.shapes.primitive import CAPSULE, ROUND, SPHERE, extent, roll
from physics.maths.vector import Vec3

# Cosine of 3°. A flat side this near to level lies on the next tile, and is not stopped by it.
LEVEL = 0.9986
# The same for a round body, whose normal tilts by any amount as it nears an edge.
PARALLEL = 1 - 1e-15
# Cosine of 45°. A contact tilted further is with a tile's side.
SIDEWAYS = 0.707
# Cosine of 120°. A contact turned further from a support is with a ceiling, and is no seam.
OVERHEAD = -0.5
# m by which two equal heights may differ.
ROUNDING = 1e-10
# What stands in place of a row of the table of supports.
NO_MORE, NOT_WANTED = -1, -2


@formula
def may_be_tile(body: Body) -> bool:
    """A ball has no side that could lie flush with another's."""
    return body.shape != SPHERE


@inlined_formula
def top_of(body: Body, down: Vec3) -> float:
    """position · down, at the highest point of the body's solid."""
    return body.position.dot(down) - extent(solid_of(body), -down)


@formula
def is_held(pair: Pair, a: Body, b: Body, contacts: Table[Contact], dt: float) -> bool:
    """Whether a pair touches now, or will by the end of the step."""
    for index in range(pair.first, pair.first + pair.size):
        if least_gap(contacts[index], a, b, dt) < slop_of(a, b):
            return True
    return False


@formula
def describe(support: Support, floor: Body, down: Vec3, arm: Vec3) -> None:
    support.down, support.level = down, top_of(floor, down)
    if floor.shape > CAPSULE:  # Its box may be far higher than where it is touched.
        support.level = (floor.position + arm).dot(down)


@formula
def list_suspects(
    bodies: Table[Body], pairs: Table[Pair], chosen: Integers, firsts: Integers, suspects: Integers
) -> int:
    """The pairs in which a body has fresh contacts with a tile, whose supports are now wanted."""
    for index in range(len(firsts)):
        firsts[index] = NOT_WANTED
    count = 0
    for index in range(len(chosen)):
        prefetch_ends(pairs, chosen, index, bodies, FOR_FILTERS)
        pair, suspect = pairs[chosen[index]], False
        if pair.fresh:
            for body, other in ((pair.a, pair.b), (pair.b, pair.a)):
                if is_dynamic(bodies[body]) and may_be_tile(bodies[other]):
                    firsts[body], suspect = NO_MORE, True
        if suspect:
            suspects[count] = chosen[index]
            count += 1
    return count


@formula
def list_neighbours(
    pairs: Table[Pair], keys: Integers, among: Integers, firsts: Integers, neighbours: Integers
) -> int:
    """The pairs that could be a support for a body that wants them."""
    count = 0
    for index in among:
        a, b = pair_of_key(keys[index])
        if max(firsts[a], firsts[b]) != NOT_WANTED and pairs[index].size > 0:
            neighbours[count] = index
            count += 1
    return count


@formula
def list_supports(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    neighbours: Integers,
    supports: Table[Support],
    firsts: Integers,
    dt: float,
) -> None:
    count = 0
    for index in range(len(neighbours)):
        prefetch_touching(pairs, neighbours, index, bodies, contacts, FOR_SOLID)
        pair = pairs[neighbours[index]]
        a, b, first = bodies[pair.a], bodies[pair.b], contacts[pair.first]
        for_a = firsts[pair.a] != NOT_WANTED and may_be_tile(b)
        for_b = firsts[pair.b] != NOT_WANTED and may_be_tile(a)
        if not ((for_a or for_b) and is_held(pair, a, b, contacts, dt)):
            continue
        if for_a:
            describe(supports[count], b, first.normal, first.arm_b)
            supports[count].other, supports[count].next = pair.b, firsts[pair.a]
            firsts[pair.a], count = count, count + 1
        if for_b:
            describe(supports[count], a, -first.normal, first.arm_a)
            supports[count].other, supports[count].next = pair.a, firsts[pair.b]
            firsts[pair.b], count = count, count + 1


@inlined_formula
def covers(support: Support, body: Body, obstacle: Body, down: Vec3, floor: Body) -> bool:
    """Whether a support is level with the top of an obstacle that is met along ``down``."""
    alignment = support.down.dot(down)
    if not OVERHEAD < alignment < (PARALLEL if body.shape in ROUND else LEVEL):
        return False
    step = abs(top_of(obstacle, support.down) - support.level)
    return (
        step < slop_of(body, body)
        and (obstacle.velocity - floor.velocity).length() < BOUNCE_SPEED
        # Of two tiles that are each nearly level with the other's plane, trust the truer.
        and step <= abs(top_of(floor, down) - top_of(obstacle, down)) + ROUNDING
    )


@formula
def next_cover(
    index: int, body: Body, other: int, down: Vec3, bodies: Table[Body], supports: Table[Support]
) -> int:
    """The first support, from ``index`` on in a body's list, that covers another body."""
    while index >= 0:
        support = supports[index]
        floor = bodies[support.other]
        if support.other != other and covers(support, body, bodies[other], down, floor):
            return index
        index = support.next
    return NO_MORE


@formula
def sure_cover(
    first: int, body: Body, other: int, down: Vec3, bodies: Table[Body], supports: Table[Support]
) -> int:
    """A support that is itself covered may be only the side of a tile, so it is passed over."""
    index = next_cover(first, body, other, down, bodies, supports)
    while index != NO_MORE:
        support = supports[index]
        if next_cover(first, body, support.other, support.down, bodies, supports) == NO_MORE:
            break
        index = next_cover(support.next, body, other, down, bodies, supports)
    return index


@formula
def level_pair(
    pair: Pair, contacts: Table[Contact], body: Body, obstacle: Body, down: Vec3, side: float
) -> None:
    """Drop contacts with the obstacle's side, and lay those with its edge on the plane of its top.

    ``side`` is 1 if the body is the pair's first, and -1 if it is the second.
    """
    inward = contacts[pair.first].normal * side
    if inward.dot(down) < SIDEWAYS:
        pair.size, pair.fresh = 0, False
    for index in range(pair.first, pair.first + pair.size):
        contact = contacts[index]
        arm = contact.arm_a if side > 0 else contact.arm_b
        arm += roll(solid_of(body), contact.normal * side, down)
        contact.arm_a, contact.arm_b = (arm, contact.arm_b) if side > 0 else (contact.arm_a, arm)
        contact.normal = down * side
        contact.gap = top_of(obstacle, down) - (body.position + arm).dot(down)
        pair.overlap = max(pair.overlap, min(-contact.gap, slop_of(body, body)))


@kernel
def level_seams(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    keys: Integers,
    chosen: Integers,
    among: Integers,
    supports: Table[Support],
    room: Integers,
    dt: float,
) -> None:
    """Supports are sought ``among`` some pairs. The three lists made here share one ``room``."""
    firsts, room = room[: len(bodies)], room[len(bodies) :]  # Where each body's supports start
    count = list_suspects(bodies, pairs, chosen, firsts, room)
    if count == 0:
        return
    suspects, room = room[:count], room[count:]
    neighbours = room[: list_neighbours(pairs, keys, among, firsts, room)]
    list_supports(bodies, pairs, contacts, neighbours, supports, firsts, dt)
    for index in range(len(suspects)):
        prefetch_touching(pairs, suspects, index, bodies, contacts, FOR_SOLID)
        pair = pairs[suspects[index]]
        for side in (1.0, -1.0):
            if not pair.fresh:
                break
            own, other = (pair.a, pair.b) if side > 0 else (pair.b, pair.a)
            if not may_be_tile(bodies[other]):
                continue
            body, inward = bodies[own], contacts[pair.first].normal * side
            cover = sure_cover(firsts[own], body, other, inward, bodies, supports)
            if cover != NO_MORE:
                level_pair(pair, contacts, body, bodies[other], supports[cover].down, side)
                break


def smooth_seams(state: State) -> None:
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    focus, keys, supports = in_focus(state), pair_keys(state), state.scratch.supports
    # A body that is out of focus may be in a pair that is not, and its supports are needed too.
    among = focus.pairs if len(focus.bodies) == len(bodies.array) else all_rows(len(keys))
    room = np.empty(len(bodies.array) + len(focus.pairs) + len(among), np.int64)
    supports.reserve(2 * min(len(among), state.contacts_used))  # Two for each pair with contacts
    level_seams(bodies, pairs, contacts, keys, focus.pairs, among, supports, room, state.dt)
