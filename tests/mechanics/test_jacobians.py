"""Each Jacobian, times the velocities, is the derivative of its constraint."""

import numpy as np
import pytest
import sympy
from scipy.spatial.transform import Rotation

from physics import Quat, Vec3
from physics.maths import Mat3
from physics.mechanics import jacobians
from physics.mechanics.jacobians import constraint_rate
from tests.vectors import jacobian_oracles

TIME = sympy.Symbol("t", real=True)


def symbols(name):
    return sympy.Matrix(sympy.symbols(f"{name}_x:z", real=True))


VELOCITY_A, SPIN_A, VELOCITY_B, SPIN_B = map(symbols, ("v_a", "w_a", "v_b", "w_b"))
ARM_A, ARM_B, OFFSET, DIRECTION = map(symbols, ("r_a", "r_b", "d", "n"))


def rotated(vector, spin):
    """Right to first order in time, which is all that a derivative at 0 depends on."""
    return vector + TIME * spin.cross(vector)


def moving_offset():
    anchor_a = TIME * VELOCITY_A + rotated(ARM_A, SPIN_A) - ARM_A
    anchor_b = OFFSET + TIME * VELOCITY_B + rotated(ARM_B, SPIN_B) - ARM_B
    return anchor_b - anchor_a


def rotating(q, spin):
    return sympy.Quaternion(1, *(spin * TIME / 2)) * q


def derivative(expression):
    return expression.diff(TIME).subs(TIME, 0)


def rate_by(formula, *arguments):
    values = (Vec3(*each) if isinstance(each, sympy.Matrix) else each for each in arguments)
    velocities = (Vec3(*each) for each in (VELOCITY_A, SPIN_A, VELOCITY_B, SPIN_B))
    return constraint_rate(formula(*values), *velocities)


def assert_equal(left, right):
    numerator, _ = sympy.together(sympy.nsimplify(left - right, rational=True)).as_numer_denom()
    assert sympy.expand(numerator) == 0


def test_point_on_symbols():
    found = rate_by(jacobians.point_jacobian, DIRECTION, ARM_A, ARM_B)
    assert_equal(found, derivative(moving_offset().dot(DIRECTION)))


def test_slider_on_symbols():
    found = rate_by(jacobians.slider_jacobian, DIRECTION, ARM_A, ARM_B, OFFSET)
    assert_equal(found, derivative(moving_offset().dot(rotated(DIRECTION, SPIN_A))))


def test_distance_on_symbols():
    found, offset = rate_by(jacobians.distance_jacobian, ARM_A, ARM_B, OFFSET), moving_offset()
    assert_equal(found, derivative(sympy.sqrt(offset.dot(offset))))


def test_angular_on_symbols():
    assert_equal(rate_by(jacobians.angular_jacobian, DIRECTION), DIRECTION.dot(SPIN_B - SPIN_A))


def test_rotation_on_symbols():
    """Both sides are quadratic in a's quaternion, so they agree whatever its length."""
    a, relative = (sympy.Quaternion(*sympy.symbols(f"{name}0:4", real=True)) for name in "aq")
    turned = (a * sympy.Quaternion(0, *axis) * a.conjugate() for axis in sympy.eye(3).tolist())
    axes = Mat3(*(Vec3(*each.args[1:]) for each in turned))
    moving = rotating(a, SPIN_A).conjugate() * rotating(a * relative, SPIN_B)
    found = rate_by(jacobians.rotation_jacobian, DIRECTION, axes, Quat(*relative.args))
    assert_equal(found, derivative(2 * DIRECTION.dot(moving.args[1:])))


def test_twist_on_symbols():
    """In a's frame, with the axis along x, the twist of a quaternion is 2 atan(x / w)."""
    q = sympy.Quaternion(*sympy.symbols("q0:4", real=True))
    turned = q * sympy.Quaternion(0, 1, 0, 0) * q.conjugate()
    axis_b = sympy.Matrix(turned.args[1:]) / sum(part**2 for part in q.args)
    w, x, _, _ = (rotating(sympy.Quaternion(1), SPIN_A).conjugate() * rotating(q, SPIN_B)).args
    found = rate_by(jacobians.twist_jacobian, sympy.Matrix([1, 0, 0]), axis_b)
    assert sympy.cancel(found - derivative(2 * sympy.atan(x / w))) == 0


def test_swing_on_symbols():
    """The formula has the sine as |a × b|, and the derivative as sqrt(1 − cos²)."""
    axis_a, axis_b = symbols("a"), symbols("b")
    normal, cosine = axis_a.cross(axis_b), rotated(axis_a, SPIN_A).dot(rotated(axis_b, SPIN_B))
    found = rate_by(jacobians.swing_jacobian, axis_a, axis_b) * sympy.sqrt(normal.dot(normal))
    assert_equal(found, derivative(sympy.acos(cosine)) * sympy.sqrt(1 - axis_a.dot(axis_b) ** 2))


def random_inputs(name, chance):
    def vector():
        return chance.normal(size=3)

    def unit():
        return Rotation.from_quat(chance.normal(size=4)).apply((1, 0, 0))

    q = chance.normal(size=4)
    axes = Rotation.from_quat(chance.normal(size=4)).as_matrix()
    return {
        "point": (unit(), vector(), vector()),
        "slider": (unit(), vector(), vector(), vector()),
        "distance": (vector(), vector(), vector()),
        "rotation": (unit(), axes, q / np.linalg.norm(q)),
        "twist": (unit(), unit()),
        "swing": (unit(), unit()),
    }[name]


def as_ours(array):
    if array.ndim == 2:
        return Mat3(*map(as_ours, array))
    return (Vec3 if len(array) == 3 else Quat)(*array.tolist())


NAMES = ("point", "slider", "distance", "rotation", "twist", "swing")


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", NAMES)
def test_a_jacobian_agrees_with_finite_differences(name, seed):
    inputs = random_inputs(name, np.random.default_rng(seed))
    found = getattr(jacobians, f"{name}_jacobian")(*map(as_ours, inputs))
    for part, expected in getattr(jacobian_oracles, name)(*inputs).items():
        assert getattr(found, part) == pytest.approx(expected, abs=1e-8)


def test_every_jacobian_is_tested():
    found = {
        name.removesuffix("_jacobian") for name in vars(jacobians) if name.endswith("_jacobian")
    }
    assert found == {*NAMES, "angular"}
    assert all(f"test_{name}_on_symbols" in globals() for name in found)
