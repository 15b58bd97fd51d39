"""Saves a widget's plots and runs as files. This runs inside a chapter's kernel."""

import io
import json
from pathlib import Path
from typing import Any

from IPython import display as ipython
from PIL import Image

from figures._output import in_256_colours, page_width, png
from figures._parameter_sweep import Outcome, ParameterSweep
from physics_book.site._compress import compressed
from physics_book.site._folder import store

_MAX_RUNS = 100  # for one widget, which bounds the time to build it and the size of the site
_VARIED = ("restitution", "time_step")
_VARIED_WITH_THEM = ("solver",)  # since what a long step does depends on the solver


def publish(model_id: str, varied: Any, site: str) -> None:
    ipython.display({"text/plain": json.dumps(capture(model_id, varied, Path(site)))}, raw=True)


def capture(model_id: str, varied: Any, site: Path) -> dict[str, Any]:
    """The widget's controls, and its files at each point of their grid, for assets/widgets.js."""
    sweep = ParameterSweep(model_id)
    if varied is None:
        wanted = _VARIED + _VARIED_WITH_THEM if set(_VARIED) & set(sweep.names) else ()
        varied = [name for name in sweep.names if name in wanted]
    if not isinstance(varied, list):
        raise TypeError(f"web_controls must be a list of controls' names, not {varied!r}")
    axes = sweep.axes(varied, _MAX_RUNS)
    start = 0
    for axis in axes:
        start = start * len(axis.stops) + axis.stops.index(axis.start)
    return {
        "controls": [
            {
                "label": axis.control.label,
                "slides": axis.slides,
                "stops": axis.wordings,
                "start": axis.stops.index(axis.start),
            }
            for axis in axes
        ],
        "outcomes": [_saved(outcome, site) for outcome in sweep.outcomes(axes)],
        "start": start,
    }


def _saved(outcome: Outcome, site: Path) -> dict[str, Any]:
    saved: dict[str, Any] = {"problem": outcome.problem} if outcome.problem else {}
    if outcome.scene:
        # A script, because a page that is opened from disk may fetch nothing else.
        script = f"deliver({json.dumps(compressed(outcome.scene))});\n"
        saved["scene"] = store(site, script.encode(), ".js")
    if outcome.plot:
        picture = Image.open(io.BytesIO(outcome.plot))
        saved["plot"] = store(site, png(in_256_colours(picture)), ".png")
        width = page_width(picture)
        saved["size"] = [width, round(width * picture.height / picture.width)]
    return saved
