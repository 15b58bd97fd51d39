"""Reading the tables out: motion, energy and contacts."""

from physics._compile import Record, Table, formula, kernel
from physics._engine.bodies import frame_around, is_dynamic, slop_of
from physics._engine.records import Body, Contact, Pair, Touch
from physics._engine.state import State
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.shapes.primitive import CAPSULE, MESH, Primitive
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


@kernel
def take_snapshots(bodies: Table[Body], gravity: Vec3, out: Table[Snapshot], start: int) -> None:
    for index in range(len(bodies)):
        body, snapshot = bodies[index], out[start + index]
        snapshot.position, snapshot.orientation = body.position, body.orientation
        snapshot.velocity, snapshot.angular_velocity = body.velocity, body.angular_velocity
        axes = body.orientation.to_matrix().transposed()
        primitive = Primitive(body.shape, body.half_size, body.radius, body.position, axes)
        snapshot.bounds = aabb_of(primitive)
        snapshot.kinetic_energy = snapshot.potential_energy = 0.0
        if body.enabled and is_dynamic(body):
            mass, spin = body.mass, axes @ body.angular_velocity
            snapshot.kinetic_energy = kinetic_energy(mass, body.velocity, body.local_inertia, spin)
            snapshot.potential_energy = potential_energy(mass, gravity, body.position)


@kernel
def fit_snapshots(
    bodies: Table[Body], shapes: ShapeTable, out: Table[Snapshot], start: int
) -> None:
    """Give each general shape its own origin and a tight box. A mesh's is only turned."""
    for index in range(len(bodies)):
        body, snapshot = bodies[index], out[start + index]
        if body.shape <= CAPSULE:
            continue
        axes = body.orientation.to_matrix().transposed()
        snapshot.position -= axes.undo(body.centre)
        if body.shape != MESH:
            snapshot.bounds = tight_bounds(PosedShape(shapes, body.root, snapshot.position, axes))


def snap(state: State, out: Table[Snapshot], start: int) -> None:
    take_snapshots(state.bodies, state.gravity, out, start)
    if state.general_shapes > 0:
        fit_snapshots(state.bodies, state.table(), out, start)


def pose_between_steps(body: Body, fraction: float) -> Pose:
    before = Pose(body.previous_position, body.previous_orientation)
    now = Pose(body.position, body.orientation)
    return frame_around(interpolate(before, now, fraction), body.centre)


@formula
def describe(touch: Touch, pair: Pair, a: Body, b: Body, contact: Contact) -> None:
    touch.a, touch.b, touch.normal = pair.a, pair.b, contact.normal
    touch.point = (a.position + contact.arm_a + b.position + contact.arm_b) / 2.0
    touch.depth = max(-contact.gap, 0.0)
    touch.impulse = contact.normal * contact.normal_impulse + contact.friction_impulse


@kernel
def list_stale_touches(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    log: Table[Touch],
    count: int,
    dt: float,
) -> int:
    for pair in pairs:
        a, b = bodies[pair.a], bodies[pair.b]
        if pair.active and (a.stale or b.stale):
            for index in range(pair.first, pair.first + pair.size):
                if contacts[index].normal_impulse > 0:
                    describe(log[count], pair, a, b, contacts[index])
                    log[count].time, pair.logged = dt, True
                    count += 1
    return count


def log_stale_touches(state: State) -> None:
    """Keep this step's impulses with its impacts, before the contacts that hold them are redone."""
    log, start = state.impacts, len(state.impacts)
    log.reuse(start + len(state.scratch.rows))
    log.reuse(list_stale_touches(state.bodies, state.pairs, state.contacts, log, start, state.dt))


@kernel
def list_touches(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    impacts: Table[Touch],
    out: Table[Touch],
    count: int,
) -> int:
    for impact in impacts:
        if impact.impulse.dot(impact.impulse) > 0:
            out[count] = impact
            count += 1
    for pair in pairs:
        if pair.logged:
            continue
        a, b = bodies[pair.a], bodies[pair.b]
        for index in range(pair.first, pair.first + pair.size):
            contact = contacts[index]
            if contact.normal_impulse > 0 or contact.gap < slop_of(a, b) / 10:
                describe(out[count], pair, a, b, contact)
                count += 1
    return count


def append_touches(state: State, out: Table[Touch]) -> None:
    """Add the last step's impacts, and the contacts that touched or pushed, to a table."""
    start = len(out)
    out.reuse(start + len(state.impacts) + state.contacts_used)
    out.reuse(list_touches(state.bodies, state.pairs, state.contacts, state.impacts, out, start))


def last_touches(state: State) -> Table[Touch]:
    touches = Table(Touch)
    append_touches(state, touches)
    return touches
