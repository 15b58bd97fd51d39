"""Deciding whether an expression is zero, given some equations."""

from collections.abc import Sequence
from typing import Any

import sympy


def exact(value: Any) -> Any:
    """A sympy expression in which a float such as 0.5 has become the fraction that it reads as."""
    expression = sympy.sympify(value, strict=True)
    floats = expression.atoms(sympy.Float)
    return expression.xreplace({each: sympy.Rational(repr(float(each))) for each in floats})


def is_zero(expression: Any, zeros: Sequence[Any] = ()) -> bool:
    """True only if `expression` is shown to vanish wherever all the `zeros` do."""
    if sympy.expand(expression) == 0 or _reduces_to_zero(expression, zeros):
        return True
    simpler = sympy.simplify(expression)
    return bool(simpler == 0) or _reduces_to_zero(simpler, zeros)


def _reduces_to_zero(expression: Any, zeros: Sequence[Any]) -> bool:
    """Treat sines, cosines and roots as unknowns, and divide by all that is known of them."""
    if expression.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        return False
    system = _in_whole_angles(sympy.Tuple(expression, *zeros))
    angles = {each.args[0] for each in system.atoms(sympy.sin, sympy.cos)}
    circles = [sympy.sin(a) ** 2 + sympy.cos(a) ** 2 - 1 for a in sorted(angles, key=str)]
    numerator, denominator = sympy.together(system[0]).as_numer_denom()
    known = [sympy.together(each).as_numer_denom()[0] for each in system[1:]] + circles
    if not known:
        return bool(sympy.expand(numerator) == 0)
    try:
        polynomials, options = sympy.parallel_poly_from_expr([numerator, denominator, *known])
    except (sympy.PolynomialError, sympy.PolificationFailed):
        return False
    basis = sympy.groebner(polynomials[2:], *options.gens, order="grevlex", field=True)
    # The second test rules out 0/0, and assumptions that contradict each other.
    return bool(basis.contains(polynomials[0]) and not basis.contains(polynomials[1]))


def _in_whole_angles(system: Any) -> Any:
    """Rescale symbols until no angle is a fraction, so that θ and θ/2 share one sine and cosine."""
    scales: dict[Any, Any] = {}
    for function in system.atoms(sympy.sin, sympy.cos, sympy.tan):
        for term in sympy.Add.make_args(sympy.expand(function.args[0])):
            factor, rest = term.as_coeff_Mul(rational=True)
            for symbol in rest.free_symbols:
                scales[symbol] = sympy.ilcm(scales.get(symbol, 1), factor.q)
    if not system.has(sympy.Derivative, sympy.Integral):
        system = system.xreplace({symbol: symbol * scale for symbol, scale in scales.items()})
    system = system.replace(sympy.tan, lambda angle: sympy.sin(angle) / sympy.cos(angle))
    return system.replace(
        lambda part: isinstance(part, sympy.sin | sympy.cos),
        lambda part: sympy.expand_trig(part.func(sympy.expand(part.args[0]))),
    )
