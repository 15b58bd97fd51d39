"""A body's row in the table of bodies, and small formulas on it."""

from physics._compile import Record, formula, inlined_formula
from physics.geometry.bounding.aabb import AABB
from physics.geometry.shapes.primitive import Primitive
from physics.geometry.shapes.table import PosedShape, ShapeTable
from physics.maths.matrix import Mat3
from physics.maths.pose import Pose
from physics.maths.quaternion import Quat
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.inertia import world_inertia

# m of overlap that a resting pair may keep, so that its contact is not lost and found in each step.
SLOP = 5e-4
# A fraction of the inner radius. A small body has a smaller slop, so that its overlap stays
# invisible.
SLOP_FRACTION = 0.01
# A fraction of the slop. So small a gap counts as closed. If it were left to close, the weight of a
# pile would take a new path through its contacts in every step, and warm starting would fail.
CLOSED_GAP = 0.2
# A fraction of the slop. So small a distance changes no result, even for a body that can rock.
NEGLIGIBLE_DISTANCE = 0.001
# m/s. No solve is more exact than this.
MIN_VELOCITY_ERROR = 1e-5
# m/s. An island that moves more slowly than this may be a structure that is meant to stand.
VISIBLE_MOTION = 2e-3
END = -1  # In place of an index, at the end of a linked list


class Body(Record):
    """Vectors and matrices are in the world's frame, unless their names say local."""

    # Status
    enabled: bool
    awake: bool  # For a body that is not dynamic: it moves, or was just placed, and wakes others.
    dirty: bool  # It has moved, so its axes, inverse inertia, AABBs and contacts need an update.
    trigger: bool
    island: int  # Its row in the latest table of islands
    in_pile: bool  # Its island is too large to take substeps as a whole.

    # Joints
    articulation: int  # END if it has no joint, and then the next two mean nothing
    link: int  # Its row in the table of links
    next_link: int  # The next body of its articulation. They form a ring.
    jerk_speed: float  # m/s that a limit or a motor of its articulation may give it in this step

    # Motion
    clock: float  # s into the step that substeps have advanced it to
    next_event: float  # s into the step at which its next substep must end, or infinite
    substep: float  # s: the length of its latest substep, which is usually the whole step
    position: Vec3  # Of its centre, which for a dynamic body is the centre of mass
    velocity: Vec3
    angular_velocity: Vec3
    acceleration: Vec3  # In free flight
    support: Vec3  # The acceleration that its contacts added in its last substep
    orientation: Quat
    axes: Mat3  # Its own x, y and z directions, as rows

    # Shape
    shape_kind: int
    half_size: Vec3  # With the radius, its shape as a Primitive
    radius: float
    max_extent: float  # m to the farthest corner, without the radius: so 0 for a sphere
    inner_radius: float  # m from middle to surface, in its thinnest part. Infinite if not dynamic.
    local_centre: Vec3  # The point of the shape's frame that is at `position`
    root: int  # Of its shape's BVH in the shape table

    # Mass
    mass: float
    inverse_mass: float  # 0 unless it is dynamic
    inverse_inertia: Mat3
    local_inertia: Mat3
    local_inverse_inertia: Mat3

    # Material
    static_friction: float
    dynamic_friction: float
    restitution: float
    rolling_resistance: float
    spinning_friction: float

    # Collision detection
    layer: int  # Its index among the world's layers
    ignores: int  # One bit for each layer
    travel: float  # m that its corners may have moved in all, by `move` and split impulses
    revision: int  # Counts all other changes of pose: see `invalidate_contacts`.
    max_speed: float  # m/s of its fastest corner, as of its last swept AABB
    margin: float  # m by which its points may leave a straight line in the rest of the step
    swept_aabb: AABB  # Contains it for the rest of the step.
    fat_aabb: AABB  # The larger box that the broad phase last saw

    # Forces for the next step
    force: Vec3
    torque: Vec3
    pushed: bool  # A program has applied a force or a torque, even one of zero.
    pushed_steps: int  # For how many steps in a row it has done so
    recent_forces: Mat3  # Those that a program applied in the last three steps, the latest first
    recent_torques: Mat3
    unused_forces: int  # How many changes between those have not been used: see `forces`
    unused_torques: int

    # History
    start_velocity: Vec3  # Before this substep's forces and contact impulses
    start_angular_velocity: Vec3
    previous_position: Vec3  # One step ago, for interpolation
    previous_orientation: Quat
    still_time: float  # s for which it has been nearly at rest
    settled: bool  # This and the next are copies from its island, which lasts for only one step.
    velocity_error: float  # m/s by which the last solve may have left its velocity wrong


@formula
def is_dynamic(body: Body) -> bool:
    return body.inverse_mass > 0


@formula
def size_of(body: Body) -> float:
    """m from its centre to its farthest point."""
    return body.max_extent + body.radius


@formula
def is_supported(body: Body) -> bool:
    return body.support != ZERO


@formula
def expected_acceleration(body: Body) -> Vec3:
    """For predictions. A body that contacts push is taken to keep its velocity."""
    return ZERO if is_supported(body) else body.acceleration


@formula
def velocity_error(a: Body, b: Body) -> float:
    """m/s. A slower relative motion may be only an error of the solver."""
    return max(a.velocity_error, b.velocity_error, MIN_VELOCITY_ERROR)


@formula
def slop_of(a: Body, b: Body) -> float:
    return min(SLOP, SLOP_FRACTION * min(a.inner_radius, b.inner_radius))


@inlined_formula
def update_axes_and_inertia(body: Body) -> None:
    """Compute again what depends on the orientation."""
    rotation = body.orientation.to_matrix()
    body.axes = rotation.transposed()
    body.inverse_inertia = world_inertia(rotation, body.local_inverse_inertia)


@formula
def inertia_of(body: Body) -> Mat3:
    return world_inertia(body.orientation.to_matrix(), body.local_inertia)


@formula
def invalidate_contacts(body: Body) -> None:
    """Forbid the reuse of a body's cached contacts, after a change that ``travel`` misses."""
    body.revision += 1


@formula
def primitive_of(body: Body) -> Primitive:
    return Primitive(body.shape_kind, body.half_size, body.radius, body.position, body.axes)


@formula
def posed_shape_of(body: Body, primitive: Primitive, shapes: ShapeTable) -> PosedShape:
    """A body's whole shape, at the pose of its ``primitive``."""
    origin = primitive.position - primitive.axes.undo(body.local_centre)
    return PosedShape(shapes, body.root, origin, primitive.axes)


def pose_of(body: Body) -> Pose:
    """The pose of the shape's own frame. This is the pose that a program sets and reads."""
    return frame_around(Pose(body.position, body.orientation), body.local_centre)


def frame_around(pose: Pose, centre: Vec3) -> Pose:
    """The pose of a frame whose point ``centre`` has the given pose."""
    return Pose(pose.to_world(-centre), pose.orientation) if any(centre) else pose
