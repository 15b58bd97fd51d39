"""A scene as a looping GIF that plays in real time."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image

from figures._output import in_256_colours, picture_of, stacked
from figures._viewer.scene import Scene
from figures._viewer.still import figure_of
from physics._support.progress import Progress

_FRAME_TIME = 0.05  # seconds, unless the run's own frames are further apart
_TICK = 0.01  # seconds; what a GIF counts in
_MIN_TICKS, _MAX_TICKS = 2, 65535  # for one frame; browsers slow a shorter one down
_SAMPLES = 5  # frames from which the palette is chosen
_MAX_PIXELS = 10**9  # in all frames. Pillow holds them until the last is drawn, a byte for each.


def write_gif(scene: Scene, width: float, file: BinaryIO) -> None:
    """`width` is in inches."""
    moments = _moments(scene)

    def picture(index: int) -> Image.Image:
        return picture_of(figure_of(replace(scene, time=moments[index]), width=width))

    with Progress("Drawing", len(moments), "frame") as progress:
        drawn = {0: picture(0)}
        _check_size(len(moments), drawn[0])
        progress.tick()
        for index in sorted({(len(moments) - 1) * i // (_SAMPLES - 1) for i in range(_SAMPLES)}):
            if index not in drawn:
                drawn[index] = picture(index)
                progress.tick()
        # One palette for all frames, or the floor would flicker.
        palette = in_256_colours(stacked(list(drawn.values())))

        def frames() -> Iterator[Image.Image]:
            for index in range(len(moments)):
                if index not in drawn:
                    drawn[index] = picture(index)
                    progress.tick()
                yield drawn.pop(index).quantize(palette=palette, dither=Image.Dither.NONE)

        rest = frames()
        next(rest).save(
            file, "gif", save_all=True, append_images=rest, duration=_durations(moments), loop=0
        )


def _moments(scene: Scene) -> list[float]:
    """The recorded times that are nearest to one every _FRAME_TIME, from the first to the last."""
    times = np.unique(np.concatenate([pane.times for pane in scene.panes]))
    slots = times / _FRAME_TIME
    order = np.lexsort((abs(slots - slots.round()), slots.round()))
    _, firsts = np.unique(slots.round()[order], return_index=True)
    return sorted({*times[order[firsts]][:-1].tolist(), 0.0, float(times[-1])})


def _durations(moments: list[float]) -> list[int]:
    """In ms. Each frame ends at the tick nearest its true end, so errors do not add up."""
    gaps = [after - before for before, after in itertools.pairwise(moments)]
    durations, shown = [], 0
    for end in [*moments[1:], moments[-1] + max(gaps, default=_FRAME_TIME)]:
        ticks = max(round(end / _TICK) - shown, _MIN_TICKS)
        durations.append(round(1000 * _TICK * min(ticks, _MAX_TICKS)))
        shown += ticks
    return durations


def _check_size(frames: int, first: Image.Image) -> None:
    if (pixels := frames * first.width * first.height) > _MAX_PIXELS:
        raise ValueError(
            f"a GIF of this run would take {pixels / 1e9:.2g} GB to make, and the limit is "
            f"{_MAX_PIXELS / 1e9:g} GB; give a smaller width, record fewer seconds, "
            "or export to .html"
        )
