"""One recording from the parts of a run in which a program added or removed bodies or joints."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.body import Body
from physics.joints import Joint
from physics.recording import Energies, JointRecords, Recording


class Part(NamedTuple):
    """The handles tell which columns of different parts are the same body or joint."""

    run: Recording
    bodies: Sequence[Body]
    joints: Sequence[Joint]


class _Columns:
    """Those that exist at the end come first, so that a handle still serves as an index."""

    def __init__(self, handles: Sequence[Sequence[Hashable]]) -> None:
        order = dict.fromkeys(handle for each in (handles[-1], *handles) for handle in each)
        place = {handle: index for index, handle in enumerate(order)}
        self.count = len(place)
        self.of_parts = [np.array([place[handle] for handle in each], np.int64) for each in handles]

    def by_frame(self, arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """Zero in the frames in which something does not exist."""
        frames, start = sum(map(len, arrays)), 0
        whole = np.zeros((frames, self.count, *arrays[0].shape[2:]), arrays[0].dtype)
        for array, columns in zip(arrays, self.of_parts, strict=True):
            whole[start : start + len(array), columns] = array
            start += len(array)
        return whole

    def constant(self, sequences: Sequence[Sequence[Any] | NDArray[Any]]) -> tuple[Any, ...]:
        values: dict[int, Any] = {}
        for sequence, columns in zip(sequences, self.of_parts, strict=True):
            values |= zip(columns.tolist(), sequence, strict=True)
        return tuple(values[column] for column in range(self.count))


def merge(parts: Sequence[Part]) -> Recording:
    """Before a body is added it has its first pose, and after it is removed its last."""
    if len(parts) == 1:
        return parts[0].run
    runs, bodies = [part.run for part in parts], _Columns([part.bodies for part in parts])
    exists = bodies.by_frame([np.ones(run.active.shape, bool) for run in runs])
    first, last = exists.argmax(axis=0), len(exists) - 1 - exists[::-1].argmax(axis=0)
    nearest = np.clip(np.arange(len(exists))[:, None], first, last), np.arange(bodies.count)
    merged: dict[str, Any] = {}
    for name in ("positions", "orientations", "bounds"):
        merged[name] = bodies.by_frame([getattr(run, name) for run in runs])[nearest]
    for name in ("velocities", "angular_velocities", "active"):
        merged[name] = bodies.by_frame([getattr(run, name) for run in runs])
    for name in ("shapes", "kinds", "names"):
        merged[name] = bodies.constant([getattr(run, name) for run in runs])
    kinetic = np.concatenate([run.energies.kinetic for run in runs])
    potential = np.concatenate([run.energies.potential for run in runs])
    contacts = (
        replace(each, bodies=columns[each.bodies])
        for run, columns in zip(runs, bodies.of_parts, strict=True)
        for each in run.contacts
    )
    return Recording(
        times=np.concatenate([run.times for run in runs]),
        energies=Energies(kinetic, potential, kinetic + potential),
        contacts=tuple(contacts),
        joints=_merge_joints(parts, bodies),
        **merged,
    )


def _merge_joints(parts: Sequence[Part], bodies: _Columns) -> JointRecords:
    joints = _Columns([part.joints for part in parts])
    records = [  # The index -1, which stands for the world, picks the -1 that is appended.
        replace(part.run.joints, bodies=np.append(columns, -1)[part.run.joints.bodies])
        for part, columns in zip(parts, bodies.of_parts, strict=True)
    ]
    merged: dict[str, Any] = {}
    for name in ("positions", "speeds", "forces", "torques", "active"):
        merged[name] = joints.by_frame([getattr(each, name) for each in records])
    for name in ("kinds", "names"):
        merged[name] = joints.constant([getattr(each, name) for each in records])
    for name in ("bodies", "anchors", "frames", "limits", "swings", "has_spring"):
        arrays = [getattr(each, name) for each in records]
        shape = joints.count, *arrays[0].shape[1:]
        merged[name] = np.array(joints.constant(arrays), arrays[0].dtype).reshape(shape)
    return JointRecords(**merged)
