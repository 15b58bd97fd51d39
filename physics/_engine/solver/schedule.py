"""Planning a round: which bodies take an impact now, and which take a substep.

A body's next event is an impact, or the moment when it has rotated too far for its contacts. A
small island goes to its earliest event as a whole. A pile has too many events for that. There, only
the bodies of an event go to it, so each body has its own clock.
"""

import math
from typing import NamedTuple

import numpy as np

from physics._compile import Integers, Table, formula, inlined_formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet, active_set_of
from physics._engine.collision.arrivals import RESTITUTION_THRESHOLD, contacts_expire, first_impact
from physics._engine.joints.rows import joints_of
from physics._engine.joints.substeps import share_events, share_roles
from physics._engine.solver.islands import MAX_SMALL_ISLAND
from physics._engine.stages import stage
from physics._engine.state.body import (
    END,
    NEGLIGIBLE_DISTANCE,
    Body,
    expected_acceleration,
    is_dynamic,
    size_of,
    slop_of,
    velocity_error,
)
from physics._engine.state.editing import wake_if_asleep
from physics._engine.state.records import Contact, Pair, may_touch
from physics._engine.state.state import PairLists, State
from physics.mechanics.impulse import mixed_restitution

# What a body does in a round. Of the roles of an articulation's links, the last in this list wins.
NO_EVENT, UNPLANNED, ADVANCES, WAITS, COLLIDES = range(5)
# A struck body may pass its blow on. So an impact is taken to reach this many times as far as its
# own bodies can.
IMPACT_REACH = 4.0
# A fraction of the step. A substep must have some length, and this one is too short to matter.
LAST_MOMENT = 1e-9


class Round(NamedTuple):
    active: ActiveSet
    """The bodies that have an event ahead, and all their pairs."""
    colliding: ActiveSet
    """The bodies that take an impact now, and the pairs between them or with immovable bodies."""
    advancing: ActiveSet
    """The same for those that take a substep."""


@stage
def plan_round(state: State, active: ActiveSet, timed_impacts: bool) -> Round | None:
    """None if there is no more event in this step."""
    bodies, pairs, roles = state.bodies, state.pairs, np.zeros(len(state.bodies), np.int64)
    has_joints = len(state.layout.articulations) > 0
    any_event = time_events(bodies, pairs, state.contacts, active, state.dt, timed_impacts, roles)
    if has_joints:
        any_event |= share_events(joints_of(state), bodies, state.dt, roles, UNPLANNED)
    if not any_event:
        return None
    assign_roles(
        bodies,
        pairs,
        state.pair_lists,
        active,
        roles,
        integers(len(bodies)),
        integers(len(active.pairs)),
    )
    if has_joints:
        share_roles(joints_of(state), roles)
    active = active_set_of(state, roles)
    colliding, advancing = (_with_role(state, active, roles, role) for role in (COLLIDES, ADVANCES))
    return Round(active, colliding, advancing)


def postpone_events(state: State, active: ActiveSet) -> None:
    """When a step has used all its rounds, the bodies that still have events skip the rest of it.

    They go on in the next step. So they lose some time, but no energy, and pass through nothing.
    """
    bodies = state.bodies.array
    late = active.bodies[bodies["next_event"][active.bodies] < math.inf]
    bodies["clock"][late] = np.maximum(bodies["clock"][late], state.dt * (1 - LAST_MOMENT))


@kernel
def time_events(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    active: ActiveSet,
    dt: float,
    timed_impacts: bool,
    roles: Integers,
) -> bool:
    """Set the time of each pair's next impact, and of each body's next event. Is there any?"""
    for index in active.bodies:
        bodies[index].next_event = math.inf
    any_event = False
    for index in active.pairs:
        pair = pairs[index]
        pair.impact_time = math.inf
        a, b = bodies[pair.a], bodies[pair.b]
        if pair.size == 0 or not (a.awake or b.awake) or are_at_rest(a, b):
            continue
        if timed_impacts:
            # An approach that the last solve failed to stop must not come again for ever.
            start, stop, min_speed = pair.first, pair.first + pair.size, 2 * pair.unresolved_speed
            pair.impact_time, pair.impact_speed = first_impact(
                contacts, start, stop, a, b, dt, min_speed
            )
        time = min(pair.impact_time, contacts_expire(a, b, dt))
        for own in (pair.a, pair.b):
            if time < dt and is_dynamic(bodies[own]):
                bodies[own].next_event = min(bodies[own].next_event, time)
                roles[own], any_event = UNPLANNED, True
    return any_event


@inlined_formula
def are_at_rest(a: Body, b: Body) -> bool:
    is_slow = a.max_speed + b.max_speed < min(velocity_error(a, b), RESTITUTION_THRESHOLD)
    return is_slow and expected_acceleration(a) == expected_acceleration(b)


@kernel
def assign_roles(
    bodies: Table[Body],
    pairs: Table[Pair],
    lists: PairLists,
    active: ActiveSet,
    roles: Integers,
    members: Integers,
    impacts: Integers,
) -> None:
    count = 0
    for index in active.pairs:
        if pairs[index].impact_time < math.inf:
            impacts[count] = index
            count += 1
    for index in range(len(bodies)):
        if roles[index] == UNPLANNED and not bodies[index].in_pile:
            island = members[: gather_island(index, bodies, pairs, lists, roles, members)]
            plan_island(island, bodies, pairs, lists, impacts[:count], roles)
    for index in range(len(bodies)):
        if roles[index] != NO_EVENT and bodies[index].in_pile:
            body, role = bodies[index], role_in_pile(index, bodies, pairs, lists)
            waits = role == ADVANCES and must_wait(body, bodies, pairs, impacts[:count])
            roles[index] = WAITS if waits else role


@formula
def gather_island(
    seed: int,
    bodies: Table[Body],
    pairs: Table[Pair],
    lists: PairLists,
    roles: Integers,
    members: Integers,
) -> int:
    """Breadth-first search. Returns the number of ``members``, or 0 if they are part of a pile."""
    members[0], roles[seed] = seed, WAITS
    size, done, is_pile = 1, 0, False
    while done < size and not is_pile:
        body, link = bodies[members[done]], lists.heads[members[done]]
        if body.articulation != END and roles[body.next_link] <= UNPLANNED:
            members[size], roles[body.next_link] = body.next_link, WAITS
            size += 1
        is_pile |= body.in_pile or (body.articulation != END and bodies[body.next_link].in_pile)
        while link != END:
            pair = pairs[link // 2]
            other = pair.a + pair.b - members[done]
            if may_touch(pair) and is_dynamic(bodies[other]):
                is_pile |= bodies[other].in_pile
                if roles[other] <= UNPLANNED and not is_pile:
                    members[size], roles[other] = other, WAITS
                    size += 1
            link = lists.next[link]
        done += 1
        is_pile |= size > MAX_SMALL_ISLAND
    for index in members[:size]:
        bodies[index].in_pile = is_pile
    return 0 if is_pile else size


@formula
def plan_island(
    members: Integers,
    bodies: Table[Body],
    pairs: Table[Pair],
    lists: PairLists,
    impacts: Integers,
    roles: Integers,
) -> None:
    """All of a small island goes to its earliest event, unless that is an impact which is due."""
    earliest, collides = math.inf, False
    for index in members:
        earliest = min(earliest, bodies[index].next_event)
    for index in members:
        link = lists.heads[index]
        while link != END:
            pair = pairs[link // 2]
            if pair.impact_time == earliest:
                a, b = bodies[pair.a], bodies[pair.b]
                collides |= is_due(pair, a, b, NEGLIGIBLE_DISTANCE * slop_of(a, b))
            link = lists.next[link]
    role = COLLIDES if collides else ADVANCES
    for index in members:
        bodies[index].next_event = earliest
        if role == ADVANCES and must_wait(bodies[index], bodies, pairs, impacts):
            role = WAITS
    for index in members:
        roles[index] = role


@formula
def must_wait(body: Body, bodies: Table[Body], pairs: Table[Pair], impacts: Integers) -> bool:
    """Whether an earlier impact nearby may throw something at a body before its next event."""
    for index in impacts:
        pair = pairs[index]
        if pair.impact_time < body.next_event:
            a, b = bodies[pair.a], bodies[pair.b]
            struck, speed = a if is_dynamic(a) else b, a.max_speed + b.max_speed + body.max_speed
            reach = speed * (body.next_event - pair.impact_time) + size_of(struck) + size_of(body)
            if body.in_pile:  # It has many impacts, and those that hardly bounce matter little.
                reach *= mixed_restitution(a.restitution, b.restitution)
            if (struck.position - body.position).length() < IMPACT_REACH * reach:
                return True
    return False


@formula
def role_in_pile(own: int, bodies: Table[Body], pairs: Table[Pair], lists: PairLists) -> int:
    """A body waits if the other body of its next impact has an earlier event."""
    body, link = bodies[own], lists.heads[own]
    role = ADVANCES if body.next_event < math.inf else NO_EVENT
    while link != END:
        pair = pairs[link // 2]
        if pair.impact_time < math.inf:
            a, b = bodies[pair.a], bodies[pair.b]
            # Impacts within the slop of each other act together, so that a flat landing stays flat.
            delay = pair.impact_time - min(a.next_event, b.next_event)
            if delay * pair.impact_speed >= slop_of(a, b):
                role = WAITS if pair.impact_time == body.next_event else role
            elif is_due(pair, a, b, slop_of(a, b)):
                return COLLIDES
        link = lists.next[link]
    return role


@inlined_formula
def is_due(pair: Pair, a: Body, b: Body, distance: float) -> bool:
    """Whether a pair is within a ``distance`` of its impact, and has most of its speed already."""
    clock = min(a.clock if is_dynamic(a) else math.inf, b.clock if is_dynamic(b) else math.inf)
    wait = pair.impact_time - clock
    gain = (a.acceleration.length() + b.acceleration.length()) * wait
    return wait * pair.impact_speed < distance and gain < pair.impact_speed / 2


def _with_role(state: State, active: ActiveSet, roles: Integers, role: int) -> ActiveSet:
    chosen = ActiveSet(integers(len(active.bodies)), integers(len(active.pairs)))
    body_count, pair_count = list_role(state.bodies, state.pairs, active, roles, role, chosen)
    return ActiveSet(chosen.bodies[:body_count], chosen.pairs[:pair_count])


@kernel
def list_role(
    bodies: Table[Body],
    pairs: Table[Pair],
    active: ActiveSet,
    roles: Integers,
    role: int,
    chosen: ActiveSet,
) -> tuple[int, int]:
    """Wake and list the bodies that have a role, and the pairs to solve. Returns the two counts."""
    body_count = pair_count = 0
    for index in active.bodies:
        body = bodies[index]
        if roles[index] == ADVANCES and body.next_event <= body.clock:
            roles[index] = WAITS  # The others must catch up with it.
        if roles[index] == role:
            wake_if_asleep(body)
            chosen.bodies[body_count] = index
            body_count += 1
    for index in active.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if not may_touch(pair):
            continue
        if is_dynamic(a) and is_dynamic(b):
            together = role == COLLIDES or a.next_event == b.next_event
            takes_part = together and roles[pair.a] == roles[pair.b] == role
        else:
            takes_part = role in (roles[pair.a], roles[pair.b])
        if takes_part:
            chosen.pairs[pair_count] = index
            pair_count += 1
    return body_count, pair_count
