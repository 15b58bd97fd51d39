"""The rows of the tables of joints."""

from typing import NamedTuple

from physics._compile import Integers, Record, Table, integers
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import Vec3

BALL, HINGE, SLIDER, DISTANCE, FIXED = range(5)
WORLD = -1  # In place of a joint's first body

# The coordinates of b relative to a that a part can act on. The first nine are lengths.
POINT_X, POINT_Y, POINT_Z = 0, 1, 2  # The offset between the anchors, along the world's axes
SLIDE_X, SLIDE_Y, SLIDE_Z = 3, 4, 5  # The same, along the axes of a's frame
LENGTH, SIDEWAYS_1, SIDEWAYS_2 = 6, 7, 8  # Along the offset, and across it
ROTATION_X, ROTATION_Y, ROTATION_Z = 9, 10, 11
TWIST, SWING = 12, 13

# What a part does to its coordinate. For GEOMETRIC_STIFFNESS, see `joints/stiffness.py`.
LOCK, LIMIT, MOTOR, SPRING, GEOMETRIC_STIFFNESS = range(5)


class Joint(Record):
    """It has a frame in each of its two bodies. The x axis of that frame is the joint's axis."""

    kind: int
    a: int
    b: int
    anchor_a: Vec3  # From the body's centre, in the body's frame
    anchor_b: Vec3
    frame_a: Quat
    frame_b: Quat
    size: float  # m: that of its smaller dynamic body. Tolerances scale with it.
    collide: bool
    start: int  # Its parts are the rows from start up to stop.
    stop: int

    # For its free coordinate: a twist, a travel or a length
    lower: float
    upper: float
    swing: float  # The limit of a ball joint's second free coordinate
    motor_speed: float
    max_force: float  # 0 without a motor
    stiffness: float
    damping: float
    rest: float
    spring_rate: float  # rad/s: an estimate of how fast the spring acts
    angle: float  # The latest twist. It counts the whole turns, which the poses do not show.

    # On b. A torque is about b's anchor.
    impulse: Vec3  # So far in this step
    angular_impulse: Vec3
    force: Vec3  # The mean of the last step
    torque: Vec3
    load: float  # N: the size of the force in the last substep
    tension: float  # kg·m: load · Δt²/4, or its like in another solve. See `joints/stiffness.py`.
    breaks_at: float
    broken: bool


class JointPart(Record):
    """One row of a joint's Jacobian: a role, and the coordinate that it acts on."""

    joint: int
    role: int
    coordinate: int
    first: int  # The first row that has a dynamic body in common with this one
    offset: int  # Entry (this row, j) of the matrix is at offset + j in the table of entries.
    start_value: float  # Of the coordinate, at the start of the substep
    start_rate: float
    middle_rate: float  # Before the kick
    end_residual: float  # Before the projection
    impulse: float  # Of the last kick
    is_holding: bool  # That was within its bounds.


class Link(Record):
    """A dynamic body that has a joint."""

    body: int
    middle_moment: float  # Of its three principal moments of inertia
    added_inertia: Mat3  # See `joints/stiffness.py`.
    position: Vec3  # These are copies, during a trial of another pose.
    orientation: Quat
    angular_velocity: Vec3


class Articulation(Record):
    """Dynamic bodies that joints connect. They share one clock, and are solved as one block."""

    first_link: int
    stop_link: int
    first_joint: int  # In the list `order`
    stop_joint: int
    start: int  # Its rows
    stop: int
    mass: float
    anchored: bool  # It has a joint to the world or to an immovable body.
    has_loop: bool
    next: int  # In the list of its island's articulations

    # For the sparse solve
    factorised: int  # The rows before this one are in the Cholesky factor.
    stale: bool  # The factor is from slightly different poses.

    jerk_spin: float  # rad/s that a limit or a motor may add in this step

    # For the present substep
    clock: float  # s into the step, at its start
    carried_mass: float  # kg that its joints may have to move
    energy_error: float  # J that the errors of the method have added
    momentum_error: Vec3  # The same for angular momentum
    has_stopped: bool  # A limit has stopped a motion, or a joint has given way. That costs energy.


class JointLayout(NamedTuple):
    """The joints that act, grouped into articulations. ``articulations.py`` builds it."""

    articulations: Table[Articulation]
    links: Table[Link]
    order: Integers
    parts: Table[JointPart]
    entry_count: int
    filtered_keys: Integers
    """The sorted keys of the pairs of joined bodies that do not collide."""


def empty_layout() -> JointLayout:
    tables = Table(Articulation), Table(Link), integers(0), Table(JointPart)
    return JointLayout(*tables, 0, integers(0))
