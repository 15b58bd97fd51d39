"""One source, run three ways: compiled, interpreted, and on sympy symbols.

A ``@formula`` stays a plain Python function. A ``@kernel`` is a loop over tables that is
compiled, with every formula that it calls, when it is first used.
"""

from physics._compile.kernel import Integers, kernel
from physics._compile.registry import formula, formula_like, inlined_formula, value_type
from physics._compile.tables import Record, Span, Table, prefetch

__all__ = [
    "Integers",
    "Record",
    "Span",
    "Table",
    "formula",
    "formula_like",
    "inlined_formula",
    "kernel",
    "prefetch",
    "value_type",
]
