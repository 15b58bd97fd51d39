"""Answers the browser's requests for frames. js/live.js makes them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from figures._live.clock import Clock
from figures._live.departures import explanation
from figures._live.frames import FrameWriter, energies_of, marks_of
from figures._live.hand import Hand
from figures._live.preview import preview
from figures._live.program import Program
from figures._live.simulation import Simulation
from figures._viewer.scene import Options, Scene
from physics import Recording, Vec3

kept: list[Recording] = []

_FITTING_SECONDS = 2.0  # of the run's start, to which a camera is fitted
_SLOW_PACE = 0.9


@dataclass(frozen=True, kw_only=True)
class Request:
    version: int = -1  # of the meshes that the browser has
    elapsed: float = 0.0  # seconds of real time since the last request; 0 if paused
    speed: float = 1.0
    steps: int = 0  # to take while paused
    moment: int | None = None  # the frame of the history to show, if not the latest
    reset: bool = False
    keep: bool = False
    overlays: list[str] = field(default_factory=list)
    held_keys: list[str] = field(default_factory=list)
    pressed_keys: list[str] = field(default_factory=list)
    grab: dict[str, Any] | None = None  # a body's index and the grip, when the hand closes
    target: list[float] | None = None  # where the hand is, while it is closed
    outside: list[int] | None = None  # bodies that are out of the picture, to be explained


class Session:
    def __init__(self, program: Program, options: Options, *, energy: bool) -> None:
        self.program, self.options, self.has_energy = program, options, energy
        self.simulation: Simulation | None = None
        self._values: Mapping[str, Any] = {}
        self._clock = Clock()

    def set_values(self, values: Mapping[str, Any]) -> None:
        changed = [name for name in values if values[name] is not self._values.get(name)]
        if self.simulation is None or any(map(self.program.needs_new_world, changed)):
            self._restart(values)
        else:
            self.simulation.set_values(values)
        self._values = values

    def _restart(self, values: Mapping[str, Any]) -> None:
        if self.simulation:  # The program may return the same world again.
            self.simulation.checkpoint.restore()
            self.simulation = None
        simulation, camera = Simulation(self.program, values), self.options.camera
        is_fitted = not (camera and camera.target and camera.distance)
        opening = preview(simulation.start, values, self.options, _FITTING_SECONDS * is_fitted)
        self._writer = FrameWriter(opening, simulation.first_bodies, self.options.colours or {})
        self.simulation, self._clock, self._home = simulation, Clock(), opening.home

    def close(self) -> None:
        self.simulation = None

    def preview(self, seconds: float) -> Scene:
        assert self.simulation is not None
        scene = preview(self.simulation.start, self._values, self.options, seconds)
        return replace(scene, home=self._home)

    def answer(self, request: Request) -> dict[str, Any]:
        if request.reset:
            self._restart(self._values)
        if (simulation := self.simulation) is None:
            return {}
        reply: dict[str, Any] = {}
        if request.keep:
            kept.append(run := simulation.history.recording())
            reply["kept"] = {"index": len(kept) - 1, "seconds": run.times[-1] - run.times[0]}
        if request.moment is None:
            self._advance(simulation, request)
            reply |= self._present(simulation, request)
        frames = simulation.history.frames
        moment = min(len(frames) - 1, len(frames) if request.moment is None else request.moment)
        reply |= self._writer.write(frames[moment], request.version, request.overlays)
        return reply | {
            "moment": moment,
            "history": energies_of(frames),
            "problem": simulation.problem,
            "pace": self._clock.pace if self._clock.pace < _SLOW_PACE else None,
        }

    def _advance(self, simulation: Simulation, request: Request) -> None:
        target = Vec3(*request.target) if request.target else None
        if target is None:
            simulation.hand = None
        elif request.grab and request.version == self._writer.version:
            hand = Hand(
                self._writer.bodies[request.grab["body"]], Vec3(*request.grab["grip"]), target
            )
            with suppress(ValueError):  # The body was removed after the reader saw it.
                hand.target = hand.point
                simulation.hand = hand
        simulation.set_keys(frozenset(request.held_keys), frozenset(request.pressed_keys))
        before = simulation.world.time
        lost = simulation.advance(self._clock.granted(request.elapsed) * request.speed, target)
        self._clock.note(request.elapsed, lost / request.speed)
        for _ in range(request.steps):
            simulation.advance(simulation.world.time_step, target)
        if simulation.world.time == before and not simulation.problem:
            simulation.history.update()  # A cell may have changed the world.

    def _present(self, simulation: Simulation, request: Request) -> dict[str, Any]:
        """What is known only of the latest frame."""
        if simulation.problem:
            return {}
        world, hand = simulation.world, simulation.hand
        reply: dict[str, Any] = {"marks": marks_of(simulation.marks())}
        if hand and hand.can_hold(world):
            reply["grip"] = tuple(hand.point)
        if request.outside is not None and request.version == self._writer.version:
            existing = set(world.bodies)
            bodies = [self._writer.bodies[index] for index in request.outside]
            reply["outside"] = explanation(world, [body for body in bodies if body in existing])
        return reply
