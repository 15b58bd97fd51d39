"""Three-dimensional diagrams on ordinary axes, in parallel projection with y up.

They redraw several times faster than matplotlib's 3D axes, and nearer things hide further ones.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from figures.colours import BLUE, GREEN, GREY, INK, PALE, RED, SKY
from physics.maths import Pose, Vec3
from physics.maths.vector import ZERO, VectorLike, as_direction, perpendicular

__all__ = ["AXIS_COLOURS", "Sketch", "tint"]

AXIS_COLOURS = (RED, GREEN, BLUE)
_LIGHT = Vec3(0.3, 0.85, 0.45).normalised()
_ORIGIN = Pose()
# Corner 4x + 2y + z is at the high end of each axis whose bit is 1.
_BOX_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def tint(colour: Any, strength: float) -> tuple[float, float, float]:
    """The colour mixed with white: itself at strength 1, white at 0."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


class _Primitive(NamedTuple):
    order: tuple[int, float]  # layer, then nearness
    path: Path
    edge: Any
    width: float
    fill: tuple[float, ...] | None = None
    dashed: bool = False


class _Painter(Artist):
    """Paints primitives from back to front. An artist for each would be too slow for a slider."""

    def __init__(self) -> None:
        super().__init__()
        self.primitives: list[_Primitive] = []
        self.set_zorder(2)
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        pen, transform = renderer.new_gc(), self.get_transform().frozen()
        pen.set_clip_rectangle(self.get_clip_box())
        pen.set_snap(False)
        for primitive in sorted(self.primitives, key=lambda primitive: primitive.order):
            pen.set_foreground(primitive.edge)
            pen.set_linewidth(primitive.width)
            pen.set_capstyle("butt" if primitive.dashed else "round")
            pen.set_dashes(0, [3.5, 2.5] if primitive.dashed else None)
            renderer.draw_path(pen, primitive.path, transform, primitive.fill)  # type: ignore[arg-type]
        pen.restore()


class Sketch:
    """A view of the space within `reach` of `centre`, drawn on `ax`.

    The eye is `azimuth` radians round from +z towards +x, and `elevation` above the horizon. The
    view is `aspect` times as wide as it is high. Primitives are sorted by their mean depth;
    where that is not enough, a higher `layer` is always painted over a lower one.
    """

    def __init__(
        self,
        ax: Axes,
        *,
        reach: float = 1.5,
        centre: VectorLike = ZERO,
        aspect: float = 1.0,
        azimuth: float = 0.6,
        elevation: float = 0.4,
    ) -> None:
        if not (0 < reach < math.inf and 0 < aspect < math.inf):
            raise ValueError(f"reach and aspect must be positive, not {reach} and {aspect}")
        right = Vec3(math.cos(azimuth), 0.0, -math.sin(azimuth))
        level = Vec3(math.sin(azimuth), 0.0, math.cos(azimuth))
        self._eye = level * math.cos(elevation) + (0, math.sin(elevation), 0)
        self._view = np.array([right, self._eye.cross(right), self._eye]).T
        self.ax, self._reach, self._painter = ax, reach, _Painter()
        x, y = self.project(centre)
        ax.set(xlim=(x - reach * aspect, x + reach * aspect), ylim=(y - reach, y + reach))
        ax.set_aspect("equal", anchor="N")  # Centred, the layout leaves a title too little room.
        ax.set_axis_off()
        ax.add_artist(self._painter)

    def project(self, points: ArrayLike) -> NDArray[Any]:
        """Where points fall on `ax`, for drawing on it directly."""
        return self._to_view_space(points)[..., :2]

    def _to_view_space(self, points: ArrayLike) -> NDArray[Any]:
        """Rightwards, upwards and towards the eye."""
        array = np.asarray(points, dtype=float)
        if array.shape[-1:] != (3,):
            raise ValueError(f"each point must have 3 numbers, but the shape is {array.shape}")
        return np.asarray(array @ self._view)

    def _add(self, seen: NDArray[Any], layer: int, *style: Any, **options: Any) -> None:
        order = (layer, float(seen[:, 2].mean()))
        outline = np.vstack([seen, seen[:1]]) if options.get("fill") else seen
        self._painter.primitives.append(_Primitive(order, Path(outline[:, :2]), *style, **options))

    def line(
        self,
        points: ArrayLike,
        *,
        colour: Any = INK,
        width: float = 1.4,
        dashed: bool = False,
        layer: int = 0,
    ) -> None:
        """A line through two or more points. `width` is in printer's points."""
        seen = self._to_view_space(points)
        if dashed:  # Kept whole, or the pattern would restart in each segment.
            self._add(seen, layer, colour, width, dashed=True)
            return
        if len(seen) == 2:
            seen = np.linspace(seen[0], seen[1], 9)
        stride = max(1, len(seen) // 24)
        for first in range(0, len(seen) - 1, stride):
            self._add(seen[first : first + stride + 1], layer, colour, width)

    def arrow(
        self,
        start: VectorLike,
        end: VectorLike,
        label: str = "",
        *,
        colour: Any = INK,
        width: float = 1.6,
        layer: int = 0,
    ) -> None:
        """An arrow, with its label beyond the tip."""
        self._line_with_arrowhead(np.array([start, end], dtype=float), colour, width, layer)
        along = self.project(end) - self.project(start)
        length = math.hypot(*along)
        if label:
            right, up = along / length if length else (0, 1)
            self.label(end, label, colour=colour, offset=(10 * right, 10 * up))

    def _line_with_arrowhead(
        self, points: NDArray[Any], colour: Any, width: float, layer: int
    ) -> None:
        seen = self._to_view_space(points)
        if (length := np.linalg.norm(np.diff(seen[:, :2], axis=0), axis=1).sum()) < 1e-12:
            return
        size = min(0.075 * self._reach, 0.6 * length)
        clear = np.flatnonzero(np.linalg.norm(seen[:, :2] - seen[-1, :2], axis=1) >= size)
        last = clear[-1] if len(clear) else 0
        back = (seen[last] - seen[-1]) * size / max(math.dist(seen[last, :2], seen[-1, :2]), 1e-12)
        side = 0.36 * np.array([-back[1], back[0], 0])
        neck = seen[-1] + back
        self.line(
            np.vstack([points[: last + 1], self._view @ neck]),
            colour=colour,
            width=width,
            layer=layer,
        )
        head = np.array([seen[-1], neck + side, neck - side])
        self._add(head, layer, colour, 0.5, fill=to_rgb(colour))

    def arc(
        self,
        centre: VectorLike,
        axis: VectorLike,
        start: VectorLike,
        angle: float,
        *,
        colour: Any = INK,
        width: float = 1.4,
        layer: int = 0,
    ) -> None:
        """A curved arrow from the point `start`, by `angle` about an `axis` through `centre`."""
        self._line_with_arrowhead(_arc_points(centre, axis, start, angle), colour, width, layer)

    def circle(self, centre: VectorLike, axis: VectorLike, radius: float, **style: Any) -> None:
        """A circle perpendicular to `axis`. The options are those of `line`."""
        start = perpendicular(as_direction("axis", axis)) * radius + centre
        self.line(_arc_points(centre, axis, start, math.tau), **style)

    def label(
        self,
        point: VectorLike,
        text: str,
        *,
        colour: Any = INK,
        offset: tuple[float, float] = (0, 0),
    ) -> None:
        """Text over all else, centred `offset` printer's points right of and above a point."""
        self.ax.annotate(
            text,
            tuple(self.project(point)),
            offset,
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            path_effects=[withStroke(linewidth=2.5, foreground="white")],
        ).set_in_layout(False)

    def dots(
        self, points: ArrayLike, *, colour: Any = INK, size: float = 6, layer: int = 1
    ) -> None:
        """One point or many. `size` is a dot's width in printer's points."""
        for seen in self._to_view_space(points).reshape(-1, 3):
            self._add(np.array([seen, seen + 1e-4 * self._reach]), layer, colour, size)

    def polygon(
        self,
        corners: ArrayLike,
        *,
        colour: Any = SKY,
        opacity: float = 1.0,
        edge: Any = INK,
        layer: int = 0,
    ) -> None:
        """A flat face, shaded by its slope. `edge=None` leaves out the outline."""
        points = np.asarray(corners, dtype=float)
        a, b, c = (Vec3(*corner) for corner in points[:3].tolist())
        normal = (b - a).cross(c - a)
        facing = math.copysign(1, normal.dot(self._eye)) * normal.dot(_LIGHT)
        light = 0.86 + 0.14 * facing / (normal.length() or 1)
        fill = (*(light * part for part in to_rgb(colour)), opacity)
        self._add(self._to_view_space(points), layer, edge or colour, 0.7 if edge else 0, fill=fill)

    def solid(
        self,
        vertices: ArrayLike,
        faces: Iterable[Sequence[int]],
        pose: Pose = _ORIGIN,
        **style: Any,
    ) -> None:
        """Faces, given as indices of `vertices`. The options are those of `polygon`."""
        placed = np.asarray(vertices) @ np.array(pose.orientation.to_matrix()).T + tuple(
            pose.position
        )
        for face in faces:
            self.polygon(placed[list(face)], **style)

    def box(self, size: VectorLike, pose: Pose = _ORIGIN, **style: Any) -> None:
        """A box with these full side lengths. The options are those of `polygon`."""
        corners = _BOX_CORNERS * tuple(size)
        towards_eye = pose.orientation.conjugate().rotate(self._eye)
        # Sorting by depth can put a narrow hidden face in front of a long one, so leave those out.
        faces = [
            face
            for face in _BOX_FACES
            if style.get("opacity", 1) < 1 or towards_eye.dot(corners[list(face)].sum(axis=0)) > 0
        ]
        self.solid(corners, faces, pose, **style)

    def ball(
        self,
        centre: VectorLike,
        radius: float,
        *,
        colour: Any = SKY,
        opacity: float = 1.0,
        layer: int = 0,
    ) -> None:
        """A sphere, as its outline and the near half of its equator."""
        right = self._view[:, 0] * radius
        rim = self._to_view_space(_arc_points(centre, self._eye, right + tuple(centre), math.tau))
        self._add(rim, layer, INK, 0.7, fill=(*to_rgb(colour), opacity))
        equator = _arc_points(centre, (0, 1, 0), tuple(centre) - right, math.pi)
        self._add(self._to_view_space(equator), layer, GREY, 0.6)

    def axes(
        self,
        pose: Pose = _ORIGIN,
        *,
        length: float = 1.0,
        labels: Sequence[str] = "xyz",
        layer: int = 0,
    ) -> None:
        """The three axes of a frame, in `AXIS_COLOURS`."""
        for tip, label, colour in zip(np.eye(3) * length, labels, AXIS_COLOURS, strict=True):
            self.arrow(
                pose.position, pose.to_world(tip), label, colour=colour, width=1.1, layer=layer
            )

    def floor(self, *, height: float = 0.0, reach: float = 1.0, spacing: float = 0.5) -> None:
        """A square grid behind everything else."""
        count = int(reach / spacing + 1e-9)
        for at in np.arange(-count, count + 1) * spacing:
            for ends in ([(at, -reach), (at, reach)], [(-reach, at), (reach, at)]):
                self._add(self._to_view_space([(x, height, z) for x, z in ends]), -9, PALE, 1.0)


def _arc_points(
    centre: VectorLike, axis: VectorLike, start: VectorLike, angle: float
) -> NDArray[Any]:
    """Points on the path of `start` as it rotates about the axis."""
    unit, arm = np.array(as_direction("axis", axis)), np.subtract(tuple(start), tuple(centre))
    along = unit * (unit @ arm)
    angles = np.linspace(0, angle, 73)[:, None]
    around = np.cos(angles) * (arm - along) + np.sin(angles) * np.cross(unit, arm)
    return np.asarray(around + along + tuple(centre))
