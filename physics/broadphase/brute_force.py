"""The brute-force broad phase, which tests every box against every other."""

from functools import partial

from numpy.typing import ArrayLike

from physics._compile import Integers, Table, kernel
from physics.broadphase.pairs import Pairs, add_pair, as_items, collect_pairs
from physics.geometry.bounding.bvh import Item


@kernel
def try_every_pair(items: Table[Item], keys: Integers) -> int:
    count = 0
    for i in range(len(items)):
        for j in range(i + 1, len(items)):
            if items[i].bounds.overlaps(items[j].bounds):
                count = add_pair(i, j, keys, count)
    return count


def all_pairs(lower: ArrayLike, upper: ArrayLike) -> Pairs:
    """Make all n(n - 1)/2 tests."""
    items = as_items(lower, upper)
    return collect_pairs(partial(try_every_pair, items), len(items))
