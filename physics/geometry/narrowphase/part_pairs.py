"""The pairs of convex parts of two shapes, closest first, by best-first traversal of their BVHs."""

import heapq
import math
from collections.abc import Iterator

from physics.geometry.narrowphase.gjk import closest_points
from physics.geometry.shapes.convex import NO_FEATURES, Convex, transformed
from physics.geometry.shapes.primitive import BOX
from physics.geometry.shapes.table import PosedShape, part_at
from physics.maths.matrix import IDENTITY


def _node_shape(posed: PosedShape, index: int) -> Convex:
    """A leaf's part, or an inner node's box. A box's distance is a lower bound for its parts."""
    table, _, position, axes = posed
    if table.nodes[index].child == 0:
        return part_at(posed, index)
    lower, upper = table.nodes[index].bounds
    half_size, centre = (upper - lower) / 2, (upper + lower) / 2
    box = Convex(BOX, half_size, 0.0, centre, IDENTITY, NO_FEATURES, table.features)
    return transformed(box, position, axes)


def part_pairs(
    a: PosedShape, b: PosedShape, within: float = math.inf
) -> Iterator[tuple[Convex, Convex]]:
    """Yields every pair that is ``within`` that distance, and possibly some others."""
    queue = [(0.0, 0, a.root, b.root)]
    while queue:
        _, _, i, j = heapq.heappop(queue)
        node_a, node_b = a.table.nodes[i], b.table.nodes[j]
        count_a, count_b = node_a.stop - node_a.start, node_b.stop - node_b.start
        if count_a == count_b == 1:
            yield part_at(a, i), part_at(b, j)
            continue
        for child in (0, 1):
            p, q = (node_a.child + child, j) if count_a > count_b else (i, node_b.child + child)
            gap = closest_points(_node_shape(a, p), _node_shape(b, q)).separation
            # At equal gaps, smaller subtrees come first, so that a leaf is reached sooner.
            if gap <= within:
                heapq.heappush(queue, (max(gap, 0.0), count_a + count_b, p, q))
