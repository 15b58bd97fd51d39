"""Keeping the list of pairs that might touch.

The broad phase sees a fence round each body, and runs again only when a body's path leaves it.
"""

import math
from collections.abc import Iterator, Set

import numpy as np

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import is_dynamic, refresh, solid_of
from physics._engine.fetching import prefetch_keyed, prefetch_moving
from physics._engine.filters import can_collide
from physics._engine.focus import in_focus, widen_focus
from physics._engine.records import Body, Pair
from physics._engine.state import State
from physics.broadphase.pairs import KEY_BASE, add_pair, pair_of_key
from physics.broadphase.tree import aabb_tree, search_tree
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.bounding.bvh import Item
from physics.geometry.shapes.primitive import PLANE, box_extent
from physics.maths.matrix import IDENTITY
from physics.maths.vector import ZERO

# Of a body's thickness: contacts are kept ready this far off, in case a neighbour pushes it.
MARGIN = 0.02
# Of a body's thickness: room between path and fence. More means fewer searches but more pairs.
FENCE_ROOM = 0.25


@kernel
def trace_paths(bodies: Table[Body], chosen: Integers, horizon: float) -> bool:
    """Bound each stale body up to ``horizon`` seconds into the step. Has any left its fence?"""
    escaped = False
    for index in chosen:
        prefetch_moving(bodies, index)
        body = bodies[index]
        if not (body.stale and body.enabled):
            continue
        refresh(body)
        time = max(horizon - body.clock, 0.0)
        swing = body.reach * min(body.angular_velocity.length() * time, 2.0)
        body.margin = swing + body.acceleration.length() * time * time
        if horizon > 0 and is_dynamic(body):
            body.margin += MARGIN * body.thickness
        here, stride = aabb_of(solid_of(body)), body.velocity * time
        body.path = here.joined(AABB(here.lower + stride, here.upper + stride)).padded(body.margin)
        escaped = escaped or body.shape == PLANE or not body.fence.contains(body.path)
    return escaped


@kernel
def put_up_fences(bodies: Table[Body], fences: Table[Item], planes: Integers) -> tuple[int, int]:
    """Also lists the fences, labelled by body, and the planes, which have none; and counts each."""
    bounded_count = plane_count = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if body.enabled and body.shape == PLANE:
            planes[plane_count] = index
            plane_count += 1
        elif body.enabled:
            body.fence = body.path.padded(FENCE_ROOM * body.thickness if is_dynamic(body) else 0.0)
            fences[bounded_count].bounds, fences[bounded_count].label = body.fence, index
            bounded_count += 1
    return bounded_count, plane_count


@formula
def reaches_plane(fence: AABB, plane: Body) -> bool:
    centre, half_size = (fence.lower + fence.upper) / 2.0, (fence.upper - fence.lower) / 2.0
    height = (centre - plane.position).dot(plane.axes.y)
    return height <= box_extent(half_size, IDENTITY, plane.axes.y)


@kernel
def choose_pairs(
    bodies: Table[Body], overlapping: Integers, planes: Integers, keys: Integers
) -> int:
    """Keep the pairs in which something can move and be hit, and add those with planes."""
    count = 0
    for index in range(len(overlapping)):
        prefetch_keyed(overlapping, index, bodies)
        i, j = pair_of_key(overlapping[index])
        a, b = bodies[i], bodies[j]
        if i != j and (is_dynamic(a) or is_dynamic(b)) and can_collide(a, b):
            count = add_pair(i, j, keys, count)
    for i in range(len(bodies)):
        for j in planes:
            a, b = bodies[i], bodies[j]
            if a.enabled and is_dynamic(a) and reaches_plane(a.fence, b) and can_collide(a, b):
                count = add_pair(i, j, keys, count)
    return count


@formula
def start_pair(pair: Pair, key: int) -> None:
    pair.a, pair.b = pair_of_key(key)
    pair.first = pair.size = pair.room = 0
    pair.active = pair.fresh = pair.logged = pair.ghost = False
    pair.axis, pair.travel, pair.overlap = ZERO, -math.inf, 0.0
    pair.impact_time, pair.impact_speed = math.inf, 0.0


@kernel
def merge_pairs(keys: Integers, old: Table[Pair], new: Table[Pair]) -> int:
    """Walk two sorted lists together, so that a pair that lasts keeps its contacts.

    Repeated keys are dropped, which leaves the first of them as the new table's.
    """
    count = known = 0
    for index in range(len(keys)):
        key = keys[index]
        if count > 0 and key == keys[count - 1]:
            continue
        keys[count] = key
        while known < len(old) and old[known].a * KEY_BASE + old[known].b < key:
            known += 1
        if known < len(old) and old[known].a * KEY_BASE + old[known].b == key:
            new[count] = old[known]
        else:
            start_pair(new[count], key)
        count += 1
    return count


def _run_broad_phase(state: State, fences: Table[Item]) -> Integers:
    """The keys of the pairs of bodies whose fences overlap."""
    if state.broad_phase is aabb_tree:  # In a small world, its checks would outlast its search.
        return search_tree(fences, state.scratch.nodes)
    bounds, bounded = fences.array["bounds"].copy(), fences.array["label"]
    answer = state.broad_phase(bounds[:, 0], bounds[:, 1])
    found = np.asarray(answer if not isinstance(answer, Set | Iterator) else list(answer))
    if found.size and not (
        found.shape[1:] == (2,)
        and found.dtype.kind in "iu"
        and 0 <= found.min() <= found.max() < len(bounded)
    ):
        raise ValueError(
            f"broad_phase must return pairs (i, j) of whole numbers from 0 to {len(bounded) - 1}, "
            f"not {answer!r}"
        )
    first, second = bounded[found.astype(np.int64).reshape(-1, 2).T]
    return np.asarray(first * KEY_BASE + second)


def find_pairs(state: State, horizon: float) -> None:
    if trace_paths(state.bodies, in_focus(state).bodies, horizon):
        state.pairs_outdated = True
    if not state.pairs_outdated:
        return
    widen_focus(state)  # The pairs are about to change rows.
    fences, planes = state.scratch.fences, np.empty(len(state.bodies), np.int64)
    fences.reuse(len(planes))
    bounded_count, plane_count = put_up_fences(state.bodies, fences, planes)
    fences.reuse(bounded_count)
    overlapping = _run_broad_phase(state, fences)
    keys = np.empty(len(overlapping) + bounded_count * plane_count, np.int64)
    keys = keys[: choose_pairs(state.bodies, overlapping, planes[:plane_count], keys)]
    keys.sort()
    merged = state.scratch.pairs
    merged.reuse(len(keys))
    merged.reuse(merge_pairs(keys, state.pairs, merged))
    state.pairs, state.scratch.pairs = merged, state.pairs
    state.scratch.keys, state.pairs_outdated = keys[: len(merged)], False
