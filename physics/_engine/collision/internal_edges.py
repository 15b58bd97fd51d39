"""The internal-edge filter: no ghost collisions on a floor of tiles, or of a compound's parts.

The narrow phase sees one pair of convex parts at a time, so to it the side of the next tile is a
wall. But an obstacle that does not rise above the floor that a body is on cannot stop that body
from the side. That floor is said to cover the obstacle. "Floor", "top" and "down" are meant along a
contact's normal, so the rule holds for walls too.

        +-----+
        | box |--> inward: the normal of the ghost collision
    ----+--|--++----------+
      floor|   | obstacle |
           v down: the floor's normal
"""

from typing import NamedTuple

from physics._compile import Integers, Record, Table, formula, inlined_formula, integers, kernel
from physics._engine.collision.arrivals import RESTITUTION_THRESHOLD
from physics._engine.collision.free_flight import min_gap
from physics._engine.stages import stage
from physics._engine.state.body import END, Body, is_dynamic, posed_shape_of, primitive_of, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.shape_table import NO_SHAPES
from physics._engine.state.state import State
from physics.broadphase.pairs import pair_of_key
from physics.geometry.shapes.convex import as_primitive, support
from physics.geometry.shapes.primitive import (
    COMPOUND,
    CURVED_KINDS,
    MESH,
    SPHERE,
    Primitive,
    extent,
    follow_normal,
    is_exact,
)
from physics.geometry.shapes.table import ShapeTable, part_at
from physics.maths.vector import ZERO, Vec3

# Cosines of the angle between a contact's normal and a floor's:
# 3°. A flat side that is this nearly level lies on the next tile, and is not stopped by it.
LEVEL_COSINE = 0.9986
# 45°. A contact that is tilted further is with the side of a tile.
SIDE_COSINE = 0.707
# 120°. A contact that is tilted further is with a ceiling, and not with an internal edge.
CEILING_COSINE = -0.5
# m by which rounding can make two equal heights differ.
HEIGHT_TOLERANCE = 1e-10
NOT_NEEDED = -2  # In place of the head of a body's list of floors


class Surface(NamedTuple):
    """A contact as one of its two bodies sees it."""

    own_part: int
    other: int
    other_part: int
    inward: Vec3
    """The normal, pointing into the other body."""


NO_SURFACE = Surface(-1, -1, -1, ZERO)


class Floor(Record):
    """A surface that a body touches, or will touch within the step."""

    own_part: int
    other: int
    other_part: int
    down: Vec3
    level: float  # point · down, for the body's point
    gap: float
    depth: float
    next: int


class Scene(NamedTuple):
    bodies: Table[Body]
    pairs: Table[Pair]
    contacts: Table[Contact]
    shapes: ShapeTable
    dt: float
    between_bodies: bool


@stage
def filter_internal_edges(state: State, updated: Integers, between_bodies: bool) -> None:
    """Correct or remove the new contacts that are with internal edges.

    Without ``between_bodies``, only the edges between the parts of one compound count.
    """
    if len(updated) == 0 or not (between_bodies or state.general_shapes > 0):
        return
    shapes = state.shape_table() if state.general_shapes > 0 else NO_SHAPES
    tables = state.bodies, state.pairs, state.contacts
    scene = Scene(*tables, shapes, state.dt, between_bodies)
    floors = state.scratch.table(Floor, 2 * state.contacts_used)
    filter_pairs(scene, state.pair_keys, updated, integers(len(state.bodies)), floors)


@kernel
def filter_pairs(
    scene: Scene, keys: Integers, updated: Integers, heads: Integers, floors: Table[Floor]
) -> None:
    """``heads`` and ``floors`` are room for a linked list of floors for each body."""
    for index in range(len(heads)):
        heads[index] = NOT_NEEDED
    for index in updated:
        pair = scene.pairs[index]
        for own in (pair.a, pair.b):
            if may_meet_tile(scene.bodies, pair, own):
                heads[own] = END
    count = 0
    for index in range(len(keys)):  # A floor's contacts need not be new.
        for own in pair_of_key(keys[index]):
            if heads[own] != NOT_NEEDED and may_meet_tile(scene.bodies, scene.pairs[index], own):
                count = add_floors(scene, scene.pairs[index], own, heads, floors, count)
    for index in updated:
        pair = scene.pairs[index]
        for own in (pair.a, pair.b):
            if heads[own] >= 0 and may_meet_tile(scene.bodies, pair, own):
                filter_contacts(scene, pair, own, floors, heads[own])


@inlined_formula
def may_meet_tile(bodies: Table[Body], pair: Pair, own: int) -> bool:
    """A sphere has no side that could be flush with another."""
    other = pair.a + pair.b - own
    return pair.size > 0 and bodies[other].shape_kind != SPHERE and is_dynamic(bodies[own])


@inlined_formula
def add_floors(
    scene: Scene, pair: Pair, own: int, heads: Integers, floors: Table[Floor], count: int
) -> int:
    """Add to a body's list the floors that one of its pairs has. Returns the new count."""
    a, b, last = scene.bodies[pair.a], scene.bodies[pair.b], NO_SURFACE
    for row in range(pair.first, pair.first + pair.size):
        contact, slop = scene.contacts[row], slop_of(a, b)
        surface = surface_of(pair, contact, own)
        if surface != last and (contact.gap < slop or min_gap(contact, a, b, scene.dt) < slop):
            floor, last = floors[count], surface
            floor.own_part, floor.other, floor.other_part, floor.down = surface
            point = a.position + contact.arm_a if own == pair.a else b.position + contact.arm_b
            floor.level, floor.gap, floor.depth = point.dot(floor.down), contact.gap, pair.depth
            floor.next, heads[own] = heads[own], count
            count += 1
    return count


@inlined_formula
def filter_contacts(scene: Scene, pair: Pair, own: int, floors: Table[Floor], head: int) -> None:
    """Remove contacts with an obstacle's side. Give those with its edge the plane of its top."""
    last, cover = NO_SURFACE, END
    for row in range(pair.first + pair.size - 1, pair.first - 1, -1):
        obstacle = surface_of(pair, scene.contacts[row], own)
        if obstacle != last:  # The points of one manifold have the same cover.
            last, cover = obstacle, find_cover(scene, scene.bodies[own], obstacle, floors, head)
        if cover == END:
            continue
        floor = floors[cover]
        pair.covered, pair.depth = True, max(pair.depth, floor.depth)
        if obstacle.inward.dot(floor.down) >= SIDE_COSINE:
            flatten_contact(scene, scene.contacts[row], own, obstacle, floor.down)
        else:
            pair.size -= 1
            scene.contacts[row] = scene.contacts[pair.first + pair.size]


@inlined_formula
def surface_of(pair: Pair, contact: Contact, own: int) -> Surface:
    if own == pair.a:
        return Surface(contact.leaf_a, pair.b, contact.leaf_b, contact.normal)
    return Surface(contact.leaf_b, pair.a, contact.leaf_a, -contact.normal)


@inlined_formula
def find_cover(
    scene: Scene, body: Body, obstacle: Surface, floors: Table[Floor], index: int
) -> int:
    """Of the floors in a list that cover an obstacle, the one with the least gap, or ``END``."""
    other, best = scene.bodies[obstacle.other], END
    is_convex = other.shape_kind not in (COMPOUND, MESH)
    while index != END:
        floor = floors[index]
        # Nearly always, even the obstacle's centre is above the floor. That is quick to see.
        is_above = is_convex and other.position.dot(floor.down) < floor.level - slop_of(body, body)
        if not is_above and (best == END or floor.gap < floors[best].gap):
            surface = Surface(floor.own_part, floor.other, floor.other_part, floor.down)
            best = index if covers(scene, body, surface, obstacle) else best
        index = floor.next
    return best


@inlined_formula
def covers(scene: Scene, body: Body, floor: Surface, obstacle: Surface) -> bool:
    """Whether a floor is level with the top of an obstacle, and moves with it."""
    down, inward = floor.inward, obstacle.inward
    of_floor, of_obstacle = scene.bodies[floor.other], scene.bodies[obstacle.other]
    if floor.other == obstacle.other and (
        of_floor.shape_kind != COMPOUND or floor.other_part == obstacle.other_part
    ):
        return False  # The narrow phase deals with the edges between the triangles of one mesh.
    if floor.other != obstacle.other and not scene.between_bodies:
        return False
    if body.shape_kind == COMPOUND and floor.own_part != obstacle.own_part:
        return False
    alignment = down.dot(inward)
    if not CEILING_COSINE < alignment < 1:
        return False
    # A round body's normal tilts by any small amount as it nears an edge.
    if (
        alignment > LEVEL_COSINE
        and part_of(body, obstacle.own_part, scene.shapes).kind not in CURVED_KINDS
    ):
        return False
    if (of_obstacle.velocity - of_floor.velocity).length() >= RESTITUTION_THRESHOLD:
        return False
    step = abs(top_of(scene, obstacle, down) - top_of(scene, floor, down))
    return (
        step < slop_of(body, body)
        # Each of two tiles may be nearly level with the other's plane. The better fit covers.
        and step
        <= abs(top_of(scene, obstacle, inward) - top_of(scene, floor, inward)) + HEIGHT_TOLERANCE
    )


@inlined_formula
def top_of(scene: Scene, surface: Surface, down: Vec3) -> float:
    """point · down, at the highest point of the part that a surface belongs to."""
    body = scene.bodies[surface.other]
    if is_exact(body.shape_kind):
        return body.position.dot(down) - extent(primitive_of(body), -down)
    return support_of(body, surface.other_part, -down, scene.shapes).dot(down)


@formula
def support_of(body: Body, part: int, direction: Vec3, shapes: ShapeTable) -> Vec3:
    return support(part_at(posed_shape_of(body, primitive_of(body), shapes), part), direction)


@formula
def part_of(body: Body, part: int, shapes: ShapeTable) -> Primitive:
    if body.shape_kind != COMPOUND:
        return primitive_of(body)
    return as_primitive(part_at(posed_shape_of(body, primitive_of(body), shapes), part))


@formula
def flatten_contact(
    scene: Scene, contact: Contact, own: int, obstacle: Surface, down: Vec3
) -> None:
    """Make a contact with an obstacle's edge one with the plane of its top."""
    body, other, is_a = scene.bodies[own], scene.bodies[obstacle.other], own < obstacle.other
    part = part_of(body, obstacle.own_part, scene.shapes)
    arm = contact.arm_a if is_a else contact.arm_b
    arm = follow_normal(part, body.position + arm, obstacle.inward, down) - body.position
    contact.gap = top_of(scene, obstacle, down) - (body.position + arm).dot(down)
    other_arm = body.position + arm + down * contact.gap - other.position
    contact.normal = down if is_a else -down
    contact.arm_a, contact.arm_b = (arm, other_arm) if is_a else (other_arm, arm)
