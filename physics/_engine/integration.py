"""Integration: forces change the velocities (``add_forces``), and those the poses (``move``)."""

from physics._compile import Record, Table, formula, inlined_formula, kernel
from physics._engine.blow_up import check_for_blow_up
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, update_axes_and_inertia
from physics._engine.state.state import State
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, lerp
from physics.mechanics.dynamics import linear_acceleration, spin_energy
from physics.mechanics.integrators import drift, kick
from physics.mechanics.kinematics import orientation_after
from physics.mechanics.tumbling import tumble


class Displacement(Record):
    """A change of pose. A table of these has one row for each body."""

    translation: Vec3
    rotation: Vec3  # An axis, times an angle


@stage
def begin_step(state: State) -> None:
    state.impulse_log.reuse(0)
    if state.waypoints is not None:
        state.waypoints.resize(0)
    reset_bodies(state.bodies, state.gravity)
    check_for_blow_up(state)


@kernel
def reset_bodies(bodies: Table[Body], gravity: Vec3) -> None:
    for body in bodies:
        body.clock, body.acceleration = 0.0, ZERO
        body.previous_position, body.previous_orientation = body.position, body.orientation
        if body.awake:
            body.dirty = True
            if is_dynamic(body):
                body.acceleration = linear_acceleration(gravity, body.force, body.inverse_mass)


@stage
def add_forces(state: State) -> None:
    """Add the effect of gravity, forces and torques to the velocities."""
    integrate_velocities(state.bodies, state.gravity, state.dt)


@kernel
def integrate_velocities(bodies: Table[Body], gravity: Vec3, dt: float) -> None:
    """The flight to an impact has applied the force up to the body's clock, but not the torque."""
    for body in bodies:
        if body.awake:
            body.start_velocity, body.start_angular_velocity = body.velocity, body.angular_velocity
            if is_dynamic(body):
                acceleration = linear_acceleration(gravity, body.force, body.inverse_mass)
                body.velocity = kick(body.velocity, acceleration, dt - body.clock)
                if body.torque.dot(body.torque) > 0:
                    update_axes_and_inertia(body)
                    body.angular_velocity += body.inverse_inertia @ body.torque * dt


@stage
def move(state: State, theta: float, gyroscopic: bool) -> Table[Displacement]:
    """Move each body with (1 - θ) times its old velocity plus θ times its new one.

    θ = 1 is semi-implicit Euler. θ = 1/2 is the trapezoidal rule, which is exact for a parabola.
    """
    displacements = state.scratch.table(Displacement, len(state.bodies))
    integrate_positions(state.bodies, state.dt, theta, gyroscopic, displacements)
    return displacements


@kernel
def integrate_positions(
    bodies: Table[Body],
    dt: float,
    theta: float,
    gyroscopic: bool,
    displacements: Table[Displacement],
) -> None:
    for index in range(len(bodies)):
        body, displacement = bodies[index], displacements[index]
        predict_displacement(body, dt, theta, displacement)
        if not body.awake:
            continue
        body.position += displacement.translation
        if gyroscopic and is_dynamic(body):
            # Free rotation at the new angular velocity, and then what θ makes different from that.
            time, spin = dt - body.clock, body.angular_velocity
            body.orientation, body.angular_velocity = tumble(
                body.orientation, spin, body.local_inertia, body.local_inverse_inertia, time
            )
            rotate_conserving_energy(body, displacement.rotation - spin * time)
        else:
            body.orientation = orientation_after(body.orientation, displacement.rotation, 1.0)
        add_travel(body, displacement)
        body.clock = 0.0  # A later search for contacts in this step must not extrapolate the pose.


@formula
def predict_displacement(body: Body, dt: float, theta: float, out: Displacement) -> None:
    """How a body will move in the rest of the step, if its velocity changes no further."""
    out.translation = out.rotation = ZERO
    if body.awake:
        velocity = lerp(body.start_velocity, body.velocity, theta)
        spin = lerp(body.start_angular_velocity, body.angular_velocity, theta)
        out.translation = drift(ZERO, velocity, dt - body.clock)
        out.rotation = drift(ZERO, spin, dt - body.clock)


@inlined_formula
def rotate_conserving_energy(body: Body, rotation: Vec3) -> None:
    """A rotation changes the inertia about the axis of spin, so the spin is scaled to make up."""
    if rotation.dot(rotation) == 0:
        return
    spin = body.angular_velocity
    before = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    body.orientation = orientation_after(body.orientation, rotation, 1.0)
    after = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    if after > 0:
        body.angular_velocity = spin * sqrt(before / after)


@formula
def add_travel(body: Body, displacement: Displacement) -> None:
    arc = displacement.rotation.length() * body.max_extent
    body.travel += displacement.translation.length() + arc
