"""Joints with sleep, filters, disabling, removal, copies and pickles."""

import pickle

import numpy as np
import pytest

from physics import Box, Plane, Sphere, World, joints, scenes
from tests.engine.joints.mechanisms import ORIGIN, G, X, Y, Z, chain, in_space, rod
from tests.solvers.setups import SOFT


def hanging(**options):
    world = World(**options)
    links = chain(world, [ORIGIN, -Y, -2 * Y, -3 * Y])
    world.record(1)
    assert all(link.asleep for link in links)
    return world, links


def test_a_sleeping_joint_reports_its_load():
    world, _ = hanging()
    assert [joint.force.y for joint in world.joints] == pytest.approx([3 * G, 2 * G, G])


def test_a_blow_on_one_link_wakes_them_all_and_gives_what_it_gives_them_awake():
    world, links = hanging()
    awake = world.copy()
    awake.sleeping = False
    for each in (world, awake):
        each.bodies[-1].apply_impulse(X)
    np.testing.assert_allclose(world.record(1).positions, awake.record(1).positions, atol=1e-9)
    assert not any(link.asleep for link in links)


def test_a_ball_wakes_a_chain_and_a_kinematic_anchor_does_too():
    world, links = hanging()
    world.add(Sphere(radius=0.1), position=(-1, -2.4, 0), velocity=20 * X)
    world.record(0.3)
    assert links[0].position.x > 0.05

    world = World()
    crane = world.add(Sphere(radius=0.01), kind="kinematic")
    (link,) = chain(world, [ORIGIN, -Y], first=crane)
    world.record(1)
    assert link.asleep
    crane.velocity = 1e-3 * Y
    world.record(3)
    assert link.position.y == pytest.approx(-0.5 + 3e-3, abs=1e-6)


def test_setting_a_motor_wakes_its_bodies_only_if_it_changes():
    world = World()
    arm = rod(world, ORIGIN, -Y)
    hinge = world.join(None, arm, joints.Hinge(at=ORIGIN, axis=Z))
    world.record(
        1, each_step=lambda _: setattr(hinge, "motor", joints.Motor(speed=0, max_force=99))
    )
    assert arm.asleep
    hinge.motor = joints.Motor(speed=1, max_force=99)
    world.record(1)
    assert (hinge.speed, hinge.position) == pytest.approx((1, 1), abs=0.01)
    hinge.motor, hinge.limits = None, (0.5, 2)
    world.record(2)
    assert hinge.position == pytest.approx(0.5)


@pytest.mark.parametrize("how", ["remove joint", "remove body", "disable"])
def test_what_hung_from_it_falls(how):
    world, links = hanging()
    top, middle, bottom = world.joints
    if how == "disable":
        links[1].enabled = False
    else:
        world.remove(bottom if how == "remove joint" else links[1])
    world.record(1)
    assert (links[0].position.y, links[2].position.y) == pytest.approx((-0.5, -2.5 - G / 2))
    left = {"remove joint": (top, middle), "remove body": (top,), "disable": (top, middle, bottom)}
    assert world.joints == left[how]


def test_a_joint_acts_again_when_its_body_is_enabled():
    world, links = hanging()
    links[2].enabled = False
    world.record(1)
    assert (world.joints[2].force.y, world.joints[0].force.y) == pytest.approx((0, 2 * G))
    links[2].enabled = True
    world.record(1)
    assert world.joints[0].force.y == pytest.approx(3 * G)


def test_removing_an_earlier_body_leaves_a_joint_with_its_own_bodies():
    world = World()
    other = world.add(Sphere(radius=0.1), position=9 * X)
    links = chain(world, [ORIGIN, -Y, -2 * Y])
    world.step()
    world.remove(other)
    world.record(1)
    assert [link.position.y for link in links] == pytest.approx([-0.5, -1.5])


@pytest.mark.parametrize("collide", [False, True])
def test_joined_bodies_collide_only_if_asked_to(collide):
    world = in_space()
    a, b = (
        world.add(Box(size=(1, 1, 1))),
        world.add(Box(size=(1, 1, 1)), position=2 * X, velocity=-X),
    )
    slider = world.join(a, b, joints.Slider(axis=X), collide=collide)
    world.record(3)
    assert slider.position == pytest.approx(-1 if collide else -3, abs=1e-3)


def test_either_body_may_be_the_static_one():
    world = World()
    floor, ball = world.add(Plane(), kind="static"), world.add(Sphere(radius=0.1), position=5 * Y)
    slider = world.join(ball, floor, joints.Slider(axis=Y, limits=(0, 1)))
    world.record(1)
    assert (ball.position.y, slider.position, slider.force.y) == pytest.approx((4, 1, -G))


@pytest.mark.parametrize("solver", [None, SOFT])
@pytest.mark.parametrize("scene", [scenes.chain, scenes.bridge, scenes.car, scenes.ragdolls])
def test_a_copy_and_a_pickle_go_on_with_the_same_bits(scene, solver):
    world = scene(solver=solver)
    world.record(0.9)
    twins = world.copy(), pickle.loads(pickle.dumps(world))
    run = world.record(0.4)
    for twin in twins:
        again = twin.record(0.4)
        assert np.array_equal(again.positions, run.positions)
        assert np.array_equal(again.joints.forces, run.joints.forces)
        assert twin.joints[-1].bodies[1] is twin.bodies[world.joints[-1].bodies[1]]
