"""Every shape as convex parts in a BVH: one part for a sphere, many for a mesh."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics._compile import Record, Table, formula
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Item, Node, build_tree
from physics.geometry.shapes.convex import (
    NO_FEATURES,
    Convex,
    Feature,
    FeatureRanges,
    support,
    transformed,
)
from physics.geometry.shapes.primitive import PLANE, Primitive
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import ZERO, Vec3

INFINITE_AABB = AABB(Vec3(-math.inf, -math.inf, -math.inf), Vec3(math.inf, math.inf, math.inf))
# Up to this many parts, the interpreter builds a BVH in less time than the compiler takes to load.
MAX_INTERPRETED_PARTS = 200


class Part(Record):
    """The fields of a ``Convex``, in the frame of the whole shape."""

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    rows: FeatureRanges
    label: int  # Its row in a mesh's faces, or its index among a compound's parts


class ShapeTable(NamedTuple):
    """The tables of one shape or of many. A leaf holds one part: ``parts[node.start]``."""

    nodes: Table[Node]
    parts: Table[Part]
    features: Table[Feature]


class PosedShape(NamedTuple):
    """A shape at a pose. ``root`` is the root node of its BVH in the shape table."""

    table: ShapeTable
    root: int
    position: Vec3
    axes: Mat3


@formula
def local_part(table: ShapeTable, leaf: int) -> Convex:
    """The convex part of a leaf, in the frame of the whole shape."""
    part = table.parts[table.nodes[leaf].start]
    return Convex(
        part.kind, part.half_size, part.radius, part.position, part.axes, part.rows, table.features
    )


@formula
def part_at(posed: PosedShape, leaf: int) -> Convex:
    """The convex part of a leaf, in the world."""
    return transformed(local_part(posed.table, leaf), posed.position, posed.axes)


@formula
def next_leaf(nodes: Table[Node], index: int, region: AABB) -> int:
    """Stackless BVH traversal: the next leaf whose AABB overlaps a region, or -1.

    Start at a root, and continue from each leaf's ``escape``. The region is in the shape's frame.
    """
    while index >= 0:
        node = nodes[index]
        if not node.bounds.overlaps(region):
            index = node.escape
        elif node.child > 0:
            index = node.child
        else:
            break
    return index


@formula
def bounds_in_frame(convex: Convex, position: Vec3, axes: Mat3) -> AABB:
    """The tight AABB of a convex shape, in the frame that has this position and these axes."""
    if convex.kind == PLANE:
        return INFINITE_AABB
    lower = upper = ZERO
    for axis in range(3):
        direction = axes[axis]
        lower += IDENTITY[axis] * (support(convex, -direction) - position).dot(direction)
        upper += IDENTITY[axis] * (support(convex, direction) - position).dot(direction)
    return AABB(lower, upper)


@formula
def tight_bounds(posed: PosedShape) -> AABB:
    """The tight AABB in the world. This visits every part."""
    nodes, bounds = posed.table.nodes, AABB(INFINITE_AABB.upper, INFINITE_AABB.lower)
    leaf = next_leaf(nodes, posed.root, INFINITE_AABB)
    while leaf >= 0:
        bounds = bounds.joined(bounds_in_frame(part_at(posed, leaf), ZERO, IDENTITY))
        leaf = next_leaf(nodes, nodes[leaf].escape, INFINITE_AABB)
    return bounds


def single_part(
    primitive: Primitive, features: Table[Feature], rows: FeatureRanges = NO_FEATURES
) -> ShapeTable:
    table = ShapeTable(Table(Node, 1), Table(Part, 1), features)
    part, node = table.parts[0], table.nodes[0]
    part.kind, part.half_size, part.radius, part.position, part.axes = primitive
    part.rows = rows
    node.stop, node.escape = 1, -1
    node.bounds = bounds_in_frame(local_part(table, 0), ZERO, IDENTITY)
    return table


def build_shape_table(
    parts: Table[Part], bounds: NDArray[np.float64], features: Table[Feature]
) -> ShapeTable:
    """Build a BVH over the parts, and sort them into its order. ``bounds`` has their AABBs."""
    items, nodes = Table(Item, len(parts)), Table(Node, 2 * len(parts))
    items.array["bounds"], items.array["label"] = bounds, np.arange(len(parts))
    build = build_tree.interpreted if len(parts) <= MAX_INTERPRETED_PARTS else build_tree
    nodes.resize(build(items, nodes, 1))
    parts.array[:] = parts.array[items.array["label"]]
    return ShapeTable(nodes, parts, features)
