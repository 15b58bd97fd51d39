"""The bug clinic's cases. The faults are kept here, so that the page does not give them away."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from physics import Energies, Recording, World
from physics._support import checks
from physics_book._clinic.patients import PATIENTS, Engine
from physics_book._page import fenced, folded, publish, source_of


class Case:
    """One of the numbered engines, and a function that builds a world to try it on."""

    def __init__(self, number: int, scene: Callable[..., World], *, seconds: float) -> None:
        if checks.count("number", number) > len(PATIENTS):
            raise ValueError(f"number must be from 1 to {len(PATIENTS)}, not {number}")
        self._patient, self._scene = PATIENTS[number - 1], checks.function("scene", scene)
        self.seconds = checks.positive("seconds", seconds)

    def runs(self, **settings: Any) -> tuple[Recording, Recording]:
        """The scene, built with these settings, on the sick engine and on the cured one."""
        sick, cured = (
            _record(self._scene(**settings), self._patient(sick), self.seconds)
            for sick in (True, False)
        )
        return sick, cured

    def reveal(self) -> None:
        publish(folded("The faulty code", fenced(source_of(self._patient))))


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
