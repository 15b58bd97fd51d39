"""Which stage of a step each joule came from, or went to."""

import sys
from collections import defaultdict
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from physics._compile import Table
from physics._engine.reporting import Snapshot, take_snapshots
from physics._engine.state import State
from physics._support import checks
from physics.recording import Floats
from physics.solvers import Solver
from physics.world import World

__all__ = ["energy_by_stage"]


def energy_by_stage(world: World, seconds: float) -> dict[str, Floats]:
    """The energy in J that each stage has added, by each frame of ``world.record(seconds)``.

    A stage is a function of the engine that the solver calls, and goes by that function's name.
    Those that change nothing are left out. It is a copy that runs, so the world stays as it is.
    """
    future = checks.instance("world", world, World, "World()").copy()
    ledger = _Ledger(future._state, future.solver)
    before = sys.gettrace()
    sys.settrace(ledger.on_call)
    try:
        run = future.record(seconds)
    finally:
        sys.settrace(before)
    return {
        stage: np.cumsum([gains.get(step, 0.0) for step in range(len(run.times))])
        for stage, gains in ledger.gains.items()
    }


class _Ledger:
    """Reads the energy as each stage begins and ends. Kernels stay compiled, as none is entered."""

    def __init__(self, state: State, solver: Solver) -> None:
        self._state, self._snapshots = state, Table(Snapshot, len(state.bodies))
        self._first = type(solver)._step.__code__
        methods = vars(type(solver)).values()
        self._schedule = {each.__code__ for each in methods if hasattr(each, "__code__")}
        self._step, self._energy = 0, self._measure()
        self.gains: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))

    def _measure(self) -> float:
        take_snapshots(self._state.bodies, self._state.gravity, self._snapshots, 0)
        table = self._snapshots.array
        return float((table["kinetic_energy"] + table["potential_energy"]).sum())

    def _charge(self, stage: str) -> None:
        if (energy := self._measure()) != self._energy:
            self.gains[stage][self._step] += energy - self._energy
            self._energy = energy

    def on_call(self, frame: FrameType, event: str, _: Any) -> Callable[..., Any] | None:
        caller = frame.f_back
        if frame.f_code is self._first and frame.f_locals.get("state") is self._state:
            self._step += 1
        if caller is None or caller.f_code not in self._schedule or frame.f_code in self._schedule:
            return None
        if not frame.f_globals["__name__"].startswith("physics._engine"):
            return None
        stage = frame.f_code.co_name
        # What changed since the last stage was the solver's own doing: a reader's integrator, say.
        self._charge(caller.f_code.co_name.lstrip("_"))

        def on_event(frame: FrameType, event: str, _: Any) -> None:
            if event == "return":
                self._charge(stage)

        frame.f_trace_lines = False
        return on_event
