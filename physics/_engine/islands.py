"""Islands: groups of bodies joined by contacts, which are solved, sleep and wake together."""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import is_dynamic
from physics._engine.fetching import FOR_FILTERS, prefetch_ends
from physics._engine.focus import focus_on_contacts
from physics._engine.motion import check_for_blow_up
from physics._engine.records import Body, Island, Pair
from physics._engine.state import State
from physics.maths.vector import ZERO

# m/s below which a body counts as still. Small bodies scale it by their thickness, per second.
STILL_SPEED, STILL_FRACTION = 0.005, 0.05
# s that a whole island must be still. Longer than the pause at the top of a throw or a rock.
TIME_TO_SLEEP = 0.5


@formula
def island_of(bodies: Table[Body], index: int) -> int:
    """Follow the links to the body that names the island, halving the way for next time."""
    while bodies[index].island != index:
        bodies[index].island = bodies[bodies[index].island].island
        index = bodies[index].island
    return index


@formula
def island_of_pair(bodies: Table[Body], pair: Pair) -> int:
    return bodies[pair.a].island if is_dynamic(bodies[pair.a]) else bodies[pair.b].island


@kernel
def link_islands(
    bodies: Table[Body],
    pairs: Table[Pair],
    chosen_bodies: Integers,
    chosen_pairs: Integers,
    every_pair: bool,
) -> None:
    """Join the bodies of active pairs, or of all. A floor passes no impulse on, so joins none."""
    for index in chosen_bodies:
        bodies[index].island = index
    for index in range(len(chosen_pairs)):
        prefetch_ends(pairs, chosen_pairs, index, bodies, FOR_FILTERS)
        pair = pairs[chosen_pairs[index]]
        if (
            (every_pair or pair.active)
            and is_dynamic(bodies[pair.a])
            and is_dynamic(bodies[pair.b])
        ):
            a, b = island_of(bodies, pair.a), island_of(bodies, pair.b)
            bodies[max(a, b)].island = min(a, b)
    for index in chosen_bodies:  # Links point to lower rows, which this loop has already settled.
        bodies[index].island = bodies[bodies[index].island].island


@kernel
def wake_islands(
    bodies: Table[Body], pairs: Table[Pair], touching: Integers, islands: Table[Island]
) -> None:
    """Wake all that is joined to something awake, and leave only those pairs active."""
    for index in range(len(bodies)):
        islands[index].awake, islands[index].touching = False, False
        islands[bodies[index].island].awake |= bodies[index].awake
    for index in range(len(touching)):
        prefetch_ends(pairs, touching, index, bodies, FOR_FILTERS)
        pair = pairs[touching[index]]
        island = islands[island_of_pair(bodies, pair)]
        island.awake |= bodies[pair.a].awake or bodies[pair.b].awake
        island.touching = True
    for body in bodies:
        if islands[body.island].awake and not body.awake:
            body.awake, body.still_time = True, 0.0
    for index in touching:
        pair = pairs[index]
        pair.logged, pair.active = False, islands[island_of_pair(bodies, pair)].awake


def find_islands(state: State) -> None:
    focus = focus_on_contacts(state)
    link_islands(state.bodies, state.pairs, *focus, True)
    wake_islands(state.bodies, state.pairs, focus.pairs, state.scratch.islands)


@formula
def is_still(body: Body, touching: bool, dt: float) -> bool:
    """A body adrift must be exactly still: nothing would ever stop it, so sleep must not."""
    limit = min(STILL_SPEED, STILL_FRACTION * body.thickness) if touching else 0.0
    speed = body.velocity.length() + body.angular_velocity.length() * (body.reach + body.radius)
    pushed = (body.position - body.previous_position).length() / dt
    return max(speed, pushed) <= limit


@kernel
def settle(bodies: Table[Body], islands: Table[Island], dt: float, sleeping: bool) -> None:
    """Clear the forces, and put to sleep each island whose bodies have all been still."""
    for index in range(len(bodies)):
        body, island = bodies[index], islands[bodies[index].island]
        if body.island == index:
            island.still_time = math.inf
        if body.awake:
            body.force = body.torque = ZERO
            body.calm, body.stale = island.calm, True
            body.still_time = body.still_time + dt if is_still(body, island.touching, dt) else 0.0
            island.still_time = min(island.still_time, body.still_time)
    for body in bodies:
        if body.awake and not is_dynamic(body):
            body.awake = body.velocity.length() + body.angular_velocity.length() > 0
        elif body.awake and sleeping and islands[body.island].still_time >= TIME_TO_SLEEP:
            body.awake = False
            body.velocity = body.angular_velocity = body.start_velocity = body.start_spin = ZERO


def end_step(state: State) -> None:
    settle(state.bodies, state.scratch.islands, state.dt, state.sleeping)
    check_for_blow_up(state)
