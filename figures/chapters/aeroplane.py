"""A model for showing orientation: it looks different in every orientation."""

from collections.abc import Callable

import numpy as np

from figures.colours import GREY, INK, ORANGE, PURPLE, SKY
from figures.sketch import Sketch, tint
from physics.maths import Vec3
from physics.maths.vector import ZERO, VectorLike

NOSE = Vec3(0.0, 0.0, -1.0)
_TAIL = (0.0, 0.0, 0.9)
_WAIST = [(0.13, 0.0, -0.45), (0.0, 0.15, -0.45), (-0.13, 0.0, -0.45), (0.0, -0.13, -0.45)]
_WING = np.array([(0.12, 0, -0.35), (0.95, 0, 0.15), (0.95, 0, 0.33), (0.07, 0, 0.2)])
_TAILPLANE = np.array([(0.03, 0, 0.58), (0.38, 0, 0.82), (0.38, 0, 0.94), _TAIL])
_FIN = [(0, 0.045, 0.48), (0, 0.48, 0.82), (0, 0.48, 0.98), _TAIL]
_PANELS = list(zip(_WAIST, _WAIST[1:] + _WAIST[:1], strict=True))
_PARTS = [
    *(([NOSE, a, b], GREY) for a, b in _PANELS),
    *(([_TAIL, a, b], "white") for a, b in _PANELS),
    *((list(part), ORANGE) for part in (_WING, _TAILPLANE)),
    *((list(part * (-1, 1, 1)), SKY) for part in (_WING, _TAILPLANE)),
    (_FIN, PURPLE),
]


def aeroplane(
    sketch: Sketch,
    transform: Callable[[Vec3], VectorLike],
    *,
    at: VectorLike = ZERO,
    scale: float = 1.0,
    faint: bool = False,
) -> None:
    """Draw it with each corner sent through `transform`, such as `q.rotate`, which may distort it.

    Unrotated, the nose is at -z, the orange right wing at +x and the fin at +y.
    """
    for corners, colour in _PARTS:
        placed = np.array([transform(Vec3(*map(float, corner))) for corner in corners], dtype=float)
        sketch.polygon(
            placed * scale + tuple(at),
            colour=tint(colour, 0.3) if faint else colour,
            edge=tint(INK, 0.35) if faint else INK,
            opacity=0.4 if faint else 1.0,
            layer=-1 if faint else 0,
        )
