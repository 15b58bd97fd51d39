"""Joints, soft constraints and substeps in `Simple`: right in principle, and visibly imperfect."""

from dataclasses import replace

import numpy as np
import pytest

from physics import Box, Plane, Sphere, World, joints, scenes
from physics.solvers import Simple
from tests.engine.joints.mechanisms import (
    ORIGIN,
    G,
    X,
    Y,
    Z,
    chain,
    in_space,
    opening,
    period_of,
    rod,
)
from tests.solvers.setups import SOFT, WARM

every_setup = pytest.mark.parametrize("solver", [Simple(), WARM, SOFT])


@every_setup
def test_a_pendulum_has_about_its_period(solver):
    world = World(solver=solver)
    (link,) = chain(world, [ORIGIN, X * np.sin(0.2) - Y * np.cos(0.2)])
    run = world.record(8)
    assert period_of(run.positions[:, link, 0]) == pytest.approx(
        2 * np.pi * (2 / 3 / G) ** 0.5, rel=0.02
    )


@every_setup
def test_motors_limits_and_springs_act(solver):
    world = in_space(solver=solver)
    wheel, block = world.add(Sphere(radius=1)), world.add(Sphere(radius=1), position=5 * X)
    motor, spring = (
        joints.Motor(speed=400, max_force=400),
        joints.Spring(stiffness=50, damping=10, rest=2),
    )
    hinge = world.join(None, wheel, joints.Hinge(at=ORIGIN, axis=Y, motor=motor))
    slider = world.join(None, block, joints.Slider(axis=Z, limits=(-1, 1), spring=spring))
    world.record(2)
    assert (hinge.speed, hinge.position) == pytest.approx((400, 800 - 80), rel=0.01)
    assert slider.position == pytest.approx(1, abs=0.01)


def loaded_chain(solver):
    world = World(solver=solver)
    links = chain(world, np.outer(np.arange(6) * 0.4, X))
    load = world.add(Sphere(radius=0.1), mass=50, position=2.1 * X)
    world.join(links[-1], load, joints.Ball(at=2 * X))
    return opening(world.record(3))


def test_a_loaded_chain_stretches_and_substeps_help_more_than_iterations():
    by_iterations = loaded_chain(replace(WARM, iterations=16))
    by_substeps = loaded_chain(
        replace(SOFT, iterations=1, substeps=8, frequency=120, damping_ratio=1)
    )
    assert by_iterations > 0.01
    assert loaded_chain(None) < 1e-6 < by_substeps < by_iterations / 2


def test_without_baumgartes_term_a_joint_drifts_apart():
    def gap(correction):
        world = World(solver=Simple(correction=correction))
        chain(world, [ORIGIN, X])
        return opening(world.record(5))

    assert gap("none") > 5 * gap("baumgarte")


@pytest.mark.parametrize("substeps", [1, 4])
def test_a_soft_constraint_sags_by_g_over_omega_squared(substeps):
    solver = replace(SOFT, frequency=3, damping_ratio=1, substeps=substeps, slack=0, iterations=20)
    world = World(solver=solver, sleeping=False)
    world.add(Plane(), kind="static")
    ball = world.add(Sphere(radius=0.5), mass=7, position=Y / 2)
    lamp = world.add(Sphere(radius=0.5), mass=3, position=5 * Y)
    joint = world.join(None, lamp, joints.Ball(at=5 * Y))
    world.record(10)
    sag = G / (6 * np.pi) ** 2
    assert (0.5 - ball.position.y, 5 - lamp.position.y) == pytest.approx((sag, sag), rel=0.01)
    assert joint.force.y == pytest.approx(3 * G, rel=1e-3)
    assert world.contacts.impulses.sum(axis=0)[1] == pytest.approx(7 * G / 60, rel=1e-3)


def test_the_relax_pass_takes_back_the_velocity_that_undid_an_overlap():
    def speed(solver):
        world = in_space(solver=solver)
        world.add(Plane(), kind="static")
        ball = world.add(Sphere(radius=0.5), position=0.2 * Y)
        world.record(1)
        assert ball.position.y > 0.48
        return ball.velocity.y

    assert speed(SOFT) < 1e-9 < 1 < speed(WARM)


def test_substeps_are_short_steps_with_the_same_forces():
    def run(rate, substeps):
        world = World(solver=Simple(substeps=substeps), time_step=1 / rate, sleeping=False)
        world.add(Plane(), kind="static")
        crate = world.add(Box(size=(1, 1, 1)), position=Y, orientation=(1, 0.2, 0, 0.1))
        world.join(crate, rod(world, Y, Y + 2 * X), joints.Ball(at=Y))
        return world.record(1, each_step=lambda _: crate.apply_force(3 * X), every=rate // 60)

    np.testing.assert_allclose(run(60, 4).positions, run(240, 1).positions, atol=1e-9)


def test_a_resting_box_sleeps():
    world = World(solver=Simple())
    world.add(Plane(), kind="static")
    box = world.add(Box(size=(0.9, 0.4, 0.6)), position=0.2 * Y)
    world.record(5)
    assert box.asleep


@every_setup
@pytest.mark.parametrize("scene", [scenes.chain, scenes.bridge, scenes.car, scenes.ragdolls])
def test_the_jointed_scenes_run(scene, solver):
    assert np.abs(scene(solver=solver).record(3).positions).max() < 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"substeps": 0}, "^substeps must"),
        ({"frequency": 0}, "^frequency must"),
        ({"damping_ratio": -1}, "^damping_ratio must"),
        ({"correction": "soft"}, "needs accumulate=True and move_first=False"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        Simple(**options)
