"""Every shape as convex parts under a tree of boxes: one part for a ball, many for a mesh."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics._compile import Record, Table, formula
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Item, Node, build_tree
from physics.geometry.shapes.convex import NO_FEATURES, Convex, Feature, Rows, moved, support
from physics.geometry.shapes.primitive import PLANE, Primitive
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import ZERO, Vec3

EVERYWHERE = AABB(Vec3(-math.inf, -math.inf, -math.inf), Vec3(math.inf, math.inf, math.inf))
# Parts. A tree of no more is built sooner by the interpreter than the compiler can be loaded.
FEW = 200


class Part(Record):
    """The fields of a ``Convex``, in the frame of the whole shape."""

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    rows: Rows
    label: int  # Its row in a mesh's faces, or its place among a compound's parts


class ShapeTable(NamedTuple):
    """The tables of one shape or of many. A leaf holds one part: ``parts[node.start]``."""

    nodes: Table[Node]
    parts: Table[Part]
    features: Table[Feature]


class PosedShape(NamedTuple):
    """A shape of a store, at a pose."""

    table: ShapeTable
    root: int
    position: Vec3
    axes: Mat3


@formula
def local_part(table: ShapeTable, leaf: int) -> Convex:
    part = table.parts[table.nodes[leaf].start]
    return Convex(
        part.kind, part.half_size, part.radius, part.position, part.axes, part.rows, table.features
    )


@formula
def part_at(posed: PosedShape, leaf: int) -> Convex:
    return moved(local_part(posed.table, leaf), posed.position, posed.axes)


@formula
def next_leaf(nodes: Table[Node], index: int, region: AABB) -> int:
    """The first leaf from this node on whose box meets a region, or -1.

    Begin at a root, and go on from each leaf's ``after``. The region is in the shape's frame.
    """
    while index >= 0:
        node = nodes[index]
        if not node.bounds.overlaps(region):
            index = node.after
        elif node.child > 0:
            index = node.child
        else:
            break
    return index


@formula
def bounds_in_frame(convex: Convex, position: Vec3, axes: Mat3) -> AABB:
    """The smallest box that holds a convex shape, as seen from a frame at a pose."""
    if convex.kind == PLANE:
        return EVERYWHERE
    lower = upper = ZERO
    for axis in range(3):
        direction = axes[axis]
        lower += IDENTITY[axis] * (support(convex, -direction) - position).dot(direction)
        upper += IDENTITY[axis] * (support(convex, direction) - position).dot(direction)
    return AABB(lower, upper)


@formula
def tight_bounds(posed: PosedShape) -> AABB:
    """In the world. It visits every part."""
    nodes, bounds = posed.table.nodes, AABB(EVERYWHERE.upper, EVERYWHERE.lower)
    leaf = next_leaf(nodes, posed.root, EVERYWHERE)
    while leaf >= 0:
        bounds = bounds.joined(bounds_in_frame(part_at(posed, leaf), ZERO, IDENTITY))
        leaf = next_leaf(nodes, nodes[leaf].after, EVERYWHERE)
    return bounds


def single_part(
    primitive: Primitive, features: Table[Feature], rows: Rows = NO_FEATURES
) -> ShapeTable:
    table = ShapeTable(Table(Node, 1), Table(Part, 1), features)
    part, node = table.parts[0], table.nodes[0]
    part.kind, part.half_size, part.radius, part.position, part.axes = primitive
    part.rows = rows
    node.stop, node.after = 1, -1
    node.bounds = bounds_in_frame(local_part(table, 0), ZERO, IDENTITY)
    return table


def under_tree(
    parts: Table[Part], bounds: NDArray[np.float64], features: Table[Feature]
) -> ShapeTable:
    """``bounds`` has the lower and upper corner of each part. The parts are put in tree order."""
    items, nodes = Table(Item, len(parts)), Table(Node, 2 * len(parts))
    items.array["bounds"], items.array["label"] = bounds, np.arange(len(parts))
    build = build_tree.interpreted if len(parts) <= FEW else build_tree
    nodes.resize(build(items, nodes, 1))
    parts.array[:] = parts.array[items.array["label"]]
    return ShapeTable(nodes, parts, features)
