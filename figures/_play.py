"""Recorded runs in 3D: a player, a still, and a player under sliders."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from figures._controls import Control
from figures._live_plot import LivePlot
from figures._output import (
    Bundle,
    checked_alt,
    picture_of,
    publish,
    stacked,
    still_bundle,
    with_widget,
)
from figures._panel import Panel
from figures._progressive_recording import ProgressiveRecording
from figures._style import SIZE
from figures._viewer.camera import Camera
from figures._viewer.palette import Colours
from figures._viewer.scene import Options, Scene, scene_of
from figures._viewer.still import draw_pane, figure_of
from figures._viewer.widget import PlayerWidget
from physics import Recording, World
from physics._support import checks

_PLOT_SIZE = (SIZE[0], 2.2)  # short, so that controls, player and plot share a screen
_PLOT_ALT = "A plot of the simulation above."  # The player holds the alt text that describes both.


class Player:
    """What `play` returns. It displays itself as a cell's last expression."""

    def __init__(self, scene: Scene, alt: str, caption: str | None) -> None:
        self._scene, self._alt, self._caption = scene, checked_alt(alt), caption
        self._widget = PlayerWidget(
            alt=alt, with_overlays=True
        )  # It then needs no more of the kernel.
        self._widget.show(scene)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        picture = picture_of(figure_of(self._scene))
        return with_widget(still_bundle(picture, self._alt), self._widget)

    def _ipython_display_(self) -> None:
        publish(self._repr_mimebundle_(), self._caption)


def play(
    run: Recording,
    other: Recording | None = None,
    *,
    alt: str | None = None,
    caption: str | None = None,
    labels: Sequence[str] = (),
    overlays: Sequence[str] = (),
    camera: Camera | None = None,
    colours: Colours | None = None,
    time: float | None = None,
) -> Player:
    """Play a run in the browser, or two side by side under one camera and one clock.

    `overlays` starts any of "contacts", "normals", "velocities", "bounds" and "joints" switched on.
    `colours` maps bodies, their names or their indices to colours, which may be transparent. `time`
    is the moment that the still shows and the player returns to, in seconds from the start; by
    default it is the end.
    """
    options = Options(labels=labels, overlays=overlays, camera=camera, colours=colours, time=time)
    scene = scene_of([run] if other is None else [run, other], options)
    if alt is None:
        alt = f"A 3D view of {len(run.shapes)} bodies over {scene.panes[0].times[-1]:.3g} seconds."
    return Player(scene, alt, caption)


def still(
    run: Recording,
    other: Recording | None = None,
    *,
    ax: Axes | None = None,
    labels: Sequence[str] = (),
    overlays: Sequence[str] = (),
    camera: Camera | None = None,
    colours: Colours | None = None,
    time: float | None = None,
) -> Figure:
    """Draw one moment of what `play` shows, on a new figure or on `ax`, and return the figure."""
    options = Options(labels=labels, overlays=overlays, camera=camera, colours=colours, time=time)
    scene = scene_of([run] if other is None else [run, other], options)
    if ax is None:
        return figure_of(scene)
    if other is not None:
        raise ValueError("ax holds one run; call still once for each run, with axes of its own")
    # The layout has yet to run, and it widens axes that have no labels.
    draw_pane(ax, scene, scene.panes[0], round(1.3 * ax.bbox.width))
    figure: Figure = ax.figure.figure
    return figure


def experiment(
    simulate: Callable[..., Recording | World | Sequence[Recording] | Sequence[World]],
    *controls: Control,
    alt: str,
    caption: str | None = None,
    seconds: float | None = None,
    plot: Callable[..., object] | None = None,
    panels: int | tuple[int, int] = 1,
    size: tuple[float, float] = _PLOT_SIZE,
    labels: Sequence[str] = (),
    overlays: Sequence[str] = (),
    camera: Camera | None = None,
    colours: Colours | None = None,
    time: float | None = None,
) -> Panel:
    """Call `simulate(**values)` whenever a control moves, and play the run or pair it returns.

    Given `seconds`, `simulate` returns a world or a pair instead, to be recorded for so long. The
    player then opens each run before it is finished, and so answers sooner.

    `plot(ax, run)`, or `plot(ax, run, other)`, draws under the player; `panels` and `size` are as
    for `explore`. The other options are as for `play`.
    """
    options = Options(labels=labels, overlays=overlays, camera=camera, colours=colours, time=time)
    _check_seconds(seconds)
    player = PlayerWidget(
        alt=checked_alt(alt), with_overlays=bool(options.overlays), progressive=seconds is not None
    )
    plots = [LivePlot(panels, alt=_PLOT_ALT, size=size)] if plot else []
    scene: Scene

    def update(values: dict[str, Any]) -> None:
        nonlocal scene
        result = simulate(**values)
        results: list[Any] = list(result) if isinstance(result, Sequence) else [result]
        # The player comes first, so that the browser draws while the plot is made.
        if seconds is None:
            scene = scene_of(results, options)
            player.show(scene)
        else:
            scene = _record_and_show(_checked_worlds(results), seconds, player, options)
        if plot:
            plots[0].redraw(lambda axes: plot(axes, *(pane.run for pane in scene.panes)))

    def picture() -> Image.Image:
        return stacked([picture_of(figure_of(scene)), *(each.still() for each in plots)])

    views = [player, *(each.widget for each in plots)]
    return Panel(controls, views, update=update, still=picture, alt=alt, caption=caption)


def _record_and_show(
    worlds: Sequence[World], seconds: float, player: PlayerWidget, options: Options
) -> Scene:
    """The browser draws the moment that the reader is looking at while the rest is simulated."""
    if player.needed_to_open >= seconds:
        scene = scene_of([world.record(seconds) for world in worlds], options)
        player.show(scene)
        return scene
    recording = ProgressiveRecording(worlds, player.needed_to_open, seconds)
    player.show_start(scene_of(recording.starts, options), recording.planned_times)
    scene = scene_of(recording.finish(), options)
    player.show_rest(scene)
    return scene


def _check_seconds(seconds: object) -> None:
    if seconds is None:
        return
    if not isinstance(seconds, Real) or isinstance(seconds, bool):
        raise TypeError(f"seconds must be a number, such as 5, not {seconds!r}")
    checks.not_negative("seconds", seconds)


def _checked_worlds(results: list[Any]) -> list[World]:
    for result in results:
        if not isinstance(result, World):
            raise TypeError(
                f"with seconds given, simulate must return a World, not {type(result).__name__}; "
                "return the world without recording it, or leave out seconds"
            )
    if len(results) == 2 and results[0] is results[1]:
        raise ValueError("simulate returned one world twice; make the second world.copy()")
    return results
