"""What a sketch is made of. No primitive depends on the view, so the browser can orbit them.

painter.py draws them for a still, and js/painter.js draws them in the same way on a page.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.maths.vector import VectorLike, as_direction

Array = NDArray[Any]
Colour = tuple[float, float, float, float]  # red, green, blue and opacity


@dataclass
class Primitive:
    points: Array
    layer: float
    # It is drawn only if each of these normals points towards the eye (True) or does not (False).
    facing: tuple[tuple[Array, bool], ...]


@dataclass
class Line(Primitive):
    colour: Colour
    width: float  # printer's points, as are all widths
    dashed: bool = False
    split: bool = True  # into short pieces, so that each is sorted by its own depth
    normals: Array | None = None  # A point is hidden while its normal points away from the eye.


@dataclass
class Arrow(Primitive):
    colour: Colour
    width: float
    head: float  # its greatest length, in the units of the points


@dataclass
class Dots(Primitive):
    colour: Colour
    width: float


@dataclass
class Face(Primitive):
    fill: Colour
    edge: Colour | None


@dataclass
class Ball(Primitive):
    fill: Colour
    radius: float


@dataclass
class Silhouette(Primitive):
    fill: Colour
    edge: Colour
    width: float
    radius: float


@dataclass
class Label(Primitive):
    """Text at the last point. An arrow's label has two points, and follows their direction."""

    text: str
    colour: Colour
    offset: tuple[float, float]


def as_points(points: ArrayLike) -> Array:
    """A copy, since the caller may change an array before the sketch is painted."""
    array = np.array(points, dtype=float)
    if array.shape[-1:] != (3,):
        raise ValueError(f"each point must have 3 numbers, but the shape is {array.shape}")
    return array


def arc_points(centre: VectorLike, axis: VectorLike, start: VectorLike, angle: float) -> Array:
    """Points on the path of `start` as it rotates about the axis."""
    unit, arm = as_direction("axis", axis), np.subtract(tuple(start), tuple(centre))
    along = np.array(unit) * (np.array(unit) @ arm)
    angles = np.linspace(0, angle, 73)[:, None]
    around = np.cos(angles) * (arm - along) + np.sin(angles) * unit.cross(arm)
    return np.asarray(around + along + tuple(centre))
