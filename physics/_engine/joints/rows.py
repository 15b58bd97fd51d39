"""The rows of an articulation: what every solve of joints does before and after."""

import math
from typing import NamedTuple

from physics._compile import Integers, Table, formula
from physics._engine.constraints.joint import (
    limits_of,
    measure,
    pose_of_joint,
    twist_of,
    unit_of,
    velocities_of,
)
from physics._engine.constraints.row import MAX_LEVERAGE, NO_ROW, Row
from physics._engine.constraints.solver_body import SolverBody, load_body, store_body
from physics._engine.state.body import Body, is_dynamic, size_of
from physics._engine.state.joints import (
    HINGE,
    LIMIT,
    LOCK,
    ROTATION_X,
    WORLD,
    Articulation,
    Joint,
    JointPart,
    Link,
)
from physics._engine.state.records import Entry
from physics._engine.state.state import State
from physics.maths.matrix import IDENTITY
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO

# In radians, or as a fraction of the joint's size. A joint that is so near a limit is at it.
LIMIT_TOLERANCE = 1e-6


class JointRow(Row):
    value: float  # Of its coordinate

    # For the sparse solve
    is_free: bool  # Its impulse is not held at a bound.
    inverse_pivot: float  # 1 over its diagonal entry in the Cholesky factor, or 0 if it is not free
    change: float  # Of the impulse


class FactorEntry(Entry):
    """One of the skyline of a Cholesky factor."""


class Joints(NamedTuple):
    """All that a kernel needs to solve joints."""

    table: Table[Joint]
    articulations: Table[Articulation]
    links: Table[Link]
    order: Integers
    parts: Table[JointPart]
    rows: Table[JointRow]
    """One for each part."""
    factor: Table[FactorEntry]
    bodies: Table[SolverBody]
    """One more than there are bodies. That one stands for the world."""


def joints_of(state: State) -> Joints:
    articulations, links, order, parts, entry_count, _ = state.layout
    rows = state.scratch.table(JointRow, len(parts))
    factor = state.scratch.table(FactorEntry, entry_count)
    bodies = state.scratch.table(SolverBody, len(state.bodies) + 1)
    return Joints(state.joints, articulations, links, order, parts, rows, factor, bodies)


@formula
def linearise(joints: Joints, articulation: Articulation, bodies: Table[Body], time: float) -> None:
    """Give each row the value and the Jacobian of its coordinate."""
    articulation.stale = True
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        pose = pose_of_joint(joint, bodies, time)
        if joint.kind == HINGE:
            joint.angle = twist_of(joint, pose)
        for index in range(joint.start, joint.stop):
            row = joints.rows[index]
            row.a, row.b = len(bodies) if joint.a == WORLD else joint.a, joint.b
            row.value, row.jacobian = measure(joint, pose, joints.parts[index].coordinate)


@formula
def load_links(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> None:
    """Fill the solver bodies of an articulation, and of all that it is anchored to."""
    articulation.factorised = articulation.start
    world = joints.bodies[len(bodies)]
    world.inverse_mass, world.inverse_inertia = 0.0, IDENTITY * 0.0
    world.velocity = world.angular_velocity = ZERO
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        for index in (joint.a, joint.b):
            if index != WORLD:
                load_body(joints.bodies[index], bodies[index])


@formula
def store_links(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> None:
    for place in range(articulation.first_link, articulation.stop_link):
        index = joints.links[place].body
        store_body(joints.bodies[index], bodies[index])


@formula
def stop_solver_bodies(joints: Joints, articulation: Articulation) -> None:
    """For a solve of pseudo-velocities."""
    for index in range(articulation.start, articulation.stop):
        for body in (joints.bodies[joints.rows[index].a], joints.bodies[joints.rows[index].b]):
            body.velocity = body.angular_velocity = ZERO


@formula
def inverse_mass_of(joints: Joints, row: JointRow) -> float:
    """J M⁻¹ Jᵀ."""
    a, b, (linear, angular_a, angular_b) = joints.bodies[row.a], joints.bodies[row.b], row.jacobian
    total = (a.inverse_mass + b.inverse_mass) * linear.dot(linear)
    total += angular_a.dot(a.inverse_inertia @ angular_a)
    return total + angular_b.dot(b.inverse_inertia @ angular_b)


@formula
def set_row(row: JointRow, bias: float, lower: float, upper: float) -> None:
    """Begin a solve with a rigid row. With equal bounds, it takes no part."""
    row.bias, row.lower, row.upper = bias, lower, upper
    row.impulse, row.compliance, row.normal_row = 0.0, 0.0, NO_ROW
    row.is_free = lower < 0 < upper


@formula
def set_limit_row(row: JointRow, side: float, least_rate: float, most_impulse: float) -> None:
    """A row that only pushes away from a limit. The gap must open at ``least_rate`` or more."""
    lower, upper = min(side * most_impulse, 0.0), max(side * most_impulse, 0.0)
    set_row(row, side * least_rate, lower, upper)


@formula
def nearer_side(joint: Joint, part: JointPart, value: float) -> float:
    """1 if the lower limit is the nearer one, or else -1."""
    lower, upper = limits_of(joint, part.coordinate)
    return 1.0 if value - lower < upper - value else -1.0


@formula
def gap_to_limit(joint: Joint, part: JointPart, value: float, side: float) -> float:
    lower, upper = limits_of(joint, part.coordinate)
    return value - lower if side > 0 else upper - value


@formula
def is_at_limit(joint: Joint, part: JointPart, value: float) -> bool:
    gap = gap_to_limit(joint, part, value, nearer_side(joint, part, value))
    return gap < LIMIT_TOLERANCE * unit_of(joint, part.coordinate)


@formula
def error_of(joint: Joint, part: JointPart, value: float) -> float:
    """By how much a coordinate is outside of what a lock or a limit allows."""
    if joint.broken or part.role not in (LOCK, LIMIT):
        return 0.0
    lower, upper = limits_of(joint, part.coordinate)
    return value - clamp(value, lower, upper)


@formula
def most_impulse(
    articulation: Articulation, joint: Joint, part: JointPart, bodies: Table[Body], dt: float
) -> float:
    """What a lock or a limit can give in one solve.

    A joint that breaks must not stop a heavy blow first. And a kinematic body may pull a
    mechanism beyond its reach, which would need an infinite impulse.
    """
    if joint.broken:
        return 0.0
    most = joint.breaks_at * dt if part.coordinate < ROTATION_X else math.inf
    for driver, driven in ((joint.a, joint.b), (joint.b, joint.a)):
        velocity, spin = velocities_of(bodies, driver)
        if (velocity != ZERO or spin != ZERO) and not is_dynamic(bodies[driver]):
            body = bodies[driven]
            reach = (body.position - bodies[driver].position).length() + size_of(body)
            reach += joint.anchor_a.length() + joint.anchor_b.length()
            speed = velocity.length() + spin.length() * reach + body.acceleration.length() * dt
            if not articulation.has_loop:  # A loop that is pulled straight has no highest speed.
                speed += body.velocity.length() + body.angular_velocity.length() * reach
            arm = 1.0 if part.coordinate < ROTATION_X else reach
            most = min(most, MAX_LEVERAGE * articulation.carried_mass * speed * arm)
    return most


@formula
def set_rigid_rows(
    joints: Joints, articulation: Articulation, bodies: Table[Body], dt: float
) -> None:
    """For a solve that takes no time, such as an impact. A motor or a spring can do nothing."""
    for index in range(articulation.start, articulation.stop):
        row, part = joints.rows[index], joints.parts[index]
        joint = joints.table[part.joint]
        most = most_impulse(articulation, joint, part, bodies, dt)
        if part.role == LOCK:
            set_row(row, 0.0, -most, most)
        elif part.role == LIMIT and is_at_limit(joint, part, row.value):
            set_limit_row(row, nearer_side(joint, part, row.value), 0.0, most)
        else:
            set_row(row, 0.0, 0.0, 0.0)


@formula
def collect_impulses(joints: Joints, articulation: Articulation, dt: float) -> None:
    """Add the rows' impulses to those of their joints, and break a joint that is overloaded."""
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint, gave_way = joints.table[joints.order[place]], False
        for index in range(joint.start, joint.stop):
            row, (linear, _, angular) = joints.rows[index], joints.rows[index].jacobian
            joint.impulse += linear * row.impulse
            if joints.parts[index].coordinate >= ROTATION_X:
                joint.angular_impulse += angular * row.impulse
            else:
                gave_way |= abs(row.impulse) >= joint.breaks_at * dt
        joint.broken |= gave_way or joint.impulse.length() > joint.breaks_at * dt
        articulation.has_stopped |= joint.broken
