"""From contacts to the rows that a solver works on, island by island, and back."""

from physics._compile import Integers, Table, formula, inlined_formula, kernel
from physics._engine.bodies import apply_impulse, slop_of
from physics._engine.fetching import FOR_FILTERS, prefetch_rows, prefetch_touching
from physics._engine.focus import in_focus
from physics._engine.islands import island_of_pair
from physics._engine.records import Body, Contact, Island, Pair, Row
from physics._engine.state import State
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, across, perpendicular
from physics.mechanics.friction import mixed_friction
from physics.mechanics.impulse import effective_mass, point_response


@inlined_formula
def responses(row: Row, a: Body, b: Body, direction: Vec3) -> tuple[Vec3, Vec3]:
    of_a = point_response(a.inverse_mass, a.inverse_inertia, row.arm_a, direction)
    return of_a, point_response(b.inverse_mass, b.inverse_inertia, row.arm_b, direction)


@inlined_formula
def tangent_mass(row: Row, a: Body, b: Body) -> float:
    """The least effective mass in any direction along the surface.

    With a mass for each tangent, friction would not oppose the slip exactly and bodies would veer.
    """
    u = perpendicular(row.normal)
    v = row.normal.cross(u)
    a_u, b_u = responses(row, a, b, u)
    a_v, b_v = responses(row, a, b, v)
    uu, uv, vv = (a_u + b_u).dot(u), (a_u + b_u).dot(v), (a_v + b_v).dot(v)
    return 2 / (uu + vv + sqrt((uu - vv) * (uu - vv) + 4 * uv * uv))


@inlined_formula
def fill_row(row: Row, contact: Contact, a: Body, b: Body) -> None:
    row.normal, row.arm_a, row.arm_b = contact.normal, contact.arm_a, contact.arm_b
    of_a, of_b = responses(row, a, b, row.normal)
    row.normal_mass = effective_mass(of_a, of_b, row.normal)
    row.tangent_mass = tangent_mass(row, a, b)
    row.coupling = across(of_a + of_b, row.normal) * row.tangent_mass
    # Friction at an off-centre point also moves it along the normal, by up to this ratio. Past 1
    # each sweep would overshoot by more than it mends, and the solver would go round in circles.
    grip = mixed_friction(a.static_friction, b.static_friction)
    feedback = grip * row.coupling.length() * row.normal_mass / row.tangent_mass
    row.safe_mass = row.normal_mass / max(1.0, 0.5 + feedback)
    row.normal_impulse, row.friction_impulse, row.preload = 0.0, ZERO, 0.0


@formula
def touches(contact: Contact, a: Body, b: Body) -> bool:
    return contact.gap < slop_of(a, b)


@formula
def count_touching(pair: Pair, bodies: Table[Body], contacts: Table[Contact]) -> int:
    count = 0
    for index in range(pair.first, pair.first + pair.size):
        count += touches(contacts[index], bodies[pair.a], bodies[pair.b])
    return count


@kernel
def fill_rows(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    chosen: Integers,
    only_touching: bool,
    islands: Table[Island],
    rows: Table[Row],
) -> int:
    """A counting sort by island. Returns the number of rows."""
    for island in islands:
        island.stop = 0
    for index in chosen:
        pair = pairs[index]
        if pair.active:
            size = count_touching(pair, bodies, contacts) if only_touching else pair.size
            islands[island_of_pair(bodies, pair)].stop += size
    count = 0
    for island in islands:
        size = island.stop
        island.start, island.stop, island.unsolved = count, count, size > 0
        count += size
    for place in range(len(chosen)):
        prefetch_touching(pairs, chosen, place, bodies, contacts, FOR_FILTERS)
        index = chosen[place]
        pair = pairs[index]
        if pair.active:
            a, b, island = bodies[pair.a], bodies[pair.b], islands[island_of_pair(bodies, pair)]
            for contact in range(pair.first, pair.first + pair.size):
                if only_touching and not touches(contacts[contact], a, b):
                    continue
                row = rows[island.stop]
                row.a, row.b, row.pair, row.contact = pair.a, pair.b, index, contact
                fill_row(row, contacts[contact], a, b)
                island.stop += 1
    return count


def gather_rows(state: State, only_touching: bool = False) -> Table[Row]:
    """The contacts of the active pairs. An impact takes no time, so it wants only touching ones."""
    bodies, pairs, contacts = state.bodies, state.pairs, state.contacts
    rows, islands, chosen = state.scratch.rows, state.scratch.islands, in_focus(state).pairs
    rows.reuse(state.contacts_used)
    rows.reuse(fill_rows(bodies, pairs, contacts, chosen, only_touching, islands, rows))
    return rows


@inlined_formula
def push_apart(row: Row, a: Body, b: Body, impulse: Vec3) -> None:
    """Newton's third law: b gets the impulse, and a its opposite."""
    apply_impulse(a, -impulse, row.arm_a)
    apply_impulse(b, impulse, row.arm_b)


@formula
def total_impulse(row: Row) -> Vec3:
    return row.normal * (row.normal_impulse + row.preload) + row.friction_impulse


@kernel
def recall_impulses(bodies: Table[Body], contacts: Table[Contact], rows: Table[Row]) -> None:
    """Warm starting: a resting contact needs the same impulse as last step, so begin there."""
    for index in range(len(rows)):
        prefetch_rows(rows, index, 1, bodies)
        row = rows[index]
        a, b = bodies[row.a], bodies[row.b]
        contact = contacts[row.contact]
        row.normal_impulse = contact.normal_impulse
        # No sweep would take the old friction back on ice, or where nothing presses any more.
        grips = row.friction > 0 and row.normal_impulse > 0
        row.friction_impulse = contact.friction_impulse if grips else ZERO
        push_apart(row, a, b, total_impulse(row))


@kernel
def remember_impulses(contacts: Table[Contact], rows: Table[Row]) -> None:
    for row in rows:
        contact = contacts[row.contact]
        contact.normal_impulse, contact.friction_impulse = row.normal_impulse, row.friction_impulse
