"""The changes that a program makes between steps. Each keeps the tables consistent."""

import math

import numpy as np

from physics._compile import formula
from physics._engine.state.body import END, Body, invalidate_contacts, is_dynamic
from physics._engine.state.joints import WORLD, Joint
from physics._engine.state.state import State
from physics.geometry.shapes.basic import Shape
from physics.geometry.shapes.primitive import COMPOUND, is_analytic, is_exact
from physics.maths.matrix import Mat3
from physics.maths.pose import Pose
from physics.maths.vector import ZERO, Vec3, absolute


def append_body(state: State, shape: Shape, mass: float, kind: str) -> Body:
    """A new row, with all that follows from the shape and the mass."""
    primitive = shape._primitive()
    state.bodies.resize(len(state.bodies) + 1)
    state.shapes.append(shape)
    state.general_shapes += not is_analytic(primitive.kind)
    state.pairs_outdated = state.merged_shapes.outdated = True

    body = state.bodies[len(state.bodies) - 1]
    body.enabled, body.trigger = True, kind == "trigger"
    body.mass, body.inner_radius, body.next_event = mass, math.inf, math.inf
    body.articulation = END
    if kind == "dynamic":
        unit_inertia = shape.inertia(1.0)
        body.inverse_mass, body.inner_radius = 1 / mass, shape._inner_radius
        body.local_inertia = unit_inertia * mass
        body.local_inverse_inertia = unit_inertia.inverse() / mass
        body.local_centre = shape.centre_of_mass
    else:  # A body that can move rotates about its origin. A static one gets the tightest box.
        body.local_centre = primitive.position if kind == "static" else ZERO
    body.shape_kind, body.radius = primitive.kind, primitive.radius
    body.half_size = primitive.half_size + absolute(primitive.position - body.local_centre)
    body.max_extent = body.half_size.length()
    return body


def set_inertia(body: Body, inertia: Mat3) -> None:
    body.local_inertia = inertia
    body.local_inverse_inertia = (inertia / body.mass).inverse() / body.mass


def set_centre_of_mass(state: State, index: int, centre: Vec3) -> None:
    """For a new body. A primitive is centred on its body, so it can then only bound the shape."""
    body, primitive = state.bodies[index], state.shapes[index]._primitive()
    if centre == body.local_centre:
        return
    if is_exact(body.shape_kind):
        state.general_shapes += is_analytic(body.shape_kind)
        body.shape_kind = COMPOUND
    body.local_centre = centre
    body.half_size = primitive.half_size + absolute(primitive.position - centre)
    body.max_extent = body.half_size.length()


def remove_body(state: State, index: int) -> None:
    """Its joints must have been removed."""
    remove_pairs(state, index)
    state.general_shapes -= not is_analytic(state.bodies[index].shape_kind)
    state.merged_shapes.outdated = True
    state.bodies.keep(np.arange(len(state.bodies)) != index)
    del state.shapes[index]
    log = state.impulse_log.array
    state.impulse_log.keep((log["a"] != index) & (log["b"] != index))
    state.joints_outdated |= len(state.joints) > 0
    for table in (state.pairs.array, state.impulse_log.array, state.joints.array):
        for column in (table["a"], table["b"]):
            column[column > index] -= 1


def remove_pairs(state: State, index: int) -> None:
    """Forget a body's contacts, and wake what it touched, which may have rested on it."""
    pairs = state.pairs.array
    its_own = (pairs["a"] == index) | (pairs["b"] == index)
    for a, b, size in pairs[its_own][["a", "b", "size"]].tolist():
        neighbour = state.bodies[a + b - index]
        if size > 0 and is_dynamic(neighbour):
            wake(neighbour)
            invalidate_contacts(neighbour)
    if its_own.any():
        state.pairs.keep(~its_own)
    state.pairs_outdated = True


def set_pose(body: Body, pose: Pose) -> None:
    body.orientation = pose.orientation
    body.position = pose.to_world(body.local_centre) if any(body.local_centre) else pose.position


def mark_teleported(body: Body) -> None:
    """A body has been put at a pose that it did not travel to."""
    body.previous_position, body.previous_orientation = body.position, body.orientation
    body.dirty, body.support = True, ZERO
    invalidate_contacts(body)
    wake(body)


def wake(body: Body) -> None:
    if body.enabled:
        body.awake, body.still_time = True, 0.0


def wake_joined(state: State, joint: Joint) -> None:
    """Wake the dynamic bodies of a joint that has changed. They wake all that they touch."""
    for index in (joint.a, joint.b):
        if index != WORLD and is_dynamic(state.bodies[index]):
            wake(state.bodies[index])
            invalidate_contacts(state.bodies[index])


def enable_body(state: State, index: int, enabled: bool) -> None:
    """A joint acts only while both of its bodies are enabled."""
    body, joints = state.bodies[index], state.joints.array
    body.enabled, body.awake = enabled, False
    body.force = body.torque = ZERO
    for number in np.flatnonzero((joints["a"] == index) | (joints["b"] == index)).tolist():
        wake_joined(state, state.joints[number])
        state.joints_outdated = True


@formula
def wake_if_asleep(body: Body) -> None:
    if not body.awake:
        body.awake, body.still_time = True, 0.0


def wake_all(state: State) -> None:
    """After a change of gravity, time step or solver. Every contact is then found again."""
    bodies = state.bodies.array
    bodies["awake"] = bodies["enabled"]
    bodies["still_time"] = 0.0
    bodies["revision"] += 1


def change_time_step(state: State, dt: float) -> None:
    """An impulse is a force times the step, so the impulses for warm starting are scaled too."""
    for column in ("normal_impulse", "friction_impulse"):
        state.contacts.array[column] *= dt / state.dt
    state.pairs.array["rolling_impulse"] *= dt / state.dt
    state.dt = dt
    wake_all(state)
