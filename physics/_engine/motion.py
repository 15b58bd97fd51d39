"""The stages that need no contacts: starting a step, adding forces, and moving."""

from physics._compile import Table, formula, inlined_formula, kernel
from physics._engine.bodies import is_dynamic, refresh
from physics._engine.fetching import prefetch_moving
from physics._engine.focus import widen_focus
from physics._engine.records import Body
from physics._engine.state import State
from physics.errors import SimulationError
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, lerp
from physics.mechanics.dynamics import linear_acceleration, spin_energy
from physics.mechanics.integrators import drift, kick
from physics.mechanics.kinematics import orientation_after
from physics.mechanics.tumbling import BLOW_UP_ANGLE, tumble

# m/s, a third of the speed of light, and m, where a float can no longer tell metres apart.
ABSURD_SPEED, ABSURD_DISTANCE = 1e8, 1e16


@formula
def has_blown_up(body: Body, dt: float) -> bool:
    """Written so that NaN, which fails every comparison, counts too."""
    speed = body.velocity.length() + body.acceleration.length() * dt
    spin = body.angular_velocity.length()
    if body.torque != ZERO:  # In its own frame, since its inertia in the world's may be stale.
        torque = body.orientation.conjugate().rotate(body.torque)
        spin += (body.local_inverse_inertia @ torque).length() * dt
    distance = body.position.length()
    return not (speed < ABSURD_SPEED and spin * dt < BLOW_UP_ANGLE and distance < ABSURD_DISTANCE)


@kernel
def first_blown_up(bodies: Table[Body], dt: float) -> int:
    for index in range(len(bodies)):
        if bodies[index].awake and has_blown_up(bodies[index], dt):
            return index
    return -1


def check_for_blow_up(state: State) -> None:
    if (index := first_blown_up(state.bodies, state.dt)) >= 0:
        body = state.bodies[index]
        raise SimulationError(
            f"The simulation blew up: body {index} has a speed of {body.velocity.length():.3g} m/s "
            f"and a spin of {body.angular_velocity.length():.3g} rad/s. Try a time_step smaller "
            f"than {state.dt:.3g} s, or gentler forces."
        )


@kernel
def start_clocks(bodies: Table[Body], gravity: Vec3) -> None:
    for body in bodies:
        body.clock, body.acceleration = 0.0, ZERO
        body.shift = body.turn = ZERO
        body.previous_position, body.previous_orientation = body.position, body.orientation
        if body.awake:
            body.stale = True
            if is_dynamic(body):
                body.acceleration = linear_acceleration(gravity, body.force, body.inverse_mass)


def begin_step(state: State) -> None:
    widen_focus(state)  # The last step may have been cut short among its impacts.
    state.impacts.reuse(0)
    if state.waypoints is not None:
        state.waypoints.resize(0)
    state.scratch.islands.reuse(len(state.bodies))
    start_clocks(state.bodies, state.gravity)
    check_for_blow_up(state)


@kernel
def add_forces(bodies: Table[Body], gravity: Vec3, dt: float) -> None:
    for body in bodies:
        if body.awake:
            body.start_velocity, body.start_spin = body.velocity, body.angular_velocity
            if is_dynamic(body):
                acceleration = linear_acceleration(gravity, body.force, body.inverse_mass)
                body.velocity = kick(body.velocity, acceleration, dt - body.clock)
                if body.torque.dot(body.torque) > 0:
                    refresh(body)
                    body.angular_velocity += body.inverse_inertia @ body.torque * dt


@formula
def plan_move(body: Body, dt: float, new_share: float) -> None:
    """Move with a blend of the old and new velocity. At 1/2 a parabola is followed exactly."""
    time = dt - body.clock
    body.shift = drift(ZERO, lerp(body.start_velocity, body.velocity, new_share), time)
    body.turn = drift(ZERO, lerp(body.start_spin, body.angular_velocity, new_share), time)


@inlined_formula
def twist(body: Body, turn: Vec3) -> None:
    """Turn a body that no spin accounts for, and scale its spin to keep its energy."""
    if turn.dot(turn) == 0:
        return
    spin = body.angular_velocity
    before = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    body.orientation = orientation_after(body.orientation, turn, 1.0)
    after = spin_energy(body.local_inertia, body.orientation.conjugate().rotate(spin))
    if after > 0:
        body.angular_velocity = spin * sqrt(before / after)


@formula
def note_travel(body: Body) -> None:
    body.travel += body.shift.length() + body.turn.length() * body.reach


@kernel
def move(bodies: Table[Body], dt: float, new_share: float, gyroscopic: bool) -> None:
    for index in range(len(bodies)):
        prefetch_moving(bodies, index)
        body = bodies[index]
        if not body.awake:
            continue
        plan_move(body, dt, new_share)
        body.position += body.shift
        if gyroscopic and is_dynamic(body):
            time, spin = dt - body.clock, body.angular_velocity
            body.orientation, body.angular_velocity = tumble(
                body.orientation, spin, body.local_inertia, body.local_inverse_inertia, time
            )
            twist(body, body.turn - spin * time)
        else:
            body.orientation = orientation_after(body.orientation, body.turn, 1.0)
        note_travel(body)
        body.clock = 0.0  # A look later in this step must take the pose as it stands.
