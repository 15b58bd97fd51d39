"""The changes that a program makes to joints between steps."""

import math

import numpy as np

from physics._engine.state.articulations import parts_of
from physics._engine.state.body import Body, is_dynamic, size_of
from physics._engine.state.editing import wake_joined
from physics._engine.state.joints import DISTANCE, HINGE, WORLD, Joint
from physics._engine.state.state import State
from physics.maths.matrix import Mat3
from physics.maths.pose import world_to_local
from physics.maths.quaternion import Quat, matrix_to_quaternion
from physics.maths.vector import ZERO, Vec3, across, perpendicular

X_AXIS = Vec3(1.0, 0.0, 0.0)


def append_joint(
    state: State, kind: int, a: int, b: int, on_a: Vec3, on_b: Vec3, axis: Vec3
) -> Joint:
    """A joint with no limits, motor or spring. The points and the axis are in the world."""
    state.joints.resize(len(state.joints) + 1)
    joint, second = state.joints[len(state.joints) - 1], perpendicular(axis)
    joint.kind, joint.a, joint.b = kind, a, b
    frame = matrix_to_quaternion(Mat3(axis, second, axis.cross(second)).transposed())
    joint.anchor_a, joint.frame_a = _in_body(state, a, on_a, frame)
    joint.anchor_b, joint.frame_b = _in_body(state, b, on_b, frame)
    joint.size = min(size_of(body) for body, _, _ in _dynamic_ends(state, joint))
    joint.lower, joint.upper, joint.swing = -math.inf, math.inf, math.inf
    state.joints_outdated = True
    wake_joined(state, joint)
    return joint


def _in_body(state: State, index: int, point: Vec3, frame: Quat) -> tuple[Vec3, Quat]:
    if index == WORLD:
        return point, frame
    body = state.bodies[index]
    anchor = world_to_local(body.position, body.orientation, point)
    return anchor, body.orientation.conjugate() * frame


def _dynamic_ends(state: State, joint: Joint) -> list[tuple[Body, Vec3, Quat]]:
    ends = (joint.a, joint.anchor_a, joint.frame_a), (joint.b, joint.anchor_b, joint.frame_b)
    return [
        (state.bodies[index], anchor, frame)
        for index, anchor, frame in ends
        if index != WORLD and is_dynamic(state.bodies[index])
    ]


def change_joint(state: State, joint: Joint, **fields: float) -> None:
    """Set some fields. A motor that is set in every step must not keep its bodies awake."""
    if all(getattr(joint, name) == value for name, value in fields.items()):
        return
    parts, spring = parts_of(joint), (joint.stiffness, joint.damping)
    for name, value in fields.items():
        setattr(joint, name, value)
    if spring != (joint.stiffness, joint.damping):
        inverse_mass = _inverse_mass_for_spring(state, joint)
        frequency = math.sqrt(joint.stiffness * inverse_mass)
        joint.spring_rate = max(frequency, joint.damping * inverse_mass / 2)
    state.joints_outdated |= parts != parts_of(joint)
    wake_joined(state, joint)


def _inverse_mass_for_spring(state: State, joint: Joint) -> float:
    """An estimate, as if nothing else were joined to the two bodies."""
    total = 0.0
    for body, anchor, frame in _dynamic_ends(state, joint):
        if joint.kind == HINGE:
            axis = frame.rotate(X_AXIS)
            radius = across(anchor, axis).length()
            total += 1 / (axis.dot(body.local_inertia @ axis) + body.mass * radius * radius)
        else:
            total += body.inverse_mass
        if joint.kind == DISTANCE and anchor != ZERO:  # It rotates the body too.
            side = anchor.cross(perpendicular(anchor.normalised()))
            total += side.dot(body.local_inverse_inertia @ side)
    return total


def remove_joint(state: State, index: int) -> None:
    wake_joined(state, state.joints[index])
    state.joints.keep(np.arange(len(state.joints)) != index)
    state.joints_outdated = True
