"""Linear projection: moving overlapped bodies apart along their normal, with no rotation."""

import numpy as np

from physics._compile import Integers, Table, formula, kernel
from physics._engine.integration import Displacement
from physics._engine.stages import stage
from physics._engine.state.body import Body, invalidate_contacts, is_dynamic, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO
from physics.mechanics.projection import correction, shares


@stage
def project_linearly(state: State, updated: Integers, slack: float, fraction: float) -> None:
    """The position correction of ``Simple``."""
    project_pairs(state.bodies, state.pairs, state.contacts, updated, slack, fraction)


@kernel
def project_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    updated: Integers,
    slack: float,
    fraction: float,
) -> None:
    """Shift each overlapping pair apart along its normal. No velocity changes."""
    for index in updated:
        pair = pairs[index]
        if pair.size > 0:
            a, b, normal = bodies[pair.a], bodies[pair.b], contacts[pair.first].normal
            distance = correction(pair.depth, slack, fraction)
            share_a, share_b = shares(distance, a.inverse_mass, b.inverse_mass)
            for body, translation in ((a, normal * -share_a), (b, normal * share_b)):
                if is_dynamic(body):
                    body.position += translation
                    invalidate_contacts(body)


def project_with_blocking(state: State, updated: Integers, slack: float) -> None:
    """Remove all of each overlap, but push no body into a static or kinematic one.

    If the masses alone decided, a heavy box would push a light ball into the floor.
    """
    moved = state.scratch.table(Displacement, len(state.bodies))
    blocked = np.zeros(len(state.bodies), np.int64)
    project_unblocked(state.bodies, state.pairs, state.contacts, updated, slack, blocked, moved)


@kernel
def project_unblocked(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    updated: Integers,
    slack: float,
    blocked: Integers,
    moved: Table[Displacement],
) -> None:
    """Plan the translations, see which bodies they would push into a wall, and plan again."""
    plan_translations(bodies, pairs, contacts, updated, slack, blocked, moved)
    mark_blocked(bodies, pairs, contacts, moved, blocked)
    plan_translations(bodies, pairs, contacts, updated, slack, blocked, moved)
    for index in range(len(bodies)):
        bodies[index].position += moved[index].translation
    for index in updated:  # These contacts were found with no speculative margin.
        pair = pairs[index]
        for body in (bodies[pair.a], bodies[pair.b]):
            if pair.size > 0 and is_dynamic(body):
                invalidate_contacts(body)


@formula
def plan_translations(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    updated: Integers,
    slack: float,
    blocked: Integers,
    moved: Table[Displacement],
) -> None:
    """If only one body of a pair is blocked, the other moves the whole distance."""
    for displacement in moved:
        displacement.translation = displacement.rotation = ZERO
    for index in updated:
        pair = pairs[index]
        if pair.size > 0 and pair.depth > slack:
            a, b, normal = bodies[pair.a], bodies[pair.b], contacts[pair.first].normal
            weight_a = 0.0 if blocked[pair.a] > blocked[pair.b] else a.inverse_mass
            weight_b = 0.0 if blocked[pair.b] > blocked[pair.a] else b.inverse_mass
            share_a, share_b = shares(correction(pair.depth, slack, 1.0), weight_a, weight_b)
            moved[pair.a].translation -= normal * share_a
            moved[pair.b].translation += normal * share_b


@formula
def mark_blocked(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    moved: Table[Displacement],
    blocked: Integers,
) -> None:
    """Mark the bodies that are not dynamic, and each body that would be moved into one of them."""
    for index in range(len(bodies)):
        blocked[index] = not is_dynamic(bodies[index])
    for pair in pairs:
        a, b = bodies[pair.a], bodies[pair.b]
        if pair.size > 0 and not (is_dynamic(a) and is_dynamic(b)):
            approach = moved[pair.a].translation - moved[pair.b].translation
            for index in range(pair.first, pair.first + pair.size):
                contact = contacts[index]
                if approach.dot(contact.normal) > max(contact.gap, 0.0) + slop_of(a, b):
                    blocked[pair.a] = blocked[pair.b] = True
