"""Three-dimensional diagrams on ordinary axes, in parallel projection with y up.

They redraw several times faster than matplotlib's 3D axes, and nearer things hide further ones.
In a notebook the reader can orbit them.
"""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike, NDArray

from figures._diagram import primitives
from figures._diagram.painter import Painter
from figures._diagram.primitives import Array, arc_points, as_points
from figures.colours import BLUE, GREEN, INK, PALE, RED, SKY
from physics.maths import Pose, Vec3
from physics.maths.vector import ZERO, VectorLike, as_direction, perpendicular

__all__ = ["AXIS_COLOURS", "Sketch", "tint"]

AXIS_COLOURS = (RED, GREEN, BLUE)
_ORIGIN = Pose()
# Corner 4x + 2y + z is at the high end of each axis whose bit is 1.
_BOX_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def tint(colour: Any, strength: float) -> tuple[float, float, float]:
    """The colour mixed with white: itself at strength 1, white at 0."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


class Sketch:
    """A view of the space within `reach` of `centre`, drawn on `ax`.

    The eye is `azimuth` radians round from +z towards +x, and `elevation` above the horizon. The
    view is `aspect` times as wide as it is high. Primitives are sorted by their mean depth;
    where that is not enough, a higher `layer` is always painted over a lower one.

    The reader can orbit it about `centre`, unless it is flat (both angles are zero), `orbit` is
    False, or it holds drawing that is right for one view only: see `project`.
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
        orbit: bool = True,
    ) -> None:
        if not (0 < reach < math.inf and 0 < aspect < math.inf):
            raise ValueError(f"reach and aspect must be positive, not {reach} and {aspect}")
        middle = Vec3(*as_points(centre).tolist())
        self.ax, self._painter = ax, Painter(middle, reach, float(azimuth), float(elevation))
        self._painter.may_orbit &= bool(orbit)
        self._facing: tuple[tuple[Array, bool], ...] = ()
        x, y = self._projected(centre)
        ax.set(xlim=(x - reach * aspect, x + reach * aspect), ylim=(y - reach, y + reach))
        ax.set_aspect("equal", anchor="N")  # Centred, the layout leaves a title too little room.
        ax.set_axis_off()
        ax.add_artist(self._painter)

    def project(self, points: ArrayLike) -> NDArray[Any]:
        """Where points fall on `ax`, for drawing on it directly. The sketch then cannot orbit."""
        self._painter.may_orbit = False
        return self._projected(points)

    def _projected(self, points: ArrayLike) -> Array:
        return np.asarray(as_points(points) @ self._painter.view)[..., :2]

    def _add(self, kind: Any, points: ArrayLike, layer: int, *style: Any, **options: Any) -> None:
        rows = as_points(points).reshape(-1, 3)
        self._painter.primitives.append(kind(rows, float(layer), self._facing, *style, **options))

    @contextlib.contextmanager
    def facing(self, normal: VectorLike, *, away: bool = False) -> Iterator[None]:
        """What is drawn in this `with` block shows only while `normal` points towards the eye.

        With `away=True` it shows in every other view.
        """
        if np.shape(normal) != (3,):
            raise ValueError(f"normal must be 3 numbers, such as (0, 1, 0), not {normal!r}")
        outer = self._facing
        self._facing = (*outer, (as_points(normal), not away))
        try:
            yield
        finally:
            self._facing = outer

    def line(
        self,
        points: ArrayLike,
        *,
        colour: Any = INK,
        width: float = 1.4,
        dashed: bool = False,
        layer: int = 0,
        normals: ArrayLike | None = None,
    ) -> None:
        """A line through two or more points. `width` is in printer's points.

        For a line on a curved surface, give the surface's normal at each point in `normals`. The
        part on the far side is then hidden.
        """
        if normals is not None:
            if np.shape(normals) != np.shape(points):
                raise ValueError(
                    f"normals must have the shape of points, {np.shape(points)}, "
                    f"not {np.shape(normals)}"
                )
            normals = as_points(normals)
        # A dashed line is kept whole, or the pattern would restart in each piece.
        style = to_rgba(colour), float(width), bool(dashed), not dashed
        self._add(primitives.Line, points, layer, *style, normals=normals)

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
        self._arrow([start, end], colour, width, layer)
        if label:
            along = self._projected(end) - self._projected(start)
            length = math.hypot(*along)
            right, up = along / length if length else (0, 1)
            self._label([start, end], label, colour, (10 * right, 10 * up))

    def _arrow(self, points: Any, colour: Any, width: float, layer: int) -> None:
        head = 0.075 * float(self._painter.reach)
        self._add(primitives.Arrow, points, layer, to_rgba(colour), float(width), head)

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
        self._arrow(arc_points(centre, axis, start, angle), colour, width, layer)

    def circle(self, centre: VectorLike, axis: VectorLike, radius: float, **style: Any) -> None:
        """A circle perpendicular to `axis`. The options are those of `line`."""
        start = perpendicular(as_direction("axis", axis)) * radius + centre
        self.line(arc_points(centre, axis, start, math.tau), **style)

    def label(
        self,
        point: VectorLike,
        text: str,
        *,
        colour: Any = INK,
        offset: tuple[float, float] = (0, 0),
    ) -> None:
        """Text over all else, centred `offset` printer's points right of and above a point."""
        self._label([point], text, colour, offset)

    def _label(self, points: Any, text: str, colour: Any, offset: tuple[float, float]) -> None:
        shift = float(offset[0]), float(offset[1])
        self._add(primitives.Label, points, 0, str(text), to_rgba(colour), shift)
        if not self._painter.shows(self._painter.primitives[-1]):
            return
        annotation = self.ax.annotate(
            text,
            tuple(self._projected(points[-1])),
            offset,
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            path_effects=[withStroke(linewidth=2.5, foreground="white")],
        )
        annotation.set_in_layout(False)
        self._painter.annotations.append(annotation)

    def dots(
        self, points: ArrayLike, *, colour: Any = INK, size: float = 6, layer: int = 1
    ) -> None:
        """One point or many. `size` is a dot's width in printer's points."""
        self._add(primitives.Dots, points, layer, to_rgba(colour), float(size))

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
        if len(points := as_points(corners)) < 3:
            raise ValueError(f"corners must hold at least 3 points, not {len(points)}")
        outline = to_rgba(edge) if edge else None
        self._add(primitives.Face, points, layer, _fill(colour, opacity), outline)

    def solid(
        self,
        vertices: ArrayLike,
        faces: Iterable[Sequence[int]],
        pose: Pose = _ORIGIN,
        **style: Any,
    ) -> None:
        """Faces, given as indices of `vertices`. The options are those of `polygon`."""
        placed = _placed(vertices, pose)
        for face in faces:
            self.polygon(placed[list(face)], **style)

    def box(self, size: VectorLike, pose: Pose = _ORIGIN, **style: Any) -> None:
        """A box with these full side lengths. The options are those of `polygon`."""
        corners = _BOX_CORNERS * tuple(size)
        if style.get("opacity", 1) < 1:
            self.solid(corners, _BOX_FACES, pose, **style)
            return
        # Sorting by depth can put a narrow hidden face in front of a long one, so leave those out.
        faces = np.array(_BOX_FACES)
        normals = _placed(corners[faces].sum(axis=1), Pose(orientation=pose.orientation))
        for face, normal in zip(_placed(corners, pose)[faces], normals, strict=True):
            with self.facing(normal):
                self.polygon(face, **style)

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
        self._add(primitives.Ball, centre, layer, _fill(colour, opacity), float(radius))

    def silhouette(
        self,
        points: ArrayLike,
        *,
        radius: float = 0.0,
        colour: Any = SKY,
        opacity: float = 1.0,
        edge: Any = INK,
        width: float = 0.8,
        layer: int = -8,
    ) -> None:
        """The outline of the points' convex hull, grown by `radius`. By default it lies behind."""
        if not 0 <= radius < math.inf:
            raise ValueError(f"radius must be finite and not negative, not {radius}")
        if not np.size(points):
            raise ValueError("points must hold at least one point")
        style = _fill(colour, opacity), to_rgba(edge or colour), float(width) if edge else 0.0
        self._add(primitives.Silhouette, points, layer, *style, float(radius))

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
                line = [(x, height, z) for x, z in ends]
                self._add(primitives.Line, line, -9, to_rgba(PALE), 1.0, split=False)


def _fill(colour: Any, opacity: float) -> primitives.Colour:
    return (*to_rgb(colour), opacity)


def _placed(vertices: ArrayLike, pose: Pose) -> Array:
    rotation = np.array(pose.orientation.to_matrix())
    return np.asarray(np.asarray(vertices) @ rotation.T + tuple(pose.position))
