"""The suites for `physics.maths`."""

import math
from random import Random

from physics.maths import EulerAngles, Mat3, Quat, Vec3, interpolate
from physics.maths.quaternion import NO_ROTATION
from physics.maths.vector import UP, ZERO
from physics_book.vectors._generators import (
    angle,
    angles,
    fraction,
    matrix,
    number,
    orientation,
    pose,
    quaternion,
    rotation,
    unit,
    vector,
    within,
)
from physics_book.vectors._suite import Case, Rule, Suite, generated, joined

_EITHER_SIGN: dict[str, Rule] = {"result": "up_to_sign"}
_HALF_TURNS = {
    "half turn about x": Quat(0, 1, 0, 0),
    "half turn about y": Quat(0, 0, 1, 0),
    "half turn about z": Quat(0, 0, 0, 1),
}
_ROTATION = Quat(0.5, 0.5, 0.5, 0.5)
_ROTATIONS = {"no turn": NO_ROTATION, "negative w": -_ROTATION, **_HALF_TURNS}


def _drifted(random: Random) -> Mat3:
    return rotation(random) + Mat3(*(within(-0.05, 0.05)(random) for _ in range(3)))


_vectors = generated(
    {
        "parallel": {"a": UP, "b": UP * 2},
        "zero": {"a": ZERO},
        "x and y": {"a": Vec3(1, 0, 0), "b": UP},
    },
    a=vector,
    b=vector,
)
_quaternions = generated(
    {"i and j": {"a": Quat(0, 1, 0, 0), "b": Quat(0, 0, 1, 0)}}, a=quaternion, b=quaternion
)
_matrices = generated(a=matrix, b=matrix)
_rotations = {label: {"q": q} for label, q in _ROTATIONS.items()}
_angle = generated({"quarter turn": {"angle": math.pi / 2}, "no turn": {"angle": 0}}, angle=angle)
_blend = generated(
    {
        "at the start": {"fraction": 0},
        "at the end": {"fraction": 1},
        "equal ends": {"start": _ROTATION, "end": _ROTATION},
        "one rotation, opposite signs": {"start": _ROTATION, "end": -_ROTATION},
        "a tiny arc": {"start": NO_ROTATION, "end": Quat(1, 1e-9, 0, 0)},
    },
    start=orientation,
    end=orientation,
    fraction=fraction,
)

SUITES = [
    Suite("maths.Vec3.dot", "a . b", _vectors),
    Suite("maths.Vec3.cross", "a x b", _vectors),
    Suite("maths.Vec3.length", "The length of v", generated({"zero": {"v": ZERO}}, v=vector)),
    Suite(
        "maths.Vec3.normalised",
        "v over its length",
        generated({"tiny": {"v": Vec3(3e-9, 0, -4e-9)}}, v=vector),
    ),
    Suite(
        "maths.lerp",
        "The point a fraction of the way from start to end",
        generated(
            {"beyond the end": {"fraction": 1.5}}, start=vector, end=vector, fraction=fraction
        ),
    ),
    Suite("maths.Mat3.times_matrix", "The product a b", _matrices, run=Mat3.__matmul__),
    Suite("maths.Mat3.times_vector", "m v", generated(m=matrix, v=vector), run=Mat3.__matmul__),
    Suite("maths.Mat3.undo", "The transpose of m, times v", generated(m=matrix, v=vector)),
    Suite("maths.Mat3.transposed", "Rows and columns swapped", generated(m=matrix)),
    Suite(
        "maths.Mat3.determinant",
        "The determinant of m",
        generated(
            {
                "singular": {"m": Mat3(UP, UP, Vec3(1, 2, 3))},
                "a reflection": {"m": Mat3(UP, Vec3(1, 0, 0), Vec3(0, 0, 1))},
            },
            m=matrix,
        ),
    ),
    Suite("maths.Mat3.inverse", "The inverse of m", generated(m=matrix)),
    Suite("maths.diagonal", "The matrix diag(x, y, z)", generated(x=number, y=number, z=number)),
    Suite("maths.cross_matrix", "The matrix that takes b to a x b", generated(a=vector)),
    *(Suite(f"maths.rotation_{axis}", f"A turn about {axis}", _angle) for axis in "xyz"),
    Suite(
        "maths.rotation_about",
        "Rodrigues' formula, for a unit axis",
        generated(
            {"half turn": {"angle": math.pi}, "no turn": {"angle": 0}}, axis=unit, angle=angle
        ),
    ),
    Suite("maths.rotate_tensor", "R T R^T", generated(rotation=rotation, tensor=matrix)),
    Suite("maths.orthonormalised", "Gram-Schmidt on the columns, in order", generated(m=_drifted)),
    Suite("maths.Quat.times", "Hamilton's product a b", _quaternions, run=Quat.__mul__),
    Suite("maths.Quat.dot", "The sum of the four products", _quaternions),
    Suite("maths.Quat.length", "The length of q", generated(q=quaternion)),
    Suite("maths.Quat.normalised", "q over its length", generated(q=quaternion)),
    Suite("maths.Quat.conjugate", "x, y and z negated", generated(q=quaternion)),
    Suite(
        "maths.Quat.inverse",
        "The inverse of q, whose length need not be 1",
        generated(q=quaternion),
    ),
    Suite("maths.Quat.rotate", "v turned by q", generated(_rotations, q=orientation, v=vector)),
    Suite("maths.Quat.to_matrix", "The matrix of a unit q", generated(_rotations, q=orientation)),
    Suite(
        "maths.Quat.from_matrix",
        "The unit quaternion of a rotation matrix",
        generated({label: {"m": q.to_matrix()} for label, q in _ROTATIONS.items()}, m=rotation),
        rules=_EITHER_SIGN,
    ),
    Suite(
        "maths.Quat.from_axis_angle",
        "A turn about an axis of any length",
        generated(
            {"no turn": {"angle": 0}, "whole turn": {"angle": math.tau}}, axis=vector, angle=angle
        ),
        rules=_EITHER_SIGN,
    ),
    Suite(
        "maths.Quat.to_axis_angle",
        "A unit axis, and an angle from 0 to pi",
        joined(
            Case("no turn", {"q": NO_ROTATION}, ["axis"]),
            Case("half turn", {"q": Quat(0, 1, 0, 0)}, ["axis"]),
            generated({"negative w": {"q": -_ROTATION}}, q=orientation),
        ),
        result_names=["axis", "angle"],
    ),
    Suite("maths.nlerp", "A straight line the short way, normalised", _blend, rules=_EITHER_SIGN),
    Suite("maths.slerp", "A steady turn, the short way", _blend, rules=_EITHER_SIGN),
    Suite("maths.EulerAngles.to_matrix", "The matrix of Euler angles", generated(angles=angles)),
    Suite(
        "maths.EulerAngles.to_quaternion",
        "The unit quaternion of Euler angles",
        generated(angles=angles),
        rules=_EITHER_SIGN,
    ),
    Suite(
        "maths.EulerAngles.from_quaternion",
        "Pitch within pi/2, yaw and roll within pi. At gimbal lock, roll is 0",
        generated(
            {
                "gimbal lock, up": {"q": EulerAngles(0.7, math.pi / 2, 0.2).to_quaternion()},
                "gimbal lock, down": {"q": EulerAngles(0.7, -math.pi / 2, 0.2).to_quaternion()},
            },
            q=orientation,
        ),
        tolerance=1e-7,  # A pitch found by an arcsine loses half its digits at the lock.
    ),
    Suite("maths.Pose.to_world", "Turn, then move", generated(pose=pose, point=vector)),
    Suite("maths.Pose.to_local", "The inverse of to_world", generated(pose=pose, point=vector)),
    Suite(
        "maths.interpolate",
        "lerp of the positions and slerp of the orientations",
        generated(start=pose, end=pose, fraction=fraction),
        run=lambda *inputs: vars(interpolate(*inputs)),
        rules={"orientation": "up_to_sign"},
    ),
]
