"""A world that is stepped on request. This knows nothing of Jupyter or of pictures."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from figures._live.hand import Hand
from figures._live.marks import Mark
from figures._live.program import Program
from figures._live.settings import Settings
from physics import SimulationError, Vec3
from physics._checkpoint import Checkpoint
from physics._history import History
from physics.maths import lerp

HISTORY_SECONDS = 10.0
# Seconds of computing for one frame. Steps that are still due are then dropped, so that a heavy
# scene slows down and still answers the reader.
_FRAME_BUDGET = 0.04


class Simulation:
    """One run, from the start or a reset until the next."""

    def __init__(self, program: Program, values: Mapping[str, Any]) -> None:
        self._program, self._values = program, values
        self.world = program.make_world(values)
        self.checkpoint = Checkpoint(self.world)
        self.start = self.world.copy()
        self.first_bodies = self.world.bodies
        self._settings = Settings(self.world)
        self._settings.apply(values)
        self.history = History(self.world, HISTORY_SECONDS)
        self.hand: Hand | None = None
        self.problem = ""  # The run has stopped if there is one.
        # Half a step ahead, or frames as long as a step would get none or two by rounding.
        self._steps_due = 0.5
        self._pressed: frozenset[str] = frozenset()
        self._held: frozenset[str] = frozenset()

    def set_values(self, values: Mapping[str, Any]) -> None:
        self._settings.apply(values)
        self._values = values

    def set_keys(self, held: frozenset[str], pressed: frozenset[str]) -> None:
        """A key that was pressed and released between two steps counts as held in the next."""
        self._held, self._pressed = held, self._pressed | pressed

    def advance(self, seconds: float, target: Vec3 | None = None) -> float:
        """Take the steps that are due, as the hand moves to `target`. Returns the seconds lost."""
        deadline = time.perf_counter() + _FRAME_BUDGET
        self._steps_due += seconds / self.world.time_step
        steps, self._steps_due = int(self._steps_due), self._steps_due % 1
        for left in range(steps, 0, -1):
            if left < steps and time.perf_counter() > deadline:
                return left * self.world.time_step
            if self.hand and target is not None:
                self.hand.target = lerp(self.hand.target, target, 1 / left)
            self.step()
        return 0.0

    def step(self) -> None:
        if self.problem:
            return
        with self._stopping_at_errors():
            keys, self._pressed = self._held | self._pressed, frozenset()
            self._program.before_step(self.world, self._values, keys)
            self._settings.apply(self._values)
            if self.hand and self.hand.can_hold(self.world):
                self.hand.step(self.world)
            else:
                self.world.step()
            self.history.update()

    def marks(self) -> list[Mark]:
        if not self.problem:
            with self._stopping_at_errors():
                return self._program.marks(self.world, self._values)
        return []

    @contextmanager
    def _stopping_at_errors(self) -> Iterator[None]:
        try:
            yield
        except SimulationError as error:
            self.problem = str(error)
        except Exception as error:  # It may be any error of the reader's own functions.
            self.problem = f"{type(error).__name__}: {error}"
