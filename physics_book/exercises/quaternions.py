"""Exercises of chapter 2."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy

from physics.maths import Quat, Vec3
from physics.maths.quaternion import axis_angle, great_arc
from physics_book.exercises import Exercise, Pencil, close
from physics_book.exercises._forbidden import MATRICES, TRIGONOMETRY

X, Y, Z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)


def _direction(random: np.random.Generator) -> Vec3:
    return Vec3(*random.normal(size=3).tolist()).normalised()


def _orientation(random: np.random.Generator) -> Quat:
    return Quat(*random.normal(size=4).tolist()).normalised()


def _same_rotation(got: Any, expected: Quat) -> bool:
    return close(got, expected) or close(got, -expected)


def rotate(q: Quat, v: Vec3) -> Vec3:
    product = q * Quat(0, v.x, v.y, v.z) * q.inverse()
    return Vec3(product.x, product.y, product.z)


def _rotate_cases(random: np.random.Generator) -> Iterator[tuple[Quat, Vec3]]:
    yield axis_angle(Z, math.pi / 2), X
    yield Quat(1.0, 0.0, 0.0, 1.0), X
    for _ in range(20):
        yield random.uniform(0.5, 2) * _orientation(random), 2 * _direction(random)


def roll_by(orientation: Quat, angle: float) -> Quat:
    return orientation * Quat.from_axis_angle((0, 0, 1), angle)


def _roll_cases(random: np.random.Generator) -> Iterator[tuple[Quat, float]]:
    yield Quat(), math.pi / 2
    yield axis_angle(Y, math.pi / 2), math.pi / 2
    for _ in range(20):
        yield _orientation(random), random.uniform(-3, 3)


def halfway(start: Quat, end: Quat) -> Quat:
    if start.dot(end) < 0:
        end = -end
    return (start + end).normalised()


def _halfway_cases(random: np.random.Generator) -> Iterator[tuple[Quat, Quat]]:
    yield Quat(), axis_angle(Y, math.pi / 2)
    yield axis_angle(Y, math.radians(170)), axis_angle(Y, math.radians(-170))
    yield Quat(), Quat()
    for _ in range(20):
        yield _orientation(random), _orientation(random)


def _halfway_without_guard(start: Quat, end: Quat) -> Quat:
    end = end if start.dot(end) >= 0 else -end
    return great_arc(start, end, math.acos(start.dot(end)), 0.5)


def aim(nose: Vec3, target: Vec3) -> Quat:
    q = Quat(1 + nose.dot(target), *nose.cross(target))
    if q.length() < 1e-8:  # Dead astern: half a turn about any axis across the nose.
        other = Vec3(1, 0, 0) if abs(nose.x) < 0.5 else Vec3(0, 1, 0)
        q = Quat(0, *nose.cross(other))
    return q.normalised()


def _aim_cases(random: np.random.Generator) -> Iterator[tuple[Vec3, Vec3]]:
    yield -Z, X
    for _ in range(20):
        yield _direction(random), _direction(random)
    yield -Z, -Z
    for nose in (-Z, X, Y):
        yield nose, -nose


def _effect_of_aim(function: Any, nose: Vec3, target: Vec3) -> dict[str, Any]:
    """Many quaternions are right for a target directly behind, so judge what the answer does."""
    q = Quat(*function(nose, target))
    return {"length": q.length(), "nose goes to": q.rotate(nose), "|w|": abs(q.w)}


def _aim_by_axis(nose: Vec3, target: Vec3) -> Quat:
    return axis_angle(nose.cross(target).normalised(), math.acos(nose.dot(target)))


def _aim_unless_behind(nose: Vec3, target: Vec3) -> Quat:
    return Quat(1 + nose.dot(target), *nose.cross(target)).normalised()


def _aim_with_fixed_escape(nose: Vec3, target: Vec3) -> Quat:
    return Quat(0, 0, 1, 0) if nose == -target else _aim_unless_behind(nose, target)


_theta = sympy.Symbol("theta")

EXERCISES = {
    "rotate": Exercise(
        solution=rotate,
        forbidden=["physics.maths.Quat.rotate", *MATRICES],
        cases=_rotate_cases,
        hints=[
            "`Quat(0, v.x, v.y, v.z)` is the vector as a quaternion. Multiply on both sides.",
            "`q.conjugate()` undoes `q` only when `q` has length 1.",
        ],
        explanation="The inverse divides by $|q|^2$, which cancels the length of both factors.",
        mistakes={
            "The direction is right, but the length is multiplied by $|q|^2$. The conjugate is "
            "the inverse only at length 1.": lambda q, v: rotate(q, v) * q.dot(q),
            "That turns the opposite way. The inverse belongs on the right.": lambda q, v: rotate(
                q.inverse(), v
            ),
            "That multiplies on one side only, so it turns half as far and leaks into $w$.": (
                lambda q, v: Vec3(*(q * Quat(0, *v))[1:])
            ),
            "That is the whole quaternion. Return its vector part, as a `Vec3`.": (
                lambda q, v: Quat(0, *rotate(q, v))
            ),
            "`Quat.rotate` assumes length 1, and this `q` may have any length.": Quat.rotate,
        },
    ),
    "roll_by": Exercise(
        solution=roll_by,
        cases=_roll_cases,
        same=_same_rotation,
        hints=[
            "Before `orientation` is applied, the aeroplane's own z axis is the world's.",
            "So the roll should happen first. Which side of a product acts first?",
        ],
        explanation=(
            "Roll while the aeroplane still lies along $z$, then carry it to its orientation. "
            "Rolling afterwards, about the axis `orientation.rotate((0, 0, 1))`, comes to the same."
        ),
        mistakes={
            "That turns about the world's z axis. The order of the product is reversed.": (
                lambda q, angle: axis_angle(Z, angle) * q
            ),
            "That rolls twice as far. A quaternion holds half the angle.": (
                lambda q, angle: roll_by(q, 2 * angle)
            ),
            "That treats the angle as degrees. It is in radians already.": (
                lambda q, angle: roll_by(q, math.radians(angle))
            ),
            "That rolls the other way. The axis is +z, which points to the tail.": (
                lambda q, angle: roll_by(q, -angle)
            ),
        },
    ),
    "two_turns": Pencil(
        solution=2 * sympy.acos(sympy.cos(_theta / 2) ** 2),
        hints=[
            r"The angle is in the scalar part alone: $w_1 w_2 - \mathbf u_1 \cdot \mathbf u_2$.",
            "The axes are at right angles, so the dot product is zero.",
        ],
        explanation=(
            r"The product has $w = \cos^2(\theta/2)$, and $w$ is the cosine of half the angle. "
            r"At $\theta = 90°$ this gives the puzzle's 120°. For small $\theta$ it tends to "
            r"$\sqrt2\,\theta$: small turns do add like vectors, which is why angular velocity "
            "is one."
        ),
        mistakes={
            "That is half the angle: $w$ is the cosine of half the turn.": sympy.acos(
                sympy.cos(_theta / 2) ** 2
            ),
            "That adds the turns like vectors, which holds only as they shrink to nothing.": (
                sympy.sqrt(2) * _theta
            ),
            "Angles add only about one and the same axis.": 2 * _theta,
            r"Each factor holds $\theta/2$, not $\theta$.": 2 * sympy.acos(sympy.cos(_theta) ** 2),
        },
    ),
    "halfway": Exercise(
        solution=halfway,
        forbidden=[
            "physics.maths.quaternion.slerp",
            "physics.maths.quaternion.nlerp",
            *TRIGONOMETRY,
        ],
        cases=_halfway_cases,
        same=_same_rotation,
        hints=[
            "Put $t = 1/2$ in the two weights. How do they compare?",
            "Try headings of 170° and −170°. Halfway is 180°, not 0°.",
        ],
        explanation=(
            "At $t = 1/2$ the weights are equal, so the answer lies along the sum. After the sign "
            r"test the sum is at least $\sqrt2$ long, and safe to normalise."
        ),
        mistakes={
            "That goes the long way round when the dot product is negative. Negate one end.": (
                lambda start, end: (start + end).normalised()
            ),
            "The middle of the chord is inside the sphere. Normalise it.": (
                lambda start, end: (start + (end if start.dot(end) >= 0 else -end)) / 2
            ),
            "A plain average needs two repairs: take the short way, then normalise.": (
                lambda start, end: (start + end) / 2
            ),
            r"That divides by $\sin\Omega$, which is zero when the ends are equal.": (
                _halfway_without_guard
            ),
        },
    ),
    "aim": Exercise(
        solution=aim,
        cases=_aim_cases,
        call=_effect_of_aim,
        hints=[
            r"For unit vectors $\theta$ apart, the dot product is $\cos\theta$ and the cross "
            r"product is $\sin\theta\,\mathbf n$. As a quaternion, they turn twice too far.",
            "You know how to go halfway from `Quat(1, 0, 0, 0)` to another quaternion.",
            "When the target is dead astern, any axis at right angles to the nose will do.",
        ],
        explanation=(
            r"The quaternion $(\cos\theta, \sin\theta\,\mathbf n)$ turns by $2\theta$. Adding 1 "
            "and normalising halves that. Skip the sign test here, as the double turn may rightly "
            "exceed 180°. The sum vanishes only for a target dead astern."
        ),
        mistakes={
            "That turns twice as far: the dot and cross products hold the whole angle.": (
                lambda nose, target: Quat(nose.dot(target), *nose.cross(target))
            ),
            "That turns away from the target. The cross product is reversed.": (
                lambda nose, target: aim(nose, target).conjugate()
            ),
            "Right in general, but a target dead ahead or dead astern gives no axis.": _aim_by_axis,
            "Right, except dead astern, where you must choose an axis.": _aim_unless_behind,
            "Half a turn about y does not reverse a nose that points along y. Choose an axis at "
            "right angles to the nose.": _aim_with_fixed_escape,
        },
    ),
}
