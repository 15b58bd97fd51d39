"""Changes made between steps, and keeping the tables true through them."""

import math

import numpy as np

from physics._engine.bodies import JUMP, is_dynamic
from physics._engine.records import Body
from physics._engine.state import State
from physics.geometry.shapes.basic import Shape
from physics.geometry.shapes.primitive import SPHERE
from physics.maths.pose import Pose
from physics.maths.vector import ZERO, absolute


def append_body(state: State, shape: Shape, mass: float, kind: str) -> Body:
    """A new row, with all that follows from the shape and the mass. Infinite mass is immovable."""
    primitive, is_static = shape._primitive(), kind == "static"
    state.bodies.resize(len(state.bodies) + 1)
    state.shapes.append(shape)
    state.pairs_outdated = state.scratch.library.outdated = True
    body = state.bodies[len(state.bodies) - 1]
    # A kinematic body turns about its origin. A static one is best bounded from its middle.
    body.centre = (
        shape.centre_of_mass if mass < math.inf else primitive.position if is_static else ZERO
    )
    body.half_size = primitive.half_size + absolute(primitive.position - body.centre)
    body.shape, body.radius = primitive.kind, primitive.radius
    body.reach, body.mass, body.thickness = body.half_size.length(), mass, math.inf
    body.enabled, body.trigger = True, kind == "trigger"
    _count_general(state, body, 1)
    if mass < math.inf:
        unit_inertia = shape.inertia(1.0)
        body.inverse_mass, body.thickness = 1 / mass, shape._inner_radius
        body.local_inertia = unit_inertia * mass
        body.local_inverse_inertia = unit_inertia.inverse() / mass
    return body


def _count_general(state: State, body: Body, change: int) -> None:
    """While a count is 0, the kernels that it guards are never called, and so never compiled."""
    if body.shape > SPHERE:
        state.general_shapes += change
        if not body.trigger:
            state.general_colliders += change


def put_at(body: Body, pose: Pose) -> None:
    body.orientation = pose.orientation
    body.position = pose.to_world(body.centre) if any(body.centre) else pose.position


def wake(body: Body) -> None:
    if body.enabled:
        body.awake, body.still_time = True, 0.0


def drop_pairs(state: State, index: int) -> None:
    """Forget a body's contacts, and wake what it touched, which may have been leaning on it."""
    pairs = state.pairs.array
    its_own = (pairs["a"] == index) | (pairs["b"] == index)
    for a, b, size in pairs[its_own][["a", "b", "size"]].tolist():
        neighbour = state.bodies[a + b - index]
        if size > 0 and is_dynamic(neighbour):
            wake(neighbour)
            neighbour.travel += JUMP
    if its_own.any():
        state.pairs.keep(~its_own)
    state.pairs_outdated = True


def note_jump(body: Body) -> None:
    """A body has been put at a pose that it did not travel to."""
    body.previous_position, body.previous_orientation = body.position, body.orientation
    body.travel += JUMP
    body.stale = True
    wake(body)


def remove_body(state: State, index: int) -> None:
    drop_pairs(state, index)
    _count_general(state, state.bodies[index], -1)
    state.scratch.library.outdated = True
    state.bodies.keep(np.arange(len(state.bodies)) != index)
    del state.shapes[index]
    impacts = state.impacts.array
    state.impacts.keep((impacts["a"] != index) & (impacts["b"] != index))
    for table in (state.pairs.array, state.impacts.array):
        for column in (table["a"], table["b"]):
            column[column > index] -= 1


def wake_all(state: State) -> None:
    """After a change of the rules, which every contact must be found again under."""
    bodies = state.bodies.array
    bodies["awake"] = bodies["enabled"]
    bodies["still_time"] = 0.0
    bodies["travel"] += JUMP


def change_time_step(state: State, dt: float) -> None:
    """An impulse is a force times the step, so last step's impulses are scaled to suit."""
    for column in ("normal_impulse", "friction_impulse"):
        state.contacts.array[column] *= dt / state.dt
    state.dt = dt
    wake_all(state)
