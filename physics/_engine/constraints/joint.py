"""The coordinates of a joint: the value and the Jacobian of each, at the present poses."""

import math
from typing import NamedTuple

from physics._compile import Table, formula
from physics._engine.state.body import Body, is_dynamic
from physics._engine.state.joints import (
    DISTANCE,
    HINGE,
    LENGTH,
    ROTATION_X,
    SIDEWAYS_1,
    SLIDE_X,
    SLIDER,
    SWING,
    TWIST,
    WORLD,
    Joint,
)
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.quaternion import NO_ROTATION, Quat
from physics.maths.vector import ZERO, Vec3, perpendicular
from physics.mechanics.jacobians import (
    Jacobian,
    angular_jacobian,
    constraint_rate,
    distance_jacobian,
    point_jacobian,
    rotation_jacobian,
    slider_jacobian,
    swing_jacobian,
    twist_jacobian,
)
from physics.mechanics.kinematics import orientation_after

# In place of a time into the step: take a kinematic body where it is.
PRESENT = -1.0
# A shorter vector, or a smaller sine, has no reliable direction.
DEGENERATE = 1e-12


class JointPose(NamedTuple):
    arm_a: Vec3
    arm_b: Vec3
    offset: Vec3
    """From a's anchor to b's."""
    axes_a: Mat3
    """Those of the joint's frame in a, as rows."""
    axis_b: Vec3
    relative: Quat
    """The orientation of the joint's frame in b, as seen from its frame in a."""


@formula
def body_pose(bodies: Table[Body], index: int, time: float) -> tuple[Vec3, Quat]:
    """A kinematic body takes no substeps, so its pose at a ``time`` into the step is computed."""
    if index == WORLD:
        return ZERO, NO_ROTATION
    body = bodies[index]
    if is_dynamic(body) or time == PRESENT:
        return body.position, body.orientation
    orientation = orientation_after(body.previous_orientation, body.angular_velocity, time)
    return body.previous_position + body.velocity * time, orientation


@formula
def pose_of_joint(joint: Joint, bodies: Table[Body], time: float) -> JointPose:
    centre_a, orientation_a = body_pose(bodies, joint.a, time)
    centre_b, orientation_b = body_pose(bodies, joint.b, time)
    arm_a, arm_b = orientation_a.rotate(joint.anchor_a), orientation_b.rotate(joint.anchor_b)
    frame_a, frame_b = orientation_a * joint.frame_a, orientation_b * joint.frame_b
    return JointPose(
        arm_a,
        arm_b,
        (centre_b - centre_a) + (arm_b - arm_a),
        frame_a.to_matrix().transposed(),
        frame_b.rotate(IDENTITY.x),
        frame_a.conjugate() * frame_b,
    )


@formula
def measure(joint: Joint, pose: JointPose, coordinate: int) -> tuple[float, Jacobian]:
    """The value of a coordinate, and its Jacobian."""
    arm_a, arm_b, offset, axes_a, axis_b, relative = pose
    if coordinate < SLIDE_X:
        return offset[coordinate], point_jacobian(IDENTITY[coordinate], arm_a, arm_b)
    if coordinate < LENGTH:
        direction = axes_a[coordinate - SLIDE_X]
        return offset.dot(direction), slider_jacobian(direction, arm_a, arm_b, offset)
    if coordinate < ROTATION_X:
        return measure_distance(pose, coordinate)
    if coordinate < TWIST:
        axis = coordinate - ROTATION_X
        return 2 * relative[1 + axis], rotation_jacobian(IDENTITY[axis], axes_a, relative)
    sine, cosine = axes_a.x.cross(axis_b).length(), axes_a.x.dot(axis_b)
    if coordinate == SWING:
        other = axis_b if sine > DEGENERATE else axes_a.y
        return math.atan2(sine, cosine), swing_jacobian(axes_a.x, other)
    if 1 + cosine < DEGENERATE:  # After a swing of half a turn, the twist is not defined.
        return twist_of(joint, pose), angular_jacobian(ZERO)
    return twist_of(joint, pose), twist_jacobian(axes_a.x, axis_b)


@formula
def measure_distance(pose: JointPose, coordinate: int) -> tuple[float, Jacobian]:
    length = pose.offset.length()
    offset = pose.offset if length > DEGENERATE else pose.axes_a.x
    if coordinate == LENGTH:
        return length, distance_jacobian(pose.arm_a, pose.arm_b, offset)
    along = offset.normalised()
    side = perpendicular(along) if coordinate == SIDEWAYS_1 else along.cross(perpendicular(along))
    return length, point_jacobian(side, pose.arm_a, pose.arm_b)


@formula
def twist_of(joint: Joint, pose: JointPose) -> float:
    """The poses do not show whole turns. So take the angle that is nearest to the latest one."""
    angle = 2 * math.atan2(pose.relative.x, pose.relative.w)
    return angle + math.tau * math.floor((joint.angle - angle) / math.tau + 0.5)


@formula
def limits_of(joint: Joint, coordinate: int) -> tuple[float, float]:
    if coordinate == SWING:
        return -math.inf, joint.swing
    if coordinate in (SLIDE_X, LENGTH, TWIST):
        return joint.lower, joint.upper
    return 0.0, 0.0


@formula
def unit_of(joint: Joint, coordinate: int) -> float:
    """The change of a coordinate that counts as large: the size of a body, or one radian."""
    return joint.size if coordinate < ROTATION_X else 1.0


@formula
def velocities_of(bodies: Table[Body], index: int) -> tuple[Vec3, Vec3]:
    if index == WORLD:
        return ZERO, ZERO
    return bodies[index].velocity, bodies[index].angular_velocity


@formula
def rate_of(joint: Joint, jacobian: Jacobian, bodies: Table[Body]) -> float:
    velocity_a, spin_a = velocities_of(bodies, joint.a)
    velocity_b, spin_b = velocities_of(bodies, joint.b)
    return constraint_rate(jacobian, velocity_a, spin_a, velocity_b, spin_b)


@formula
def position_and_speed(joint: Joint, bodies: Table[Body]) -> tuple[float, float]:
    """What a program reads. For a ball joint, the angle and the rate of the relative rotation."""
    pose = pose_of_joint(joint, bodies, PRESENT)
    if joint.kind in (HINGE, SLIDER, DISTANCE):
        coordinate = TWIST if joint.kind == HINGE else SLIDE_X if joint.kind == SLIDER else LENGTH
        value, jacobian = measure(joint, pose, coordinate)
        return value, rate_of(joint, jacobian, bodies)
    w, x, y, z = pose.relative
    spin = velocities_of(bodies, joint.b)[1] - velocities_of(bodies, joint.a)[1]
    return 2 * math.atan2(Vec3(x, y, z).length(), abs(w)), spin.length()
