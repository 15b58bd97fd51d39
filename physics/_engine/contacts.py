"""Keeping each pair's contacts up to date, and with them last step's impulses."""

import math
from collections.abc import Callable
from typing import Any

from physics._compile import Integers, Table, kernel
from physics._engine.bodies import is_general
from physics._engine.fetching import prefetch_pairs
from physics._engine.focus import focus_on_contacts, in_focus
from physics._engine.lookahead import look, look_ahead
from physics._engine.pair_contacts import keeps_contacts, store_contacts
from physics._engine.pairs import find_pairs
from physics._engine.part_contacts import update_part_contacts
from physics._engine.records import Body, Contact, Pair
from physics._engine.state import State
from physics._engine.thinning import MAX_CONTACTS
from physics._engine.whirling import add_core_contact
from physics.geometry.narrowphase.dispatch import find_manifold
from physics.geometry.narrowphase.manifold import ManifoldPoint

# Of the contacts. New ones go at the end of the table, so with more room to spare a pass over the
# pairs would hop about in memory, and in a large world wait for it most of the time.
SPARE_CONTACTS = 0.125


@kernel
def update_contacts(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen: Integers,
    start: int,
    used: int,
    horizon: float,
    ahead: bool,
    reuse: bool,
    points: Table[ManifoldPoint],
    spare: Table[ManifoldPoint],
    found: Table[Contact],
) -> tuple[int, int]:
    """Returns how many chosen pairs were done before room ran out, and how many rows are taken."""
    for index in range(start, len(chosen)):
        prefetch_pairs(pairs, chosen, index, bodies)
        pair = pairs[chosen[index]]
        a, b = bodies[pair.a], bodies[pair.b]
        if is_general(a, b) or keeps_contacts(pair, a, b, contacts, horizon, reuse):
            continue
        if used + len(found) > len(contacts):
            return index, used
        size, separation, now = 0, math.inf, max(a.clock, b.clock)
        if a.path.overlaps(b.path):
            size, separation = look(a, b, now, horizon, find_manifold, points, spare, found)
        if now == 0:
            pair.overlap = max(-separation, 0.0)
        if ahead and size > 0:
            size = look_ahead(a, b, size, horizon, find_manifold, points, spare, found)
        if ahead and size > 0:
            size = add_core_contact(a, b, horizon, found, size)
        used = store_contacts(pair, found, size, contacts, used)
        pair.fresh, pair.travel = size > 0, a.travel + b.travel
    return len(chosen), used


@kernel
def clear_stale(bodies: Table[Body], chosen: Integers) -> None:
    for index in chosen:
        bodies[index].stale = False


@kernel
def repack(pairs: Table[Pair], old: Table[Contact], new: Table[Contact]) -> int:
    used = 0
    for pair in pairs:
        for index in range(pair.size):
            new[used + index] = old[pair.first + index]
        pair.first, pair.room = used, pair.size
        used += pair.size
    return used


def make_room(state: State, size: int) -> None:
    """Put the contacts back in the pairs' order, and leave room for many pairs of this size."""
    packed = state.scratch.contacts
    packed.reuse(state.contacts_used)
    used = repack(state.pairs, state.contacts, packed)
    packed.resize(used + int(SPARE_CONTACTS * used) + 64 * size)
    state.contacts, state.scratch.contacts, state.contacts_used = packed, state.contacts, used


def find_contacts(state: State, horizon: float, ahead: bool, reuse: bool) -> None:
    """For each stale body, find what it touches or may touch before ``horizon`` seconds."""
    find_pairs(state, horizon)
    scratch, options = state.scratch, (horizon, ahead, reuse)
    if state.general_colliders > 0:
        tables = state.table(), scratch.workspace, scratch.patch, scratch.gathered
        _update_all(state, update_part_contacts, MAX_CONTACTS + 1, *options, *tables)
    _update_all(
        state,
        update_contacts,
        len(scratch.found),
        *options,
        scratch.points,
        scratch.spare_points,
        scratch.found,
    )
    clear_stale(state.bodies, in_focus(state).bodies)
    if scratch.focus is None:
        focus_on_contacts(state)


def _update_all(
    state: State, update: Callable[..., tuple[int, int]], room: int, *rest: Any
) -> None:
    done, chosen = 0, in_focus(state).pairs
    while True:
        done, state.contacts_used = update(
            state.bodies, state.pairs, state.contacts, chosen, done, state.contacts_used, *rest
        )
        if done == len(chosen):
            return
        make_room(state, room)
