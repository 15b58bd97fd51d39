"""When an articulation must end a substep. All its links go to the same event."""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.collision.arrivals import MAX_SUBSTEP_ANGLE, end_of_substep
from physics._engine.constraints.joint import pose_of_joint, velocities_of
from physics._engine.joints.rows import Joints
from physics._engine.state.body import Body
from physics._engine.state.joints import DISTANCE, Joint
from physics.mechanics.kinematics import point_velocity

# rad of a spring's oscillation in one substep. Its period is then right to 2%.
MAX_SPRING_PHASE = 0.5
# In one step. A stiffer spring keeps its energy, but oscillates too slowly.
MAX_SPRING_SUBSTEPS = 64


@kernel
def share_events(
    joints: Joints, bodies: Table[Body], dt: float, roles: Integers, role: int
) -> bool:
    """Give each link the earliest event of its articulation, and a ``role``. Is there any?"""
    any_event = False
    for articulation in joints.articulations:
        first, time = bodies[joints.links[articulation.first_link].body], dt
        if first.awake:
            rate = 0.0
            for place in range(articulation.first_joint, articulation.stop_joint):
                joint = joints.table[joints.order[place]]
                rate = max(rate, rate_of_change(joint, bodies, first.clock, dt))
            time = end_of_substep(first.clock, rate, dt)
        for place in range(articulation.first_link, articulation.stop_link):
            time = min(time, bodies[joints.links[place].body].next_event)
        if time < dt:
            any_event = True
            for place in range(articulation.first_link, articulation.stop_link):
                index = joints.links[place].body
                bodies[index].next_event, roles[index] = time, role
    return any_event


@formula
def rate_of_change(joint: Joint, bodies: Table[Body], time: float, dt: float) -> float:
    """rad/s at which a joint's Jacobian rotates, or a rate that stands for its spring's."""
    velocity_a, spin_a = velocities_of(bodies, joint.a)
    velocity_b, spin_b = velocities_of(bodies, joint.b)
    spring = min(joint.spring_rate / MAX_SPRING_PHASE, MAX_SPRING_SUBSTEPS / dt) * MAX_SUBSTEP_ANGLE
    rate = max(spin_a.length(), spin_b.length(), spring)
    if joint.kind == DISTANCE:
        pose = pose_of_joint(joint, bodies, time)
        of_a = point_velocity(velocity_a, spin_a, pose.arm_a)
        speed = (point_velocity(velocity_b, spin_b, pose.arm_b) - of_a).length()
        length = joint.upper if joint.upper < math.inf else max(pose.offset.length(), joint.size)
        rate = max(rate, speed / length)
    return rate


@kernel
def share_roles(joints: Joints, roles: Integers) -> None:
    """Of the roles of an articulation's links, all get the one with the highest number."""
    for articulation in joints.articulations:
        role = 0
        for place in range(articulation.first_link, articulation.stop_link):
            role = max(role, roles[joints.links[place].body])
        for place in range(articulation.first_link, articulation.stop_link):
            roles[joints.links[place].body] = role
