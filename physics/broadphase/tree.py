"""The AABB tree: build a bounding volume hierarchy (BVH), and test it against itself."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from physics._compile import Integers, Table, formula, kernel
from physics.broadphase.pairs import Pairs, add_pair, as_items, as_pairs, collect_keys
from physics.geometry.bounding.bvh import Item, Node, build_tree

# The most items in a leaf. Testing this few directly is faster than descending further.
LEAF_SIZE = 6


@formula
def collide_leaves(items: Table[Item], a: Node, b: Node, keys: Integers, count: int) -> int:
    for i in range(a.start, a.stop):
        bounds = items[i].bounds
        if bounds.overlaps(b.bounds):
            for j in range(i + 1 if a.start == b.start else b.start, b.stop):
                if bounds.overlaps(items[j].bounds):
                    count = add_pair(items[i].label, items[j].label, keys, count)
    return count


@kernel
def descend(items: Table[Item], nodes: Table[Node], stack: Integers, keys: Integers) -> int:
    """Test the two children of every node against each other.

    Two items are either in one leaf, or under different children of exactly one node. So each pair
    is found once.
    """
    count = 0
    for node in nodes:
        if node.child == 0:
            count = collide_leaves(items, node, node, keys, count)
            continue
        stack[0], stack[1], top = node.child, node.child + 1, 2
        while top > 0:
            top -= 2
            i, j = stack[top], stack[top + 1]
            a, b = nodes[i], nodes[j]
            if not a.bounds.overlaps(b.bounds):
                continue
            if a.child == 0 and b.child == 0:
                count = collide_leaves(items, a, b, keys, count)
                continue
            larger, other = (a, j) if a.stop - a.start > b.stop - b.start else (b, i)
            stack[top], stack[top + 1] = larger.child, other
            stack[top + 2], stack[top + 3] = larger.child + 1, other
            top += 4
    return count


def aabb_tree(lower: ArrayLike, upper: ArrayLike) -> Pairs:
    """Build a tree and descend it. The cost is usually about n log n, even if sizes differ.

    Long, thin boxes stretch the nodes until they overlap, and can make it quadratic.
    """
    items = as_items(lower, upper)
    return as_pairs(search_tree(items, Table(Node)))


def search_tree(items: Table[Item], nodes: Table[Node]) -> Integers:
    """The keys of the pairs that overlap, made from their labels. This reorders the items."""
    nodes.reuse(2 * len(items))
    if len(items):
        nodes.reuse(build_tree(items, nodes, LEAF_SIZE))
    stack = np.empty(2 * len(nodes) + 2, np.int64)
    return collect_keys(partial(descend, items, nodes, stack), len(items))
