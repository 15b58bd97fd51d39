"""Small formulas on one body, or on the two at a contact."""

from physics._compile import formula, inlined_formula
from physics._engine.records import Body, Contact
from physics.geometry.shapes.primitive import SPHERE, Primitive
from physics.geometry.shapes.table import PosedShape, ShapeTable
from physics.maths.pose import Pose
from physics.maths.vector import Vec3
from physics.mechanics.impulse import spin_change
from physics.mechanics.inertia import world_inertia
from physics.mechanics.kinematics import point_velocity, position_after
from physics.mechanics.tumbling import tumble

# m of overlap that is left alone, so that a resting contact is not lost and found each step.
SLOP = 5e-4
# For small bodies the slop shrinks to this fraction of the thickness, to stay invisible.
SLOP_FRACTION = 0.01
# m added to an odometer when a body jumps. More than the slop, so that its contacts are redone.
JUMP = 1.0


@formula
def is_dynamic(body: Body) -> bool:
    return body.inverse_mass > 0


@formula
def is_general(a: Body, b: Body) -> bool:
    """Whether a pair has a shape with no collision formulas of its own."""
    return max(a.shape, b.shape) > SPHERE


def pose_of(body: Body) -> Pose:
    """That of the shape's own frame, which is what a caller knows the body by."""
    return frame_around(Pose(body.position, body.orientation), body.centre)


def frame_around(pose: Pose, centre: Vec3) -> Pose:
    """The pose of a frame whose point ``centre`` has the given pose."""
    return Pose(pose.to_world(-centre), pose.orientation) if any(centre) else pose


@formula
def slop_of(a: Body, b: Body) -> float:
    return min(SLOP, SLOP_FRACTION * min(a.thickness, b.thickness))


@formula
def solid_of(body: Body) -> Primitive:
    return Primitive(body.shape, body.half_size, body.radius, body.position, body.axes)


@formula
def assembly_of(body: Body, primitive: Primitive, shapes: ShapeTable) -> PosedShape:
    """A body's shape, where its ``solid`` is."""
    return PosedShape(
        shapes, body.root, primitive.position - primitive.axes.undo(body.centre), primitive.axes
    )


@inlined_formula
def refresh(body: Body) -> None:
    """Recompute what follows from the orientation."""
    rotation = body.orientation.to_matrix()
    body.axes = rotation.transposed()
    body.inverse_inertia = world_inertia(rotation, body.local_inverse_inertia)


@formula
def apply_impulse(body: Body, impulse: Vec3, arm: Vec3) -> None:
    if is_dynamic(body):
        body.velocity += body.inverse_mass * impulse
        body.angular_velocity += spin_change(body.inverse_inertia, arm, impulse)


@formula
def relative_velocity(a: Body, b: Body, arm_a: Vec3, arm_b: Vec3) -> Vec3:
    """How b's point moves, seen from a's."""
    of_a = point_velocity(a.velocity, a.angular_velocity, arm_a)
    return point_velocity(b.velocity, b.angular_velocity, arm_b) - of_a


@inlined_formula
def solid_at(body: Body, time: float) -> Primitive:
    """Where a body would be at a ``time`` into the step, if it touched nothing."""
    wait, axes = time - body.clock, body.axes
    if wait != 0 and body.reach > 0:
        inertia, inverse = body.local_inertia, body.local_inverse_inertia
        orientation, _ = tumble(body.orientation, body.angular_velocity, inertia, inverse, wait)
        axes = orientation.to_matrix().transposed()
    position = position_after(body.position, body.velocity, body.acceleration, wait)
    return Primitive(body.shape, body.half_size, body.radius, position, axes)


@formula
def point_travel(body: Body, arm: Vec3, normal: Vec3, time: float) -> tuple[float, float]:
    """How far along a normal a body's point flies by a ``time``, and at what rate it then goes."""
    wait, acceleration = time - body.clock, body.acceleration.dot(normal)
    rate = point_velocity(body.velocity, body.angular_velocity, arm).dot(normal)
    return (rate + acceleration * wait / 2) * wait, rate + acceleration * wait


@inlined_formula
def gap_at(contact: Contact, a: Body, b: Body, time: float) -> tuple[float, float]:
    """A contact's gap at a ``time`` into the step, and its rate, if both bodies flew freely."""
    travel_a, rate_a = point_travel(a, contact.arm_a, contact.normal, time)
    travel_b, rate_b = point_travel(b, contact.arm_b, contact.normal, time)
    return contact.gap + (travel_b - travel_a), rate_b - rate_a


@formula
def least_gap(contact: Contact, a: Body, b: Body, time: float) -> float:
    """A contact's gap now, or at a ``time`` into the step if that is less."""
    return min(contact.gap, gap_at(contact, a, b, time)[0])


@formula
def gap_after_moving(contact: Contact, a: Body, b: Body) -> float:
    """A contact's gap once each body has made its ``shift`` and ``turn``."""
    of_a = point_velocity(a.shift, a.turn, contact.arm_a)
    of_b = point_velocity(b.shift, b.turn, contact.arm_b)
    return contact.gap + (of_b - of_a).dot(contact.normal)
