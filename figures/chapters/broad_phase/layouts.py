"""Arrangements of boxes, each as the two arrays that a broad phase takes."""

import numpy as np

from physics._support import checks
from physics.geometry.shapes.polytopes import Floats

Boxes = tuple[Floats, Floats]
LAYOUTS = ("straight road", "bent road", "crates and grit", "road with cables", "scaffolding")


def cloud(n: int, crowding: float) -> Boxes:
    """Cubes of 1 m, at random in a cubic room of which they would fill the share ``crowding``."""
    lower = np.random.default_rng(0).uniform(0, (n / crowding) ** (1 / 3), (n, 3))
    return lower, lower + 1


def layout(name: str, n: int = 200) -> Boxes:
    """One of the ``LAYOUTS``, or a "yard". A crate is about 1 m each way."""
    random, numbers = np.random.default_rng(4), np.arange(n)
    shares, sizes = random.uniform(0, 1, (n, 3)), random.uniform(0.6, 1.4, (n, 3))
    centres = shares * (n, 0, 3)
    match checks.one_of("name", name, (*LAYOUTS, "yard")):
        case "yard":
            centres = shares * (2.4, 0, 1.5) * np.sqrt(n)
        case "bent road":
            beyond = centres[:, 0] > n / 2
            along, _, across = centres[beyond].T
            centres[beyond] = np.c_[n / 2 - across, 0 * along, along - n / 2]
        case "crates and grit":
            centres = shares * (2.4, 0, 1.5) * np.sqrt(n)
            sizes[numbers % 5 < 3] /= 40
        case "road with cables":
            cables = numbers[::10]
            sizes[cables], centres[cables, 1] = (n / 2, 0.1, 0.1), 2 + cables / 50
        case "scaffolding":
            centres, sizes = shares * 20, sizes / 10
            sizes[numbers, numbers % 3], centres[numbers, numbers % 3] = 20, 10
    return centres - sizes / 2, centres + sizes / 2
