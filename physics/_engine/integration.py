"""Integration: forces change the velocities (``add_forces``), and those the poses (``move``)."""

from physics._compile import Integers, Table, formula, inlined_formula, kernel
from physics._engine.blow_up import check_for_blow_up
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, update_axes_and_inertia
from physics._engine.state.state import State
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.dynamics import linear_acceleration, spin_energy
from physics.mechanics.integrators import drift, kick
from physics.mechanics.kinematics import orientation_after
from physics.mechanics.tumbling import tumble


@stage
def begin_step(state: State) -> None:
    state.impulse_log.reuse(0)
    if state.waypoints is not None:
        state.waypoints.resize(0)
    reset_bodies(state.bodies, state.gravity, state.dt)
    check_for_blow_up(state)


@kernel
def reset_bodies(bodies: Table[Body], gravity: Vec3, dt: float) -> None:
    for body in bodies:
        body.clock, body.substep, body.acceleration = 0.0, dt, ZERO
        body.previous_position, body.previous_orientation = body.position, body.orientation
        body.start_velocity, body.start_angular_velocity = body.velocity, body.angular_velocity
        body.dirty |= body.awake
        if is_dynamic(body):
            body.acceleration = linear_acceleration(gravity, body.force, body.inverse_mass)


@stage
def add_forces(state: State, chosen: Integers) -> None:
    """Add the effect of gravity, forces and torques over each body's substep to its velocities."""
    integrate_velocities(state.bodies, chosen)


@kernel
def integrate_velocities(bodies: Table[Body], chosen: Integers) -> None:
    for index in chosen:
        body = bodies[index]
        if body.awake and is_dynamic(body):
            body.start_velocity, body.start_angular_velocity = body.velocity, body.angular_velocity
            body.velocity = kick(body.velocity, body.acceleration, body.substep)
            if body.torque != ZERO:
                update_axes_and_inertia(body)
                body.angular_velocity += body.inverse_inertia @ body.torque * body.substep


@stage
def move(state: State, chosen: Integers, share: float, gyroscopic: bool) -> None:
    """Let the bodies fly with no force, each for a ``share`` of its substep."""
    integrate_positions(state.bodies, chosen, share, gyroscopic)


@kernel
def integrate_positions(
    bodies: Table[Body], chosen: Integers, share: float, gyroscopic: bool
) -> None:
    for index in chosen:
        body = bodies[index]
        if body.awake:
            fly(body, share * body.substep, gyroscopic)


@inlined_formula
def fly(body: Body, time: float, gyroscopic: bool) -> None:
    body.position, spin = drift(body.position, body.velocity, time), body.angular_velocity
    if gyroscopic and is_dynamic(body):
        body.orientation, body.angular_velocity = tumble(
            body.orientation, spin, body.local_inertia, body.local_inverse_inertia, time
        )
    else:
        body.orientation = orientation_after(body.orientation, spin, time)
    body.travel += (body.velocity.length() + spin.length() * body.max_extent) * time


@formula
def displace(body: Body, translation: Vec3, rotation: Vec3) -> None:
    """Correct a pose, and keep the kinetic energy.

    A rotation changes the inertia about the axis of spin, so the spin is scaled to make up.
    """
    spin = body.angular_velocity
    before = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    body.position += translation
    body.orientation = orientation_after(body.orientation, rotation, 1.0)
    after = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    if after > 0:
        body.angular_velocity = spin * sqrt(before / after)
    body.travel += translation.length() + rotation.length() * body.max_extent
