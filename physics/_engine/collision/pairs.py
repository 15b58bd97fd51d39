"""The broad phase: keeping the table of the pairs of bodies that might touch.

A body's swept AABB contains it for the rest of the step. The broad phase sees a fat AABB, which is
somewhat larger, and runs again only when some swept AABB is no longer inside its fat AABB.
"""

import math
from collections.abc import Iterator, Set

import numpy as np

from physics._compile import Integers, Table, formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet, whole_world
from physics._engine.state.body import END, Body, is_dynamic, primitive_of, update_axes_and_inertia
from physics._engine.state.filters import can_collide
from physics._engine.state.records import Pair
from physics._engine.state.state import PairLists, State
from physics.broadphase.pairs import KEY_BASE, add_pair, pair_of_key
from physics.broadphase.tree import aabb_tree, search_tree
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.bounding.bvh import Item, Node
from physics.geometry.shapes.primitive import PLANE, box_extent, is_analytic
from physics.maths.matrix import IDENTITY
from physics.maths.vector import ZERO

# A fraction of a body's inner radius. Contacts are found this far away, in case a neighbour pushes
# the body.
SPECULATIVE_MARGIN = 0.02
# A fraction of the same: the padding from swept to fat AABB. More means fewer searches, but more
# pairs.
FAT_AABB_MARGIN = 0.25


def update_pairs(state: State, active: ActiveSet, horizon: float) -> ActiveSet:
    """Update the pairs for the time up to ``horizon`` seconds into the step.

    Returns the active set to go on with. A new table of pairs has new indices, so after the broad
    phase has run, that is the whole world.
    """
    if update_swept_aabbs(state.bodies, active.bodies, horizon):
        state.pairs_outdated = True
    if not state.pairs_outdated:
        return active
    keys = _find_pair_keys(state)
    pairs = state.scratch.table(Pair, len(keys))
    pairs.reuse(merge_pairs(state.bodies, keys, state.pairs, pairs))
    state.scratch.recycle(state.pairs)
    state.pairs, state.pair_keys, state.pairs_outdated = pairs, keys[: len(pairs)], False
    state.pair_lists = PairLists(integers(len(state.bodies)), integers(2 * len(pairs)))
    link_pairs(state.pair_keys, state.pair_lists)
    return whole_world(state)


@kernel
def link_pairs(keys: Integers, lists: PairLists) -> None:
    for index in range(len(lists.heads)):
        lists.heads[index] = END
    for index in range(len(keys)):
        a, b = pair_of_key(keys[index])
        lists.next[2 * index], lists.heads[a] = lists.heads[a], 2 * index
        lists.next[2 * index + 1], lists.heads[b] = lists.heads[b], 2 * index + 1


@kernel
def update_swept_aabbs(bodies: Table[Body], active_bodies: Integers, horizon: float) -> bool:
    """Returns whether any has left its fat AABB."""
    escaped = False
    for index in active_bodies:
        body = bodies[index]
        if not (body.dirty and body.enabled):
            continue
        update_axes_and_inertia(body)
        time = max(horizon - body.clock, 0.0)
        spin = body.angular_velocity.length()
        body.max_speed = body.velocity.length() + spin * body.max_extent
        # However far a corner rotates, it moves by at most the diameter of its circle.
        by_rotation = body.max_extent * min(spin * time, 2.0)
        body.margin = by_rotation + body.acceleration.length() * time * time
        if body.articulation != END:  # Its joints bend its path.
            body.margin += (body.support.length() * time + body.jerk_speed) * time
        if horizon > 0 and is_dynamic(body):
            body.margin += SPECULATIVE_MARGIN * body.inner_radius
        start, translation = aabb_of(primitive_of(body)), body.velocity * time
        end = AABB(start.lower + translation, start.upper + translation)
        body.swept_aabb = start.joined(end).padded(body.margin)
        if body.shape_kind == PLANE or not body.fat_aabb.contains(body.swept_aabb):
            escaped = True
    return escaped


def _find_pair_keys(state: State) -> Integers:
    """The pairs that may collide, as sorted keys."""
    boxes, planes = state.scratch.table(Item, len(state.bodies)), integers(len(state.bodies))
    box_count, plane_count = update_fat_aabbs(state.bodies, boxes, planes)
    boxes.reuse(box_count)
    overlapping = _run_broad_phase(state, boxes)
    keys = integers(len(overlapping) + box_count * plane_count)
    keys = keys[: filter_pairs(state.bodies, overlapping, planes[:plane_count], keys)]
    keys.sort()
    if len(joined := state.layout.filtered_keys) > 0:
        keys = keys[joined.take(joined.searchsorted(keys), mode="clip") != keys]
    return keys


@kernel
def update_fat_aabbs(bodies: Table[Body], boxes: Table[Item], planes: Integers) -> tuple[int, int]:
    """Also list the fat AABBs, and the planes, which have none. Returns the two counts."""
    box_count = plane_count = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if body.enabled and body.shape_kind == PLANE:
            planes[plane_count] = index
            plane_count += 1
        elif body.enabled:
            padding = FAT_AABB_MARGIN * body.inner_radius if is_dynamic(body) else 0.0
            body.fat_aabb = body.swept_aabb.padded(padding)
            boxes[box_count].bounds, boxes[box_count].label = body.fat_aabb, index
            box_count += 1
    return box_count, plane_count


def _run_broad_phase(state: State, boxes: Table[Item]) -> Integers:
    """The keys of the pairs of bodies whose fat AABBs overlap."""
    if state.broad_phase is aabb_tree:  # In a small world, checking its input is most of its time.
        return search_tree(boxes, state.scratch.table(Node, 2 * len(boxes)))
    bounds, bodies = boxes.array["bounds"].copy(), boxes.array["label"]
    answer = state.broad_phase(bounds[:, 0], bounds[:, 1])
    found = np.asarray(answer if not isinstance(answer, Set | Iterator) else list(answer))
    if found.size and not (
        found.shape[1:] == (2,)
        and found.dtype.kind in "iu"
        and 0 <= found.min() <= found.max() < len(bodies)
    ):
        raise ValueError(
            f"broad_phase must return pairs (i, j) of whole numbers from 0 to {len(bodies) - 1}, "
            f"not {answer!r}"
        )
    first, second = bodies[found.astype(np.int64).reshape(-1, 2).T]
    return np.asarray(first * KEY_BASE + second)


@kernel
def filter_pairs(
    bodies: Table[Body], overlapping: Integers, planes: Integers, keys: Integers
) -> int:
    """Keep the pairs that have a dynamic body and pass the filter. Add the pairs with planes."""
    count = 0
    for key in overlapping:
        i, j = pair_of_key(key)
        a, b = bodies[i], bodies[j]
        if i != j and (is_dynamic(a) or is_dynamic(b)) and can_collide(a, b):
            count = add_pair(i, j, keys, count)
    for i in range(len(bodies)):
        for j in planes:
            a, b = bodies[i], bodies[j]
            if a.enabled and is_dynamic(a) and overlaps_plane(a.fat_aabb, b) and can_collide(a, b):
                count = add_pair(i, j, keys, count)
    return count


@formula
def overlaps_plane(box: AABB, plane: Body) -> bool:
    centre, half_size = (box.lower + box.upper) / 2.0, (box.upper - box.lower) / 2.0
    height = (centre - plane.position).dot(plane.axes.y)
    return height <= box_extent(half_size, IDENTITY, plane.axes.y)


@kernel
def merge_pairs(bodies: Table[Body], keys: Integers, old: Table[Pair], new: Table[Pair]) -> int:
    """Fill the new table from the sorted keys. A pair that the old table has keeps its contacts.

    A reader's broad phase may report a pair twice, so repeats are removed from ``keys`` too.
    """
    count = known = 0
    for index in range(len(keys)):
        key = keys[index]
        if count > 0 and key == keys[count - 1]:
            continue
        keys[count] = key
        while known < len(old) and key_of(old[known]) < key:
            known += 1
        if known < len(old) and key_of(old[known]) == key:
            new[count] = old[known]
        else:
            initialise_pair(new[count], key, bodies)
        count += 1
    return count


@formula
def key_of(pair: Pair) -> int:
    return pair.a * KEY_BASE + pair.b


@formula
def initialise_pair(pair: Pair, key: int, bodies: Table[Body]) -> None:
    pair.a, pair.b = pair_of_key(key)
    pair.first = pair.size = pair.capacity = pair.revision = 0
    a, b = bodies[pair.a], bodies[pair.b]
    pair.analytic, pair.logged = is_analytic(a.shape_kind) and is_analytic(b.shape_kind), False
    pair.covered, pair.rolling_impulse = False, ZERO
    pair.depth, pair.travel, pair.separating_axis = 0.0, 0.0, ZERO
    pair.impact_time, pair.impact_speed, pair.unresolved_speed = math.inf, 0.0, 0.0
