"""Every experiment of the benchmarks, with the default solver, set up in several ways."""

import pytest

from benchmarks import motion
from benchmarks.cases import CASES, stack_stands
from benchmarks.runs import our_runner
from benchmarks.variation import Variation
from physics.solvers import Accurate

SETUPS = {
    "as stated": (1, Variation()),
    "large, heavy, turned, shuffled": (2, Variation(mass=70, heading=0.7, seed=1)),
    "small, light, turned, shuffled": (0.3, Variation(mass=0.02, heading=2.1, seed=2)),
    "10 km out, turned, shuffled": (1, Variation(heading=4, seed=3, origin=(1e4, 0, -1e4))),
}


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize("name", CASES)
def test_error_is_within_its_limit(name, setup):
    size, engine = SETUPS[setup]
    case = CASES[name]
    for error, (limit, _) in zip(case.errors(engine, size), case.limits, strict=True):
        assert error <= limit


@pytest.mark.parametrize("seed", range(1, 7))
def test_any_crooked_stack_of_20_stands(seed):
    (moved,) = stack_stands(Variation(heading=seed, seed=seed), 1, height=20, seed=seed)
    assert moved <= 1e-3


@pytest.mark.parametrize(
    "size", [1, pytest.param(0.4, marks=pytest.mark.slow), pytest.param(3, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("name", motion.CASES)
def test_a_moving_body_is_within_its_limit(name, size):
    case = motion.CASES[name]
    for error, (limit, _) in zip(
        case.errors(our_runner(Accurate()), size), case.limits, strict=True
    ):
        assert error <= limit
