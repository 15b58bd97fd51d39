"""Progressive recording: a run is recorded in two parts, so a player can show the first early."""

import math
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics import Recording, World
from physics.world import ROUNDING

_BY_FRAME = (
    "times",
    "positions",
    "orientations",
    "velocities",
    "angular_velocities",
    "bounds",
    "active",
)
_JOINTS_BY_FRAME = "positions", "speeds", "forces", "torques", "active"


class ProgressiveRecording:
    """Records each world as far as `first` at once, and on to `seconds` when asked to `finish`."""

    def __init__(self, worlds: Sequence[World], first: float, seconds: float) -> None:
        self._worlds, self._seconds = worlds, seconds
        self.starts = [world.record(min(first, seconds)) for world in worlds]

    @property
    def planned_times(self) -> list[NDArray[np.float64]]:
        """For each world, the time since the start of every frame that its whole run will have."""
        steps = [world.time_step for world in self._worlds]
        return [dt * np.arange(math.ceil(self._seconds / dt - ROUNDING) + 1.0) for dt in steps]

    def finish(self) -> list[Recording]:
        """The runs that one call of `record` on each world would have given."""
        runs = []
        for world, start, times in zip(self._worlds, self.starts, self.planned_times, strict=True):
            steps_left = len(times) - len(start.times)
            runs.append(_joined(start, world.record(steps_left * world.time_step)))
        return runs


def _joined(start: Recording, rest: Recording) -> Recording:
    """The first frame of the rest is the last of the start."""

    def join(before: object, after: object, names: Sequence[str]) -> dict[str, Any]:
        return {n: np.concatenate([getattr(before, n), getattr(after, n)[1:]]) for n in names}

    energies = join(start.energies, rest.energies, [field.name for field in fields(start.energies)])
    return replace(
        start,
        **join(start, rest, _BY_FRAME),
        energies=replace(start.energies, **energies),
        joints=replace(start.joints, **join(start.joints, rest.joints, _JOINTS_BY_FRAME)),
        contacts=start.contacts + rest.contacts[1:],
    )
