"""Jacobians by finite differences: scipy moves each body a little, and C is measured again."""

import numpy as np
from scipy.spatial.transform import Rotation

from tests.vectors.solids import quat, turn

STEP = 1e-4


def rate_of(constraint, velocity, spin_a, spin_b):
    """The constraint takes b's shift relative to a, and the rotation of each from its start."""

    def after(time):
        rotations = (Rotation.from_rotvec(spin * time) for spin in (spin_a, spin_b))
        return constraint(velocity * time, *rotations)

    near, far = after(STEP) - after(-STEP), after(2 * STEP) - after(-2 * STEP)
    return (8 * near - far) / (12 * STEP)


def differentiated(constraint):
    parts = np.reshape([rate_of(constraint, *row.reshape(3, 3)) for row in np.eye(9)], (3, 3))
    return dict(zip(("linear", "angular_a", "angular_b"), parts, strict=True))


def of_offset(measure, arm_a, arm_b, offset):
    between_centres = arm_a + offset - arm_b
    return differentiated(
        lambda shift, a, b: measure(between_centres + shift + b.apply(arm_b) - a.apply(arm_a), a)
    )


def point(direction, arm_a, arm_b):
    return of_offset(lambda offset, _: offset @ direction, arm_a, arm_b, np.zeros(3))


def slider(direction, arm_a, arm_b, offset):
    return of_offset(lambda offset, a: offset @ a.apply(direction), arm_a, arm_b, offset)


def distance(arm_a, arm_b, offset):
    return of_offset(lambda offset, _: np.linalg.norm(offset), arm_a, arm_b, offset)


def rotation(unit, axes_a, relative):
    start = Rotation.from_matrix(axes_a.T)

    def constraint(_, a, b):
        q = quat((a * start).inv() * b * start * turn(relative))
        return 2 * unit @ q[1:] * np.sign(q @ relative)

    return differentiated(constraint)


def shortest_rotation(start, end):
    normal = np.cross(start, end)
    return turn([1 + start @ end, *normal])


def twist(axis_a, axis_b):
    swung = shortest_rotation(axis_a, axis_b)

    def constraint(_, a, b):
        relative = a.inv() * b * swung
        return (
            shortest_rotation(axis_a, relative.apply(axis_a)).inv() * relative
        ).as_rotvec() @ axis_a

    return differentiated(constraint)


def swing(axis_a, axis_b):
    return differentiated(lambda _, a, b: np.arccos(a.apply(axis_a) @ b.apply(axis_b)))


def rate(linear, angular_a, angular_b, velocity_a, spin_a, velocity_b, spin_b):
    row = np.concatenate([-linear, angular_a, linear, angular_b])
    return row @ np.concatenate([velocity_a, spin_a, velocity_b, spin_b])


JACOBIANS = {
    f"mechanics.{oracle.__name__}_jacobian": oracle
    for oracle in (point, slider, distance, rotation, twist, swing)
}
ORACLES = {**JACOBIANS, "mechanics.constraint_rate": rate}
