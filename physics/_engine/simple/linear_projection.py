"""Linear projection: moving overlapped bodies apart along their normal, with no rotation."""

from physics._compile import Integers, Table, kernel
from physics._engine.stages import stage
from physics._engine.state.body import Body, invalidate_contacts, is_dynamic
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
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
