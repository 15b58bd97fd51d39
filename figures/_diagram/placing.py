"""Puts each handle on its axes and in its parent's frame."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from figures._diagram.handles import Draggable
from figures._diagram.packing import painters_on
from physics.maths import Pose


def check_places(handles: Sequence[Draggable], panel_count: int) -> None:
    for number, handle in enumerate(handles):
        if handle._panel >= panel_count:
            raise ValueError(
                f"the panel of {handle.name!r} must be from 0 to {panel_count - 1}, "
                f"not {handle._panel}"
            )
        earlier = [each.name for each in handles[:number]]
        if handle._parent is not None and handle._parent not in earlier:
            raise ValueError(
                f"the parent of {handle.name!r} must name a handle that comes before it, "
                f"one of {earlier}, not {handle._parent!r}"
            )


def placed(
    handles: Sequence[Draggable], values: Mapping[str, Any], axes: Sequence[Axes]
) -> list[dict[str, Any]]:
    """The handles as js/knobs.js reads them, once the function has drawn with these values."""
    frames: dict[str | None, Pose] = {None: Pose()}
    described = []
    for handle in handles:
        _check_axes(handle, axes[handle._panel])
        frame, own = frames[handle._parent], handle._pose(values[handle.name])
        frames[handle.name] = Pose(
            frame.to_world(own.position), frame.orientation * own.orientation
        )
        described.append(
            {
                "name": handle.name,
                "label": handle.label,
                "pane": handle._panel,
                "start": handle._start,
                "frame": {"position": frame.position, "orientation": frame.orientation},
                **handle._knobs(),
            }
        )
    return described


def _check_axes(handle: Draggable, ax: Axes) -> None:
    if handle._needs_a_sketch() and not painters_on(ax):
        raise ValueError(
            f"the handle {handle.name!r} moves in three dimensions, but panel {handle._panel} has "
            "no Sketch; draw one there, give panel=, or use a Handle of 2 numbers"
        )
    if ax.name != "rectilinear" or not {ax.get_xscale(), ax.get_yscale()} <= {"linear", "log"}:
        raise ValueError(
            f"the handle {handle.name!r} needs x-y axes with linear or log scales; "
            f"change the axes of panel {handle._panel}, or give panel="
        )
