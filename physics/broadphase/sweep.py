"""Sweep and prune: boxes that overlap in space must overlap along any one axis."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from physics._compile import Integers, Table, kernel
from physics.broadphase.pairs import Pairs, add_pair, as_items, collect_pairs
from physics.geometry.bounding.bvh import Item


@kernel
def sweep(items: Table[Item], axis: int, keys: Integers) -> int:
    """The items must be sorted by their lower bound on the axis."""
    count = 0
    for i in range(len(items)):
        bounds = items[i].bounds
        for j in range(i + 1, len(items)):
            if items[j].bounds.lower[axis] > bounds.upper[axis]:
                break  # Box j begins after box i has ended, and so do all later boxes.
            if bounds.overlaps(items[j].bounds):
                count = add_pair(items[i].label, items[j].label, keys, count)
    return count


def sweep_and_prune(lower: ArrayLike, upper: ArrayLike) -> Pairs:
    """Sort along the axis on which the boxes spread most, and test only neighbours in that list."""
    items = as_items(lower, upper)
    starts = items.array["bounds"][:, 0]
    axis = int(starts.var(axis=0).argmax()) if len(items) else 0
    items.array[:] = items.array[np.argsort(starts[:, axis])]
    return collect_pairs(partial(sweep, items, axis), len(items))
