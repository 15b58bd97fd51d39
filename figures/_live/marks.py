"""Lines and text that a program draws over a live world."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like, to_hex
from numpy.typing import ArrayLike

from figures.colours import INK
from physics.maths.vector import VectorLike, as_vector


class Line:
    """A line through two or more points of the world."""

    def __init__(self, points: ArrayLike, *, colour: Any = INK, dashed: bool = False) -> None:
        self.points = np.array(points, dtype=float)
        if self.points.ndim != 2 or self.points.shape[1] != 3:
            raise ValueError(
                f"points must be a list of (x, y, z), but its shape is {self.points.shape}"
            )
        self.colour, self.dashed = _as_hex(colour), bool(dashed)


class Label:
    """Plain text at a point of the world, or else in the top corner of the picture."""

    def __init__(self, text: str, *, at: VectorLike | None = None, colour: Any = INK) -> None:
        self.text, self.colour = str(text), _as_hex(colour)
        self.at = None if at is None else as_vector("at", at)


Mark = Line | Label


def _as_hex(colour: Any) -> str:
    if not is_color_like(colour):
        raise ValueError(f"colour must be a matplotlib colour, such as 'red', not {colour!r}")
    return to_hex(colour, keep_alpha=True)


def checked_marks(result: Any) -> list[Mark]:
    marks = list(result) if isinstance(result, Iterable) else [result]
    for mark in marks:
        if not isinstance(mark, Mark):
            raise TypeError(
                f"marks must return a list of figures.Line and figures.Label, not {mark!r}"
            )
    return marks


def heading_of(marks: Iterable[Mark]) -> str:
    return " ".join(mark.text for mark in marks if isinstance(mark, Label) and mark.at is None)
