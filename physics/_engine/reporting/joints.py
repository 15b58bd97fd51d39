"""The state of each joint, for a frame of a recording."""

from physics._compile import Record, Table, kernel
from physics._engine.constraints.joint import position_and_speed
from physics._engine.state.body import Body
from physics._engine.state.joints import WORLD, Joint
from physics.maths.vector import Vec3


class JointSnapshot(Record):
    position: float
    speed: float
    force: Vec3
    torque: Vec3
    active: bool


@kernel
def take_joint_snapshots(
    joints: Table[Joint], bodies: Table[Body], out: Table[JointSnapshot], start: int
) -> None:
    for index in range(len(joints)):
        joint, snapshot = joints[index], out[start + index]
        snapshot.position, snapshot.speed = position_and_speed(joint, bodies)
        snapshot.force, snapshot.torque = joint.force, joint.torque
        is_enabled = bodies[joint.b].enabled and (joint.a == WORLD or bodies[joint.a].enabled)
        snapshot.active = is_enabled and not joint.broken
