"""When an articulation must end a substep. All its links go to the same event."""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.collision.arrivals import MAX_SUBSTEP_ANGLE, end_of_substep
from physics._engine.constraints.joint import DEGENERATE, pose_of_joint, velocities_of
from physics._engine.constraints.row import row_rate
from physics._engine.joints.rows import Joints, error_of, inverse_mass_of
from physics._engine.state.body import VISIBLE_MOTION, Body, is_dynamic, size_of
from physics._engine.state.joints import (
    DISTANCE,
    LIMIT,
    MOTOR,
    ROTATION_X,
    WORLD,
    Articulation,
    Joint,
)
from physics.mechanics.dynamics import kinetic_energy
from physics.mechanics.kinematics import point_velocity

# rad of a spring's oscillation in one substep. Its period is then right to 2%.
MAX_SPRING_PHASE = 0.5
# In one step, for a stiffness. A stiffer spring keeps its energy, but oscillates too slowly.
MAX_STIFF_SUBSTEPS = 64
# The kinetic energy of the inertia that geometric stiffness adds, as a fraction of the true one.
# With more, a link would push what it touches with energy that it does not have.
MAX_ADDED_ENERGY = 0.1


@kernel
def share_events(
    joints: Joints, bodies: Table[Body], dt: float, roles: Integers, role: int
) -> bool:
    """Give each link the earliest event of its articulation, and a ``role``. Is there any?"""
    any_event = False
    for articulation in joints.articulations:
        first, time = bodies[joints.links[articulation.first_link].body], dt
        if first.awake:
            rate = rate_of_change(joints, articulation, bodies, first.clock, dt)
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
def rate_of_change(
    joints: Joints, articulation: Articulation, bodies: Table[Body], time: float, dt: float
) -> float:
    """rad/s at which the Jacobians rotate, or a rate that gives the substeps for a stiffness."""
    rotation = springs = bending = 0.0
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        rate, acceleration = rotation_of(joint, bodies, time)
        rotation, springs = max(rotation, rate), max(springs, joint.spring_rate)
        bending += joint.load * acceleration
    energy = articulation.mass * VISIBLE_MOTION * VISIBLE_MOTION / 2
    for place in range(articulation.first_link, articulation.stop_link):
        body = bodies[joints.links[place].body]
        spin = body.orientation.conjugate().rotate(body.angular_velocity)
        energy += kinetic_energy(body.mass, body.velocity, body.local_inertia, spin)
    # In a substep h, the added inertia has the energy bending · h²/8.
    per_second = max(
        springs / MAX_SPRING_PHASE, math.sqrt(bending / (8 * MAX_ADDED_ENERGY * energy))
    )
    return max(
        rotation,
        articulation.jerk_spin,
        min(per_second, MAX_STIFF_SUBSTEPS / dt) * MAX_SUBSTEP_ANGLE,
    )


@formula
def rotation_of(joint: Joint, bodies: Table[Body], time: float) -> tuple[float, float]:
    """The fastest rate of a joint's bodies and of its rod, and their centripetal accelerations."""
    velocity_a, spin_a = velocities_of(bodies, joint.a)
    velocity_b, spin_b = velocities_of(bodies, joint.b)
    pose = pose_of_joint(joint, bodies, time)
    rate, acceleration = max(spin_a.length(), spin_b.length()), 0.0
    for spin, arm in ((spin_a, pose.arm_a), (spin_b, pose.arm_b)):
        acceleration += spin.cross(arm).dot(spin.cross(arm)) / max(arm.length(), DEGENERATE)
    if joint.kind == DISTANCE:
        of_a = point_velocity(velocity_a, spin_a, pose.arm_a)
        speed = (point_velocity(velocity_b, spin_b, pose.arm_b) - of_a).length()
        length = joint.upper if joint.upper < math.inf else max(pose.offset.length(), joint.size)
        rate, acceleration = max(rate, speed / length), acceleration + speed * speed / length
    return rate, acceleration


@formula
def foresee_jerks(
    joints: Joints, articulation: Articulation, bodies: Table[Body], dt: float
) -> None:
    """A rope that goes taut, or a motor that starts, can throw a link that is now at rest.

    Collision detection must look that far ahead. The rows must be those of the present poses.
    """
    speed = articulation.jerk_spin = 0.0
    for index in range(articulation.start, articulation.stop):
        row, part = joints.rows[index], joints.parts[index]
        joint, change = joints.table[part.joint], 0.0
        rate = row_rate(row, joints.bodies[row.a], joints.bodies[row.b])
        if part.role == LIMIT and error_of(joint, part, row.value + rate * dt) != 0:
            change = abs(rate)
        elif part.role == MOTOR:
            most = joint.max_force * dt * inverse_mass_of(joints, row)
            change = min(abs(joint.motor_speed - rate), most)
        if part.coordinate >= ROTATION_X:
            articulation.jerk_spin = max(articulation.jerk_spin, change)
            change *= reach_of(joint, bodies)
        speed = max(speed, change)
    for place in range(articulation.first_link, articulation.stop_link):
        bodies[joints.links[place].body].jerk_speed = speed


@formula
def reach_of(joint: Joint, bodies: Table[Body]) -> float:
    """m from a joint to the farthest point of its dynamic bodies."""
    reach = 0.0
    for index, anchor in ((joint.a, joint.anchor_a), (joint.b, joint.anchor_b)):
        if index != WORLD and is_dynamic(bodies[index]):
            reach = max(reach, anchor.length() + size_of(bodies[index]))
    return reach


@kernel
def share_roles(joints: Joints, roles: Integers) -> None:
    """Of the roles of an articulation's links, all get the one with the highest number."""
    for articulation in joints.articulations:
        role = 0
        for place in range(articulation.first_link, articulation.stop_link):
            role = max(role, roles[joints.links[place].body])
        for place in range(articulation.first_link, articulation.stop_link):
            roles[joints.links[place].body] = role
