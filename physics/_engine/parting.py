"""Linear projection for bodies that have whirled into others, which spares whatever lies behind.

Shared by mass alone, the push from a heavy box would drive a light ball into the floor.
"""

import numpy as np

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import JUMP, is_dynamic, slop_of
from physics._engine.records import Body, Contact, Pair
from physics._engine.state import State
from physics.maths.vector import ZERO
from physics.mechanics.projection import correction, shares


@formula
def plan_shifts(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    slack: float,
    propped: Integers,
) -> None:
    """A propped body leaves all of the giving way to its partner, if that is free to go."""
    for body in bodies:
        body.shift = ZERO
    for pair in pairs:
        if pair.fresh and pair.overlap > slack:
            a, b, normal = bodies[pair.a], bodies[pair.b], contacts[pair.first].normal
            give_a = 0.0 if propped[pair.a] > propped[pair.b] else a.inverse_mass
            give_b = 0.0 if propped[pair.b] > propped[pair.a] else b.inverse_mass
            share_a, share_b = shares(correction(pair.overlap, slack, 1.0), give_a, give_b)
            a.shift -= normal * share_a
            b.shift += normal * share_b


@formula
def mark_propped(
    bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], propped: Integers
) -> None:
    """Mark what cannot be pushed, and each body whose shift would take it into such a one."""
    for index in range(len(bodies)):
        propped[index] = not is_dynamic(bodies[index])
    for pair in pairs:
        a, b = bodies[pair.a], bodies[pair.b]
        if pair.size > 0 and not (is_dynamic(a) and is_dynamic(b)):
            for index in range(pair.first, pair.first + pair.size):
                contact = contacts[index]
                if (a.shift - b.shift).dot(contact.normal) > max(contact.gap, 0.0) + slop_of(a, b):
                    propped[pair.a] = propped[pair.b] = True


@kernel
def shift_apart(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    slack: float,
    propped: Integers,
) -> None:
    plan_shifts(bodies, pairs, contacts, slack, propped)
    mark_propped(bodies, pairs, contacts, propped)
    plan_shifts(bodies, pairs, contacts, slack, propped)
    for body in bodies:
        body.position += body.shift
    for pair in pairs:
        if pair.fresh:  # These contacts were found with no margin: do not reuse.
            for body in (bodies[pair.a], bodies[pair.b]):
                body.travel += JUMP if is_dynamic(body) else 0.0


def part_whirled(state: State, slack: float) -> None:
    propped = np.zeros(len(state.bodies), np.int64)
    shift_apart(state.bodies, state.pairs, state.contacts, slack, propped)
