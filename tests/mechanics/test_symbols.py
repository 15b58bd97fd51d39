"""Each formula of maths and mechanics that has no branch runs on sympy symbols.

The formulas are found by search, so a new one is tested unless it is listed as branching.
"""

import importlib
import inspect
import pkgutil
import random
import typing
from types import SimpleNamespace

import pytest
import sympy

from physics import Quat, Vec3, maths, mechanics
from physics._compile.fingerprint import methods_of
from physics.maths import EulerAngles, Mat3
from physics.maths.vector import VectorLike
from physics.mechanics.contact import ContactPoint, Movable

BRANCHING = {
    *("clamp", "sign", "least_of", "greatest_of", "largest_axis", "perpendicular"),
    *("nlerp", "slerp", "matrix_to_quaternion", "Quat.to_axis_angle", "interpolate"),
    *("clamp_to_disc", "clamp_to_square", "coulomb_impulse", "mixed_restitution", "correction"),
    *(
        "orientation_after",
        "arrival",
        "midpoint_spin",
        "tumble",
        "apply_impulse",
        "apply_impulse_pair",
    ),
}


def formulas():
    for package in (maths, mechanics):
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            module = importlib.import_module(found.name)
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if function.__module__ == found.name and not name.startswith(("_", "as_")):
                    yield function, None
    for cls in (Vec3, Quat, Mat3, EulerAngles):
        yield from ((method, cls) for method in methods_of(cls).values())


def made_of(kind, number):
    if kind is Mat3:
        return Mat3(*(made_of(Vec3, number) for _ in range(3)))
    if kind is mechanics.Jacobian:
        return kind(*(made_of(Vec3, number) for _ in range(3)))
    if kind in (Vec3, Quat, EulerAngles):
        return kind(*(number() for _ in kind._fields))
    if kind in (Movable, ContactPoint):
        fields = typing.get_type_hints(kind).items()
        return SimpleNamespace(**{name: made_of(field, number) for name, field in fields})
    if kind is float:
        return number()
    if kind in (VectorLike, typing.Any) or isinstance(kind, typing.TypeVar):
        return made_of(Vec3, number)
    stiffness = number()
    return lambda x, v: -stiffness * x - v


def result_of(function, cls, number):
    hints = {"self": cls, **typing.get_type_hints(function)}
    names = inspect.signature(function).parameters
    return sympy.flatten([function(*(made_of(hints[name], number) for name in names))])


@pytest.mark.parametrize(
    ("function", "cls"),
    [
        pytest.param(function, cls, id=function.__qualname__)
        for function, cls in formulas()
        if function.__qualname__ not in BRANCHING
    ],
)
def test_symbols_give_an_exact_expression_for_what_numbers_give(function, cls):
    chance, values = random.Random(0), {}

    def symbol():
        new = sympy.Symbol(f"s{len(values)}", real=True)
        values[new] = sympy.Float(chance.uniform(0.5, 2))
        return new

    expressions = [sympy.sympify(each) for each in result_of(function, cls, symbol)]
    assert not any(each.atoms(sympy.Float) for each in expressions)
    numbers = result_of(function, cls, map(float, values.values()).__next__)
    assert [float(each.xreplace(values)) for each in expressions] == pytest.approx(numbers)


def test_a_symbolic_angle_keeps_a_numeric_axis_exact():
    angle = sympy.Symbol("angle")
    part = sympy.sin(angle / 2) / sympy.sqrt(2)
    assert Quat.from_axis_angle((1, 1, 0), angle) == (sympy.cos(angle / 2), part, part, 0)
