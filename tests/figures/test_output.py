"""Stored stills lose little to their palette, and other pictures lose nothing."""

import io

import numpy as np
import pytest
from PIL import Image

from figures._output import in_256_colours, png, quick_png


def decoded(picture, encode=png):
    Image.open(io.BytesIO(encode(picture))).verify()  # Reading alone skips the checksums.
    return np.asarray(Image.open(io.BytesIO(encode(picture))).convert("RGB")).astype(int)


@pytest.mark.parametrize("encode", [png, quick_png])
@pytest.mark.parametrize("size", [(1, 1), (40, 61)])
def test_png_keeps_every_colour(size, encode):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), dtype=np.uint8)
    assert np.array_equal(decoded(Image.fromarray(noise), encode), noise)


def test_a_picture_with_few_colours_is_unchanged():
    pixels = np.random.default_rng(0).choice(np.uint8([0, 1, 90, 255]), (40, 60, 3))
    assert (decoded(in_256_colours(Image.fromarray(pixels))) == pixels).all()


def test_a_wide_fade_and_a_thin_line_both_survive_among_many_colours():
    pixels = np.empty((400, 600, 3), np.uint8)
    pixels[:] = np.linspace((220, 226, 234), (248, 250, 252), 400)[:, None]
    pixels[:50, :50] = np.random.default_rng(0).integers(0, 256, (50, 50, 3))
    pixels[200] = (213, 94, 0)
    errors = np.abs(decoded(in_256_colours(Image.fromarray(pixels))) - pixels)
    assert errors[50:].max() <= 3
    assert errors[200].max() == 0
