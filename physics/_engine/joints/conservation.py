"""Giving an articulation back the energy and the angular momentum that the method's errors took.

Its motion is split in two. One part is required: by its momenta if it is free, and by its motors
and kinematic anchors. The rest is scaled. Both parts obey the joints, so their sum does too.
"""

import math
from typing import NamedTuple

from physics._compile import Table, formula
from physics._engine.joints.rows import Joints, set_row
from physics._engine.joints.sparse import solve_articulation
from physics._engine.state.body import Body, inertia_of, is_dynamic
from physics._engine.state.joints import WORLD, Articulation
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.dynamics import kinetic_energy
from physics.mechanics.inertia import parallel_axis

# The factor by which the scaled energy may grow in a substep. At rest, there is only the solver's
# error to scale.
MAX_GAIN = 4.0


class Totals(NamedTuple):
    """An articulation, taken as one rigid body."""

    centre: Vec3
    velocity: Vec3
    angular_momentum: Vec3
    """About the centre."""
    inertia: Mat3


@formula
def totals_of(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> Totals:
    """An anchored articulation keeps no momentum. Its energy is that which its anchor sees."""
    centre, velocity, momentum, inertia = ZERO, ZERO, ZERO, IDENTITY * 0.0
    if articulation.anchored:
        for place in range(articulation.first_joint, articulation.stop_joint):
            joint = joints.table[joints.order[place]]
            for index in (joint.a, joint.b):
                if index != WORLD and not is_dynamic(bodies[index]):
                    velocity = bodies[index].velocity
        return Totals(centre, velocity, momentum, inertia)
    for place in range(articulation.first_link, articulation.stop_link):
        body = bodies[joints.links[place].body]
        centre += body.position * (body.mass / articulation.mass)
        velocity += body.velocity * (body.mass / articulation.mass)
    for place in range(articulation.first_link, articulation.stop_link):
        body = bodies[joints.links[place].body]
        own, arm = inertia_of(body), body.position - centre
        momentum += own @ body.angular_velocity + arm.cross(body.velocity - velocity) * body.mass
        inertia += parallel_axis(own, body.mass, arm)
    return Totals(centre, velocity, momentum, inertia)


@formula
def restore_conserved(
    joints: Joints, articulation: Articulation, bodies: Table[Body], angular_momentum: Vec3
) -> None:
    """``angular_momentum`` is that before the projection. The rows are as that has left them."""
    totals, spin, correction = totals_of(joints, articulation, bodies), ZERO, ZERO
    missing = -articulation.energy_error
    if not articulation.anchored:
        inverse = (totals.inertia / articulation.mass).inverse() / articulation.mass
        wanted = angular_momentum - articulation.momentum_error
        spin, correction = inverse @ wanted, inverse @ (wanted - totals.angular_momentum)
        missing -= correction.dot(wanted + totals.angular_momentum) / 2
    for place in range(articulation.first_link, articulation.stop_link):
        index = joints.links[place].body
        body, required = bodies[index], joints.bodies[index]
        body.velocity += correction.cross(body.position - totals.centre)
        body.angular_velocity += correction
        required.velocity = totals.velocity + spin.cross(body.position - totals.centre)
        required.angular_velocity = spin
    add_driven_motion(joints, articulation)
    scale_rest_of_motion(joints, articulation, bodies, missing)


@formula
def add_driven_motion(joints: Joints, articulation: Articulation) -> None:
    """Change the solver bodies as little as the rows that hold allow."""
    for index in range(articulation.start, articulation.stop):
        row = joints.rows[index]
        most = math.inf if row.is_free else 0.0
        set_row(row, row.bias, -most, most)
    solve_articulation(joints, articulation)


@formula
def scale_rest_of_motion(
    joints: Joints, articulation: Articulation, bodies: Table[Body], missing: float
) -> None:
    """The solver bodies have the required motion. The energies of the two parts simply add."""
    energy = 0.0
    for place in range(articulation.first_link, articulation.stop_link):
        index = joints.links[place].body
        body, required = bodies[index], joints.bodies[index]
        spin = body.axes @ (body.angular_velocity - required.angular_velocity)
        velocity = body.velocity - required.velocity
        energy += kinetic_energy(body.mass, velocity, body.local_inertia, spin)
    if energy == 0:
        return
    most = 1.0 if articulation.has_stopped else MAX_GAIN
    factor = math.sqrt(min(max(1 + missing / energy, 0.0), most)) - 1
    for place in range(articulation.first_link, articulation.stop_link):
        index = joints.links[place].body
        body, required = bodies[index], joints.bodies[index]
        body.velocity += (body.velocity - required.velocity) * factor
        body.angular_velocity += (body.angular_velocity - required.angular_velocity) * factor
