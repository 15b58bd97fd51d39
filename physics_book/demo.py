"""The collision demo as a picture or an animation, made without a browser."""

from pathlib import Path
from typing import Any

import figures
from figures._output import picture_of, png
from figures._style import blank_figure
from physics import Recording, scenes
from physics._support.files import whole_file

_SECONDS = 5.0
_FRAME_TIME = 0.05  # seconds between an animation's frames, or one step if that is longer
_MAX_TIME_STEP = 1.0  # seconds
_CAMERA = figures.Camera(target=(-0.1, 2.15, 0), distance=19.3, azimuth=0.25, elevation=0.42)
_MOMENTS = {"landing": 0.8, "start": 0.0, "slide": 1.5, "end": _SECONDS}  # shown in a picture


def write_demo(path: Path, *, restitution: float, time_step: float) -> None:
    """Simulate the demo and write it to `path`, a .png or .gif, replacing any file there."""
    world = scenes.mixed_rain(restitution=restitution, time_step=time_step)
    if time_step > _MAX_TIME_STEP:
        raise ValueError(f"time_step must be at most {_MAX_TIME_STEP:g} s, not {time_step:g}")
    run = world.record(seconds=_SECONDS, every=max(1, round(_FRAME_TIME / time_step)))
    if path.suffix.lower() == ".gif":
        figures.export(run, path, overwrite=True, camera=_CAMERA)
    else:
        with whole_file(path, overwrite=True) as file:
            file.write(_picture(run))


def _picture(run: Recording) -> bytes:
    figure = blank_figure((8, 6.04))
    mosaic: list[Any] = [["landing"] * 3, ["start", "slide", "end"]]
    panels = figure.subplot_mosaic(mosaic, height_ratios=(3.1, 1))
    for name, moment in _MOMENTS.items():
        nearest = run.times[abs(run.times - moment).argmin()]
        figures.still(run, ax=panels[name], camera=_CAMERA, time=nearest)
    return png(picture_of(figure))
