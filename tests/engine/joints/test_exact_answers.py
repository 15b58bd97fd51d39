"""Every experiment on joints in the benchmarks, with the default solver, set up in several ways."""

import math
import random
from itertools import product

import numpy as np
import pytest

from benchmarks.joints.assembly import Assembly, Setup
from benchmarks.joints.cases import CASES, X, add_loaded_chain

SETUPS = {
    "as stated": (1, Setup()),
    "large, heavy, turned, shuffled": (2, Setup(mass=70, heading=0.7, seed=1)),
    "small, light, tilted, shuffled": (0.3, Setup(mass=0.02, heading=2.1, tilt=1, seed=2)),
}
SLOW_SETUPS = {
    "gravity along x": (1, Setup(tilt=math.pi / 2, seed=3)),
    "gravity along z": (1, Setup(heading=math.pi / 2, tilt=math.pi / 2, seed=4)),
    "upside down": (1, Setup(tilt=math.pi, seed=5)),
    "very small and light": (0.1, Setup(mass=1e-3, heading=4, seed=6)),
    "very large and heavy": (10, Setup(mass=1e3, heading=5, seed=7)),
}
COSTLY = ("stiff_spring", "ragdolls", "ragdoll_sleep")


def random_setup(seed):
    draw = random.Random(seed).uniform
    angles = {"heading": draw(0, math.tau), "tilt": draw(0, math.pi)}
    return 2 ** draw(-2, 2), Setup(mass=10 ** draw(-2, 2), seed=seed, **angles)


SLOW_SETUPS |= {f"seed {seed}": random_setup(seed) for seed in range(8, 13)}


def trials():
    for name, (label, (size, setup)) in product(CASES, (SETUPS | SLOW_SETUPS).items()):
        # The stiff spring needs many substeps. It has no gravity, so it loses little by this.
        if name == "stiff_spring" and label in SLOW_SETUPS and not label.startswith("very"):
            continue
        is_slow = label in SLOW_SETUPS or (name in COSTLY and label != "as stated")
        marks = [pytest.mark.slow] * is_slow
        yield pytest.param(CASES[name], size, setup, id=f"{name}-{label}", marks=marks)


@pytest.mark.parametrize(("case", "size", "setup"), list(trials()))
def test_error_is_within_its_limit(case, size, setup):
    misses = [
        f"{error:.3g} > {limit:g}"
        for error, (limit, _) in zip(case.errors(setup, size), case.limits, strict=True)
        if not error <= limit
    ]
    assert not misses, f"{case.title}: {misses}"


def test_a_setup_changes_the_world_that_is_built():
    assembly = Assembly(Setup(mass=3, tilt=math.pi / 2, seed=1))
    _, load = add_loaded_chain(assembly, 2, X)
    world = assembly.build()
    assert np.allclose(world.gravity, (9.81, 0, 0))
    assert np.allclose(assembly.bodies[load].position, (0, 6.3, 0))
    assert assembly.bodies[load].mass == 3000
    for handles in (assembly.bodies, assembly.joints):
        assert list(handles) != sorted(handles)
    a_is_higher = {a.position.y > b.position.y for a, b in (j.bodies for j in world.joints) if a}
    assert a_is_higher == {True, False}
