"""Exercises of chapter 14."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from physics_book.exercises import Exercise, Pencil

Array = NDArray[Any]


def sweep(matrix: np.ndarray, start: np.ndarray, totals: np.ndarray) -> np.ndarray:
    totals = np.array(totals, dtype=float)
    for contact in range(len(totals)):
        velocity = start[contact] + matrix[contact] @ totals
        totals[contact] = max(totals[contact] - velocity / matrix[contact, contact], 0.0)
    return totals


def _solver_cases(random: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    two_balls = np.array([[1.0, -1.0], [-1.0, 1.25]])
    yield two_balls, np.array([-1.0, 0.0]), np.zeros(2)
    yield two_balls, np.array([-1.0, 0.0]), np.array([8.0, 4.0])
    yield two_balls, np.array([3.0, 0.0]), np.array([1.0, 1.0])
    for size in random.integers(2, 6, 20):
        root = random.normal(size=(size, size))
        yield root @ root.T + np.eye(size), random.normal(size=size), random.uniform(0, 1, size)


def _iterate_with_lower_bounds(
    lower_bounds: Array, matrix: Array, start: Array, totals: Array
) -> Array:
    """Keeps each total above its own lower bound, where `sweep` keeps them all above zero."""
    return np.asarray(
        lower_bounds + sweep(matrix, start + matrix @ lower_bounds, totals - lower_bounds)
    )


def jump(
    matrix: np.ndarray, start: np.ndarray, totals: np.ndarray, change: np.ndarray
) -> np.ndarray:
    slope = (start + matrix @ totals) @ change
    curvature = change @ matrix @ change
    return totals - change * (slope / curvature) if curvature > 0 else totals


def _line_search_cases(random: np.random.Generator) -> Iterator[tuple[Array, Array, Array, Array]]:
    for matrix, start, totals in _solver_cases(random):
        yield matrix, start, totals, random.uniform(0.1, 1, len(totals))
    yield matrix, start, totals, np.zeros(len(totals))


def _dividing_by_zero(matrix: Array, start: Array, totals: Array, change: Array) -> Array:
    slope, curvature = float((start + matrix @ totals) @ change), float(change @ matrix @ change)
    return totals - change * (slope / curvature)


def islands(dynamic: list[bool], pairs: list[tuple[int, int]]) -> list[int]:
    links = list(range(len(dynamic)))

    def end(body: int) -> int:
        while links[body] != body:
            body = links[body]
        return body

    for a, b in pairs:
        if dynamic[a] and dynamic[b]:
            low, high = sorted((end(a), end(b)))
            links[high] = low
    return [end(body) for body in range(len(dynamic))]


def _island_cases(
    random: np.random.Generator,
) -> Iterator[tuple[list[bool], list[tuple[int, int]]]]:
    yield [True, True, True], [(0, 1)]
    yield [False, True, True], [(0, 1), (0, 2)]
    yield [True, True, True, True], [(2, 3), (1, 2), (0, 1)]
    for _ in range(20):
        pairs = [sorted(random.choice(10, 2, replace=False).tolist()) for _ in range(8)]
        yield (random.uniform(size=10) < 0.8).tolist(), [(a, b) for a, b in pairs]


def _relabelling_the_pair(dynamic: list[bool], pairs: list[tuple[int, int]]) -> list[int]:
    labels = list(range(len(dynamic)))
    for a, b in pairs:
        if dynamic[a] and dynamic[b]:
            labels[a] = labels[b] = min(labels[a], labels[b])
    return labels


_epsilon, _g, _m, _M, _q = sympy.symbols("epsilon g m M q", positive=True)
# Symbols match by name, and this is the name of the chapter's `dt`.
_dt = sympy.Symbol(r"\Delta{t}", positive=True)

EXERCISES = {
    "passes_needed": Pencil(
        solution=sympy.log(_epsilon) / sympy.log(_M / (_M + _m)),
        hints=["Solve $\\rho^k = \\epsilon$ for $k$."],
        explanation="When $M$ is much the larger, $\\ln\\rho$ is nearly $-m/M$. So every factor "
        "of ten in accuracy costs about $2.3\\,M/m$ passes.",
        mistakes={
            "That has the light ball on top, which is the easy way round.": (
                sympy.log(_epsilon) / sympy.log(_m / (_M + _m))
            ),
            "That is the approximation for a very heavy top. Give the exact form.": (
                -sympy.log(_epsilon) * _M / _m
            ),
            "That is negative. Both $\\epsilon$ and $\\rho$ are less than 1.": (
                -sympy.log(_epsilon) / sympy.log(_M / (_M + _m))
            ),
        },
    ),
    "sweep": Exercise(
        solution=sweep,
        cases=_solver_cases,
        hints=[
            "Contact `i` has the velocity `start[i] + matrix[i] @ totals`, with the latest totals.",
            "Its effective mass is `1 / matrix[i, i]`. Add the impulse that stops it, then clamp.",
        ],
        explanation="The engine does the same sums without the matrix. It keeps the bodies' "
        "velocities up to date, so a contact reads its own from two bodies and not from a row "
        "as long as the list of contacts.",
        mistakes={
            "That clamps each change, so a total can never go down.": (
                lambda matrix, start, totals: _iterate_with_lower_bounds(
                    totals, matrix, start, totals
                )
            ),
            "That has no clamp, so a contact can pull.": (
                lambda matrix, start, totals: _iterate_with_lower_bounds(
                    totals - 1e4, matrix, start, totals
                )
            ),
            "That mends every contact from the *old* totals, which is Jacobi's method. Let each "
            "see what those before it have done.": (
                lambda matrix, start, totals: np.maximum(
                    totals - (start + matrix @ totals) / matrix.diagonal(), 0
                )
            ),
        },
    ),
    "sag": Pencil(
        solution=_q * _g * _dt**2 / (1 - _q),
        between=(0.2, 0.8),
        hints=[
            "You need only the sum $S$ of all the velocities, and not each of them.",
            "Add up the warm rule over every $n \\ge 1$. The left side is $S - v_1$.",
        ],
        explanation="$S - v_1 = q\\,(2S - S)$, and the sag is $-S\\,\\Delta t$. That is 26 mm for "
        "the books. Halving the time step quarters it, whereas doubling the passes, for the same "
        "cost, only about halves it.",
        mistakes={
            "That is only the first step's share.": _q * _g * _dt**2,
            "That is the sum of the speeds. Each lasts for `dt`.": _q * _g * _dt / (1 - _q),
            "Give the distance sunk, which is positive.": -_q * _g * _dt**2 / (1 - _q),
        },
    ),
    "jump": Exercise(
        solution=jump,
        cases=_line_search_cases,
        hints=[
            "The energy's slope is $\\mathbf u$, so along a direction $\\mathbf c$ it is "
            "$\\mathbf u\\cdot\\mathbf c$.",
            "Going on by $t\\,\\mathbf c$ adds $t\\,K\\mathbf c$ to $\\mathbf u$. Which $t$ makes "
            "the slope zero?",
        ],
        explanation="Along one axis, this is the mending of one contact. The engine never "
        "multiplies by $K$: it reads $K\\mathbf c$ from how the passes changed the velocities.",
        mistakes={
            "That goes uphill.": lambda k, u, totals, c: 2 * totals - jump(k, u, totals, c),
            "That is the jump alone. Add it to the totals.": (
                lambda k, u, totals, c: jump(k, u, totals, c) - totals
            ),
            "That uses the slope at no impulse. It is wanted at `totals`.": (
                lambda k, u, totals, c: totals + jump(k, u, 0 * totals, c)
            ),
            "That divides by zero when nothing has changed.": _dividing_by_zero,
        },
    ),
    "islands": Exercise(
        solution=islands,
        cases=_island_cases,
        hints=[
            "Skip any pair with a static body in it.",
            "Join the *ends* of the two chains of links, and not the two bodies themselves.",
        ],
        explanation="Pointing the higher end at the lower makes every chain end at its island's "
        "lowest number. The engine also shortens each chain as it follows it.",
        mistakes={
            "That lets a static body join islands, so one floor would join them all.": (
                lambda dynamic, pairs: islands([True] * len(dynamic), pairs)
            ),
            "That relabels the two bodies, but not those already joined to them.": (
                _relabelling_the_pair
            ),
        },
    ),
}
