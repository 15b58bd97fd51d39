"""The narrow phase for a pair that has a capsule, a cylinder, a hull, a compound or a mesh.

The mid phase finds the pairs of convex parts that may touch. GJK collides each of those, and their
contacts are then reduced to one manifold.
"""

from typing import NamedTuple

from physics._compile import Table, formula
from physics._engine.collision.mid_phase import next_leaves
from physics._engine.collision.reduction import MAX_CONTACTS, reduce_contacts
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.collision.time_of_impact import convex_contacts
from physics._engine.state.body import Body, posed_shape_of
from physics._engine.state.records import Contact, Pair
from physics.geometry.narrowphase.boxes import flipped
from physics.geometry.narrowphase.clipping import CLIP_CAPACITY, Workspace, new_workspace
from physics.geometry.narrowphase.convex_pairs import convex_manifold, goes_first
from physics.geometry.narrowphase.internal_edges import filter_internal_edge
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint
from physics.geometry.shapes.primitive import TRIANGLE, Primitive
from physics.geometry.shapes.table import ShapeTable, part_at
from physics.maths.vector import ZERO


class GeneralWorkspace(NamedTuple):
    shapes: ShapeTable
    convex: Workspace
    part_contacts: Table[Contact]
    """Those of one pair of parts."""
    contacts: Table[Contact]
    """Those of the whole pair, and so the result."""


def new_general_tables() -> tuple[Workspace, Table[Contact], Table[Contact]]:
    """All of a ``GeneralWorkspace`` but the shapes."""
    return new_workspace(), Table(Contact, CLIP_CAPACITY), Table(Contact, 4 * MAX_CONTACTS)


class PartQuery(NamedTuple):
    """One convex part of each body, given as a leaf of its BVH."""

    pair: Pair
    a: Body
    b: Body
    leaf_a: int
    leaf_b: int
    shapes: ShapeTable
    convex: Workspace
    points: Table[ManifoldPoint]
    contacts: Table[Contact]


@formula
def general_contacts(
    pair: Pair, a: Body, b: Body, settings: CollisionSettings, workspace: GeneralWorkspace
) -> tuple[int, float]:
    """Fill the workspace's contacts. Returns their number, and the present overlap."""
    shapes, convex, found, contacts = workspace
    total, depth, horizon = 0, 0.0, settings.horizon
    leaf_a = leaf_b = -1
    while True:
        leaf_a, leaf_b = next_leaves(a, b, shapes, horizon, leaf_a, leaf_b)
        if min(leaf_a, leaf_b) < 0:
            break
        query = PartQuery(pair, a, b, leaf_a, leaf_b, shapes, convex, convex.points, found)
        size, part_depth = convex_contacts(a, b, settings, collide_parts, query)
        depth = max(depth, part_depth)
        for index in range(size):
            if total + 1 == len(contacts):  # The table is full, but for the row that sorting uses.
                total = reduce_contacts(contacts, total, a, b, horizon)
            found[index].leaf_a, found[index].leaf_b = leaf_a, leaf_b
            contacts[total] = found[index]
            total += 1
    return reduce_contacts(contacts, total, a, b, horizon), depth


@formula
def collide_parts(
    at_a: Primitive, at_b: Primitive, margin: float, face_bias: float, query: PartQuery
) -> tuple[Manifold, bool]:
    """The manifold of two parts with their bodies at these poses, and whether it is a ghost."""
    pair, a, b, leaf_a, leaf_b, shapes, convex, points, _ = query
    shape_a, shape_b = posed_shape_of(a, at_a, shapes), posed_shape_of(b, at_b, shapes)
    first, second, first_shape = part_at(shape_a, leaf_a), part_at(shape_b, leaf_b), shape_a
    swapped = goes_first(second.kind, first.kind)
    if swapped:
        first, second, first_shape = second, first, shape_b
    manifold = convex_manifold(first, second, margin, face_bias, pair.separating_axis, convex)
    is_ghost = False
    if first.kind == TRIANGLE:
        manifold, is_ghost = filter_internal_edge(
            first_shape, first, second, manifold, face_bias, points
        )
    # A pair of bodies caches one axis, which is of use only if each body is a single part.
    is_single = leaf_a == a.root and leaf_b == b.root
    pair.separating_axis = manifold.normal if is_single and manifold.size == 0 else ZERO
    return (flipped(manifold, points) if swapped else manifold), is_ghost
