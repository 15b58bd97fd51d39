"""Islands: groups of bodies that contacts join. Each is solved, sleeps and wakes as a whole."""

import math
from typing import NamedTuple

from physics._compile import Integers, Record, Table, formula, integers, kernel
from physics._engine.collision.active_set import whole_world
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic
from physics._engine.state.records import Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO, Vec3


class Island(Record):
    """Islands are built again in every step, and for every round of impacts."""

    start: int  # Its constraints are the rows from start up to stop.
    stop: int
    pending: bool  # The next solve includes it, and clears this. The stages set it.

    # For sleep
    awake: bool
    has_contacts: bool
    still_time: float  # s: the least of its bodies'

    # For the solver's stopping rule
    error: float  # m/s: the largest change of a constraint in the last iteration
    settled: bool  # Its last solve, of velocities or of positions, took two iterations at most.
    unconverged_steps: int  # Since its contacts last met the settled tolerance
    body_count: int  # This and the sums are over the bodies that are awake.
    velocity_sum: Vec3
    squared_speed_sum: float


class Islands(NamedTuple):
    table: Table[Island]
    pairs: Integers
    """The pairs whose contacts are to be solved."""


@stage
def find_islands(state: State) -> Islands:
    """Group all bodies by their contacts, and wake each island that has a body awake."""
    linked = integers(len(state.pairs))
    linked = linked[: list_with_contacts(state.pairs, linked)]
    islands = build_islands(state, whole_world(state).bodies, linked)
    count = wake_islands(state.bodies, state.pairs, islands, linked)
    return Islands(islands, linked[:count])


@kernel
def list_with_contacts(pairs: Table[Pair], linked: Integers) -> int:
    """Speculative contacts count. The pairs are about to get new impulses, so none stays logged."""
    count = 0
    for index in range(len(pairs)):
        pairs[index].logged = False
        if pairs[index].size > 0:
            linked[count] = index
            count += 1
    return count


def build_islands(state: State, bodies: Integers, pairs: Integers) -> Table[Island]:
    """The islands of some bodies. These must include every dynamic body of the pairs."""
    islands, parents = state.scratch.table(Island, len(bodies)), integers(len(state.bodies))
    islands.reuse(link_islands(state.bodies, state.pairs, bodies, pairs, parents, islands))
    return islands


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
    for index in chosen_pairs:
        pair = pairs[index]
        if is_dynamic(bodies[pair.a]) and is_dynamic(bodies[pair.b]):
            root_a, root_b = find_root(parents, pair.a), find_root(parents, pair.b)
            parents[max(root_a, root_b)] = min(root_a, root_b)
    count = 0
    for index in chosen_bodies:
        if parents[index] == index:
            initialise_island(islands[count])
            bodies[index].island = count
            count += 1
        else:  # A parent has a lower index, so it has its island already.
            bodies[index].island = bodies[parents[index]].island
    return count


@formula
def find_root(parents: Integers, index: int) -> int:
    """Follow the links to the root, and halve the path for the next search."""
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


@formula
def initialise_island(island: Island) -> None:
    island.start = island.stop = island.unconverged_steps = island.body_count = 0
    island.pending = island.awake = island.has_contacts = island.settled = False
    island.still_time, island.error = math.inf, 0.0
    island.velocity_sum, island.squared_speed_sum = ZERO, 0.0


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
        island.awake |= bodies[pair.a].awake or bodies[pair.b].awake  # One may be kinematic.
        island.has_contacts = True
    for body in bodies:
        if islands[body.island].awake and not body.awake:
            body.awake, body.still_time = True, 0.0
    count = 0
    for index in linked:
        if islands[island_of(pairs[index], bodies)].awake:
            linked[count] = index
            count += 1
    return count
