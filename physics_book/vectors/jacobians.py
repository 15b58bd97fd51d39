"""The suites for the Jacobians in `physics.mechanics`."""

import math
from collections.abc import Iterator, Mapping
from random import Random

from physics import mechanics
from physics.maths import Quat, Vec3
from physics.maths.quaternion import NO_ROTATION
from physics.maths.vector import UP, ZERO
from physics_book.vectors._generators import between, orientation, rotation, unit, vector
from physics_book.vectors._suite import RANDOM_CASES, Case, Cases, Inputs, Suite, generated

_RIGHT = Vec3(1, 0, 0)
_NO_ARMS = {"anchors at the centres of mass": {"arm_a": ZERO, "arm_b": ZERO}}
_RIGHT_ANGLE = {"a right angle": {"axis_a": UP, "axis_b": _RIGHT}}


def _jacobian(name: str, constraint: str, cases: Cases) -> Suite:
    summary = f"The Jacobian of C = {constraint}"
    return Suite(f"mechanics.{name}", summary, cases, result_names=mechanics.Jacobian._fields)


def _angular_jacobian(name: str, constraint: str, cases: Cases) -> Suite:
    return _jacobian(name, f"{constraint}. Its linear part is zero", cases)


def _axis_pairs(edge_cases: Mapping[str, Inputs]) -> Cases:
    """Random axes are 20° to 160° apart. A swing has no Jacobian at 0°, and neither has at 180°."""

    def cases(random: Random) -> Iterator[Case]:
        yield from (Case(label, inputs) for label, inputs in edge_cases.items())
        for _ in range(RANDOM_CASES):
            frame, angle = orientation(random), between(0.35, 2.79)(random)
            tilted = Vec3(math.sin(angle), math.cos(angle), 0)
            yield Case("random", {"axis_a": frame.rotate(UP), "axis_b": frame.rotate(tilted)})

    return cases


def _rate(linear: Vec3, angular_a: Vec3, angular_b: Vec3, *velocities: Vec3) -> float:
    return mechanics.constraint_rate(mechanics.Jacobian(linear, angular_a, angular_b), *velocities)


SUITES = [
    Suite(
        "mechanics.constraint_rate",
        "dC/dt, from the three parts of a Jacobian and the velocities of two bodies",
        generated(
            {"a is static": {"velocity_a": ZERO, "spin_a": ZERO}},
            linear=vector,
            angular_a=vector,
            angular_b=vector,
            velocity_a=vector,
            spin_a=vector,
            velocity_b=vector,
            spin_b=vector,
        ),
        run=_rate,
    ),
    _jacobian(
        "point_jacobian",
        "offset . direction, where the direction is fixed in the world",
        generated(_NO_ARMS, direction=unit, arm_a=vector, arm_b=vector),
    ),
    _jacobian(
        "slider_jacobian",
        "offset . direction, where the direction rotates with a",
        generated(
            {**_NO_ARMS, "no offset": {"offset": ZERO}},
            direction=unit,
            arm_a=vector,
            arm_b=vector,
            offset=vector,
        ),
    ),
    _jacobian(
        "distance_jacobian",
        "the length of the offset",
        generated(_NO_ARMS, arm_a=vector, arm_b=vector, offset=vector),
    ),
    _angular_jacobian(
        "rotation_jacobian",
        "2 unit . (x, y, z) of relative, which is b's orientation in a's frame. The unit vector is "
        "in that frame too, and the rows of axes_a are the frame's axes",
        generated(
            {"no rotation": {"relative": NO_ROTATION}, "half turn": {"relative": Quat(0, 0, 1, 0)}},
            unit=unit,
            axes_a=rotation,
            relative=orientation,
        ),
    ),
    _angular_jacobian(
        "twist_jacobian",
        "the angle by which b has rotated about its axis, after the shortest swing from a's",
        _axis_pairs({"a hinge": {"axis_a": UP, "axis_b": UP}, **_RIGHT_ANGLE}),
    ),
    _angular_jacobian(
        "swing_jacobian",
        "the angle between two axes, one fixed in each body",
        _axis_pairs(_RIGHT_ANGLE),
    ),
]
