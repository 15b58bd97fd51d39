"""Functions of one number that also accept a sympy expression."""

import math
import sys
from typing import Any

from physics._compile import formula, formula_like
from physics._support.checks import is_symbolic


def _library_for(value: float) -> Any:
    # A caller that passes a symbol has already imported sympy. The engine never imports it.
    return math if type(value) is float or not is_symbolic(value) else sys.modules["sympy"]


@formula_like(lambda x: math.sqrt(x))
def sqrt(x: float) -> float:
    root: float = _library_for(x).sqrt(x)
    return root


@formula_like(lambda angle: math.sin(angle))
def sin(angle: float) -> float:
    sine: float = _library_for(angle).sin(angle)
    return sine


@formula_like(lambda angle: math.cos(angle))
def cos(angle: float) -> float:
    cosine: float = _library_for(angle).cos(angle)
    return cosine


@formula
def clamp(x: float, least: float, most: float) -> float:
    return min(max(x, least), most)


@formula
def sign(x: float) -> float:
    """1 or -1, and never 0, so that a direction multiplied by it keeps its length."""
    return 1.0 if x >= 0 else -1.0
