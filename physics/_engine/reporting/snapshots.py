"""The motion, bounds and energy of each body, for a frame of a recording."""

from physics._compile import Record, Table, kernel
from physics._engine.state.body import Body, frame_around, is_dynamic
from physics._engine.state.state import State
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.shapes.primitive import MESH, Primitive, is_exact
from physics.geometry.shapes.table import PosedShape, ShapeTable, tight_bounds
from physics.maths.pose import Pose, interpolate
from physics.maths.quaternion import Quat
from physics.maths.vector import Vec3
from physics.mechanics.dynamics import kinetic_energy, potential_energy


class Snapshot(Record):
    position: Vec3
    orientation: Quat
    velocity: Vec3
    angular_velocity: Vec3
    bounds: AABB
    kinetic_energy: float
    potential_energy: float
    enabled: bool


def write_snapshots(state: State, out: Table[Snapshot], start: int) -> None:
    """One row for each body, from ``start`` on."""
    take_snapshots(state.bodies, state.gravity, out, start)
    if state.general_shapes > 0:
        fit_snapshots(state.bodies, state.shape_table(), out, start)


@kernel
def take_snapshots(bodies: Table[Body], gravity: Vec3, out: Table[Snapshot], start: int) -> None:
    for index in range(len(bodies)):
        body, snapshot = bodies[index], out[start + index]
        snapshot.position, snapshot.orientation = body.position, body.orientation
        snapshot.velocity, snapshot.angular_velocity = body.velocity, body.angular_velocity
        axes = body.orientation.to_matrix().transposed()
        primitive = Primitive(body.shape_kind, body.half_size, body.radius, body.position, axes)
        snapshot.bounds, snapshot.enabled = aabb_of(primitive), body.enabled
        snapshot.kinetic_energy = snapshot.potential_energy = 0.0
        if body.enabled and is_dynamic(body):
            mass, spin = body.mass, axes @ body.angular_velocity
            snapshot.kinetic_energy = kinetic_energy(mass, body.velocity, body.local_inertia, spin)
            snapshot.potential_energy = potential_energy(mass, gravity, body.position)


@kernel
def fit_snapshots(
    bodies: Table[Body], shapes: ShapeTable, out: Table[Snapshot], start: int
) -> None:
    """Where the primitive only bounds the shape, give the shape's own origin and a tight AABB."""
    for index in range(len(bodies)):
        body, snapshot = bodies[index], out[start + index]
        if is_exact(body.shape_kind):
            continue
        axes = body.orientation.to_matrix().transposed()
        snapshot.position -= axes.undo(body.local_centre)
        if body.shape_kind != MESH:  # That would visit every triangle.
            snapshot.bounds = tight_bounds(PosedShape(shapes, body.root, snapshot.position, axes))


def pose_between_steps(body: Body, fraction: float) -> Pose:
    before = Pose(body.previous_position, body.previous_orientation)
    now = Pose(body.position, body.orientation)
    return frame_around(interpolate(before, now, fraction), body.local_centre)
