"""The bug clinic's cases. The faults are here, so that the chapter does not reveal them.

Nothing here is public.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from physics import Energies, Recording, World
from physics._support import checks
from physics_book._page import fenced, folded, publish, source_of
from physics_book.clinic.faulty_engines import FAULTY_ENGINES, Engine


class Case:
    """One of the numbered engines, and a function that builds a world to try it on."""

    def __init__(self, number: int, scene: Callable[..., World], *, seconds: float) -> None:
        if checks.count("number", number) > len(FAULTY_ENGINES):
            raise ValueError(f"number must be from 1 to {len(FAULTY_ENGINES)}, not {number}")
        self._make_engine, self._scene = FAULTY_ENGINES[number - 1], checks.function("scene", scene)
        self.seconds = checks.positive("seconds", seconds)

    def runs(self, **settings: Any) -> tuple[Recording, Recording]:
        """The scene, built with these settings, on the faulty engine and on the correct one."""
        sick, cured = (
            _record(self._scene(**settings), self._make_engine(sick), self.seconds)
            for sick in (True, False)
        )
        return sick, cured

    def reveal(self) -> None:
        publish(folded("The faulty code", fenced(source_of(self._make_engine))))


def _record(world: World, engine: Engine, seconds: float) -> Recording:
    checks.instance("scene's result", world, World, "World()")
    world.solver = engine.solver
    if engine.step is None:
        return world.record(seconds)
    frames = [world.record(seconds=0)]
    for _ in range(round(seconds / world.time_step)):
        engine.step(world)
        frames.append(world.record(seconds=0))
    return _joined(frames)


def _joined(frames: list[Recording]) -> Recording:
    def arrays(parts: list[Any]) -> dict[str, Any]:
        names = [name for name, value in vars(parts[0]).items() if isinstance(value, np.ndarray)]
        return {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}

    return dataclasses.replace(
        frames[0],
        **arrays(frames),
        energies=Energies(**arrays([frame.energies for frame in frames])),
        contacts=tuple(frame.contacts[0] for frame in frames),
    )
