"""Impacts, resolved in the order in which they happen within a step."""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.bodies import JUMP, gap_at, is_dynamic, refresh, relative_velocity, slop_of
from physics._engine.fetching import FOR_FLIGHT, prefetch_touching
from physics._engine.focus import focus_on_impacts, in_focus
from physics._engine.islands import link_islands
from physics._engine.lookahead import BOUNCE_SPEED, SWIFT, first_arrival, is_lively, whirl_rate
from physics._engine.records import Body, Contact, Island, Pair, Row, Touch
from physics._engine.relaxation import Effort, solve
from physics._engine.rows import gather_rows, push_apart, total_impulse
from physics._engine.state import State
from physics._engine.watching import note_waypoints
from physics.maths.vector import ZERO
from physics.mechanics.friction import mixed_friction
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import arrival, position_after, velocity_after
from physics.mechanics.tumbling import tumble


@formula
def next_impact(
    pair: Pair, a: Body, b: Body, contacts: Table[Contact], dt: float
) -> tuple[float, float]:
    """A time and a speed. A pair that only lands, and gently, is left to the resting contacts."""
    start, stop = pair.first, pair.first + pair.size
    if not is_lively(a, b, dt):
        swift = max(SWIFT * min(a.thickness, b.thickness) / dt, BOUNCE_SPEED)
        if first_arrival(contacts, start, stop, a, b, swift)[0] >= dt:
            return math.inf, 0.0
    # A gentler corner may come first, and the body must not fly through it to the swift one.
    return first_arrival(contacts, start, stop, a, b, BOUNCE_SPEED)


@kernel
def time_impacts(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen_bodies: Integers,
    chosen_pairs: Integers,
    dt: float,
) -> bool:
    """Note when each pair, and each body, is next struck. Is any, within the step?"""
    for index in chosen_bodies:
        bodies[index].next_impact = math.inf
    any_impact = False
    for index in range(len(chosen_pairs)):
        prefetch_touching(pairs, chosen_pairs, index, bodies, contacts, FOR_FLIGHT)
        pair = pairs[chosen_pairs[index]]
        if pair.fresh:
            a, b = bodies[pair.a], bodies[pair.b]
            pair.impact_time, pair.impact_speed = next_impact(pair, a, b, contacts, dt)
        if pair.impact_time < dt:
            any_impact = True
            for body in (bodies[pair.a], bodies[pair.b]):
                if is_dynamic(body):
                    body.next_impact = min(body.next_impact, pair.impact_time)
    return any_impact


@formula
def fly_to(body: Body, time: float) -> None:
    wait = time - body.clock
    body.position = position_after(body.position, body.velocity, body.acceleration, wait)
    body.velocity = velocity_after(body.velocity, body.acceleration, wait)
    body.orientation, body.angular_velocity = tumble(
        body.orientation,
        body.angular_velocity,
        body.local_inertia,
        body.local_inverse_inertia,
        wait,
    )
    body.clock, body.awake, body.still_time = time, True, 0.0
    body.travel += JUMP
    refresh(body)


@formula
def bring_to(contact: Contact, a: Body, b: Body, time: float) -> None:
    """A point that was resting has sunk a little by now, in free fall. It must not bounce."""
    contact.gap, rate = gap_at(contact, a, b, time)
    _, speed = arrival(contact.gap, rate, (b.acceleration - a.acceleration).dot(contact.normal))
    struck = rate < 0 and speed > BOUNCE_SPEED
    contact.bounce = mixed_restitution(a.restitution, b.restitution) if struck else 0.0


@kernel
def fly_to_earliest(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen_bodies: Integers,
    chosen_pairs: Integers,
    dt: float,
) -> None:
    """Activate each impact that is the first for both its bodies, and bring them to that moment."""
    for index in chosen_pairs:
        pair = pairs[index]
        if pair.impact_time < dt:
            a, b = bodies[pair.a], bodies[pair.b]
            # Impacts within the slop of each other act together, so a flat landing stays flat.
            lateness = pair.impact_time - min(a.next_impact, b.next_impact)
            if lateness * pair.impact_speed < slop_of(a, b):
                pair.active = True
                a.stale, b.stale = is_dynamic(a), is_dynamic(b)
    for index in chosen_pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if not (a.stale or b.stale) or pair.size == 0:
            continue
        # A crate on the floor must meet a blow as solidly as the floor behind it does.
        bracing = not (is_dynamic(a) and is_dynamic(b)) and whirl_rate(a, b, dt) == 0
        if pair.active or bracing:
            time = pair.impact_time if pair.active else min(a.next_impact, b.next_impact)
            pair.active = True
            for row in range(pair.first, pair.first + pair.size):
                bring_to(contacts[row], a, b, time)
    for index in chosen_bodies:
        if bodies[index].stale:
            fly_to(bodies[index], bodies[index].next_impact)


@kernel
def aim_compression(bodies: Table[Body], contacts: Table[Contact], rows: Table[Row]) -> None:
    for row in rows:
        a, b, contact = bodies[row.a], bodies[row.b], contacts[row.contact]
        row.target = 0.0
        row.friction = mixed_friction(a.dynamic_friction, b.dynamic_friction)
        contact.velocity_before = relative_velocity(a, b, row.arm_a, row.arm_b)


@formula
def work_done(
    bodies: Table[Body], contacts: Table[Contact], rows: Table[Row], island: Island
) -> float:
    """The energy that a phase gave the bodies: each impulse times its point's mean velocity."""
    work = 0.0
    for index in range(island.start, island.stop):
        row = rows[index]
        contact = contacts[row.contact]
        velocity = relative_velocity(bodies[row.a], bodies[row.b], row.arm_a, row.arm_b)
        work += total_impulse(row).dot(contact.velocity_before + velocity) / 2
        contact.velocity_before = velocity
    return work


@formula
def borrowed_energy(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    rows: Table[Row],
    island: Island,
) -> float:
    """What a resting body gained by sinking in this step, and will cost to lift again."""
    most = 0.0
    for index in range(island.start, island.stop):
        row = rows[index]
        a, b = bodies[row.a], bodies[row.b]
        sunk = -contacts[row.contact].gap - pairs[row.pair].overlap
        pull = (a.acceleration - b.acceleration).dot(row.normal)
        most = max(most, max(sunk, 0.0) * pull / (a.inverse_mass + b.inverse_mass))
    return most


@kernel
def aim_expansion(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    rows: Table[Row],
    islands: Table[Island],
    log: Table[Touch],
) -> None:
    """Poisson's rule: give back e times the impulse of the compression.

    Newton's rule, which reverses the velocity, can create energy when there is friction.
    """
    for island in islands:
        if island.stop > island.start:
            island.absorbed, island.unsolved = -work_done(bodies, contacts, rows, island), True
            island.absorbed -= borrowed_energy(bodies, pairs, contacts, rows, island)
    for index in range(len(rows)):
        row, touch = rows[index], log[len(log) - len(rows) + index]
        a, b = bodies[row.a], bodies[row.b]
        touch.a, touch.b, touch.point = row.a, row.b, a.position + row.arm_a
        touch.normal, touch.impulse = row.normal, total_impulse(row)
        touch.depth, touch.time = 0.0, max(a.clock, b.clock)
        row.preload = contacts[row.contact].bounce * row.normal_impulse
        row.normal_impulse, row.friction_impulse = 0.0, ZERO
        push_apart(row, a, b, total_impulse(row))


@kernel
def cap_expansion(
    bodies: Table[Body],
    contacts: Table[Contact],
    rows: Table[Row],
    islands: Table[Island],
    log: Table[Touch],
) -> None:
    """Friction that reverses can still return more energy than was absorbed. Scale that down."""
    for island in islands:
        returned = work_done(bodies, contacts, rows, island) if island.stop > island.start else 0.0
        absorbed = max(island.absorbed, 0.0)
        share = absorbed / returned if returned > absorbed else 1.0
        for index in range(island.start, island.stop):
            row = rows[index]
            push_apart(row, bodies[row.a], bodies[row.b], total_impulse(row) * (share - 1))
            log[len(log) - len(rows) + index].impulse += total_impulse(row) * share


def resolve_earliest_impacts(state: State, effort: Effort) -> bool:
    """One round. False if nothing is left to strike within this step."""
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    if not time_impacts(bodies, pairs, contacts, *in_focus(state), state.dt):
        return False
    focus = focus_on_impacts(state)
    fly_to_earliest(bodies, pairs, contacts, *focus, state.dt)
    if state.waypoints is not None:
        note_waypoints(bodies, state.waypoints)
    link_islands(bodies, pairs, *focus, False)
    rows, islands = gather_rows(state, only_touching=True), state.scratch.islands
    state.impacts.reuse(len(state.impacts) + len(rows))

    aim_compression(bodies, contacts, rows)
    solve(state, effort)
    aim_expansion(bodies, pairs, contacts, rows, islands, state.impacts)
    solve(state, effort)
    cap_expansion(bodies, contacts, rows, islands, state.impacts)
    return True
