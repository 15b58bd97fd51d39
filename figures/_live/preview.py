"""The start of a live world with nobody playing: for the camera, the still and the web edition."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from figures._live.marks import Line, Mark, heading_of
from figures._live.settings import Settings
from figures._style import SIZE, subplots
from figures._viewer.scene import Options, Scene, scene_of
from figures._viewer.still import figure_of
from figures.colours import BLUE, INK, ORANGE
from physics import Recording, SimulationError, World


def preview(start: World, values: Mapping[str, Any], options: Options, seconds: float) -> Scene:
    """A copy is run, so the program's functions, which hold the real bodies, are not called."""
    world = start.copy()
    Settings(world).apply(values)
    run = world.record(0)
    with suppress(SimulationError):  # The live view will report it when it gets there.
        run = world.record(seconds)
    # A name may be that of a body which the program adds later.
    colours = {
        key: colour
        for key, colour in (options.colours or {}).items()
        if not isinstance(key, str) or key in run.names
    }
    return scene_of([run], replace(options, colours=colours, time=options.time or 0))


def marked_figure(scene: Scene, marks: Sequence[Mark]) -> Figure:
    figure = figure_of(replace(scene, panes=[replace(scene.panes[0], label=heading_of(marks))]))
    ax, view = figure.axes[0], scene.viewpoint
    width, height = round(ax.get_xlim()[1]), round(ax.get_ylim()[0])

    def on_picture(points: Any) -> Any:
        seen = view.project(points, width, height).reshape(-1, 3)
        return (seen[:, :2] / seen[:, 2:])[seen[:, 2] > 0]

    for mark in marks:
        if isinstance(mark, Line):
            style = "--" if mark.dashed else "-"
            ax.plot(*on_picture(mark.points).T, style, color=mark.colour, linewidth=1.2)
        elif mark.at is not None:
            outline = [withStroke(linewidth=2.5, foreground="white")]
            for x, y in on_picture(tuple(mark.at)):
                text = ax.text(x, y, mark.text, ha="center", va="center", parse_math=False)
                text.set(color=mark.colour, path_effects=outline, clip_on=True)
    return figure


def energy_figure(run: Recording) -> Figure:
    """What js/chart.js draws as the world runs."""
    figure, ax = subplots(size=(SIZE[0], 1.7))
    ax.plot(run.times, run.energies.potential, "--", color=BLUE, label="potential")
    ax.plot(run.times, run.energies.kinetic, color=ORANGE, label="kinetic")
    ax.plot(run.times, run.energies.total, color=INK, label="total")
    ax.set(xlabel="time (s)", ylabel="energy (J)")
    ax.margins(x=0)
    ax.legend(loc="upper right", ncols=3)
    return figure
