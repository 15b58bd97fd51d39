"""Flat diagrams and plots about boxes and their false positives."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from figures._style import subplots
from figures.colours import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY
from figures.sketch import Sketch, tint
from physics import Quat, Vec3
from physics.geometry import AABB, OBB
from physics.geometry.shapes.polytopes import Floats

X, Y, Z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)


def _flat(ax: Axes, **frame: Any) -> Sketch:
    return Sketch(ax, **frame, azimuth=0, elevation=0)


def _shape(ax: Axes, points: Floats, colour: str, strength: float = 0.3, **style: Any) -> None:
    """The outline of some points, seen along z."""
    outline = points[ConvexHull(points[:, :2]).vertices, :2]
    ax.fill(*outline.T, facecolor=(colour, strength), edgecolor=colour, zorder=1, **style)


def intervals(cases: Mapping[str, tuple[AABB, AABB]]) -> Figure:
    """Pairs of boxes, with their projections on x and y."""
    figure, panels = subplots(1, len(cases), size=(7.5, 2.5))
    for ax, (title, boxes) in zip(panels, cases.items(), strict=True):
        sketch = _flat(ax, reach=2.6, centre=(1.8, 1.8, 0))
        for box, colour, at in zip(boxes, (BLUE, ORANGE), (-0.2, -0.4), strict=True):
            _shape(ax, box.corners, colour)
            sketch.dots(box.corners, colour=colour, size=4)
            sketch.line([(box.lower.x, at, 0), (box.upper.x, at, 0)], colour=colour, width=3)
            sketch.line([(at, box.lower.y, 0), (at, box.upper.y, 0)], colour=colour, width=3)
        sketch.arrow(0 * X, 4 * X, "$x$", colour=GREY, width=0.9)
        sketch.arrow(0 * Y, 4 * Y, "$y$", colour=GREY, width=0.9)
        ax.set_title(title, loc="center")
    return figure


def turned_box() -> Figure:
    """The extent of a rotated box along x, as the sum of the projections of its half sides."""
    figure, ax = subplots(size=(7.5, 2.6))
    sketch = _flat(ax, reach=1.75, aspect=2.6, centre=(0.2, -0.25, 0))
    box = OBB(0 * X, Vec3(3.6, 1.5, 1.0), Quat.from_axis_angle(Z, 0.42))
    _shape(ax, box.aabb().corners, GREEN, 0.06)
    _shape(ax, box.corners, SKY)
    along, across = box.orientation.rotate(1.8 * X), box.orientation.rotate(-0.75 * Y)
    stops = 0 * X, along, along + across
    for k, colour, side, shadow in [
        (0, BLUE, "$h_x$", "$|R_{xx}|\\,h_x$"),
        (1, RED, "$h_y$", "$|R_{xy}|\\,h_y$"),
    ]:
        start, end = stops[k : k + 2]
        sketch.arrow(start, end, colour=colour)
        sketch.label((start + end) / 2, side, colour=colour, offset=((-4, 11), (22, 2))[k])
        sketch.line([(start.x, -1.6, 0), (end.x, -1.6, 0)], colour=colour, width=3)
        sketch.label(((start.x + end.x) / 2, -1.6, 0), shadow, colour=colour, offset=(14 * k, -12))
    for stop in stops:
        sketch.line([stop, (stop.x, -1.6, 0)], colour=GREY, width=0.8, dashed=True, layer=-1)
    sketch.dots(0 * X)
    return figure


def swelling(boxes: Sequence[AABB], degrees: float) -> Figure:
    """Boxes that were each fitted to the one before, and their widths."""
    figure, (left, right) = subplots(1, 2, size=(7.5, 2.4))
    _flat(left, reach=1.05 * boxes[-1].upper.x, aspect=1.3)
    for box in boxes[::3]:
        _shape(left, box.corners, RED, 0.04, linewidth=0.7)
    rotations = (
        Quat.from_axis_angle(Z, math.radians(degrees * step)) for step in range(len(boxes))
    )
    sticks = [OBB(0 * X, boxes[0].upper - boxes[0].lower, turn) for turn in rotations]
    _shape(left, sticks[-1].corners, BLUE, 0.7)
    widths = [box.upper.x - box.lower.x for box in boxes]
    right.plot(widths, "o", color=RED, markersize=3, label="from the last box")
    right.plot([2 * stick.aabb().upper.x for stick in sticks], color=BLUE, label="from the OBB")
    right.legend(loc="upper left")
    right.set(xlabel="step", ylabel="width of the box (m)", ylim=0)
    return figure


def _tiles(ax: Axes, *sticks: OBB) -> None:
    """The parallelograms, one for each two of the sticks' edges, that fill their region."""
    edges = np.array(
        [stick.orientation.rotate(stick.size.dot(way) * way) for stick in sticks for way in (X, Y)]
    )[:, :2]
    edges = edges[np.argsort(np.arctan2(edges[:, 1], edges[:, 0]))]
    for i, j in combinations(range(len(edges)), 2):
        start = edges[i + 1 : j].sum(axis=0) - edges.sum(axis=0) / 2
        tile = start + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) @ edges[[i, j]]
        ax.fill(*tile.T, facecolor="none", edgecolor=GREY, linewidth=0.5, zorder=0.9)


def alarm_regions() -> Figure:
    """Where the centre of one stick must be for its bounding volume to overlap another's."""
    figure, panels = subplots(1, 3, size=(7.5, 2.6))
    a, b = (OBB(0 * X, Vec3(1.0, 0.1, 0.1), Quat.from_axis_angle(Z, turn)) for turn in (0.3, 1.1))
    angles = np.linspace(0, math.tau, 64, endpoint=False)
    circle = math.hypot(0.5, 0.05) * np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    volumes = {
        "spheres overlap": (circle, circle),
        "tight boxes overlap": (a.aabb().corners, b.aabb().corners),
        "sticks touch": (a.corners, b.corners),
    }
    for ax, (title, (first, second)) in zip(panels, volumes.items(), strict=True):
        sketch = _flat(ax, reach=1.3, aspect=1.1, centre=(0.2, -0.05, 0))
        region = (first[:, None] - second).reshape(-1, 3)
        _shape(ax, region, GREY, 0.15, linestyle="--")
        towards = np.array([0.75, -0.66, 0])
        faces = ConvexHull(region[:, :2]).equations
        place = towards / (faces[:, :2] @ towards[:2] / -faces[:, 2]).max()
        for volume, stick, at, colour in ((first, a, 0 * place, BLUE), (second, b, place, ORANGE)):
            _shape(ax, volume + at, colour, 0.1, linewidth=0.7)
            _shape(ax, stick.corners + at, colour, 0.9)
        sketch.dots(place, size=5)
        ax.set_title(title, loc="center")
    _tiles(panels[-1], a, b)
    return figure


def alarm_curves(
    thicknesses: Floats,
    boxes: Floats,
    touches: Floats,
    derived: Callable[[Floats], Any],
    thin: float,
) -> Figure:
    """The mean size of each region, against a stick's thickness."""
    figure, ax = subplots(size=(7.5, 2.8))
    smooth = np.linspace(0, thicknesses[-1], 50)
    spheres, sticks = derived(smooth)
    ax.plot(smooth, spheres, color=PURPLE, label="spheres overlap")
    ax.plot(thicknesses, boxes, "s:", color=GREEN, label="tight boxes overlap", clip_on=False)
    ax.plot(0, thin, "o", color=INK, markerfacecolor="none", markersize=11, clip_on=False)
    ax.plot(smooth, sticks, color=BLUE)
    ax.plot(thicknesses, touches, "o", color=BLUE, label="sticks touch", clip_on=False)
    ax.set(xlim=(0, thicknesses[-1]), ylim=(0, 6.6), xlabel="thickness $t$ of a 1 m stick (m)")
    ax.set_ylabel("mean region (m³)")
    ax.legend(loc="upper left", ncols=3)
    return figure


def alarm_bars(alarms: Mapping[str, int], true: int) -> Figure:
    figure, ax = subplots(size=(7.5, 0.7 + 0.26 * len(alarms)))
    names = sorted(alarms, key=alarms.__getitem__)
    ax.barh(names, true, color=BLUE, label="true")
    false = [alarms[name] - true for name in names]
    bars = ax.barh(names, false, left=true, color=tint(ORANGE, 0.6), label="false")
    ax.bar_label(bars, [str(alarms[name]) for name in names], padding=3)
    ax.set(xlabel="pairs that raise an alarm")
    ax.grid(False)
    ax.legend(loc="lower right")
    return figure
