"""The tour's exercise."""

from collections.abc import Iterator

import numpy as np

from physics.maths import Vec3
from physics_book.exercises import Exercise
from physics_book.exercises._forbidden import COLLISION_TESTS


def gap(centre_a: Vec3, radius_a: float, centre_b: Vec3, radius_b: float) -> float:
    return (centre_b - centre_a).length() - radius_a - radius_b


def _gap_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, float, Vec3, float]]:
    yield Vec3(0, 0, 0), 1, Vec3(5, 0, 0), 2
    yield Vec3(0, 0, 0), 1, Vec3(0, 2, 0), 2
    for _ in range(20):
        a, b = (Vec3(*random.normal(size=3).tolist()) for _ in range(2))
        yield a, random.uniform(0.1, 2), b, random.uniform(0.1, 2)


EXERCISES = {
    "gap": Exercise(
        solution=gap,
        forbidden=COLLISION_TESTS,
        cases=_gap_cases,
        hints=[
            "The nearest points lie on the line between the centres.",
            "`(centre_b - centre_a).length()` is the length of that line.",
        ],
        explanation="Each ball takes up one radius of the line between the centres.",
        mistakes={
            "That is the distance between the centres. Take off the radii.": (
                lambda a, radius_a, b, radius_b: gap(a, 0, b, 0)
            ),
            "That takes off only the first radius.": (
                lambda a, radius_a, b, radius_b: gap(a, radius_a, b, 0)
            ),
            "That is the depth of the overlap. The gap has the opposite sign.": (
                lambda a, radius_a, b, radius_b: -gap(a, radius_a, b, radius_b)
            ),
            "Keep the sign: a negative gap says how deep the overlap is.": (
                lambda a, radius_a, b, radius_b: max(gap(a, radius_a, b, radius_b), 0)
            ),
        },
    ),
}
