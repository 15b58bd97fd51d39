"""A finished figure in a notebook."""

import matplotlib
from matplotlib.figure import Figure

from figures._diagram.packing import browser_sketches, hidden, packed
from figures._output import checked_alt, picture_of, publish, quick_png, still_bundle, with_widget
from figures._plot_image import PlotImage


def show(figure: Figure, *, alt: str, caption: str | None = None) -> None:
    """Display a figure. `alt` says what it shows; `caption` (Markdown) says what to look for.

    The reader can orbit each `Sketch` in it that is not flat.
    """
    bundle = still_bundle(picture_of(figure), checked_alt(alt))
    if sketches := browser_sketches(figure):
        # A cropped picture would not match the places of the axes.
        with hidden(sketches), matplotlib.rc_context({"savefig.bbox": "standard"}):
            background = quick_png(picture_of(figure))
        widget = PlotImage(alt=alt, value=background, scene=packed(figure, sketches))
        bundle = with_widget(bundle, widget)
    publish(bundle, caption)
