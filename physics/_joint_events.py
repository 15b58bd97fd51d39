"""Telling which joints have broken in a step."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from physics._engine.state.state import State
from physics.events import Event
from physics.joints import Joint


def intact_joints(state: State) -> NDArray[np.bool_]:
    return np.asarray(~state.joints.array["broken"])


def break_events(
    state: State, joints: Sequence[Joint], was_intact: NDArray[np.bool_], time: float
) -> list[Event]:
    """``was_intact`` is from before the step."""
    events = []
    for index in np.flatnonzero(was_intact & ~intact_joints(state)).tolist():
        joint, row = joints[index], state.joints[index]
        body = state.bodies[row.b]
        point, impulse = body.position + body.orientation.rotate(row.anchor_b), row.force * state.dt
        events.append(Event("joint_break", time, joint.bodies, point, None, impulse, joint))
    return events
