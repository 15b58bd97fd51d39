"""Joints that break, motors that are jammed, and joints that contradict each other."""

import numpy as np
import pytest

from physics import Box, Plane, Sphere, World, joints
from tests.engine.joints.mechanisms import ORIGIN, G, X, Y, Z, chain, in_space, opening, rod
from tests.solvers.setups import SOFT, WARM

solvers = pytest.mark.parametrize("solver", [None, WARM, SOFT])


@solvers
def test_a_break_is_an_event_and_the_body_then_falls(solver):
    world = World(solver=solver, report_events=True)
    lamp = world.add(Sphere(radius=0.1), mass=10, position=-Y)
    cord = world.join(None, lamp, joints.Distance(on_a=ORIGIN, on_b=-Y), breaks_at=120)
    world.record(1)
    assert (cord.broken, world.events) == (False, ())
    cord.breaks_at = 90
    (forecast,) = world.predict(lamp, 1).events
    run = world.record(1)
    (event,) = world.events
    assert (event.kind, event.joint, event.bodies) == ("joint_break", cord, (None, lamp))
    assert event == forecast
    assert event.time == pytest.approx(1 + 1 / 60)
    assert run.joints.active[:, cord].tolist() == [True] + [False] * 60
    assert lamp.velocity.y == pytest.approx(-G, abs=0.2)
    assert (cord.force, world.joints) == ((0, 0, 0), (cord,))


def test_a_weak_joint_does_not_stop_a_heavy_blow():
    world = in_space()
    target = world.add(Sphere(radius=0.1), mass=1)
    joint = world.join(None, target, joints.Fixed(), breaks_at=60)
    ball = world.add(Sphere(radius=0.1), mass=99, position=-X, velocity=10 * X)
    world.record(0.5)
    assert joint.broken
    assert ball.velocity.x == pytest.approx((990 - 60 / 60) / 100, rel=1e-6)


def test_bodies_collide_again_when_their_joint_has_broken():
    world = World()
    table = world.add(Box(size=(2, 1, 2)), kind="static")
    ball = world.add(Sphere(radius=0.1), position=Y)
    world.join(table, ball, joints.Ball(at=Y), breaks_at=1)
    world.record(1)
    assert ball.position.y == pytest.approx(0.6, abs=1e-3)


@pytest.mark.parametrize("torque", [10, 1e4, 1e6])
@pytest.mark.parametrize("by", ["limit", "floor"])
def test_a_jammed_motor_stays_still(by, torque):
    world = in_space()
    if by == "floor":
        world.add(Plane(), kind="static", position=-0.5 * Y)
    limits, motor = (-0.5, 0) if by == "limit" else None, joints.Motor(speed=-2, max_force=torque)
    arm = rod(world, ORIGIN, X)
    hinge = world.join(None, arm, joints.Hinge(at=ORIGIN, axis=Z, limits=limits, motor=motor))
    run = world.record(3)
    assert hinge.position == pytest.approx(-0.5, abs=5e-3)
    assert run.energies.kinetic[60:].max() < 1e-6
    assert opening(run) < 1e-6


def test_of_two_motors_that_disagree_the_stronger_wins():
    world = in_space()
    wheel = world.add(Sphere(radius=1))
    for speed, torque in ((3, 5), (-3, 4)):
        motor = joints.Motor(speed=speed, max_force=torque)
        world.join(None, wheel, joints.Hinge(at=ORIGIN, axis=Y, motor=motor))
    world.record(0.5)
    assert wheel.angular_velocity.y == pytest.approx(0.5 * (5 - 4) / 0.4)


@pytest.mark.parametrize("seed", range(8))
def test_ropes_that_are_too_short_give_no_energy(seed):
    world, chance = World(), np.random.default_rng(seed)
    body = world.add(Box(size=(0.5, 0.3, 0.2)), orientation=chance.normal(size=4))
    for side in (-1, 1):
        ends = {"on_a": 2 * side * X + 0.2 * chance.normal(size=3), "on_b": 0.2 * side * X}
        world.join(None, body, joints.Distance(limits=(seed % 2, 1), **ends))
    run = world.record(5)
    assert np.abs(run.positions).max() < 2
    assert np.isfinite(run.joints.forces).all()
    assert (run.energies.total[30:] - run.energies.total[30]).max() < 0.01 * G
    assert run.energies.total.max() < run.energies.total[:2].max() + 0.05 * G


@solvers
def test_a_kinematic_body_that_pulls_a_chain_apart_gives_finite_results(solver):
    world = World(solver=solver)
    points = [ORIGIN, X - Y, 2 * X - Y, 3 * X]
    links = chain(world, points)
    winch = world.add(Sphere(radius=0.01), kind="kinematic", position=3 * X, velocity=X)
    world.join(winch, links[-1], joints.Ball(at=3 * X))
    run = world.record(4)
    assert np.abs(run.positions).max() < 8
    assert np.abs(run.velocities[120:]).max() < 60


@pytest.mark.parametrize("distance", [0.1, 1, 1000])
def test_a_link_that_is_put_far_away_is_pulled_back_with_no_velocity(distance):
    world = in_space()
    links = chain(world, [ORIGIN, X, 2 * X, 3 * X])
    links[1].position, links[1].orientation = np.array((5, 7, -3)) * distance, (0.1, 1, 0.5, 0)
    world.step()
    run = world.record(0.5)
    assert opening(run) < 1e-6
    assert run.energies.kinetic.max() == 0


def test_a_crane_that_pulls_its_load_into_a_wall_gives_finite_results():
    world = World()
    world.add(Box(size=(1, 9, 9)), kind="static", position=2 * X)
    crane = world.add(Sphere(radius=0.01), kind="kinematic", velocity=X)
    load = world.add(Box(size=(0.5, 0.5, 0.5)), mass=10, position=-Y)
    world.join(crane, load, joints.Distance(on_a=ORIGIN, on_b=-Y))
    run = world.record(5)
    assert np.abs(run.velocities).max() < 30
