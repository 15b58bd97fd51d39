"""Loops, ropes, springs, motors and kinematic anchors, against closed forms."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from physics import Box, Cylinder, Material, Plane, Quat, Sphere, World, joints
from tests.engine.joints.mechanisms import (
    ORIGIN,
    G,
    X,
    Y,
    Z,
    chain,
    greatest_rise,
    in_space,
    opening,
    period_of,
    rod,
)


@pytest.mark.parametrize("tilt", [0, 0.7])
def test_a_door_on_two_hinges_turns_freely_and_shares_its_weight(tilt):
    world, turned = World(), Quat.from_axis_angle((1, 0, 1), tilt)
    spinning = {"velocity": (0, 0, -1.5), "angular_velocity": (0, 3, 0)}
    door = world.add(Box(size=(1, 2, 0.1)), mass=20, position=X / 2, orientation=turned, **spinning)
    hinges = [world.join(None, door, joints.Hinge(at=Y * y, axis=Y)) for y in (-0.8, 0.8)]
    world.record(5)
    assert [hinge.position for hinge in hinges] == pytest.approx([15, 15], rel=1e-3)
    assert [hinge.force.y for hinge in hinges] == pytest.approx([10 * G, 10 * G], rel=1e-3)


def test_three_parallel_cranks_swing_as_one_pendulum():
    world, down = World(), X * np.sin(1) - Y * np.cos(1)
    bar = rod(world, down, down + 2 * X, mass=2)
    for top in (ORIGIN, X, 2 * X):
        crank = rod(world, top, top + down)
        world.join(None, crank, joints.Hinge(at=top, axis=Z))
        world.join(crank, bar, joints.Hinge(at=top + down, axis=Z))
    run = world.record(15)
    inertia, moment = 3 * (1 / 3 + 0.05**2 / 12) + 2, (3 / 2 + 2) * G
    exact = 4 * np.sqrt(inertia / moment) * ellipk(np.sin(0.5) ** 2)
    assert period_of(run.positions[:, bar, 0] - 1) == pytest.approx(exact, rel=6e-4)


def test_a_crank_moves_a_piston_as_geometry_says():
    world = World()
    crank, link = rod(world, ORIGIN, 0.3 * X), rod(world, 0.3 * X, 1.3 * X)
    piston = world.add(Sphere(radius=0.1), mass=5, position=1.3 * X)
    motor = joints.Motor(speed=6, max_force=1e4)
    shaft = world.join(None, crank, joints.Hinge(at=ORIGIN, axis=Z, motor=motor))
    world.join(crank, link, joints.Hinge(at=0.3 * X, axis=Z))
    world.join(link, piston, joints.Hinge(at=1.3 * X, axis=Z))
    world.join(None, piston, joints.Slider(axis=X))
    run = world.record(4)
    angle = run.joints.positions[:, shaft]
    exact = 0.3 * np.cos(angle) + np.sqrt(1 - (0.3 * np.sin(angle)) ** 2)
    np.testing.assert_allclose(run.positions[:, piston, 0], exact, atol=1e-6)
    np.testing.assert_allclose(run.joints.speeds[1:, shaft], 6, rtol=1e-6)
    assert angle[-1] - angle[1] == pytest.approx(6 * (4 - 1 / 60), rel=2e-3)


@pytest.mark.parametrize("mass", [1, 20, 200])
def test_a_bridge_with_no_slack_stays_nearly_straight_under_a_crate(mass):
    world, points = World(), np.outer(np.arange(9) / 2, X)
    links = [None]
    for start in points[:-1]:
        links.append(world.add(Box(size=(0.5, 0.05, 1)), position=start + X / 4))
        world.join(links[-2], links[-1], joints.Hinge(at=start, axis=Z))
    world.join(None, links[-1], joints.Hinge(at=points[-1], axis=Z))
    world.add(Box(size=(0.3, 0.1, 0.3)), mass=mass, position=(1.75, 0.2, 0))
    run = world.record(3)
    assert np.abs(run.positions[:, :-1, 1]).max() < 0.1  # The sag that a stretch of 0.1% allows
    assert run.positions[-1, -1, 1] - run.positions[-1, 3, 1] == pytest.approx(0.075, abs=2e-3)
    assert opening(run) < 1e-3
    assert greatest_rise(run) < (8 + mass) * G * 1e-3
    assert run.energies.kinetic[-1] < (8 + mass) * 1e-3


def bob(world, at, joint, **options):
    body = world.add(Sphere(radius=0.05), position=at, **options)
    return body, world.join(None, body, joint)


def test_a_conical_pendulum_has_the_textbook_tension_and_period():
    world, angle = World(), 0.6
    place, rate = X * np.sin(angle) - Y * np.cos(angle), np.sqrt(G / np.cos(angle))
    rope = joints.Distance(on_a=ORIGIN, on_b=place, limits=(0, 1))
    body, joint = bob(world, place, rope, velocity=Z * rate * np.sin(angle))
    run = world.record(20)
    assert period_of(run.positions[:, body, 0]) == pytest.approx(2 * np.pi / rate, rel=6e-4)
    assert joint.force.length() == pytest.approx(G / np.cos(angle), rel=1e-3)
    assert np.ptp(run.energies.total) < 1e-6


def test_a_rope_that_goes_taut_keeps_only_the_motion_across_it():
    world = in_space()
    rope = joints.Distance(on_a=ORIGIN, on_b=0.6 * X, limits=(0, 1))
    body, joint = bob(world, 0.6 * X, rope, velocity=3 * Y)
    world.record(2)
    assert (body.velocity.length(), joint.position) == pytest.approx((3 * 0.6, 1), rel=1e-3)


def test_a_chain_of_ropes_carries_a_heavy_load():
    world, last = World(), None
    for index in range(1, 11):
        place = 0.2 * index * (X - Y) / 2**0.5
        body = world.add(Sphere(radius=0.02), mass=500 if index == 10 else 0.5, position=place)
        start = ORIGIN if last is None else last.position
        world.join(last, body, joints.Distance(on_a=start, on_b=place, limits=(0, 0.2)))
        last = body
    run = world.record(5)
    assert opening(run) < 1e-6
    assert np.ptp(run.energies.total) < 1e-3 * run.energies.kinetic.max()


@pytest.mark.parametrize(
    ("stiffness", "ratio"), [(30, 0.1), (30, 1), (30, 20), (1e5, 0.05), (1e5, 1)]
)
@pytest.mark.parametrize("kind", ["slider", "hinge"])
def test_a_damped_spring_follows_its_equation(kind, stiffness, ratio):
    world, damping = in_space(), 2 * ratio * np.sqrt(2 * stiffness)
    body = world.add(Sphere(radius=1), mass=2, inertia=(2, 2, 2))
    spring = joints.Spring(stiffness=stiffness, damping=damping, rest=0.3)
    options = {"axis": (1, 2, 3), "spring": spring}
    joint = joints.Slider(**options) if kind == "slider" else joints.Hinge(at=ORIGIN, **options)
    world.join(None, body, joint)
    run = world.record(2)

    def rates(_, state):
        return state[1], (-stiffness * (state[0] - 0.3) - damping * state[1]) / 2

    exact = solve_ivp(rates, (0, 2), (0, 0), t_eval=run.times.clip(0, 2), rtol=1e-9, atol=1e-12)
    tolerance = 1e-3 if stiffness < 100 else 0.04  # A stiff one's period is only right to 2%.
    np.testing.assert_allclose(run.joints.positions[:, 0], exact.y[0], atol=tolerance)


@pytest.mark.parametrize("sideways", [0, 1])
def test_a_spring_of_no_length_pulls_a_body_through_its_anchor(sideways):
    world, spring = in_space(), joints.Spring(stiffness=9, rest=0)
    pull = joints.Distance(on_a=ORIGIN, on_b=X, spring=spring)
    body, _ = bob(world, X, pull, velocity=Y * sideways)
    run = world.record(4)
    exact = np.outer(np.cos(3 * run.times), X) + np.outer(np.sin(3 * run.times), Y) * sideways / 3
    np.testing.assert_allclose(run.positions[:, body], exact, atol=5e-3)


@pytest.mark.parametrize("stiffness", [40, 1e4, 1e9])
def test_a_swinging_spring_keeps_its_energy(stiffness):
    world, spring = World(), joints.Spring(stiffness=stiffness)
    _, joint = bob(world, X, joints.Distance(on_a=ORIGIN, on_b=X, spring=spring))
    run = world.record(3)
    stored = stiffness * (run.joints.positions[:, joint] - 1) ** 2 / 2
    assert np.ptp(run.energies.total + stored) < 1e-4 * G


def test_a_brake_holds_what_it_is_rated_for_and_reports_its_torque():
    for share, falls in ((1.01, False), (0.99, True)):
        world = World()
        motor = joints.Motor(speed=0, max_force=share * G / 2)
        hinge = world.join(
            None, rod(world, ORIGIN, X), joints.Hinge(at=ORIGIN, axis=Z, motor=motor)
        )
        world.record(0.3)
        assert (hinge.position < -1e-3) == falls
        assert abs(hinge.position) < 1e-9 or falls
        assert hinge.torque.z == pytest.approx(min(share, 1) * G / 2, rel=1e-6)


def test_a_motor_turns_its_housing_the_other_way():
    world = in_space()
    housing, rotor = (world.add(Cylinder(radius=1, height=1), mass=mass) for mass in (3, 1))
    motor = joints.Motor(speed=8, max_force=5)
    world.join(housing, rotor, joints.Hinge(at=ORIGIN, axis=Y, motor=motor))
    world.record(2)
    assert (housing.angular_velocity.y, rotor.angular_velocity.y) == pytest.approx((-2, 6))


def test_a_fixed_joint_makes_a_cantilever():
    world = World()
    first, _ = chain(world, [ORIGIN, X, 2 * X], kind=lambda _: joints.Fixed())
    world.record(1)
    assert first.asleep
    root = world.joints[0]  # Its anchor is the centre of the first rod.
    np.testing.assert_allclose([root.force, root.torque], [2 * G * Y, G * Z], atol=1e-6)


def test_a_bead_flies_out_along_a_turning_kinematic_rod():
    world = in_space()
    hub = world.add(Sphere(radius=0.01), kind="kinematic", angular_velocity=2 * Y)
    bead = world.add(Sphere(radius=0.05), position=X, velocity=-2 * Z, angular_velocity=2 * Y)
    slider = world.join(hub, bead, joints.Slider(axis=X))
    world.record(1)
    assert 1 + slider.position == pytest.approx(np.cosh(2), rel=1e-3)


def test_a_pendulum_under_a_moving_crane_swings_as_under_a_still_one():
    def swing(speed):
        world, moving = World(), {"velocity": speed * X}
        crane = world.add(Sphere(radius=0.01), kind="kinematic", **moving)
        links = chain(world, [ORIGIN, X, 2 * X - Y], first=crane)
        for link in links:
            link.velocity = speed * X
        run = world.record(1.5)
        return run.positions[:, 1:] - run.positions[:, :1]

    np.testing.assert_allclose(swing(20), swing(0), atol=1e-5)


@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.parametrize("speed", [5, 300])
def test_a_ball_strikes_a_hinged_door_as_angular_momentum_says(restitution, speed):
    world, material = in_space(), Material(restitution=restitution, static_friction=0)
    door = world.add(Box(size=(1, 1, 0.02)), mass=30, position=X / 2, material=material)
    hinge = world.join(None, door, joints.Hinge(at=ORIGIN, axis=Y))
    shot = {"position": (0.9, 0, 0.06 + speed / 100), "velocity": -speed * Z, "material": material}
    world.add(Sphere(radius=0.05), mass=0.1, **shot)
    world.step()
    inertia = 30 * ((1 + 0.02**2) / 12 + 1 / 4)
    impulse = (1 + restitution) * speed / (1 / 0.1 + 0.9**2 / inertia)
    assert hinge.speed == pytest.approx(impulse * 0.9 / inertia, rel=1e-3)


def test_a_fast_arm_does_not_pass_through_a_thin_wall():
    world = in_space()
    arm = rod(world, ORIGIN, X, velocity=40 * Y, angular_velocity=80 * Z)
    hinge = world.join(None, arm, joints.Hinge(at=ORIGIN, axis=Z))
    world.add(Box(size=(0.005, 0.3, 1)), kind="static", position=0.9 * Y)
    assert world.record(0.5).joints.positions[:, hinge].max() < np.pi / 2


def test_a_motor_that_starts_at_once_does_not_throw_its_arm_through_a_thin_wall():
    world, motor = in_space(), joints.Motor(speed=100, max_force=1e4)
    hinge = world.join(None, rod(world, ORIGIN, X), joints.Hinge(at=ORIGIN, axis=Z, motor=motor))
    world.add(Box(size=(0.1, 0.005, 1)), kind="static", position=(0.9, 0.05, 0))
    assert world.record(0.3).joints.positions[:, hinge].max() < 0.04


@pytest.mark.parametrize("length", np.linspace(2, 3, 7))
def test_a_rope_does_not_jerk_a_ball_through_a_thin_wall(length):
    world = in_space()
    world.add(Box(size=(0.005, 1, 1)), kind="static", position=0.1 * X)
    ball = world.add(Sphere(radius=0.03), mass=0.1)
    shot = world.add(Sphere(radius=0.03), mass=1, position=X, velocity=60 * X)
    world.join(ball, shot, joints.Distance(on_a=ORIGIN, on_b=X, limits=(0, length)))
    assert world.record(0.3).positions[:, ball, 0].max() < 0.075


def cart(world, height=0.0, wheel_mass=1.0, limits=None):
    body = world.add(Box(size=(1, 0.1, 0.4)), mass=200, position=Y * (0.2 + height))
    for x, z in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        centre = (0.5 * x, 0.2 + height, 0.5 * z)
        wheel = world.add(Sphere(radius=0.2), mass=wheel_mass, position=centre)
        joint = joints.Slider(axis=Y, limits=limits) if limits else joints.Hinge(at=centre, axis=Z)
        world.join(body, wheel, joint)
    return body


@pytest.mark.parametrize("wheel_mass", [0.2, 20])
def test_a_cart_rolls_down_a_slope_with_the_inertia_of_its_wheels(wheel_mass):
    world = World(gravity=(G * np.sin(0.2), -G * np.cos(0.2), 0))
    world.add(Plane(), kind="static")
    body = cart(world, wheel_mass=wheel_mass)
    world.record(3)
    acceleration = G * np.sin(0.2) * (200 + 4 * wheel_mass) / (200 + 4 * 1.4 * wheel_mass)
    assert body.position.x == pytest.approx(acceleration * 4.5, rel=1e-3)
    assert body.position.y == pytest.approx(0.2, abs=1e-3)


@pytest.mark.parametrize("height", np.linspace(0.2, 0.5, 5))
def test_a_suspension_that_reaches_its_limit_does_not_bounce_or_sink(height):
    world = World()
    world.add(Plane(), kind="static")
    body = cart(world, height, limits=(0, 0.1))
    run = world.record(2)
    assert run.velocities[:, body, 1].max() < 0.01
    assert run.bounds[:, 2:, 0, 1].min() > -2e-3
    assert body.position.y == pytest.approx(0.1, abs=1e-3)
    assert body.asleep
