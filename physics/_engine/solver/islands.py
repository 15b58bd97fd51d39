"""Islands: groups of bodies that contacts or joints connect. Each is solved and sleeps as one."""

import math
from typing import NamedTuple

from physics._compile import Integers, Record, Table, formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet, whole_world
from physics._engine.joints.rows import Joints, joints_of
from physics._engine.stages import stage
from physics._engine.state.body import END, Body, is_dynamic
from physics._engine.state.editing import wake_if_asleep
from physics._engine.state.joints import WORLD
from physics._engine.state.records import Pair, may_touch
from physics._engine.state.state import State
from physics.maths.vector import ZERO, Vec3

# Bodies. A larger island is a pile. It takes no substeps as a whole, and gets no direct solve.
MAX_SMALL_ISLAND = 12


class Island(Record):
    """Islands are built again in every step, and for every substep and impact."""

    start: int  # Its constraints are the rows from start up to stop.
    stop: int
    rolling_start: int  # The same for its rolling constraints
    rolling_stop: int
    articulation: int  # The first of a linked list, or END
    anchored: bool  # It has a joint to the world or to an immovable body.
    pending: bool  # The next solve includes it, and clears this. The stages set it.

    # For sleep
    awake: bool
    grounded: bool  # It has a contact with an immovable body, or is anchored.
    driven: bool  # Such a body moves.
    still_time: float  # s: the least of its bodies'

    # For the solver's stopping rule
    error: float  # m/s: the largest change of a constraint in the last iteration
    settled: bool  # Its last solve, of velocities or of positions, took two iterations at most.
    body_count: int
    least_mass: float  # Of a loose body, or of a whole articulation
    greatest_mass: float
    top_speed: float  # m/s that its fastest body has, or would get in a substep
    velocity_sum: Vec3
    squared_speed_sum: float


class Islands(NamedTuple):
    table: Table[Island]
    bodies: Integers
    pairs: Integers
    """The pairs whose contacts are to be solved."""
    articulations: Integers
    """Those whose joints are."""


@stage
def find_islands(state: State) -> Islands:
    """Group all bodies by their contacts, and wake each island that has a body awake."""
    linked = integers(len(state.pairs))
    linked = linked[: list_with_contacts(state.pairs, linked)]
    bodies = whole_world(state).bodies
    islands = _group(state, bodies, linked)
    count = wake_islands(state.bodies, state.pairs, islands, linked)
    return Islands(islands, bodies, linked[:count], _articulations_of(state, bodies, islands))


@kernel
def list_with_contacts(pairs: Table[Pair], linked: Integers) -> int:
    """Speculative contacts count. The pairs are about to get new impulses, so none stays logged."""
    count = 0
    for index in range(len(pairs)):
        pairs[index].logged, pairs[index].unresolved_speed = False, 0.0
        if may_touch(pairs[index]):
            linked[count] = index
            count += 1
    return count


def build_islands(state: State, chosen: ActiveSet) -> Islands:
    """The islands of some bodies. These must include whole articulations, and whole pairs."""
    islands = _group(state, *chosen)
    return Islands(islands, *chosen, _articulations_of(state, chosen.bodies, islands))


def _group(state: State, bodies: Integers, pairs: Integers) -> Table[Island]:
    islands, parents = state.scratch.table(Island, len(bodies)), integers(len(state.bodies))
    islands.reuse(link_islands(state.bodies, state.pairs, bodies, pairs, parents, islands))
    return islands


def _articulations_of(state: State, bodies: Integers, islands: Table[Island]) -> Integers:
    chosen = integers(len(state.layout.articulations))
    if len(chosen) == 0:
        return chosen
    return chosen[: list_articulations(joints_of(state), state.bodies, bodies, islands, chosen)]


@kernel
def list_articulations(
    joints: Joints, bodies: Table[Body], among: Integers, islands: Table[Island], chosen: Integers
) -> int:
    """List those that are awake, and enter each in its island."""
    count = 0
    for index in among:
        body = bodies[index]
        if body.articulation == END or not body.awake or body.next_link > index:
            continue  # Each ring has one link that leads back.
        articulation, island = joints.articulations[body.articulation], islands[body.island]
        articulation.next, island.articulation = island.articulation, body.articulation
        note_mass(island, articulation.mass)
        articulation.carried_mass = island.body_count * island.greatest_mass
        island.anchored |= articulation.anchored
        island.grounded |= articulation.anchored
        for place in range(articulation.first_joint, articulation.stop_joint):
            joint = joints.table[joints.order[place]]
            for end in (joint.a, joint.b):
                island.driven |= end != WORLD and bodies[end].awake and not is_dynamic(bodies[end])
        chosen[count], count = body.articulation, count + 1
    return count


@kernel
def link_islands(
    bodies: Table[Body],
    pairs: Table[Pair],
    chosen_bodies: Integers,
    chosen_pairs: Integers,
    parents: Integers,
    islands: Table[Island],
) -> int:
    """Union-find. A static or kinematic body passes no impulse on, so it joins nothing."""
    for index in chosen_bodies:
        parents[index] = index
    for index in chosen_bodies:
        if bodies[index].articulation != END:
            unite(parents, index, bodies[index].next_link)
    for index in chosen_pairs:
        pair = pairs[index]
        if is_dynamic(bodies[pair.a]) and is_dynamic(bodies[pair.b]):
            unite(parents, pair.a, pair.b)
    count = 0
    for index in chosen_bodies:
        if parents[index] == index:
            initialise_island(islands[count])
            bodies[index].island = count
            count += 1
        else:  # A parent has a lower index, so it has its island already.
            bodies[index].island = bodies[parents[index]].island
        island = islands[bodies[index].island]
        island.body_count += 1
        if bodies[index].articulation == END:
            note_mass(island, bodies[index].mass)
    return count


@formula
def note_mass(island: Island, mass: float) -> None:
    island.least_mass = min(island.least_mass, mass)
    island.greatest_mass = max(island.greatest_mass, mass)


@formula
def unite(parents: Integers, a: int, b: int) -> None:
    root_a, root_b = find_root(parents, a), find_root(parents, b)
    parents[max(root_a, root_b)] = min(root_a, root_b)


@formula
def find_root(parents: Integers, index: int) -> int:
    """Follow the links to the root, and halve the path for the next search."""
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


@formula
def initialise_island(island: Island) -> None:
    island.start = island.stop = island.body_count = 0
    island.pending = island.awake = island.grounded = island.driven = False
    island.rolling_start = island.rolling_stop = 0
    island.settled, island.anchored, island.articulation = True, False, END
    island.least_mass, island.greatest_mass = math.inf, 0.0
    island.still_time, island.error = math.inf, 0.0
    island.velocity_sum, island.squared_speed_sum, island.top_speed = ZERO, 0.0, 0.0


@formula
def island_of(pair: Pair, bodies: Table[Body]) -> int:
    return bodies[pair.a].island if is_dynamic(bodies[pair.a]) else bodies[pair.b].island


@kernel
def wake_islands(
    bodies: Table[Body], pairs: Table[Pair], islands: Table[Island], linked: Integers
) -> int:
    """Wake all that is joined to something awake. Drop the sleeping pairs from the list."""
    for body in bodies:
        islands[body.island].awake |= body.awake
    for index in linked:
        pair = pairs[index]
        island = islands[island_of(pair, bodies)]
        for body in (bodies[pair.a], bodies[pair.b]):
            if not is_dynamic(body):
                island.grounded = True
                island.driven |= body.awake
                island.awake |= body.awake
    for body in bodies:
        body.in_pile = islands[body.island].body_count > MAX_SMALL_ISLAND
        body.next_event = math.inf
        if islands[body.island].awake:
            wake_if_asleep(body)
    count = 0
    for index in linked:
        if islands[island_of(pairs[index], bodies)].awake:
            linked[count] = index
            count += 1
    return count
