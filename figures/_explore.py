"""A plot under sliders."""

from collections.abc import Callable
from typing import Any

from figures._controls import Control
from figures._live_plot import LivePlot
from figures._output import checked_alt
from figures._panel import Panel
from figures._style import SIZE


def explore(
    draw: Callable[..., object],
    *controls: Control,
    alt: str,
    caption: str | None = None,
    panels: int | tuple[int, int] = 1,
    size: tuple[float, float] = SIZE,
    **options: Any,
) -> Panel:
    """Call `draw(ax, **values)` on empty axes whenever one of the controls moves.

    With several `panels` (columns, or rows and columns) `ax` is an array of axes. Other options go
    to `subplots`. Fix the axes' limits in `draw`: the plot is then several times quicker, and the
    reader sees the curve move instead of the scale.
    """
    plot = LivePlot(panels, alt=checked_alt(alt), size=size, **options)
    return Panel(
        controls,
        [plot.widget],
        update=lambda values: plot.redraw(lambda axes: draw(axes, **values)),
        still=plot.still,
        alt=alt,
        caption=caption,
    )
