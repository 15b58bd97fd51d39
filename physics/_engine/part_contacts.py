"""Contacts for the pairs that have a shape other than a box, sphere or plane.

Each pair of convex parts is looked at, and looked ahead for, as if it were a pair of bodies. None
of this is compiled until a world holds such a shape that is not a trigger.
"""

from typing import NamedTuple

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import assembly_of, is_general, slop_of, solid_at
from physics._engine.lookahead import look, look_ahead
from physics._engine.pair_contacts import keeps_contacts, store_contacts
from physics._engine.part_seams import drop_covered
from physics._engine.records import Body, Contact, Pair
from physics._engine.thinning import MAX_CONTACTS, thin_out
from physics._engine.whirling import add_core_contact
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.narrowphase.boxes import flipped
from physics.geometry.narrowphase.clipping import Workspace
from physics.geometry.narrowphase.convex_pairs import convex_manifold, goes_first
from physics.geometry.narrowphase.internal_edges import filter_internal_edge
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint
from physics.geometry.shapes.convex import as_primitive
from physics.geometry.shapes.primitive import COMPOUND, MESH, PLANE, TRIANGLE, Primitive
from physics.geometry.shapes.table import PosedShape, ShapeTable, next_leaf, part_at
from physics.maths.vector import ZERO


class PartPair(NamedTuple):
    pair: Pair
    a: Body
    b: Body
    leaf_a: int
    leaf_b: int
    shapes: ShapeTable
    space: Workspace


@formula
def collide_parts(
    solid_a: Primitive,
    solid_b: Primitive,
    margin: float,
    bias: float,
    points: Table[ManifoldPoint],
    job: PartPair,
) -> Manifold:
    pair, a, b, leaf_a, leaf_b, shapes, space = job
    whole_a, whole_b = assembly_of(a, solid_a, shapes), assembly_of(b, solid_b, shapes)
    first, second = part_at(whole_a, leaf_a), part_at(whole_b, leaf_b)
    exchanged = goes_first(second.kind, first.kind)
    if exchanged:
        first, second, whole_a = second, first, whole_b
    manifold = convex_manifold(first, second, margin, bias, pair.axis, space)
    pair.ghost = False
    if first.kind == TRIANGLE:
        manifold, pair.ghost = filter_internal_edge(whole_a, first, second, manifold, bias, points)
    # One axis is remembered for a pair of bodies, so it serves only if each is a single part.
    is_single = leaf_a == a.root and leaf_b == b.root
    pair.axis = manifold.normal if is_single and manifold.size == 0 else ZERO
    return flipped(manifold, points) if exchanged else manifold


@formula
def region_of(
    primitive: Primitive, owner: Body, other: Body, frame: PosedShape, wait: float
) -> AABB:
    """Where a solid on one body may get to in another's frame. Either may yet be stopped dead."""
    kind, half_size, radius, position, axes = primitive
    position, axes = frame.axes @ (position - frame.position), axes @ frame.axes.transposed()
    region = aabb_of(Primitive(kind, half_size, radius, position, axes))
    for velocity in (owner.velocity, -other.velocity):
        stride = frame.axes @ velocity * wait
        region = region.joined(AABB(region.lower + stride, region.upper + stride))
    return region.padded(owner.margin + other.margin)


@formula
def next_leaves(
    outer: Body, inner: Body, shapes: ShapeTable, horizon: float, leaf: int, other_leaf: int
) -> tuple[int, int]:
    """The next two leaves that may meet after these two, or the first if these are -1."""
    now, wait = max(outer.clock, inner.clock), horizon - min(outer.clock, inner.clock)
    inner_solid, nodes = solid_at(inner, now), shapes.nodes
    of_outer = assembly_of(outer, solid_at(outer, now), shapes)
    of_inner = assembly_of(inner, inner_solid, shapes)
    near_inner = region_of(inner_solid, inner, outer, of_outer, wait)
    start = inner.root if leaf < 0 else nodes[other_leaf].escape
    leaf = next_leaf(nodes, outer.root, near_inner) if leaf < 0 else leaf
    while leaf >= 0:
        primitive = as_primitive(part_at(of_outer, leaf))
        other_leaf = next_leaf(nodes, start, region_of(primitive, outer, inner, of_inner, wait))
        if other_leaf >= 0:
            break
        leaf, start = next_leaf(nodes, nodes[leaf].escape, near_inner), inner.root
    return leaf, other_leaf


@formula
def sift(
    found: Table[Contact], size: int, a: Body, b: Body, shapes: ShapeTable, horizon: float
) -> int:
    if COMPOUND in (a.shape, b.shape):
        size = drop_covered(found, size, a, b, shapes, horizon)
    return thin_out(found, size, a, b, horizon)


@formula
def add_core(a: Body, b: Body, dt: float, found: Table[Contact], size: int) -> int:
    """A compound may be hollow at its centre, and a mesh's plane may pass through a body."""
    if COMPOUND in (a.shape, b.shape) and min(a.shape, b.shape) != PLANE:
        return size
    added = add_core_contact(a, b, dt, found, size) > size
    return size + 1 if added and found[size].gap >= found[0].gap - slop_of(a, b) else size


@kernel
def update_part_contacts(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen: Integers,
    start: int,
    used: int,
    horizon: float,
    ahead: bool,
    reuse: bool,
    shapes: ShapeTable,
    space: Workspace,
    found: Table[Contact],
    gathered: Table[Contact],
) -> tuple[int, int]:
    """Returns how many chosen pairs were done before room ran out, and how many rows are taken."""
    for index in range(start, len(chosen)):
        pair = pairs[chosen[index]]
        a, b = bodies[pair.a], bodies[pair.b]
        if not is_general(a, b) or keeps_contacts(pair, a, b, contacts, horizon, reuse):
            continue
        if used + MAX_CONTACTS >= len(contacts):
            return index, used
        total, depth, now = 0, 0.0, max(a.clock, b.clock)
        leaf_a = leaf_b = -1
        while a.path.overlaps(b.path):
            if a.shape == MESH:  # Its tree is searched for each of the other's parts.
                leaf_b, leaf_a = next_leaves(b, a, shapes, horizon, leaf_b, leaf_a)
            else:
                leaf_a, leaf_b = next_leaves(a, b, shapes, horizon, leaf_a, leaf_b)
            if min(leaf_a, leaf_b) < 0:
                break
            job = PartPair(pair, a, b, leaf_a, leaf_b, shapes, space)
            size, separation = look(a, b, now, horizon, collide_parts, space.points, job, found)
            depth = depth if pair.ghost else max(depth, -separation)
            if ahead and size > 0:
                size = look_ahead(a, b, size, horizon, collide_parts, space.points, job, found)
            for row in range(0 if pair.ghost else size):
                if total + 1 == len(gathered):
                    total = sift(gathered, total, a, b, shapes, horizon)
                found[row].leaf_a, found[row].leaf_b = leaf_a, leaf_b
                gathered[total] = found[row]
                total += 1
        total = sift(gathered, total, a, b, shapes, horizon)
        if ahead and total > 0:
            total = add_core(a, b, horizon, gathered, total)
        used = store_contacts(pair, gathered, total, contacts, used)
        pair.overlap = depth if now == 0 else pair.overlap
        pair.fresh, pair.travel = total > 0, a.travel + b.travel
    return len(chosen), used
