"""What every broad phase shares: checking the input boxes, and collecting the output pairs."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics._compile import Integers, Table, formula
from physics._support import checks
from physics.geometry.bounding.bvh import Item

Pairs: TypeAlias = NDArray[np.int64]
BroadPhase: TypeAlias = Callable[[NDArray[np.float64], NDArray[np.float64]], ArrayLike]

# A pair is kept as one integer, i · KEY_BASE + j, so that a plain sort puts pairs in order.
KEY_BITS = 32
KEY_BASE = 1 << KEY_BITS


@formula
def add_pair(i: int, j: int, keys: Integers, count: int) -> int:
    """Store a pair if there is room. Count it in any case, so the caller learns the size needed."""
    if count < len(keys):
        keys[count] = min(i, j) * KEY_BASE + max(i, j)
    return count + 1


@formula
def pair_of_key(key: int) -> tuple[int, int]:
    return key >> KEY_BITS, key & (KEY_BASE - 1)


def collect_keys(search: Callable[[Integers], int], box_count: int) -> Integers:
    """Run a search for pairs. If they did not all fit, run it again with a larger array."""
    keys = np.empty(16 * box_count, np.int64)
    if (count := search(keys)) > len(keys):
        keys = np.empty(count, np.int64)
        search(keys)
    return keys[:count]


def as_pairs(keys: Integers) -> Pairs:
    keys.sort()
    pairs = np.empty((len(keys), 2), np.int64)
    pairs[:, 0], pairs[:, 1] = keys >> KEY_BITS, keys & (KEY_BASE - 1)
    return pairs


def collect_pairs(search: Callable[[Integers], int], box_count: int) -> Pairs:
    return as_pairs(collect_keys(search, box_count))


def as_items(lower: ArrayLike, upper: ArrayLike) -> Table[Item]:
    lower, upper = checks.points("lower", lower, least=0), checks.points("upper", upper, least=0)
    if len(lower) != len(upper):
        raise ValueError(f"lower has {len(lower)} rows and upper {len(upper)}; give both per box")
    if (lower > upper).any():
        box = np.argmax((lower > upper).any(axis=1))
        raise ValueError(f"lower[{box}] is above upper[{box}] on some axis; exchange the two")
    items = Table(Item, len(lower))
    bounds = items.array["bounds"]
    bounds[:, 0], bounds[:, 1] = lower, upper
    items.array["label"] = np.arange(len(lower))
    return items
