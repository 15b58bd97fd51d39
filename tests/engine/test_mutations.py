"""Each mechanism of the default solver is needed: without it, a test of the engine fails."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from physics._compile import cache

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
MOTION = "test_exact_answers.py::test_a_moving_body_is_within_its_limit[{}-1]"

# The file in physics/_engine, its right text, a wrong one, and the test that must then fail.
MUTATIONS = {
    "no contacts at the middle": (
        "solver/substep.py",
        "if len(outdated) > 0:",
        "if False:",
        MOTION.format("plank"),
    ),
    "no drift": (
        "solver/velocities.py",
        "if contact.followed:",
        "if contact.followed and dt < 0:",
        MOTION.format("turntable"),
    ),
    "no substeps for rotation": (
        "solver/schedule.py",
        "min(pair.impact_time, contacts_expire(a, b, dt))",
        "pair.impact_time",
        MOTION.format("fast_top"),
    ),
    "impacts out of order": (
        "solver/schedule.py",
        "IMPACT_REACH = 4.0",
        "IMPACT_REACH = 0.0",
        "solver/test_impacts.py::test_one_long_step_has_the_impacts_of_many_short_ones",
    ),
    "an opening contact cannot bounce again": (
        "solver/impacts.py",
        "-constraint.restitution * max(rate, 0.0)",
        "0.0",
        MOTION.format("stacked_balls"),
    ),
    "angular momentum is not restored": (
        "solver/position_correction.py",
        "if any_free:",
        "if False:",
        "test_laws.py::test_bodies_that_are_pushed_out_of_an_overlap_keep_their_angular_momentum",
    ),
    "no direct solve": (
        "solver/gauss_seidel.py",
        "ITERATIONS_BEFORE_DIRECT = 100",
        "ITERATIONS_BEFORE_DIRECT = 0",
        "solver/test_convergence.py::test_a_heavy_ball_rebounds_from_any_point_of_a_light_crate",
    ),
    "sleep at any low speed": (
        "solver/sleep.py",
        "min(velocity_error(body, body), SLEEP_SPEED",
        "min(1.0, SLEEP_SPEED",
        MOTION.format("slow_slide"),
    ),
    "joints are not closed": (
        "joints/closure.py",
        "TOLERANCE = 1e-7",
        "TOLERANCE = 1e-1",
        "joints/test_laws.py::test_a_hanging_tree_stays_closed_and_keeps_its_energy",
    ),
    "a loop is linearised while it is open": (
        "joints/kick.py",
        "if articulation.has_loop:",
        "if articulation.has_loop and dt < 0:",
        "joints/test_mechanisms.py::test_a_door_on_two_hinges_turns_freely_and_shares_its_weight",
    ),
    "forces are not completed": (
        "forces.py",
        "    complete_last_step(state.bodies, state.dt)\n",
        "",
        MOTION.format("spring_by_calls"),
    ),
}


@pytest.mark.parametrize("name", MUTATIONS)
def test_a_wrong_engine_is_caught(name, tmp_path):
    file, right, wrong, test = MUTATIONS[name]
    for folder in ("physics", "benchmarks", "tests/engine"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    source = (ROOT / "physics/_engine" / file).read_text(encoding="utf-8")
    assert source.count(right) == 1, "the text to mutate must be there exactly once"
    (tmp_path / "physics/_engine" / file).write_text(source.replace(right, wrong), encoding="utf-8")
    # The kernels that the mutation does not reach need not compile again.
    (tmp_path / "cache").mkdir()
    for kernel in cache.folder().glob("*.kernel"):
        shutil.copy(kernel, tmp_path / "cache")

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--exitfirst", "--tb=line", f"tests/engine/{test}"],
        cwd=tmp_path,
        env=os.environ | {"PHYSICS_CACHE_DIR": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
        check=False,
    )
    # A crash would not show that the test checks this mechanism.
    assert result.returncode == pytest.ExitCode.TESTS_FAILED, result.stdout
    assert re.search(r"\.py:\d+: (assert |AssertionError)", result.stdout), result.stdout
