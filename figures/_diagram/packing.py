"""Chooses the sketches that the browser will draw, and packs them as bytes for js/unpack.js."""

import contextlib
import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Annotation

from figures._diagram.lettering import outline
from figures._diagram.painter import LIGHT, Painter
from figures._diagram.primitives import Array, Label, Primitive
from figures._style import DPI
from figures.colours import GREY, INK

_LOOK = {"light": LIGHT, "ink": to_rgba(INK), "grey": to_rgba(GREY)}


def painters_on(ax: Axes) -> list[Painter]:
    return [artist for artist in ax.artists if isinstance(artist, Painter)]


def browser_sketches(figure: Figure, *, fixed_too: bool = False) -> dict[Axes, Painter]:
    """The sketches that can orbit, and with `fixed_too` all others that the browser can draw."""
    return {
        ax: painter
        for ax in figure.axes
        for painter in painters_on(ax)
        if (painter.may_orbit or fixed_too) and _is_alone(ax, painter)
    }


def _is_alone(ax: Axes, painter: Painter) -> bool:
    """Whatever else is drawn in the data's coordinates would stay behind in an orbit."""
    others = [*ax.artists, *ax.collections, *ax.images, *ax.lines, *ax.patches]
    others += [*ax.tables, *ax.child_axes]
    texts = [text for text in ax.texts if text not in painter.annotations]
    return (
        others == [painter]
        and all(t.get_transform() is ax.transAxes and not isinstance(t, Annotation) for t in texts)
        and ax.get_visible()
        and not ax.axison
    )


@contextlib.contextmanager
def hidden(sketches: Mapping[Axes, Painter]) -> Iterator[None]:
    """Leave these sketches out of what matplotlib draws."""
    artists = [each for painter in sketches.values() for each in (painter, *painter.annotations)]
    shown = [artist for artist in artists if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    try:
        yield
    finally:
        for artist in shown:
            artist.set_visible(True)


def packed(
    figure: Figure, sketches: Mapping[Axes, Painter], handles: Sequence[dict[str, Any]] = ()
) -> bytes:
    """The length of a JSON header, the header, and then every point. Empty for a plain plot.

    The figure must be laid out already.
    """
    if not sketches and not handles:
        return b""
    numbers = bytearray()

    def stored(points: Array | np.generic) -> Any:
        if isinstance(points, np.generic):  # a number of numpy's own, as in a colour
            return points.item()
        first = len(numbers) // 8
        numbers.extend(np.asarray(points, "<f8").tobytes())
        return {"firstNumber": first, "count": points.size // 3}

    # matplotlib's picture has whole pixels, and loses the rest at its top and its right.
    width, height = (np.floor(figure.get_size_inches() * DPI + 1e-6) * 72 / DPI).tolist()
    scene = {
        "size": [width, height],
        "look": _LOOK,
        "panes": [_pane(ax, sketches.get(ax), height) for ax in figure.axes],
        "handles": handles,
    }
    header = json.dumps(scene, default=stored, separators=(",", ":")).encode()
    return struct.pack("<I", len(header)) + header + numbers


def _pane(ax: Axes, drawn: Painter | None, picture_height: float) -> dict[str, Any]:
    """Where the axes are, in printer's points from the top left, and what they show."""
    ax.apply_aspect()
    left, bottom, width, height = (np.array(ax.bbox.bounds) * 72 / ax.figure.dpi).tolist()
    view = next(iter(painters_on(ax)), None)
    x, y, _ = np.array(view.centre) @ view.view if view else (0, 0, 0)
    return {
        "box": [left, picture_height - bottom - height, width, height],
        "limits": [[end - x for end in ax.get_xlim()], [end - y for end in ax.get_ylim()]],
        "log": [ax.get_xscale() == "log", ax.get_yscale() == "log"],
        "centre": view.centre if view else (0, 0, 0),
        "angles": [view.azimuth, view.elevation] if view else [0, 0],
        "orbits": drawn is not None and drawn.may_orbit,
        "primitives": list(map(_described, drawn.primitives)) if drawn else [],
    }


def _described(primitive: Primitive) -> dict[str, Any]:
    described = {"kind": type(primitive).__name__, **vars(primitive)}
    if isinstance(primitive, Label):
        described["outline"] = outline(primitive.text, matplotlib.rcParams["font.size"])
    return described
