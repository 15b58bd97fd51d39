"""The energy budget by stage, against closed forms and against the recording."""

import sys

import numpy as np
import pytest

from physics import Plane, SimulationError, Sphere, World, mechanics, scenes, solvers
from physics.budget import energy_by_stage

G, DT = 9.81, 1 / 60


def falling(solver, **options):
    world = World(solver=solver, **options)
    world.add(Sphere(radius=0.5), mass=2, position=(0, 10, 0))
    return world


@pytest.mark.parametrize(
    "solver",
    [solvers.Accurate(), solvers.Simple(), solvers.Simple(correction="split", move_first=False)],
    ids=["accurate", "simple", "split"],
)
def test_the_stages_add_up_to_the_recorded_change_and_the_world_is_left_alone(solver):
    world = scenes.mixed_rain(solver=solver)
    budget = energy_by_stage(world, 1.2)
    assert world.time == 0
    total = world.record(1.2).energies.total
    np.testing.assert_allclose(sum(budget.values()), total - total[0], atol=1e-6)
    assert len(budget) >= 4


def test_a_fall_is_split_between_the_kick_and_the_move():
    budget, steps = energy_by_stage(falling(solvers.Simple()), 0.5), np.arange(31)
    assert set(budget) == {"add_forces", "move"}
    np.testing.assert_allclose(budget["add_forces"], (G * DT * steps) ** 2)
    np.testing.assert_allclose(budget["move"], -((G * DT) ** 2) * steps * (steps + 1))


def test_a_buried_ball_is_lifted_at_the_expense_of_the_projection():
    world = World(solver=solvers.Simple(move_first=False, correction_fraction=0.5, slack=0))
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), mass=2, position=(0, 0.3, 0))
    assert energy_by_stage(world, DT)["project_linearly"][-1] == pytest.approx(2 * G * 0.1)


def test_a_readers_integrator_has_a_stage_of_its_own():
    budget = energy_by_stage(falling(solvers.Simple(integrator=mechanics.verlet)), 0.5)
    assert budget["integrate"][-1] == pytest.approx(30 * (G * DT) ** 2)


def test_no_time_and_no_bodies_give_an_empty_budget():
    assert energy_by_stage(falling(None), 0) == energy_by_stage(World(), 1) == {}


def test_a_debuggers_trace_function_stays_in_place_even_in_a_blow_up():
    def tracer(frame, event, argument):
        called.add(frame.f_code.co_name)

    called, before = set(), sys.gettrace()
    world = falling(None, gravity=(0, -1e12, 0))
    falling(None).record(DT)  # so that the compiler does not run under the tracer
    sys.settrace(tracer)
    try:
        with pytest.raises(SimulationError):
            energy_by_stage(world, 1)
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)
    assert "begin_step" in called


def test_a_stage_within_a_stage_is_charged_to_the_outer_one():
    world = World(gravity=(0, -G, 0))
    world.add(Plane(), kind="static")
    ball = world.add(Sphere(radius=0.5), mass=2, position=(0, 0.3, 0))
    budget = energy_by_stage(world, DT)
    world.step()
    assert "apply_split_impulses" not in budget
    assert budget["correct_positions"][-1] == pytest.approx(2 * G * (ball.position.y - 0.3), 0.05)


def test_a_world_that_has_already_run_counts_from_now():
    world = falling(solvers.Simple())
    world.record(0.5)
    assert energy_by_stage(world, DT)["add_forces"] == pytest.approx([0, 61 * (G * DT) ** 2])


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match=r"^world must"):
        energy_by_stage(scenes.mixed_rain, 1)
    with pytest.raises(ValueError, match=r"^seconds must"):
        energy_by_stage(World(), -1)
