"""The joints' part in the kick of a substep.

A lock asks that the mean of the velocities before and after the kick has no part along its row.
So its impulse does no work, and the second drift undoes the error of the first.
"""

import math

from physics._compile import Integers, Table, formula, kernel
from physics._engine.constraints.joint import DEGENERATE, measure, pose_of_joint, rate_of
from physics._engine.constraints.row import row_rate
from physics._engine.joints.closure import close_articulation, update_inertias
from physics._engine.joints.rows import (
    JointRow,
    Joints,
    collect_impulses,
    gap_to_limit,
    linearise,
    load_links,
    most_impulse,
    nearer_side,
    set_limit_row,
    set_row,
    store_links,
)
from physics._engine.joints.stiffness import add_inertia, linear_impulse, set_stiffness_row
from physics._engine.state.body import Body
from physics._engine.state.joints import (
    LENGTH,
    LIMIT,
    LOCK,
    MOTOR,
    SPRING,
    WORLD,
    Articulation,
    Joint,
    JointPart,
)
from physics.maths.vector import ZERO
from physics.mechanics.jacobians import constraint_rate

# A fraction of the step. The impulse of a shorter substep is too small to tell the force.
SHORT_SUBSTEP = 0.004


@kernel
def note_start(joints: Joints, chosen: Integers, bodies: Table[Body]) -> None:
    """Before the first drift."""
    for number in chosen:
        articulation = joints.articulations[number]
        articulation.clock = bodies[joints.links[articulation.first_link].body].clock
        articulation.energy_error, articulation.momentum_error = 0.0, ZERO
        articulation.has_stopped = False
        for index in range(articulation.start, articulation.stop):
            part = joints.parts[index]
            if part.role not in (LOCK, MOTOR):
                joint = joints.table[part.joint]
                pose = pose_of_joint(joint, bodies, articulation.clock)
                part.start_value, jacobian = measure(joint, pose, part.coordinate)
                part.start_rate = rate_of(joint, jacobian, bodies)


@formula
def substep_of(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> float:
    return bodies[joints.links[articulation.first_link].body].substep


@kernel
def prepare_kick(
    joints: Joints, chosen: Integers, bodies: Table[Body], dt: float, theta: float
) -> None:
    """The bodies are at the middle pose, and have been given their forces."""
    for number in chosen:
        articulation = joints.articulations[number]
        h = substep_of(joints, articulation, bodies)
        time = articulation.clock + (1 - theta) * h
        if articulation.has_loop:
            linearise_when_closed(joints, articulation, bodies, time)
        else:
            linearise(joints, articulation, bodies, time)
        load_links(joints, articulation, bodies)
        stiffen_links(joints, articulation, bodies, h)
        for index in range(articulation.start, articulation.stop):
            row, part = joints.rows[index], joints.parts[index]
            joint = joints.table[part.joint]
            part.middle_rate = rate_before_kick(row, joint, bodies)
            most = most_impulse(articulation, joint, part, bodies, dt)
            set_kick_row(row, joint, part, most, h, theta)


@formula
def linearise_when_closed(
    joints: Joints, articulation: Articulation, bodies: Table[Body], time: float
) -> None:
    """A loop may have redundant rows, which agree only while it is closed.

    The drift has opened it a little. With the rows of that pose, it could not move at all.
    """
    for place in range(articulation.first_link, articulation.stop_link):
        link = joints.links[place]
        body = bodies[link.body]
        link.position, link.orientation = body.position, body.orientation
        link.angular_velocity = body.angular_velocity
    load_links(joints, articulation, bodies)
    close_articulation(joints, articulation, bodies, time, False)
    for place in range(articulation.first_link, articulation.stop_link):
        link = joints.links[place]
        body = bodies[link.body]
        body.position, body.orientation = link.position, link.orientation
        body.angular_velocity = link.angular_velocity
    update_inertias(joints, articulation, bodies)


@formula
def stiffen_links(
    joints: Joints, articulation: Articulation, bodies: Table[Body], h: float
) -> None:
    """The contacts, and the torques that have already acted, must meet the added inertia too."""
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        joint.tension = joint.load * h * h / 4
    add_inertia(joints, articulation, bodies)
    for place in range(articulation.first_link, articulation.stop_link):
        index = joints.links[place].body
        body, solved = bodies[index], joints.bodies[index]
        body.inverse_inertia, start = solved.inverse_inertia, body.start_angular_velocity
        if body.torque != ZERO:
            body.angular_velocity = start + solved.inverse_inertia @ body.torque * h
            solved.angular_velocity = body.angular_velocity


@formula
def rate_before_kick(row: JointRow, joint: Joint, bodies: Table[Body]) -> float:
    velocity, spin, b = ZERO, ZERO, bodies[joint.b]
    if joint.a != WORLD:
        velocity, spin = bodies[joint.a].start_velocity, bodies[joint.a].start_angular_velocity
    return constraint_rate(row.jacobian, velocity, spin, b.start_velocity, b.start_angular_velocity)


@formula
def set_kick_row(
    row: JointRow, joint: Joint, part: JointPart, most: float, h: float, theta: float
) -> None:
    """The coordinate changes by h · (theta · the new rate + (1 - theta) · the old one)."""
    no_change = -part.middle_rate * (1 - theta) / theta
    if joint.broken:
        set_row(row, 0.0, 0.0, 0.0)
    elif part.role == LOCK:
        set_row(row, no_change, -most, most)
    elif part.role == LIMIT:
        side = nearer_side(joint, part, part.start_value + part.middle_rate * h)
        closing = side * no_change - gap_to_limit(joint, part, part.start_value, side) / (theta * h)
        # As a contact does, it must end with no velocity away from the limit, or it would bounce.
        set_limit_row(row, side, min(closing, side * (part.start_rate - part.middle_rate)), most)
        row.is_free = side * part.impulse > 0
    elif part.role == MOTOR:
        set_row(row, joint.motor_speed, -joint.max_force * h, joint.max_force * h)
    elif part.role == SPRING:
        # The implicit midpoint rule: the force is that of the mean stretch, and of the mean rate.
        response = theta * h * (joint.stiffness * h / 2 + joint.damping)
        impulse = -joint.stiffness * start_stretch(row, joint, part, (1 - theta) * h) * h
        set_row(row, no_change + impulse / response, -math.inf, math.inf)
        row.compliance = 1 / response
    else:
        set_stiffness_row(row, joint, max(row.value, part.start_value), part.middle_rate)


@formula
def start_stretch(row: JointRow, joint: Joint, part: JointPart, drift_time: float) -> float:
    """Along the row. The ends of a short spring may have passed each other in the drift."""
    stretch = part.start_value - joint.rest
    if part.coordinate == LENGTH and part.start_value > DEGENERATE:
        cosine = (row.value - part.middle_rate * drift_time) / part.start_value
        return stretch * min(max(cosine, -1.0), 1.0)
    return stretch


@kernel
def finish_kick(joints: Joints, chosen: Integers, bodies: Table[Body], dt: float) -> None:
    """Store the results, and note by how much the method has changed energy and momentum."""
    for number in chosen:
        articulation = joints.articulations[number]
        h = substep_of(joints, articulation, bodies)
        store_links(joints, articulation, bodies)
        collect_impulses(joints, articulation, dt)
        for place in range(articulation.first_joint, articulation.stop_joint):
            store_joint(joints, joints.table[joints.order[place]], h, dt)
        for index in range(articulation.start, articulation.stop):
            note_row_errors(joints, articulation, index, bodies, h)
        for place in range(articulation.first_link, articulation.stop_link):
            link = joints.links[place]
            body = bodies[link.body]
            start, end = body.start_angular_velocity, body.angular_velocity
            absorbed = link.added_inertia @ (end - start)
            articulation.energy_error -= absorbed.dot(start + end) / 2
            articulation.momentum_error -= absorbed


@formula
def store_joint(joints: Joints, joint: Joint, h: float, dt: float) -> None:
    for index in range(joint.start, joint.stop):
        row, part = joints.rows[index], joints.parts[index]
        part.impulse, part.is_holding = row.impulse, row.is_free
    time = max(h, SHORT_SUBSTEP * dt)
    joint.load = joint.load * (1 - h / time) + linear_impulse(joints, joint).length() / time


@formula
def note_row_errors(
    joints: Joints, articulation: Articulation, index: int, bodies: Table[Body], h: float
) -> None:
    """Only a motor, a damper or a joint that gives way should do work. A spring's comes later."""
    row, part = joints.rows[index], joints.parts[index]
    joint = joints.table[part.joint]
    rate = (part.middle_rate + row_rate(row, joints.bodies[row.a], joints.bodies[row.b])) / 2
    gave_way = part.role == LOCK and not row.is_free
    if part.role != MOTOR and not gave_way:
        articulation.energy_error += row.impulse * rate
    if part.role == SPRING:
        articulation.energy_error += joint.damping * rate * rate * h
    articulation.has_stopped |= gave_way
    if not articulation.anchored:  # The anchors are apart, so the two impulses are a couple.
        linear, angular_a, angular_b = row.jacobian
        between = bodies[joint.b].position - bodies[joint.a].position
        articulation.momentum_error += (angular_a + angular_b + between.cross(linear)) * row.impulse
