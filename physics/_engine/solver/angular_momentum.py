"""Keeping the angular momentum of a free island while its positions are corrected.

A body that is moved sideways takes its momentum with it, and that changes the angular momentum. An
equal change of the spin of all the island's bodies gives the difference back.
"""

from physics._compile import Record, Table, formula, kernel
from physics._engine.solver.islands import Islands
from physics._engine.solver.system import System
from physics._engine.state.body import Body
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.inertia import world_inertia


class Totals(Record):
    """One for each island, taken as a whole."""

    free: bool  # The correction moves it, and no immovable body takes part in that.
    mass: float
    centre: Vec3  # Of mass. The correction does not move it.
    inertia: Mat3  # The sum of the bodies' own
    lost: Vec3  # The angular momentum before the correction, less that after it


@kernel
def note_angular_momentum(
    system: System, islands: Islands, bodies: Table[Body], totals: Table[Totals]
) -> bool:
    """Call this when the pseudo-velocities are solved. Returns whether any island is free."""
    any_free = False
    for number in range(len(islands.table)):
        island, total = islands.table[number], totals[number]
        total.free, total.mass, total.centre, total.lost = False, 0.0, ZERO, ZERO
        total.inertia = IDENTITY * 0.0
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            if constraint.normal_impulse > 0:
                a, b = system.bodies[constraint.a], system.bodies[constraint.b]
                total.free = a.inverse_mass > 0 and b.inverse_mass > 0
                if not total.free:
                    break
        any_free |= total.free
    for index in islands.bodies[: len(islands.bodies) * any_free]:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.mass += body.mass
            total.centre += (body.position - total.centre) * (body.mass / total.mass)
    for index in islands.bodies[: len(islands.bodies) * any_free]:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.lost += angular_momentum(body, total.centre)
    return any_free


@kernel
def restore_angular_momentum(islands: Islands, bodies: Table[Body], totals: Table[Totals]) -> None:
    for index in islands.bodies:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.lost -= angular_momentum(body, total.centre)
            total.inertia += inertia_of(body)
    for index in islands.bodies:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            body.angular_velocity += (total.inertia / total.mass).inverse() @ (
                total.lost / total.mass
            )


@formula
def inertia_of(body: Body) -> Mat3:
    return world_inertia(body.orientation.to_matrix(), body.local_inertia)


@formula
def angular_momentum(body: Body, centre: Vec3) -> Vec3:
    orbit = (body.position - centre).cross(body.velocity * body.mass)
    return orbit + inertia_of(body) @ body.angular_velocity
