"""Exercises of chapter 10."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import sympy

from physics.geometry.narrowphase.gjk import SimplexVertex, reduce_triangle
from physics.maths import Vec3
from physics_book.exercises import Exercise, Pencil
from physics_book.exercises._forbidden import COLLISION_TESTS

_S = sympy.Symbol("S", positive=True)


def _vectors(random: np.random.Generator, count: int) -> list[Vec3]:
    return [Vec3(*each) for each in random.normal(size=(count, 3)).tolist()]


def cone_support(radius: float, height: float, direction: Vec3) -> Vec3:
    sideways = math.hypot(direction.x, direction.z)
    scale = radius / sideways if sideways > 0 else 0.0
    on_rim = Vec3(direction.x * scale, 0, direction.z * scale)
    return max(on_rim, Vec3(0, height, 0), key=direction.dot)


def _cone_cases(random: np.random.Generator) -> Iterator[tuple[float, float, Vec3]]:
    for direction in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (3.0, 0.5, 4.0), (0.0, -1.0, 0.0)):
        yield 1.0, 2.0, Vec3(*direction)
    for direction in _vectors(random, 30):
        yield random.uniform(0.2, 2), random.uniform(0.2, 2), direction


def _canonical_support(
    support: Callable[..., Vec3], radius: float, height: float, direction: Vec3
) -> Vec3:
    """Straight down, every point of the base is right, and counts as its centre."""
    x, y, z = support(radius, height, direction)
    on_base = abs(y) < 1e-9 and math.hypot(x, z) <= radius + 1e-9
    return Vec3(0, 0, 0) if on_base and direction.x == direction.z == 0 else Vec3(x, y, z)


def _tip_if_upwards(radius: float, height: float, direction: Vec3) -> Vec3:
    return Vec3(0, height, 0) if direction.y > 0 else cone_support(radius, height, direction)


def _rim_of_any_size(radius: float, height: float, direction: Vec3) -> Vec3:
    unit = direction.normalised()
    return max(Vec3(unit.x * radius, 0, unit.z * radius), Vec3(0, height, 0), key=unit.dot)


def surely_farther(nearest: Vec3, support: Vec3, limit: float) -> bool:
    return support.dot(nearest) / nearest.length() > limit


def _limit_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, Vec3, float]]:
    for limit in (0.5, 1.5, 2.5):
        yield Vec3(2.0, 0.0, 0.0), Vec3(1.0, 3.0, 0.0), limit
    yield Vec3(2.0, 0.0, 0.0), Vec3(-1.0, 3.0, 0.0), 0.5
    for _ in range(40):
        nearest, support = _vectors(random, 2)
        if support.dot(nearest) < nearest.dot(nearest):
            yield nearest, support, random.uniform(0, 0.6)


def capsule_gap(a0: Vec3, a1: Vec3, b0: Vec3, b1: Vec3, radius: float) -> float:
    p, q, r, s = (SimplexVertex(a - b, a) for a, b in ((a0, b0), (a1, b0), (a1, b1), (a0, b1)))
    halves = reduce_triangle(p, q, r), reduce_triangle(p, r, s)
    return min(half.nearest.point.length() for half in halves) - 2 * radius


def _capsule_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, Vec3, Vec3, Vec3, float]]:
    along_x = Vec3(-1.0, 0.0, 0.0), Vec3(1.0, 0.0, 0.0)
    yield *along_x, Vec3(0.0, 1.0, -1.0), Vec3(0.0, 1.0, 1.0), 0.25
    yield *along_x, Vec3(0.0, 1.0, 0.0), Vec3(3.0, 1.0, 0.0), 0.25
    for _ in range(30):
        a0, a1, b0, b1 = _vectors(random, 4)
        yield a0, a1, b0, b1, random.uniform(0.05, 0.4)


EXERCISES = {
    "own_difference": Pencil(
        solution=6 * _S,
        hints=[
            "The corners of $T - T$ are differences of two corners of $T$. How many are not zero?",
            "They are the three sides, each taken both ways. Join them to the origin.",
        ],
        explanation="The difference is a hexagon, made of six triangles of area $S$ that meet at "
        "the origin. The sum $T + T$ is only $T$ at twice the size, with area $4S$.",
        mistakes={
            "That is $T + T$. One of the two must be reflected.": 4 * _S,
            "Every point is paired with every other, not only with itself.": sympy.Integer(0),
            "Areas do not add: each point of one shape carries a whole copy of the other.": 2 * _S,
        },
    ),
    "cone_support": Exercise(
        solution=cone_support,
        cases=_cone_cases,
        call=_canonical_support,
        hints=[
            "The farthest point is the tip or a point of the rim. Find one of each, and compare.",
            "The best point of the rim lies along the level part of the direction, if it has one.",
        ],
        explanation="A cone is the hull of a point and a disc, and the support of a hull is the "
        "better of its parts' supports. Those four lines are all that GJK needs to know of a cone.",
        mistakes={
            "A direction can point upwards and still favour the rim.": _tip_if_upwards,
            "Drop the direction's $y$ first and then normalise, or the point falls short of the "
            "rim.": _rim_of_any_size,
        },
    ),
    "surely_farther": Exercise(
        solution=surely_farther,
        cases=_limit_cases,
        hints=[
            "Which of the two bounds can prove that a gap is wide?",
            "The plane through `support` is square to `nearest`. How far is it from the origin, "
            "and on which side?",
        ],
        explanation="Only the lower bound can dismiss a pair. It is the engine's test "
        "`at_least > enough`, and for most pairs that a broad phase passes on it comes true long "
        "before the distance is known.",
        mistakes={
            "That is the upper bound. The shapes may be much nearer.": (
                lambda nearest, support, limit: nearest.length() > limit
            ),
            "Measure to the plane through the support point, not to the point.": (
                lambda nearest, support, limit: support.length() > limit
            ),
            "`nearest` does not have length 1.": (
                lambda nearest, support, limit: support.dot(nearest) > limit
            ),
            "Keep the sign: a plane beyond the origin proves nothing.": (
                lambda nearest, support, limit: abs(support.dot(nearest.normalised())) > limit
            ),
        },
    ),
    "capsule_gap": Exercise(
        solution=capsule_gap,
        forbidden=COLLISION_TESTS,
        cases=_capsule_cases,
        hints=[
            "The difference of two segments is a parallelogram. What are its four corners?",
            "Cut it along a diagonal. `reduce_triangle(p, q, r).nearest.point` is the nearest "
            "point of one half, where each corner is a `SimplexVertex(a - b, a)`.",
        ],
        explanation="With a difference this small there is nothing to search for. Parallel "
        "capsules flatten it to a segment, and `reduce_triangle` then falls back on the edges.",
        mistakes={
            "That is the distance between the cores.": (
                lambda a0, a1, b0, b1, radius: capsule_gap(a0, a1, b0, b1, 0)
            ),
            "Each capsule has a radius.": (
                lambda a0, a1, b0, b1, radius: capsule_gap(a0, a1, b0, b1, radius / 2)
            ),
            "That is the sum of the segments. Subtract the second.": (
                lambda a0, a1, b0, b1, radius: capsule_gap(a0, a1, -b0, -b1, radius)
            ),
        },
    ),
}
