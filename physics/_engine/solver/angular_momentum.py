"""Keeping the angular momentum of a free island while its positions are corrected.

A body that is moved sideways takes its momentum with it, and that changes the angular momentum. An
equal change of the spin of all the island's bodies gives the difference back. If that adds kinetic
energy, the motion within the island is scaled down, which changes neither momentum.
"""

from physics._compile import Record, Table, formula, kernel
from physics._engine.solver.islands import Islands
from physics._engine.solver.system import System
from physics._engine.state.body import Body, inertia_of
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.dynamics import kinetic_energy
from physics.mechanics.inertia import parallel_axis

# A fraction. A smaller gain is left, since the scaling changes velocities with no contact impulse.
ENERGY_TOLERANCE = 1e-3


class Totals(Record):
    """One for each island, taken as a whole."""

    free: bool  # The correction moves it, and no immovable body takes part in that.
    mass: float
    centre: Vec3  # Of mass. The correction does not move it.
    velocity: Vec3  # Of that centre
    momentum: Vec3  # The angular momentum before the correction
    energy: float  # The kinetic energy before it, as seen from the centre

    # After the correction
    new_momentum: Vec3
    new_energy: float
    own_inertia: Mat3  # The sum of the bodies' own
    inertia: Mat3  # About the centre


@kernel
def note_angular_momentum(
    system: System, islands: Islands, bodies: Table[Body], totals: Table[Totals]
) -> bool:
    """Call this when the pseudo-velocities are solved. Returns whether any island is free."""
    any_free = False
    for number in range(len(islands.table)):
        island, total = islands.table[number], totals[number]
        total.free, total.mass, total.energy, total.new_energy = False, 0.0, 0.0, 0.0
        total.centre = total.velocity = total.momentum = total.new_momentum = ZERO
        total.own_inertia = total.inertia = IDENTITY * 0.0
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            if constraint.normal_impulse > 0:
                a, b = system.bodies[constraint.a], system.bodies[constraint.b]
                total.free = a.inverse_mass > 0 and b.inverse_mass > 0
                if not total.free:
                    break
        total.free &= not island.anchored
        any_free |= total.free
    for index in islands.bodies[: len(islands.bodies) * any_free]:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.mass += body.mass
            total.centre += (body.position - total.centre) * (body.mass / total.mass)
            total.velocity += (body.velocity - total.velocity) * (body.mass / total.mass)
    for index in islands.bodies[: len(islands.bodies) * any_free]:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.momentum += angular_momentum(body, total)
            total.energy += energy_of(body, total)
    return any_free


@kernel
def restore_angular_momentum(islands: Islands, bodies: Table[Body], totals: Table[Totals]) -> None:
    for index in islands.bodies:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            total.new_momentum += angular_momentum(body, total)
            total.own_inertia += inertia_of(body)
            total.inertia += parallel_axis(
                inertia_of(body), body.mass, body.position - total.centre
            )
    for index in islands.bodies:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free:
            lost = total.momentum - total.new_momentum
            body.angular_velocity += spin_for(lost, total.own_inertia, total.mass)
            total.new_energy += energy_of(body, total)
    for index in islands.bodies:
        body, total = bodies[index], totals[bodies[index].island]
        if total.free and total.new_energy > total.energy * (1 + ENERGY_TOLERANCE):
            remove_excess_energy(body, total)


@formula
def remove_excess_energy(body: Body, total: Totals) -> None:
    """Scale the body's motion relative to the rigid rotation that has the island's momentum."""
    spin = spin_for(total.momentum, total.inertia, total.mass)
    velocity = total.velocity + spin.cross(body.position - total.centre)
    rigid, factor = total.momentum.dot(spin) / 2, 0.0
    if total.energy > rigid:
        factor = sqrt((total.energy - rigid) / (total.new_energy - rigid))
    body.velocity = velocity + (body.velocity - velocity) * factor
    body.angular_velocity = spin + (body.angular_velocity - spin) * factor


@formula
def spin_for(momentum: Vec3, inertia: Mat3, mass: float) -> Vec3:
    """Both are divided by the mass first, so that the determinant cannot overflow."""
    return (inertia / mass).inverse() @ (momentum / mass)


@formula
def angular_momentum(body: Body, total: Totals) -> Vec3:
    orbit = (body.position - total.centre).cross((body.velocity - total.velocity) * body.mass)
    return orbit + inertia_of(body) @ body.angular_velocity


@formula
def energy_of(body: Body, total: Totals) -> float:
    velocity = body.velocity - total.velocity
    return kinetic_energy(body.mass, velocity, inertia_of(body), body.angular_velocity)
