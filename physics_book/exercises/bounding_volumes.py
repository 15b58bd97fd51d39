"""Exercises of chapter 6."""

import operator
from collections.abc import Iterator

import numpy as np
import sympy

from physics.geometry import AABB
from physics.maths import Mat3, Quat, Vec3
from physics_book.exercises import Exercise, Pencil
from physics_book.exercises._forbidden import COLLISION_TESTS


def sphere_meets_box(centre: Vec3, radius: float, lower: Vec3, upper: Vec3) -> bool:
    nearest = Vec3(*np.clip(centre, lower, upper))
    return (nearest - centre).length() <= radius


def _sphere_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, float, Vec3, Vec3]]:
    lower, upper = Vec3(0.0, 0.0, 0.0), Vec3(6.0, 4.0, 3.0)
    for centre in [(3, 4.5, 1), (3, 6, 1), (3, 2, 1.5), (6.8, 4.8, 1), (3, 5, 1)]:
        yield Vec3(*map(float, centre)), 1.0, lower, upper
    for _ in range(30):
        yield Vec3(*random.uniform(-2, 6, 3).tolist()), random.uniform(0.3, 2.5), lower, upper


def _corner_in_sphere(centre: Vec3, radius: float, lower: Vec3, upper: Vec3) -> bool:
    return any((centre - corner).length() <= radius for corner in AABB(lower, upper).corners)


def placed_box(lower: Vec3, upper: Vec3, rotation: Mat3, position: Vec3) -> tuple[Vec3, Vec3]:
    centre = position + rotation @ ((lower + upper) / 2)
    reach = Vec3(*(np.abs(rotation) @ np.array(upper - lower) / 2))
    return centre - reach, centre + reach


def _placing_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, Vec3, Mat3, Vec3]]:
    half, origin = Vec3(3.0, 2.0, 1.0), Vec3(0.0, 0.0, 0.0)
    for angle in (0.0, 0.5):
        yield -half, half, Quat.from_axis_angle((0, 0, 1), angle).to_matrix(), origin
    for _ in range(12):
        centre, position = (Vec3(*each) for each in random.uniform(-2, 2, (2, 3)).tolist())
        turn = Quat(*random.normal(size=4).tolist()).normalised()
        yield centre - half, centre + half, turn.to_matrix(), position


def _by_columns(lower: Vec3, upper: Vec3, rotation: Mat3, position: Vec3) -> tuple[Vec3, Vec3]:
    middle = (lower + upper) / 2
    centre = position + rotation @ middle
    return placed_box(lower - middle, upper - middle, rotation.transposed(), centre)


def _centre_unrotated(
    lower: Vec3, upper: Vec3, rotation: Mat3, position: Vec3
) -> tuple[Vec3, Vec3]:
    middle = (lower + upper) / 2
    return placed_box(lower - middle, upper - middle, rotation, position + middle)


def parent_sphere(a: Vec3, radius_a: float, b: Vec3, radius_b: float) -> tuple[Vec3, float]:
    apart = (b - a).length()
    if apart <= abs(radius_a - radius_b):
        return (a, radius_a) if radius_a >= radius_b else (b, radius_b)
    radius = (radius_a + apart + radius_b) / 2
    return a + (b - a) * ((radius - radius_a) / apart), radius


def _parent_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, float, Vec3, float]]:
    origin, x = Vec3(0.0, 0.0, 0.0), Vec3(1.0, 0.0, 0.0)
    yield from [(origin, 1.0, x * 4, 1.0), (origin, 1.0, x * 4, 2.0), (origin, 3.0, x, 1.0)]
    yield from [(origin, 1.0, x, 3.0), (x, 1.0, x, 1.0)]
    for _ in range(20):
        a, b = (Vec3(*each) for each in random.uniform(-2, 2, (2, 3)).tolist())
        yield a, random.uniform(0.1, 3), b, random.uniform(0.1, 3)


def _never_nested(a: Vec3, radius_a: float, b: Vec3, radius_b: float) -> tuple[Vec3, float]:
    apart = (b - a).length()
    radius = (radius_a + apart + radius_b) / 2
    return a + (b - a) * ((radius - radius_a) / apart), radius


_b, _p, _q = sympy.symbols("b p q", positive=True)

EXERCISES = {
    "sphere_meets_box": Exercise(
        solution=sphere_meets_box,
        forbidden=COLLISION_TESTS,
        cases=_sphere_cases,
        same=operator.eq,
        hints=[
            "Find the point of the box that is nearest to the sphere's centre.",
            "Each coordinate can be found alone: clamp it to the box's interval.",
        ],
        explanation="Clamping the centre gives the nearest point, whether that is on a face, an "
        "edge or a corner. A centre inside the box is its own nearest point.",
        mistakes={
            "That tests the box round the sphere, which raises false alarms near edges.": (
                lambda c, r, lower, upper: AABB(c, c).padded(r).overlaps(AABB(lower, upper))
            ),
            "That looks for a corner inside the sphere, and misses a touch on a face.": (
                _corner_in_sphere
            ),
            "That tests only the centre.": lambda c, r, *box: sphere_meets_box(c, 0, *box),
            "A sphere that just touches counts too, so allow equality.": (
                lambda c, r, *box: sphere_meets_box(c, r - 1e-9, *box)
            ),
            "That compares a squared distance with the radius. Square both, or neither.": (
                lambda c, r, *box: sphere_meets_box(c, r**0.5, *box)
            ),
        },
    ),
    "placed_box": Exercise(
        solution=placed_box,
        forbidden=[
            "physics.geometry.OBB.aabb",
            "physics.geometry.bounding.aabb.aabb_of",
            "physics.geometry.bounding_box",
        ],
        cases=_placing_cases,
        hints=[
            "Change to a centre and half sides. The centre is a point, and moves like any other.",
            "`np.abs(rotation)` is the matrix $|R|$, as an array.",
        ],
        explanation="The centre goes through $R$, and the half sides through $|R|$. That is two "
        "products with a matrix, where turning every corner would take eight.",
        mistakes={
            "That turns two corners. After a turn, others may reach further.": (
                lambda lower, upper, turn, at: AABB.around([at + turn @ lower, at + turn @ upper])
            ),
            "Without the absolute values, one side's shadow cancels another's.": (
                lambda lower, upper, turn, at: (at + turn @ lower, at + turn @ upper)
            ),
            "That is the transpose. The reach along the world's $x$ uses the first *row*.": (
                _by_columns
            ),
            "The size is right, but the box's centre swings round the origin too.": (
                _centre_unrotated
            ),
        },
    ),
    "worth_testing": Pencil(
        solution=_b * (_p - _q) / _p,
        hints=[
            "Without the new test, the mean cost after the first is $p\\,b$. With it, every alarm "
            "pays for the new test, and a share $q$ of *all* pairs pays $b$ as well.",
        ],
        explanation="For a cost $x$, set $p\\,x + q\\,b = p\\,b$. A test may cost as much as the "
        "exact one, times the share of its callers that it turns away.",
        mistakes={
            "The new test runs only after an alarm, not on every pair.": _b * (_p - _q),
            "That is the share that it lets through. It earns by those it turns away.": (
                _b * _q / _p
            ),
            "$q$ is a share of all pairs, not of the first test's alarms.": _b * (1 - _q),
        },
    ),
    "parent_sphere": Exercise(
        solution=parent_sphere,
        cases=_parent_cases,
        hints=[
            "Draw the line through both centres. The parent's diameter runs from the far side of "
            "one sphere to the far side of the other.",
            "What if one sphere already holds the other?",
        ],
        explanation="The diameter is the distance between the centres plus both radii, unless one "
        "sphere is inside the other. A parent made so holds the child *spheres*, and is usually "
        "larger than one fitted to their triangles.",
        mistakes={
            "That fails when one sphere is inside the other. Return the larger.": _never_nested,
            "That holds both, but is not the smallest. Move the centre towards the larger.": (
                lambda a, r_a, b, r_b: ((a + b) / 2, (b - a).length() / 2 + max(r_a, r_b))
            ),
            "The radius is right, but the centre is half way only if the radii are equal.": (
                lambda a, r_a, b, r_b: ((a + b) / 2, ((b - a).length() + r_a + r_b) / 2)
            ),
        },
    ),
}
