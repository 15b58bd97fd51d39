"""What a widget shows over a grid of its controls' settings, for a page that has no kernel."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets

from figures._controls import Choice, Control, Slider
from figures._live.view import LiveView
from figures._panel import PANELS, Panel
from figures._plot_image import PlotImage
from figures._viewer.widget import PlayerWidget


@dataclass(frozen=True)
class Axis:
    """A control, and those of its settings that the grid holds."""

    control: Control
    stops: list[Any]
    start: Any

    @property
    def slides(self) -> bool:
        """Whether the stops lie along a scale, so that some can be left out."""
        control = self.control
        return isinstance(control, Slider) or (isinstance(control, Choice) and control._slider)

    @property
    def wordings(self) -> list[str]:
        return [self.control._wording(stop) for stop in self.stops]

    def subsampled(self, stride: int) -> "Axis":
        """One stop in every `stride`, and also both ends and the start."""
        kept = {*self.stops[::stride], self.stops[-1], self.start}
        return replace(self, stops=[stop for stop in self.stops if stop in kept])


@dataclass(frozen=True)
class Outcome:
    """What the widget shows at one setting: a packed scene, a PNG or both, or else a problem."""

    scene: bytes = b""
    plot: bytes = b""
    problem: str = ""


class ParameterSweep:
    """The widget with this id: a panel, or a single player or sketch, which has no controls."""

    def __init__(self, model_id: str) -> None:
        self._panel: Panel | None = PANELS.get(model_id)
        if self._panel is None:
            find = ipywidgets.widget_serialization["from_json"]
            self._views: Sequence[Any] = [find(f"IPY_MODEL_{model_id}", None)]
        else:
            self._views = self._panel._views

    @property
    def names(self) -> list[str]:
        return list(self._panel._settings()) if self._panel else []

    def axes(self, varied: Collection[str], limit: int) -> list[Axis]:
        """An axis for each control, of one stop unless it is `varied`; `limit` points at most."""
        if unknown := [name for name in varied if name not in self.names]:
            raise ValueError(f"{unknown} are not among the widget's controls, {self.names}")
        if self._panel is None:
            return []
        start = self._panel._settings()
        full = [_axis(c, start[c.name], c.name in varied) for c in self._panel._controls]
        return _subsampled_to_fit(full, limit)

    def outcomes(self, axes: Sequence[Axis]) -> Iterator[Outcome]:
        """The outcome at each point of the grid, with the last axis changing fastest."""
        if self._panel is None or all(len(axis.stops) == 1 for axis in axes):
            yield self._outcome()
            return
        names = [axis.control.name for axis in axes]
        for stops in itertools.product(*(axis.stops for axis in axes)):
            self._panel._show(dict(zip(names, stops, strict=True)))
            yield self._outcome()
        self._panel._refresh()

    def _outcome(self) -> Outcome:
        if self._panel and self._panel._problem:
            return Outcome(problem=self._panel._problem)
        if isinstance(self._panel, LiveView):
            return Outcome(*self._panel._recorded())
        scenes = [view.whole_scene() for view in self._views if isinstance(view, PlayerWidget)]
        # A sketch from `show` is in no panel, and its still is the whole of it.
        views = self._views if self._panel else []
        plots = [view.whole_picture() for view in views if isinstance(view, PlotImage)]
        return Outcome(scene=b"".join(scenes), plot=b"".join(plots))


def _axis(control: Control, start: Any, varied: bool) -> Axis:
    stops = control._stops() if varied else [start]
    if isinstance(control, Slider):  # It may start between two stops, or a rounding error from one.
        stops = sorted([start, *(stop for stop in stops if not math.isclose(stop, start))])
    return Axis(control, stops, start)


def _subsampled_to_fit(full: list[Axis], limit: int) -> list[Axis]:
    """Subsample the longest slider repeatedly, until the grid is small enough."""
    axes, strides = list(full), [1] * len(full)
    while (points := math.prod(len(axis.stops) for axis in axes)) > limit:
        reducible = [
            i for i, axis in enumerate(full) if axis.slides and strides[i] < len(axis.stops)
        ]
        if not reducible:
            raise ValueError(
                f"these controls need at least {points} runs, and the limit is {limit}; vary fewer"
            )
        longest = max(reducible, key=lambda i: len(axes[i].stops))
        strides[longest] += 1
        axes[longest] = full[longest].subsampled(strides[longest])
    return axes
