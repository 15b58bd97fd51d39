"""The pairs of convex parts of two shapes, nearest first, by descending both trees together."""

import heapq
import math
from collections.abc import Iterator

from physics.geometry.narrowphase.gjk import closest_points
from physics.geometry.shapes.convex import NO_FEATURES, Convex, moved
from physics.geometry.shapes.primitive import BOX
from physics.geometry.shapes.table import PosedShape, part_at
from physics.maths.matrix import IDENTITY


def _stand_in(posed: PosedShape, index: int) -> Convex:
    """A leaf's part, or another node's box, which is no farther from anything than its parts."""
    table, _, position, axes = posed
    if table.nodes[index].child == 0:
        return part_at(posed, index)
    lower, upper = table.nodes[index].bounds
    half_size, centre = (upper - lower) / 2, (upper + lower) / 2
    box = Convex(BOX, half_size, 0.0, centre, IDENTITY, NO_FEATURES, table.features)
    return moved(box, position, axes)


def part_pairs(
    a: PosedShape, b: PosedShape, within: float = math.inf
) -> Iterator[tuple[Convex, Convex]]:
    """It may yield a pair that is not ``within`` that distance, but misses none that is."""
    waiting = [(0.0, 0, a.root, b.root)]
    while waiting:
        _, _, i, j = heapq.heappop(waiting)
        node_a, node_b = a.table.nodes[i], b.table.nodes[j]
        count_a, count_b = node_a.stop - node_a.start, node_b.stop - node_b.start
        if count_a == count_b == 1:
            yield part_at(a, i), part_at(b, j)
            continue
        for half in (0, 1):
            p, q = (node_a.child + half, j) if count_a > count_b else (i, node_b.child + half)
            gap = closest_points(_stand_in(a, p), _stand_in(b, q)).separation
            if gap <= within:  # Among equals the smallest comes first, to reach a leaf soon.
                heapq.heappush(waiting, (max(gap, 0.0), count_a + count_b, p, q))
