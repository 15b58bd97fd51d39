"""Boxes on a floor, seen from the side, for chapters 13 and 14."""

from typing import Any

from matplotlib.axes import Axes

from figures.colours import GREY, INK, SKY
from figures.sketch import Sketch, tint
from physics import Box, Pose, Recording, Vec3


def flat(ax: Axes, **frame: Any) -> Sketch:
    return Sketch(ax, **frame, azimuth=0, elevation=0)


def ground(sketch: Sketch) -> None:
    """A translucent layer over all below y = 0, so that whatever has sunk still shows."""
    corners = [(-50, 0, 0), (50, 0, 0), (50, -50, 0), (-50, -50, 0)]
    sketch.polygon(corners, colour=GREY, opacity=0.3, edge=INK, layer=1)


def box(sketch: Sketch, size: Vec3, pose: Pose, *, faint: bool = False, colour: Any = SKY) -> None:
    if faint:
        outline = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        corners = [pose.to_world((x * size.x / 2, y * size.y / 2, 0)) for x, y in outline]
        sketch.line(corners, colour=GREY, width=1, dashed=True, layer=2)
    else:
        sketch.box(size, pose, colour=tint(colour, 0.6))


def size_of(run: Recording, body: int = -1) -> Vec3:
    shape = run.shapes[body]
    assert isinstance(shape, Box)
    return Vec3(*shape.size)


def pose_in(run: Recording, frame: int, body: int = -1) -> Pose:
    return Pose(run.positions[frame, body], run.orientations[frame, body])


def recorded_box(sketch: Sketch, run: Recording, frame: int, body: int = -1, **style: Any) -> None:
    box(sketch, size_of(run, body), pose_in(run, frame, body), **style)
