"""Hints that load what a loop will need next. They change no result.

A large world's tables do not fit the processor's cache, and its bodies are visited in no order
that it can guess. Left to itself it would spend much of a step waiting for them. To load more than
a loop reads is as bad, so each hint names its fields.
"""

from physics._compile import Integers, Span, Table, formula, inlined_formula, prefetch
from physics._engine.records import Body, Contact, Pair, Row, Trend
from physics.broadphase.pairs import pair_of_key

# Rows. Far enough for a fetch to arrive in time, and near enough for it still to be there.
AHEAD = 8
# Bodies. So few fit a level 2 cache with all their contacts, and hints would only cost them 5%.
FEW = 128

# Parts of a body.
FOR_SWEEPS = Body.span("inverse_inertia", "angular_velocity")
FOR_FILTERS = Body.span("inverse_mass", "trigger")
FOR_FLIGHT = Body.span("inverse_mass", "position")
FOR_SOLID = Body.span("inverse_mass", "half_size")
FOR_CONTACTS = Body.span("inverse_mass", "margin")
FOR_SLOP = Body.span("thickness", "thickness")
FOR_GAPS = Body.span("shift", "turn")
FOR_TARGETS = Body.span("shift", "dynamic_friction")
FOR_LAYERS = Body.span("layer", "ignores")
FOR_MOVING = Body.span("inverse_inertia", "local_inverse_inertia")

CONTACT_PLACE = Contact.span("normal", "gap")
PAIR_HEAD, PAIR_OVERLAP = Pair.span("a", "logged"), Pair.span("overlap", "overlap")
ROW_HEAD, WHOLE_ROW = Row.span("a", "friction"), Row.span("a", "friction_impulse")
WHOLE_PAIR, WHOLE_TREND = Pair.span("a", "impact_speed"), Trend.span("impulse", "heading_effect")


@inlined_formula
def prefetch_moving(bodies: Table[Body], index: int) -> None:
    """For a loop over the bodies that does so much with each that it needs to look less far."""
    if len(bodies) > FEW:
        prefetch(bodies, index + AHEAD // 2, FOR_MOVING)


@formula
def prefetch_rows(rows: Table[Row], index: int, direction: int, bodies: Table[Body]) -> None:
    """For a loop that is at ``index``, and whose ``direction`` is 1 or -1."""
    coming = index + direction * AHEAD
    if len(bodies) > FEW and 0 <= coming < len(rows):
        prefetch(rows, coming + direction * 2 * AHEAD, WHOLE_ROW)
        prefetch(bodies, rows[coming].a, FOR_SWEEPS)
        prefetch(bodies, rows[coming].b, FOR_SWEEPS)


@formula
def prefetch_trends(
    trends: Table[Trend], rows: Table[Row], index: int, bodies: Table[Body]
) -> None:
    if len(bodies) > FEW:
        prefetch(trends, index + 2 * AHEAD, WHOLE_TREND)
        prefetch_rows(rows, index, 1, bodies)


@inlined_formula
def prefetch_keyed(keys: Integers, index: int, bodies: Table[Body]) -> None:
    if len(bodies) > FEW and index + 4 * AHEAD < len(keys):
        for body in pair_of_key(keys[index + 4 * AHEAD]):
            prefetch(bodies, body, FOR_FILTERS)
            prefetch(bodies, body, FOR_LAYERS)


@formula
def prefetch_pairs(pairs: Table[Pair], chosen: Integers, index: int, bodies: Table[Body]) -> None:
    if len(bodies) > FEW and index + 2 * AHEAD < len(chosen):
        prefetch(pairs, chosen[index + 2 * AHEAD], WHOLE_PAIR)
        coming, before = pairs[chosen[index + AHEAD]], pairs[chosen[index + AHEAD - 1]]
        prefetch(bodies, coming.b, FOR_CONTACTS)
        if coming.a != before.a:
            prefetch(bodies, coming.a, FOR_CONTACTS)


@inlined_formula
def prefetch_ends(
    pairs: Table[Pair], chosen: Integers, index: int, bodies: Table[Body], of_bodies: Span
) -> None:
    """For a loop over scattered pairs that does little with each, and so must look further."""
    if len(bodies) > FEW and index + 6 * AHEAD < len(chosen):
        prefetch(pairs, chosen[index + 6 * AHEAD], PAIR_HEAD)
        coming = pairs[chosen[index + 3 * AHEAD]]
        prefetch(bodies, coming.a, of_bodies)
        prefetch(bodies, coming.b, of_bodies)


@inlined_formula
def prefetch_touching(
    pairs: Table[Pair],
    chosen: Integers,
    index: int,
    bodies: Table[Body],
    contacts: Table[Contact],
    of_bodies: Span,
) -> None:
    """For a loop over pairs that have contacts, which are scattered through their table."""
    if len(bodies) > FEW and index + 2 * AHEAD < len(chosen):
        prefetch(pairs, chosen[index + 2 * AHEAD], WHOLE_PAIR)
        coming = pairs[chosen[index + AHEAD]]
        prefetch(contacts, coming.first, CONTACT_PLACE)
        prefetch(bodies, coming.a, of_bodies)
        prefetch(bodies, coming.b, of_bodies)


@inlined_formula
def prefetch_gaps(
    rows: Table[Row], index: int, bodies: Table[Body], contacts: Table[Contact], of_bodies: Span
) -> None:
    coming = index + 2 * AHEAD
    if len(bodies) > FEW and coming < len(rows):
        prefetch(rows, coming + 2 * AHEAD, ROW_HEAD)
        prefetch(contacts, rows[coming].contact, CONTACT_PLACE)
        prefetch(bodies, rows[coming].a, of_bodies)
        prefetch(bodies, rows[coming].b, of_bodies)


@inlined_formula
def prefetch_depths(
    rows: Table[Row], index: int, bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact]
) -> None:
    prefetch_gaps(rows, index, bodies, contacts, FOR_SLOP)
    if len(bodies) > FEW and index + 2 * AHEAD < len(rows):
        prefetch(pairs, rows[index + 2 * AHEAD].pair, PAIR_OVERLAP)
