"""Projects a sketch's primitives and paints them with matplotlib. js/painter.js does the same."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path

from figures._diagram.primitives import (
    Array,
    Arrow,
    Ball,
    Dots,
    Face,
    Line,
    Primitive,
    Silhouette,
    arc_points,
)
from figures.colours import GREY, INK
from physics.maths import Vec3

LIGHT = Vec3(0.3, 0.85, 0.45).normalised()
_ANGLES = np.linspace(0, math.tau, 72, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class _Stroke(NamedTuple):
    seen: Array  # rightwards, upwards and towards the eye
    edge: Any
    width: float
    fill: tuple[float, ...] | None = None
    dashed: bool = False


class Painter(Artist):
    """Paints primitives from back to front. An artist for each would be too slow for a slider."""

    def __init__(self, centre: Vec3, reach: float, azimuth: float, elevation: float) -> None:
        super().__init__()
        self.centre, self.reach, self.azimuth, self.elevation = centre, reach, azimuth, elevation
        right = Vec3(math.cos(azimuth), 0.0, -math.sin(azimuth))
        level = Vec3(math.sin(azimuth), 0.0, math.cos(azimuth))
        self.eye = level * math.cos(elevation) + (0, math.sin(elevation), 0)
        self.view = np.array([right, self.eye.cross(right), self.eye]).T
        self.primitives: list[Primitive] = []
        self.annotations: list[Artist] = []  # matplotlib's copies of the labels
        self.may_orbit = (azimuth, elevation) != (0, 0)
        self.set_zorder(2)
        self.set_in_layout(False)

    def shows(self, primitive: Primitive) -> bool:
        return all((self.eye.dot(normal) > 0) == wanted for normal, wanted in primitive.facing)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        strokes = [
            ((primitive.layer, float(stroke.seen[:, 2].mean())), stroke)
            for primitive in filter(self.shows, self.primitives)
            for stroke in self._strokes(primitive)
        ]
        pen, transform = renderer.new_gc(), self.get_transform().frozen()
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_snap(False)
        for _, (seen, edge, width, fill, dashed) in sorted(strokes, key=lambda each: each[0]):
            pen.set_foreground(edge)
            pen.set_linewidth(width)
            pen.set_capstyle("butt" if dashed else "round")
            pen.set_dashes(0, [3.5, 2.5] if dashed else None)
            outline = np.vstack([seen, seen[:1]]) if fill else seen
            renderer.draw_path(pen, Path(outline[:, :2]), transform, fill)  # type: ignore[arg-type]
        pen.restore()

    def _strokes(self, primitive: Primitive) -> Iterator[_Stroke]:
        seen = primitive.points @ self.view
        match primitive:
            case Line(colour=colour, width=width, dashed=dashed):
                for run in self._visible_runs(seen, primitive.normals):
                    for piece in _pieces(run) if primitive.split else [run]:
                        yield _Stroke(piece, colour, width, dashed=dashed)
            case Arrow():
                yield from _arrow(seen, primitive)
            case Dots(colour=colour, width=width):
                for dot in seen:
                    yield _Stroke(np.array([dot, dot + 1e-4 * self.reach]), colour, width)
            case Face(fill=fill, edge=edge):
                light = self._light_on(primitive.points)
                shaded = (*(light * part for part in fill[:3]), fill[3])
                yield _Stroke(seen, edge or fill, 0.7 if edge else 0, shaded)
            case Ball(points=points, fill=fill, radius=radius):
                centre, right = points[0], self.view[:, 0] * radius
                rim = arc_points(centre, self.eye, right + centre, math.tau)
                equator = arc_points(centre, (0, 1, 0), centre - right, math.pi)
                yield _Stroke(rim @ self.view, INK, 0.7, fill)
                yield _Stroke(equator @ self.view, GREY, 0.6)
            case Silhouette(fill=fill, edge=edge, width=width, radius=radius):
                outline = _convex_hull(seen[:, :2])
                if radius:
                    outline = _convex_hull((outline[:, None] + radius * _CIRCLE).reshape(-1, 2))
                # It has no depth of its own, so those of one layer keep the order of their calls.
                yield _Stroke(np.pad(outline, ((0, 0), (0, 1))), edge, width, fill)

    def _visible_runs(self, seen: Array, normals: Array | None) -> list[Array]:
        if normals is None:
            return [seen]
        visible = np.pad(normals @ np.array(self.eye) >= 0, 1)
        ends = np.flatnonzero(visible[1:] != visible[:-1]).reshape(-1, 2)
        return [seen[first:last] for first, last in ends]

    def _light_on(self, corners: Array) -> float:
        a, b, c = (Vec3(*corner) for corner in corners[:3].tolist())
        normal = (b - a).cross(c - a)
        facing = math.copysign(1, normal.dot(self.eye)) * normal.dot(LIGHT)
        return 0.86 + 0.14 * facing / (normal.length() or 1)


def _pieces(seen: Array) -> list[Array]:
    if len(seen) == 2:
        seen = np.linspace(seen[0], seen[1], 9)
    stride = max(1, len(seen) // 24)
    return [seen[first : first + stride + 1] for first in range(0, len(seen) - 1, stride)]


def _arrow(seen: Array, arrow: Arrow) -> Iterator[_Stroke]:
    """The head lies in the plane of the picture, so that it keeps its shape in every view."""
    if (length := np.linalg.norm(np.diff(seen[:, :2], axis=0), axis=1).sum()) < 1e-12:
        return
    size = min(arrow.head, 0.6 * length)
    clear = np.flatnonzero(np.linalg.norm(seen[:, :2] - seen[-1, :2], axis=1) >= size)
    last = clear[-1] if len(clear) else 0
    back = (seen[last] - seen[-1]) * size / max(math.dist(seen[last, :2], seen[-1, :2]), 1e-12)
    side = 0.36 * np.array([-back[1], back[0], 0])
    neck = seen[-1] + back
    for piece in _pieces(np.vstack([seen[: last + 1], neck])):
        yield _Stroke(piece, arrow.colour, arrow.width)
    yield _Stroke(np.array([seen[-1], neck + side, neck - side]), arrow.colour, 0.5, arrow.colour)


def _convex_hull(points: Array) -> Array:
    """Andrew's monotone chain. Unlike SciPy's hull, it accepts points that lie on one line."""

    def chain(ordered: list[list[float]]) -> list[list[float]]:
        kept: list[list[float]] = []
        for x, y in ordered:
            while len(kept) > 1:
                (x0, y0), (x1, y1) = kept[-2:]
                if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                    break
                kept.pop()
            kept.append([x, y])
        return kept[:-1]

    ordered = sorted(points.tolist())
    return np.array(chain(ordered) + chain(ordered[::-1]) or ordered)
