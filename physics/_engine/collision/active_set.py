"""The active set: the part of the world that a round of collision detection looks at.

A step begins with the whole world. Each round of impacts then concerns only a few bodies. A larger
world has more rounds, so if each round read every pair and its bodies, the time would grow faster
than the world. A round scans only the compact list of the pairs' keys.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics._compile import Integers, integers, kernel
from physics._engine.state.state import State
from physics.broadphase.pairs import pair_of_key


class ActiveSet(NamedTuple):
    """Some bodies, and every pair that has one of them. Both are indices, in rising order."""

    bodies: Integers
    pairs: Integers


def whole_world(state: State) -> ActiveSet:
    return _all_indices(len(state.bodies), len(state.pairs))


@lru_cache(maxsize=8)
def _all_indices(bodies: int, pairs: int) -> ActiveSet:
    return ActiveSet(np.arange(bodies, dtype=np.int64), np.arange(pairs, dtype=np.int64))


def active_set_of(state: State, marks: Integers) -> ActiveSet:
    """``marks`` has a number for each body. Those that are not 0 make up the set."""
    bodies, pairs = integers(len(marks)), integers(len(state.pair_keys))
    body_count, pair_count = list_marked(marks, state.pair_keys, bodies, pairs)
    return ActiveSet(bodies[:body_count], pairs[:pair_count])


@kernel
def list_marked(
    marks: Integers, pair_keys: Integers, bodies: Integers, pairs: Integers
) -> tuple[int, int]:
    """Fill the two lists, and return their lengths."""
    body_count = pair_count = 0
    for index in range(len(marks)):
        if marks[index]:
            bodies[body_count] = index
            body_count += 1
    for index in range(len(pair_keys)):
        a, b = pair_of_key(pair_keys[index])
        if marks[a] or marks[b]:
            pairs[pair_count] = index
            pair_count += 1
    return body_count, pair_count
