"""Turns figures into pictures, and pictures into notebook output."""

import base64
import io
import struct
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython import display as ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from figures._style import DPI, PAGE_DPI

# An output's data and its metadata, each by MIME type.
Bundle = tuple[dict[str, Any], dict[str, Any]]


def pixels_of(canvas: FigureCanvasAgg) -> Image.Image:
    """A copy of what is on the canvas now."""
    return Image.fromarray(np.asarray(canvas.get_renderer().buffer_rgba())).convert("RGB")


def picture_of(figure: Figure) -> Image.Image:
    """Draw a figure at the book's resolution."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=DPI, pil_kwargs={"compress_level": 0})
    return Image.open(buffer).convert("RGB")


def png(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, format="png", compress_level=7)
    return buffer.getvalue()


def quick_png(picture: Image.Image) -> bytes:
    """Encode an RGB picture without filters, in a third of the time that Pillow needs at best.

    Pillow spends its time on choosing filters. A plot is mostly blank, so it gains nothing by them.
    """

    def chunk(kind: bytes, content: bytes) -> bytes:
        check = zlib.crc32(kind + content)
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", check)

    rows = np.asarray(picture).reshape(picture.height, 3 * picture.width)
    unfiltered = np.pad(rows, ((0, 0), (1, 0)))  # A row's first byte names its filter.
    bits, rgb = 8, 2
    header = chunk(b"IHDR", struct.pack(">IIBBxxx", *picture.size, bits, rgb))
    pixels = chunk(b"IDAT", zlib.compress(unfiltered.data, level=1))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def in_256_colours(picture: Image.Image) -> Image.Image:
    """The picture on a palette, which makes a stored still far smaller.

    Each new palette colour is the one with the largest error so far, weighted by its area. Pillow's
    methods use only error or only area, so they put bands in a fading floor or recolour thin lines.
    """
    bytes_of = np.asarray(picture.convert("RGBX"))
    codes, places, areas = np.unique(
        bytes_of.view(np.uint32).ravel(), return_inverse=True, return_counts=True
    )
    colours = codes.view(np.uint8).reshape(-1, 4)[:, :3]
    red, green, blue = colours.T.astype(np.float32)
    errors, nearest = np.full(len(codes), 3 * 256.0**2), np.zeros(len(codes), np.uint8)
    weights, palette = np.sqrt(areas), []
    for index in range(min(256, len(codes))):
        pick = np.argmax(errors * weights)
        palette.append(colours[pick])
        to_pick = (red - red[pick]) ** 2 + (green - green[pick]) ** 2 + (blue - blue[pick]) ** 2
        nearest[to_pick < errors] = index
        errors = np.minimum(errors, to_pick)
    result = Image.fromarray(nearest[places].reshape(picture.height, picture.width))
    result.putpalette(np.array(palette).tobytes())
    return result


def stacked(pictures: Sequence[Image.Image]) -> Image.Image:
    """The pictures one above another."""
    size = max(each.width for each in pictures), sum(each.height for each in pictures)
    whole = Image.new("RGB", size, "white")
    top = 0
    for each in pictures:
        whole.paste(each, (0, top))
        top += each.height
    return whole


def page_width(picture: Image.Image) -> int:
    """How wide the picture is on the page, in CSS pixels."""
    return round(picture.width * PAGE_DPI / DPI)


def checked_alt(alt: str) -> str:
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError(f"alt must say in words what the picture shows, not {alt!r}")
    return alt


def still_bundle(still: Image.Image, alt: str) -> Bundle:
    """Readers' saved notebooks hold this format, and physics_book/labextension recognises it."""
    data = {"text/plain": alt, "image/png": base64.b64encode(png(in_256_colours(still))).decode()}
    return data, {"image/png": {"alt": alt, "width": page_width(still)}}


def problem_bundle(problem: str) -> Bundle:
    """What a panel has in place of a still while it shows an error."""
    return {"text/plain": problem}, {"figures": {"problem": True}}


def with_widget(fallback: Bundle, widget: Any, children: Sequence[Any] = ()) -> Bundle:
    """Add the widget's view. A front end shows the richest representation that it can.

    The children's metadata is added too: it tells Colab to load the code for custom widgets.
    """
    data, metadata = fallback
    for child in (widget, *children):
        metadata = _bundle_of(child)[1] | metadata
    return _bundle_of(widget)[0] | data, metadata


def _bundle_of(widget: Any) -> Bundle:
    bundle = widget._repr_mimebundle_()
    return bundle if isinstance(bundle, tuple) else (bundle, {})  # IPython allows both forms.


def publish(bundle: Bundle, caption: str | None) -> None:
    """The caption is a second output, since a front end shows only one part of a bundle."""
    data, metadata = bundle
    ipython.display(data, metadata=metadata, raw=True)
    if caption:
        quoted = "> " + " ".join(caption.split())
        ipython.display({"text/markdown": quoted, "text/plain": caption}, raw=True)
