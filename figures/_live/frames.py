"""One frame of a live world, for the browser. Meshes are sent only when they have changed."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from figures._live.marks import Label, Line, Mark, heading_of
from figures._viewer.joints.drawing import JointDrawing
from figures._viewer.packing import appearance_of, float32, motion_of, overlays_of, view_of
from figures._viewer.palette import Colours
from figures._viewer.scene import Scene, groups_of
from figures.colours import CYCLE
from physics import Body
from physics._recording.merging import Part, merge

_VERSIONS = itertools.count()
_SPARE_TRAVEL = 0.05  # m that a slider may go beyond the travel which its rail was drawn for


class FrameWriter:
    """`opening` is a scene of the run's start, and `first_bodies` are the bodies in it."""

    def __init__(self, opening: Scene, first_bodies: Sequence[Body], colours: Colours) -> None:
        self._opening = opening
        # By handle, since an index changes when an earlier body is removed.
        self._chosen = {
            key if isinstance(key, str) else first_bodies[key]: colour
            for key, colour in colours.items()
        }
        followed = opening.panes[0].followed
        self._followed = None if followed is None else first_bodies[followed]
        self._cycle = itertools.cycle(CYCLE)
        self._colours: dict[Body, str] = {}
        self._structure: object = None
        self.bodies: Sequence[Body] = ()  # in the order of the latest version
        self.version = -1

    def write(self, frame: Part, known_version: int, overlays: Sequence[str]) -> dict[str, Any]:
        self._update_appearance(frame)
        motion = motion_of(self._pane, frame.run, self._opening.home)
        if overlays:
            motion |= overlays_of(self._pane, frame.run, with_joints="joints" in overlays)
        message = {"version": self.version, "motion": motion}
        if known_version != self.version:
            dynamic = [index for index, kind in enumerate(frame.run.kinds) if kind == "dynamic"]
            message["appearance"] = appearance_of(self._pane) | {"dynamicBodies": dynamic}
            message["view"] = view_of(self._opening)
        return message

    def _update_appearance(self, frame: Part) -> None:
        run = frame.run
        arrays = run.active, run.joints.active, run.joints.limits, run.joints.has_spring
        structure = frame.bodies, frame.joints, [array.tobytes() for array in arrays]
        if structure != self._structure:
            self._structure, self._samples = structure, [frame]
        elif self._has_left_rail(frame):
            self._samples = _extremes([*self._samples, frame])
        else:
            return
        whole, self.bodies = merge(self._samples), frame.bodies
        self._pane = replace(
            self._opening.panes[0],
            run=whole,
            groups=groups_of(whole, self._colours_of(frame.bodies)),
            joints=JointDrawing(whole),
            followed=self.bodies.index(self._followed) if self._followed in self.bodies else None,
        )
        self.version = next(_VERSIONS)

    def _has_left_rail(self, frame: Part) -> bool:
        """A slider's rail is drawn as long as the travel in the sample frames."""
        joints = frame.run.joints
        if "slider" not in joints.kinds:
            return False
        used, now = self._pane.run.joints.positions, joints.positions[0]
        beyond = np.maximum(used.min(axis=0) - now, now - used.max(axis=0))
        return bool((beyond[np.equal(joints.kinds, "slider")] > _SPARE_TRAVEL).any())

    def _colours_of(self, bodies: Sequence[Body]) -> Colours:
        """A body keeps its colour while others come and go."""
        self._colours = {
            body: self._colours.get(body) or next(self._cycle)
            for body in bodies
            if body.kind != "static"
        }
        colours = {
            index: self._chosen.get(
                body, self._chosen.get(body.name or "", self._colours.get(body))
            )
            for index, body in enumerate(bodies)
        }
        return {index: colour for index, colour in colours.items() if colour is not None}


def _extremes(frames: list[Part]) -> list[Part]:
    """The first frame, and those in which some joint is at its least or greatest position."""
    positions = np.concatenate([frame.run.joints.positions for frame in frames])
    return [frames[i] for i in sorted({0, *positions.argmin(axis=0), *positions.argmax(axis=0)})]


def energies_of(frames: Iterable[Part]) -> Any:
    """A row for each frame: its time, the kinetic energy and the potential energy."""
    runs = [frame.run for frame in frames]
    return np.array([(r.times[0], r.energies.kinetic[0], r.energies.potential[0]) for r in runs])


def marks_of(marks: Sequence[Mark]) -> dict[str, Any]:
    return {
        "heading": heading_of(marks),
        "lines": [
            {"points": float32(mark.points), "colour": mark.colour, "dashed": mark.dashed}
            for mark in marks
            if isinstance(mark, Line)
        ],
        "labels": [
            {"text": mark.text, "at": tuple(mark.at), "colour": mark.colour}
            for mark in marks
            if isinstance(mark, Label) and mark.at is not None
        ],
    }
