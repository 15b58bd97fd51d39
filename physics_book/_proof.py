"""Three ways to check a claim. Each prints a tick if the claim holds, and raises if it does not."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy

from physics._support import checks
from physics_book._algebra import exact, is_zero
from physics_book._page import publish
from physics_book._values import brief, gap, paired

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonzero": r"\ne"}


class ProofError(AssertionError):
    """A chapter's claim does not hold: the engine or the derivation is wrong."""


def prove(claim: str, engine: Any, derived: Any, *, given: Sequence[Any] = ()) -> None:
    """Show by algebra that two symbolic values are equal wherever the equations `given` hold."""
    if not isinstance(given, list | tuple) or not all(isinstance(e, sympy.Eq) for e in given):
        raise TypeError(f"given must be a list of equations such as [Eq(n.dot(n), 1)], not {given}")
    zeros = [exact(each.lhs - each.rhs) for each in given]
    pairs = [(exact(a), exact(b)) for a, b in _nonempty_pairs(claim, engine, derived)]
    for index, (a, b) in enumerate(pairs, start=1):
        if not is_zero(a - b, zeros):
            raise ProofError(
                f"Not proved: {claim}\nIn part {index} of {len(pairs)}, "
                f"the first value minus the second is\n    {sympy.expand(a - b)}"
            )
    symbols = set().union(*(side.free_symbols for pair in pairs for side in pair))
    conditions = ", ".join(f"${each}$" for each in [*map(sympy.latex, given), *_signs(symbols)])
    publish(f"✓ **Proved:** {claim}" + (f", given {conditions}." if conditions else "."))


def _signs(symbols: set[Any]) -> list[str]:
    """What the symbols were declared to be, which sympy assumes without saying."""
    groups: dict[str, list[str]] = {}
    for symbol in sorted(symbols, key=str):
        if kind := next((kind for kind in _SIGNS if getattr(symbol, f"is_{kind}")), None):
            groups.setdefault(_SIGNS[kind], []).append(sympy.latex(symbol))
    return [f"{', '.join(names)} {sign} 0" for sign, names in groups.items()]


def compare(
    claim: str,
    engine: Callable[..., Any],
    derived: Callable[..., Any],
    *,
    inputs: Callable[[np.random.Generator], Sequence[Any]],
    points: int = 200,
    tolerance: float = 1e-9,
) -> None:
    """Call two functions on seeded random `inputs`, where branches rule symbols out."""
    tolerance = checks.not_negative("tolerance", tolerance)
    if points < 1:
        raise ValueError(f"points must be 1 or more, not {points}")
    random = np.random.default_rng(0)
    for _ in range(points):
        arguments = inputs(random)
        got, expected = engine(*arguments), derived(*arguments)
        _require_within(tolerance, f"{claim}\nAt {brief(tuple(arguments))}", got, expected)
    publish(
        f"✓ **Compared** at {points} seeded random inputs, not proved: {claim} "
        f"(to within {_number(tolerance)})."
    )


def confirm(claim: str, measured: Any, expected: Any, *, tolerance: float = 1e-9) -> None:
    """Check that numbers, or arrays of them, differ by no more than `tolerance`."""
    tolerance = checks.not_negative("tolerance", tolerance)
    pairs = _nonempty_pairs(claim, measured, expected)
    if all(isinstance(wanted, bool | np.bool_ | str) for _, wanted in pairs):
        tolerance, margin = 0.0, ""  # A yes, a no or a word is right or wrong.
    else:
        margin = f" (to within {_number(tolerance)})" if tolerance else " (exactly)"
    _require_within(tolerance, claim, measured, expected)
    publish(f"✓ **Measured:** {claim}{margin}.")


def _require_within(tolerance: float, claim: str, got: Any, expected: Any) -> None:
    _nonempty_pairs(claim, got, expected)
    if (difference := gap(got, expected)) > tolerance:
        raise ProofError(
            f"Not so: {claim}\n    got       {brief(got)}\n    expected  {brief(expected)}\n"
            f"They differ by {difference:.3g}, and {tolerance:g} is allowed."
        )


def _nonempty_pairs(claim: str, first: Any, second: Any) -> list[tuple[Any, Any]]:
    try:
        pairs = paired(first, second)
    except ValueError as error:
        raise ProofError(f"Not so: {claim}\nThe two values cannot be equal, as {error}") from None
    if all(a is None and b is None for a, b in pairs):
        raise ProofError(f"Not shown: {claim}\nBoth values are empty, so nothing was checked.")
    return pairs


def _number(value: float) -> str:
    if 0 < value < 1e-3 and math.log10(value).is_integer():
        return f"$10^{{{math.log10(value):.0f}}}$"
    return f"{value:g}"
