"""Removing overlap without adding velocity.

The solver is run once more on the same rows, with the bodies' velocities put aside. What it then
calls a velocity only moves the bodies for one step, and is thrown away.
"""

from physics._compile import Table, formula, kernel
from physics._engine.bodies import JUMP, SLOP, gap_after_moving, is_dynamic, slop_of
from physics._engine.contacts import find_contacts
from physics._engine.fetching import FOR_GAPS, prefetch_depths, prefetch_gaps, prefetch_moving
from physics._engine.focus import focus_on_stale, in_focus
from physics._engine.motion import note_travel, twist
from physics._engine.parting import part_whirled
from physics._engine.records import Body, Contact, Island, Pair, Row
from physics._engine.relaxation import Effort, solve
from physics._engine.reporting import log_stale_touches
from physics._engine.state import State
from physics._engine.whirling import mark_whirled
from physics.maths.vector import ZERO
from physics.mechanics.projection import correction, shares

# Of an old overlap, per step. All at once would overshoot, as the rows are only linear.
RECOVERY = 0.2
# Of the thinner body's thickness, per step: deeply buried bodies slide out and do not jump.
FASTEST_RECOVERY = 0.1
# Of the slop. An island with no larger fault than this is left alone.
NEGLIGIBLE = 0.1


@kernel
def update_gaps(bodies: Table[Body], contacts: Table[Contact], rows: Table[Row]) -> None:
    for index in range(len(rows)):
        prefetch_gaps(rows, index, bodies, contacts, FOR_GAPS)
        row = rows[index]
        contact = contacts[row.contact]
        contact.gap = gap_after_moving(contact, bodies[row.a], bodies[row.b])


@formula
def allowed_depth(pair: Pair, a: Body, b: Body) -> float:
    """Overlap made in this step goes at once, since that is where the body should have stopped."""
    fastest = FASTEST_RECOVERY * min(a.thickness, b.thickness)
    return pair.overlap - min(correction(pair.overlap, slop_of(a, b), RECOVERY), fastest)


@kernel
def aim_at_allowed_depth(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    rows: Table[Row],
    islands: Table[Island],
    dt: float,
) -> bool:
    any_fault = False
    for island in islands:
        for index in range(island.start, island.stop):
            prefetch_depths(rows, index, bodies, pairs, contacts)
            row = rows[index]
            a, b = bodies[row.a], bodies[row.b]
            excess = -contacts[row.contact].gap - allowed_depth(pairs[row.pair], a, b)
            row.target = excess / dt
            if excess > NEGLIGIBLE * slop_of(a, b):
                island.unsolved = any_fault = True
    return any_fault


@kernel
def put_velocities_aside(bodies: Table[Body], rows: Table[Row]) -> None:
    for body in bodies:
        if body.awake:
            body.start_velocity, body.start_spin = body.velocity, body.angular_velocity
            body.velocity = body.angular_velocity = ZERO
    for row in rows:
        row.normal_impulse, row.friction_impulse, row.friction = 0.0, ZERO, 0.0
        row.safe_mass = row.normal_mass


@kernel
def nudge(bodies: Table[Body], dt: float) -> None:
    for index in range(len(bodies)):
        prefetch_moving(bodies, index)
        body = bodies[index]
        if body.awake:
            body.shift, body.turn = body.velocity * dt, body.angular_velocity * dt
            body.velocity, body.angular_velocity = body.start_velocity, body.start_spin
            body.position += body.shift
            twist(body, body.turn)
            note_travel(body)


def push_to_targets(state: State, effort: Effort) -> None:
    put_velocities_aside(state.bodies, state.scratch.rows)
    solve(state, effort)
    nudge(state.bodies, state.dt)
    update_gaps(state.bodies, state.contacts, state.scratch.rows)


@kernel
def project_linearly(
    bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], slack: float, fraction: float
) -> None:
    """Shift each overlapping pair apart along its normal. Nothing turns, and no speed changes."""
    for pair in pairs:
        if pair.fresh:
            a, b, normal = bodies[pair.a], bodies[pair.b], contacts[pair.first].normal
            distance = correction(pair.overlap, slack, fraction)
            share_a, share_b = shares(distance, a.inverse_mass, b.inverse_mass)
            for body, shift in ((a, normal * -share_a), (b, normal * share_b)):
                if is_dynamic(body):
                    body.position += shift
                    body.travel += JUMP  # These contacts were found with no margin: do not reuse.


def remove_overlaps(state: State, effort: Effort) -> None:
    rows, islands, touching = state.scratch.rows, state.scratch.islands, in_focus(state).pairs
    whirled = mark_whirled(state.bodies, state.pairs, touching)
    if aim_at_allowed_depth(state.bodies, state.pairs, state.contacts, rows, islands, state.dt):
        push_to_targets(state, effort)
        whirled |= mark_whirled(state.bodies, state.pairs, touching)
    if whirled:  # The rows cannot be trusted for these, so look at where they really are.
        log_stale_touches(state)
        focus_on_stale(state)
        find_contacts(state, 0.0, False, False)
        part_whirled(state, NEGLIGIBLE * SLOP)
