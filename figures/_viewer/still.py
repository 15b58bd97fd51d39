"""One moment of a scene on matplotlib axes: the rendered bodies, with overlays drawn on top."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from figures._style import DPI, SIZE, blank_figure
from figures._viewer.camera import Viewpoint, box_corners
from figures._viewer.look import LOOK
from figures._viewer.meshes import Array
from figures._viewer.render import render
from figures._viewer.scene import Pane, Scene

_GAP = 0.006  # between two panes, as a share of the figure's width
_BOX_EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]


def figure_of(scene: Scene, *, width: float = SIZE[0]) -> Figure:
    """The scene's panes side by side, filling a figure `width` inches wide."""
    share = (1 - _GAP * (len(scene.panes) - 1)) / len(scene.panes)
    figure = blank_figure((width, round(width * share / scene.aspect * DPI) / DPI))
    figure.set_layout_engine("none")
    for index, pane in enumerate(scene.panes):
        ax = figure.add_axes((index * (share + _GAP), 0, share, 1))
        draw_pane(ax, scene, pane, round(width * share * DPI))
    return figure


def draw_pane(ax: Axes, scene: Scene, pane: Pane, width: int) -> None:
    """Draw one run, `width` pixels wide."""
    height, frame = round(width / scene.aspect), pane.frame_at(scene.time)
    picture = render(pane, frame, scene.viewpoint, width, height)
    ax.imshow(picture, extent=(0, width, height, 0))
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    _draw_overlays(_Pen(ax, scene.viewpoint, width, height), scene, pane, frame)
    clock = f"t = {pane.run.times[frame]:.2f} s"
    for text, corner, offset, va in (pane.label, 1, -6, "top"), (clock, 0, 6, "bottom"):
        ax.annotate(
            text,
            (0, corner),
            (7, offset),
            xycoords="axes fraction",
            textcoords="offset points",
            va=va,
            parse_math=False,  # as in the player, where a label is plain text
            size=10 if corner else 8.5,
            bbox={"color": LOOK.sky, "alpha": 0.7, "linewidth": 0, "boxstyle": "round,pad=0.25"},
        )


class _Pen:
    """Draws points and lines of the world over the picture, hidden by nothing."""

    def __init__(self, ax: Axes, view: Viewpoint, width: int, height: int) -> None:
        self._ax, self._view, self._size = ax, view, (width, height)

    def _on_picture(self, figures: Array) -> Array:
        """From (n, corners, 3) to (n, corners, 2), less any that reach behind the camera."""
        seen = self._view.project(figures, *self._size)
        seen = seen[(seen[:, :, 2] > 0).all(axis=1)]
        return np.asarray(seen[:, :, :2] / seen[:, :, 2:])

    def dots(self, points: Array, colour: str) -> None:
        x, y = self._on_picture(points[:, None])[:, 0].T
        self._ax.scatter(x, y, s=16, color=colour, edgecolors="white", linewidths=0.7, zorder=4)

    def lines(self, ends: Array, colour: str) -> None:
        lines = list(self._on_picture(ends))
        self._ax.add_collection(
            LineCollection(lines, colors=colour, linewidths=0.6, alpha=0.6, zorder=1)
        )

    def outlined_lines(self, ends: Array, colour: str) -> None:
        """With a pale border, so that they show on a body of any colour."""
        lines = list(self._on_picture(ends))
        for each, width, alpha in ("white", 2.0, 0.6), (colour, 1.0, 1.0):
            style: dict[str, Any] = {"linewidths": width, "alpha": alpha, "capstyle": "round"}
            self._ax.add_collection(LineCollection(lines, colors=each, zorder=1, **style))

    def arrows(self, tails: Array, vectors: Array, colour: str) -> None:
        ends = self._on_picture(np.stack([tails, tails + vectors], axis=1))
        ends = ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 2]  # pixels
        if len(ends):
            (x, y), (u, v) = ends[:, 0].T, (ends[:, 1] - ends[:, 0]).T
            scaling: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1}
            self._ax.quiver(x, y, u, v, color=colour, units="inches", width=0.016, **scaling)


def _draw_overlays(pen: _Pen, scene: Scene, pane: Pane, frame: int) -> None:
    run = pane.run
    bodies = [body for body in pane.finite_bodies if run.active[frame, body]]
    contacts = run.contacts[frame]
    if "bounds" in scene.overlays:
        corners = box_corners(run.bounds[frame, bodies])
        pen.lines(corners[:, _BOX_EDGES].reshape(-1, 2, 3), LOOK.bounds_colour)
    if "joints" in scene.overlays:
        for colour, ends in pane.joints.lines(frame).items():
            pen.outlined_lines(ends, colour)
    if "velocities" in scene.overlays:
        travel = run.velocities[frame, bodies] * LOOK.velocity_time
        pen.arrows(run.positions[frame, bodies], travel, LOOK.velocity_colour)
    if "normals" in scene.overlays:
        length = LOOK.normal_length * scene.viewpoint.distance
        pen.arrows(contacts.points, contacts.normals * length, LOOK.normal_colour)
    if "contacts" in scene.overlays:
        pen.dots(contacts.points, LOOK.contact_colour)
