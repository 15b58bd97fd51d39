"""The rows of the engine's tables. Vectors are in the world's frame unless named local."""

from physics._compile import Record
from physics.geometry.bounding.aabb import AABB
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import Vec3


class Body(Record, whole_lines=True):
    # What is read together stands together, and each group fills whole cache lines: see fetching.
    inverse_inertia: Mat3
    inverse_mass: float  # 0 for a body that nothing can push: any that is not dynamic
    velocity: Vec3
    angular_velocity: Vec3

    enabled: bool
    awake: bool  # If it cannot be pushed: it is moving or was just put there, and wakes others.
    stale: bool  # Its axes, inverse inertia and contacts are yet to be brought up to date.
    calm: bool  # Its island was, in the last step.
    trigger: bool
    island: int  # A body of the same island. Following these leads to the one that names it.
    next_impact: float  # s into the step
    clock: float  # s into the step that its pose and velocity belong to. Impacts advance it.
    shape: int
    reach: float  # m from the centre to the farthest corner. 0 for a ball, which has none.
    thickness: float  # m from the centre to the nearest surface. Infinite if it cannot be pushed.
    restitution: float

    acceleration: Vec3  # If it touched nothing
    position: Vec3
    radius: float
    travel: float  # m that any of its points may have moved, ever: an odometer

    axes: Mat3
    half_size: Vec3
    orientation: Quat

    path: AABB  # Holds it for the rest of the step.
    margin: float  # m that it may stray this step from a straight line at its velocity
    unsolved_steps: int  # Its island's, in the last step

    shift: Vec3  # How far it moved in this step
    turn: Vec3  # And about which axis, times the angle
    still_time: float  # s for which it has hardly moved
    mass: float

    start_velocity: Vec3  # Before this step's forces and contacts
    start_spin: Vec3
    static_friction: float
    dynamic_friction: float

    fence: AABB  # The roomier box that the broad phase last saw
    layer: int  # Its place among the world's layers
    ignores: int  # A bit for each layer

    local_inertia: Mat3
    local_inverse_inertia: Mat3
    force: Vec3
    torque: Vec3

    previous_position: Vec3  # A step ago, for interpolation
    previous_orientation: Quat
    root: int  # Of its tree in the library of parts
    centre: Vec3  # The point of the shape's frame that is at `position`: if dynamic, of mass


class Pair(Record):
    """Two bodies whose fences overlap. The table is sorted by a, then b, and a < b."""

    a: int
    b: int
    first: int  # Its contacts are `size` rows from `first` on, and `room` rows are its own.
    size: int
    room: int
    active: bool  # The stage at work includes it.
    fresh: bool  # Its contacts were found in the latest search.
    logged: bool  # This step's impulses are in the log, since its contacts were then found anew.
    ghost: bool  # The latest look at two of its parts met an edge inside a mesh.
    axis: Vec3  # What parted two general shapes at the latest look, or zero
    travel: float  # The sum of the two odometers when its contacts were found
    overlap: float  # m of depth at the start of the step
    impact_time: float  # s into the step, or infinite
    impact_speed: float


class Contact(Record):
    """A point where two bodies touch or soon may. It lasts from step to step."""

    normal: Vec3  # From a to b
    arm_a: Vec3  # From each centre of mass to the point on that body's surface
    arm_b: Vec3
    gap: float  # m at the bodies' present poses, negative for an overlap
    leaf_a: int  # Which of their parts, if either body has a general shape
    leaf_b: int
    normal_impulse: float  # On b, in the last step: the first guess for the next
    friction_impulse: Vec3
    bounce: float  # The restitution that it has earned, in an impact
    velocity_before: Vec3  # Of b against a, before a phase of an impact


class Row(Record):
    """A contact as the solver sees it: the normal velocity must be at least ``target``."""

    a: int
    b: int
    pair: int
    contact: int
    target: float
    normal_impulse: float
    friction: float  # The coefficient in force
    normal: Vec3
    arm_a: Vec3
    arm_b: Vec3
    normal_mass: float
    safe_mass: float  # The same, or less where friction would make a full correction overshoot
    preload: float  # A normal impulse already given, which also presses the surfaces together
    coupling: Vec3  # The friction needed to cancel the slip that a unit normal impulse causes
    tangent_mass: float
    friction_impulse: Vec3


class Trend(Record):
    """What a row's impulse has been doing. An effect is the change that makes to its misfit."""

    impulse: Vec3  # Before the latest iteration
    misfit: Vec3
    change: Vec3  # In the latest iteration
    change_effect: Vec3
    heading: Vec3  # Over the iteration and jump before it
    heading_effect: Vec3


class Island(Record):
    """Bodies joined by contacts, solved apart from all others. Indexed by the body naming it."""

    start: int  # Its rows
    stop: int
    unsolved: bool
    awake: bool
    touching: bool
    calm: bool  # Its last solve needed no more than one iteration.
    still_time: float  # s: the least of its bodies'
    drift: Vec3  # The sum of its bodies' velocities
    motion: float  # m/s: the root mean square of their speeds, less what they have in common
    bodies: int
    unsolved_steps: int  # Since its resting contacts last met their tolerance
    error: float  # m/s: the largest correction in its last sweep
    absorbed: float  # J taken by the compression phase of an impact


class Support(Record):
    """A surface that a body rests or is landing on."""

    other: int
    down: Vec3  # From the body into the surface
    level: float  # position · down, on the surface
    next: int


class Touch(Record):
    """A contact as it is reported."""

    a: int
    b: int
    point: Vec3
    normal: Vec3
    depth: float
    impulse: Vec3
    time: float  # s into the step


class Waypoint(Record):
    """Where a body was when it was struck."""

    body: int
    clock: float
    position: Vec3
    orientation: Quat
