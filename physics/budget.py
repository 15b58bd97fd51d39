"""Which stage of a step each joule came from, or went to."""

from collections import defaultdict

import numpy as np

from physics._compile import Table
from physics._engine.reporting.snapshots import Snapshot, take_snapshots
from physics._support import checks
from physics.recording import Floats
from physics.world import World

__all__ = ["energy_by_stage"]


def energy_by_stage(world: World, seconds: float) -> dict[str, Floats]:
    """The energy in J that each stage has added, by each frame of ``world.record(seconds)``.

    Stages that change nothing are left out. It is a copy that runs, so the world stays as it is.
    """
    future = checks.instance("world", world, World, "World()").copy()
    meter = _EnergyMeter(future)
    future._state.stage_listener = meter.end_stage
    frames = len(future.record(seconds).times)
    return {
        stage: np.cumsum([gains.get(frame, 0.0) for frame in range(frames)])
        for stage, gains in meter.gains.items()
    }


class _EnergyMeter:
    """Measures a world's energy after each stage, and gives the change to that stage."""

    def __init__(self, world: World) -> None:
        self._world, self._first_step = world, world._steps
        self._snapshots = Table(Snapshot, len(world.bodies))
        self._energy = self._measure()
        self.gains: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))

    def end_stage(self, stage: str) -> None:
        if (energy := self._measure()) != self._energy:
            frame = self._world._steps - self._first_step + 1  # The one at the end of this step
            self.gains[stage][frame] += energy - self._energy
            self._energy = energy

    def _measure(self) -> float:
        state = self._world._state
        take_snapshots(state.bodies, state.gravity, self._snapshots, 0)
        table = self._snapshots.array
        return float((table["kinetic_energy"] + table["potential_energy"]).sum())
