"""The part of the world that the stages look at.

Only about one pair in four has contacts, so once they are found the rest are left out. And a larger
world has more rounds of impacts in a step, each among a few bodies. If every round passed over
every pair, the time for a step would grow faster than the world does.
"""

from functools import lru_cache

import numpy as np

from physics._compile import Integers, Table, kernel
from physics._engine.bodies import is_dynamic
from physics._engine.records import Body, Pair
from physics._engine.state import Focus, State
from physics.broadphase.pairs import KEY_BASE, pair_of_key


@lru_cache(maxsize=8)
def all_rows(count: int) -> Integers:
    return np.arange(count, dtype=np.int64)


def everything(state: State) -> Focus:
    return Focus(all_rows(len(state.bodies.array)), all_rows(len(state.pairs.array)))


def in_focus(state: State) -> Focus:
    return state.scratch.focus or everything(state)


def widen_focus(state: State) -> None:
    state.scratch.focus = None


def pair_keys(state: State) -> Integers:
    """Each pair's two bodies as one number. To search these takes a tenth of the memory."""
    if state.scratch.keys is None:
        state.scratch.keys = state.pairs.array["a"] * KEY_BASE + state.pairs.array["b"]
    return state.scratch.keys


@kernel
def list_touching(pairs: Table[Pair], touching: Integers) -> int:
    count = 0
    for index in range(len(pairs)):
        pair = pairs[index]
        touching[count] = index  # Kept only if the count rises, which spares a branch.
        count += pair.size > 0
        pair.active = False
        pair.logged &= pair.size > 0  # Out of focus, no stage would clear it.
    return count


def focus_on_contacts(state: State) -> Focus:
    """Look at every body, but only at the pairs that have contacts. None is left active."""
    touching = np.empty(len(state.pairs.array), np.int64)
    touching = touching[: list_touching(state.pairs, touching)]
    state.scratch.focus = Focus(all_rows(len(state.bodies.array)), touching)
    return state.scratch.focus


@kernel
def list_marked(
    bodies: Table[Body],
    pairs: Table[Pair],
    keys: Integers,
    old_pairs: Integers,
    horizon: float,
    marks: Integers,
    new_bodies: Integers,
    new_pairs: Integers,
) -> tuple[int, int]:
    """Also mark whatever is struck before ``horizon``. Returns the counts of the two new lists."""
    for index in old_pairs:
        pair = pairs[index]
        pair.fresh = pair.active = False  # If it leaves the focus, no stage will clear these.
        if pair.impact_time < horizon:
            for body in (pair.a, pair.b):
                marks[body] = is_dynamic(bodies[body])
    body_count = pair_count = 0
    for index in range(len(marks)):
        if marks[index]:
            new_bodies[body_count] = index
            body_count += 1
    for index in range(len(keys)):
        a, b = pair_of_key(keys[index])
        if marks[a] or marks[b]:
            new_pairs[pair_count] = index
            pair_count += 1
    return body_count, pair_count


def _narrow_focus(state: State, marks: Integers, horizon: float) -> Focus:
    keys = pair_keys(state)
    bodies, pairs = np.empty(len(marks), np.int64), np.empty(len(keys), np.int64)
    body_count, pair_count = list_marked(
        state.bodies, state.pairs, keys, in_focus(state).pairs, horizon, marks, bodies, pairs
    )
    state.scratch.focus = Focus(bodies[:body_count], pairs[:pair_count])
    return state.scratch.focus


def focus_on_impacts(state: State) -> Focus:
    """Look only at the bodies that have an impact ahead of them, and at all of their pairs."""
    return _narrow_focus(state, np.zeros(len(state.bodies.array), np.int64), state.dt)


def focus_on_stale(state: State) -> Focus:
    """Look only at the bodies whose contacts must be found again, and at all of their pairs."""
    return _narrow_focus(state, state.bodies.array["stale"].astype(np.int64), 0.0)
