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

import math
from typing import NamedTuple

from physics._compile import Integers, Table, formula, inlined_formula, kernel
from physics._engine.collision.arrivals import RESTITUTION_THRESHOLD
from physics._engine.collision.free_flight import min_gap
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, posed_shape_of, primitive_of, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.shape_table import NO_SHAPES
from physics._engine.state.state import END, PairLists, State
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


class Scene(NamedTuple):
    bodies: Table[Body]
    pairs: Table[Pair]
    contacts: Table[Contact]
    lists: PairLists
    shapes: ShapeTable
    dt: float
    between_bodies: bool


class Surface(NamedTuple):
    """A contact as one of its two bodies sees it."""

    own_part: int
    other: int
    other_part: int
    inward: Vec3
    """The normal, pointing into the other body."""


NO_SURFACE = Surface(-1, -1, -1, ZERO)


@stage
def filter_internal_edges(state: State, updated: Integers, between_bodies: bool) -> None:
    """Correct or remove the new contacts that are with internal edges.

    Without ``between_bodies``, only the edges between the parts of one compound count.
    """
    if not between_bodies and state.general_shapes == 0:
        return
    tables = state.bodies, state.pairs, state.contacts
    shapes = state.shape_table() if state.general_shapes > 0 else NO_SHAPES
    filter_pairs(Scene(*tables, state.pair_lists, shapes, state.dt, between_bodies), updated)


@kernel
def filter_pairs(scene: Scene, updated: Integers) -> None:
    for index in updated:
        pair = scene.pairs[index]
        for own, other in ((pair.a, pair.b), (pair.b, pair.a)):
            may_be_tile = pair.size > 0 and scene.bodies[other].shape_kind != SPHERE
            if may_be_tile and is_dynamic(scene.bodies[own]):
                filter_contacts(scene, pair, own)


@inlined_formula
def filter_contacts(scene: Scene, pair: Pair, own: int) -> None:
    """Remove contacts with an obstacle's side. Give those with its edge the plane of its top."""
    last, down, depth = NO_SURFACE, ZERO, 0.0
    for row in range(pair.first + pair.size - 1, pair.first - 1, -1):
        obstacle = surface_of(pair, scene.contacts[row], own)
        if obstacle != last:  # The points of one manifold have the same cover.
            last, (down, depth) = obstacle, find_cover(scene, own, obstacle)
        if down == ZERO:
            continue
        pair.covered, pair.depth = True, max(pair.depth, depth)
        if obstacle.inward.dot(down) >= SIDE_COSINE:
            flatten_contact(scene, scene.contacts[row], own, obstacle, down)
        else:
            pair.size -= 1
            scene.contacts[row] = scene.contacts[pair.first + pair.size]


@inlined_formula
def surface_of(pair: Pair, contact: Contact, own: int) -> Surface:
    if own == pair.a:
        return Surface(contact.leaf_a, pair.b, contact.leaf_b, contact.normal)
    return Surface(contact.leaf_b, pair.a, contact.leaf_a, -contact.normal)


@inlined_formula
def find_cover(scene: Scene, own: int, obstacle: Surface) -> tuple[Vec3, float]:
    """The normal of a floor that covers an obstacle, or zero, and the body's depth in that floor.

    A floor is a contact that touches, or will within the step. The one with the least gap is taken.
    """
    link, body, other = scene.lists.heads[own], scene.bodies[own], scene.bodies[obstacle.other]
    is_convex, offset = other.shape_kind not in (COMPOUND, MESH), other.position - body.position
    down, least_gap, depth, rejected = ZERO, math.inf, 0.0, obstacle
    while link != END:
        pair = scene.pairs[link // 2]
        for row in range(pair.first, pair.first + pair.size):
            contact = scene.contacts[row]
            floor = surface_of(pair, contact, own)
            if floor == rejected or contact.gap >= least_gap:
                continue
            # Nearly always, even the obstacle's centre is above the floor. That is quick to see.
            arm = contact.arm_a if own == pair.a else contact.arm_b
            is_above = is_convex and (offset - arm).dot(floor.inward) < -slop_of(body, body)
            if is_above or not covers(scene, body, floor, obstacle):
                rejected = floor
                if pair.analytic:  # Its other contacts have the same normal.
                    break
                continue
            a, b = scene.bodies[pair.a], scene.bodies[pair.b]
            if min_gap(contact, a, b, scene.dt) < slop_of(a, b):
                down, least_gap, depth = floor.inward, contact.gap, pair.depth
        link = scene.lists.next[link]
    return down, depth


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
    if of_floor.shape_kind == SPHERE or not CEILING_COSINE < alignment < 1:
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
