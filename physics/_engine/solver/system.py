"""The constraint system: copied from the world's tables before a solve, and back after it."""

from typing import NamedTuple

from physics._compile import Integers, Table, formula, kernel
from physics._engine.constraints.contact import (
    ContactConstraint,
    prepare_contact,
    store_contact,
    warm_start_contact,
)
from physics._engine.constraints.rolling import RollingConstraint
from physics._engine.constraints.row import MAX_LEVERAGE
from physics._engine.constraints.solver_body import SolverBody, load_body, store_body
from physics._engine.solver.islands import Island, Islands, island_of
from physics._engine.state.body import END, Body, is_dynamic, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO


class System(NamedTuple):
    """All that the iterations work on. The constraints are sorted by island."""

    bodies: Table[SolverBody]
    constraints: Table[ContactConstraint]
    rolling: Table[RollingConstraint]
    islands: Table[Island]
    articulations: Integers
    pairs: Integers
    """Those that the constraints came from. Only their bodies are loaded."""


def prepare_system(
    state: State, islands: Islands, *, speculative: bool = True, one_point: bool = False
) -> System:
    """One constraint for each contact. Without ``speculative``, only for those that touch.

    With ``one_point``, both bodies get their impulse at the same point, though there is a gap.
    """
    bodies = state.scratch.table(
        SolverBody, len(state.bodies) + 1
    )  # Joints need one for the world.
    constraints = state.scratch.table(ContactConstraint, state.contacts_used)
    rolling = state.scratch.table(RollingConstraint, len(islands.pairs) * state.has_rolling)
    system = System(
        bodies, constraints, rolling, islands.table, islands.articulations, islands.pairs
    )
    tables = state.bodies, state.pairs, state.contacts
    constraints.reuse(fill_system(*tables, speculative, one_point, system))
    if state.has_rolling:
        rolling.reuse(fill_rolling(state.bodies, system))
    return system


@kernel
def fill_system(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    speculative: bool,
    one_point: bool,
    system: System,
) -> int:
    """A counting sort by island. Returns the number of constraints."""
    for index in system.pairs:
        pair = pairs[index]
        size = pair.size if speculative else count_touching(pair, bodies, contacts)
        system.islands[island_of(pair, bodies)].stop += size
    count = 0
    for island in system.islands:
        size = island.stop
        island.start = island.stop = count
        island.pending = size > 0 or island.articulation != END
        count += size
    for index in system.pairs:
        pair = pairs[index]
        a, b, island = bodies[pair.a], bodies[pair.b], system.islands[island_of(pair, bodies)]
        load_body(system.bodies[pair.a], a)
        load_body(system.bodies[pair.b], b)
        for row in range(pair.first, pair.first + pair.size):
            if speculative or touches(contacts[row], a, b):
                constraint = system.constraints[island.stop]
                constraint.a, constraint.b = pair.a, pair.b
                constraint.pair, constraint.contact = index, row
                prepare_contact(constraint, contacts[row], a, b, one_point)
                island.stop += 1
    return count


@kernel
def fill_rolling(bodies: Table[Body], system: System) -> int:
    """Of two materials, the larger length applies. Returns the number of rolling constraints."""
    count = 0
    for island in system.islands:
        island.rolling_start = count
        for index in range(island.start, island.stop):
            contact = system.constraints[index]
            a, b = bodies[contact.a], bodies[contact.b]
            resistance = max(a.rolling_resistance, b.rolling_resistance)
            friction = max(a.spinning_friction, b.spinning_friction)
            if resistance == 0 and friction == 0:
                continue
            if count == 0 or system.rolling[count - 1].pair != contact.pair:
                rolling, count = system.rolling[count], count + 1
                rolling.a, rolling.b, rolling.pair = contact.a, contact.b, contact.pair
                rolling.rolling_resistance, rolling.spinning_friction = resistance, friction
                rolling.size = min(a.inner_radius, b.inner_radius)
                rolling.start, rolling.impulse = index, ZERO
            system.rolling[count - 1].stop = index + 1
        island.rolling_stop = count
    return count


@formula
def touches(contact: Contact, a: Body, b: Body) -> bool:
    return contact.gap < slop_of(a, b)


@formula
def count_touching(pair: Pair, bodies: Table[Body], contacts: Table[Contact]) -> int:
    count = 0
    for index in range(pair.first, pair.first + pair.size):
        count += touches(contacts[index], bodies[pair.a], bodies[pair.b])
    return count


@formula
def limit_impulse(constraint: ContactConstraint, a: Body, b: Body, islands: Table[Island]) -> None:
    """A kinematic body that crushes another against a wall would need an infinite impulse.

    The solver would then shoot the other out at any speed. With a limit, the two overlap.
    """
    driver, island = (b, islands[a.island]) if is_dynamic(a) else (a, islands[b.island])
    if driver.awake and not is_dynamic(driver) and driver.max_speed > 0:
        constraint.max_impulse = greatest_impulse(island, island.top_speed + driver.max_speed)


@formula
def greatest_impulse(island: Island, speed: float) -> float:
    """More than any contact should need, in an island that has no faster motion than ``speed``."""
    return MAX_LEVERAGE * island.body_count * island.greatest_mass * speed


@formula
def share_of_step(a: Body, b: Body, dt: float) -> float:
    """The part of the step whose forces a contact has to resist."""
    return max(a.substep if is_dynamic(a) else 0.0, b.substep if is_dynamic(b) else 0.0) / dt


@kernel
def warm_start(system: System, bodies: Table[Body], contacts: Table[Contact], dt: float) -> None:
    for constraint in system.constraints:
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        share = share_of_step(bodies[constraint.a], bodies[constraint.b], dt)
        warm_start_contact(constraint, contacts[constraint.contact], a, b, share)


@kernel
def store_impulses(
    system: System, bodies: Table[Body], contacts: Table[Contact], dt: float
) -> None:
    for constraint in system.constraints:
        share = share_of_step(bodies[constraint.a], bodies[constraint.b], dt)
        store_contact(constraint, contacts[constraint.contact], share)


@kernel
def store_velocities(system: System, bodies: Table[Body], pairs: Table[Pair]) -> None:
    for index in system.pairs:
        for body in (pairs[index].a, pairs[index].b):
            store_body(system.bodies[body], bodies[body])
