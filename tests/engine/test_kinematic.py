"""A kinematic body follows its velocity whatever is in the way, and carries what it touches."""

import math

import numpy as np
import pytest

from physics import Box, Cylinder, Material, Plane, Quat, Sphere, World, solvers

G = 9.81
CUBE, SLAB = Box(size=(1, 1, 1)), Box(size=(20, 1, 20))
both_solvers = pytest.mark.parametrize(
    "solver",
    [solvers.Accurate(), solvers.Simple(accumulate=True, warm_start=True, move_first=False)],
    ids=["accurate", "simple"],
)


def on_platform(solver=None, at=(0, 0.5, 0), **motion):
    world = World(solver=solver)
    platform = world.add(SLAB, kind="kinematic", position=(0, -0.5, 0), **motion)
    return world, platform, world.add(CUBE, position=at)


@both_solvers
def test_nothing_turns_it_from_its_course(solver):
    world = World(solver=solver)
    world.add(Plane(), kind="static")
    world.add(CUBE, kind="kinematic", position=(1, 1, 0))
    world.add(Sphere(radius=0.5), mass=1e6, position=(0, 3.2, 0), velocity=(0, -5, 0))
    motion = {"velocity": (1, -2, 0), "angular_velocity": (1, 2, 2)}
    body = world.add(Box(size=(1, 2, 3)), kind="kinematic", position=(0, 1.5, 0), **motion)
    assert any(len(contacts) for contacts in world.record(2).contacts)
    assert body.position == pytest.approx((2, -2.5, 0))
    assert abs(body.orientation.dot(Quat.from_axis_angle((1, 2, 2), 6))) == pytest.approx(1)


@both_solvers
@pytest.mark.parametrize("speed", [1, -1, 0.002])
def test_a_lift_carries_its_load_however_slowly(solver, speed):
    world, lift, crate = on_platform(solver, velocity=(0, speed, 0))
    world.record(4)
    assert crate.position.y - lift.position.y == pytest.approx(1, abs=0.011)
    assert crate.velocity.y == pytest.approx(speed, rel=0.01)


def test_a_belt_brings_a_crate_up_to_speed_by_friction():
    world, belt, crate = on_platform(velocity=(2, 0, 0))
    world.record(1)
    assert crate.velocity.x == pytest.approx(2)
    assert belt.position.x - crate.position.x == pytest.approx(4 / (2 * 0.5 * G), rel=1e-3)


@pytest.mark.parametrize(("share", "stays"), [(0.7, True), (1.2, False)])
def test_a_turntable_keeps_a_crate_until_friction_gives_out(share, stays):
    rate = share * math.sqrt(0.5 * G / 4)
    world, _, crate = on_platform(at=(4, 0.5, 0), angular_velocity=(0, rate, 0))
    crate.velocity, crate.angular_velocity = (0, 0, -4 * rate), (0, rate, 0)
    world.record(2)
    # Friction gives the crate the tangent's velocity, so even when stuck it creeps out by r ω² Δt.
    creep = 4 * rate**2 * world.time_step * world.time
    assert (math.hypot(crate.position.x, crate.position.z) < 4 + 1.1 * creep) == stays


@pytest.mark.parametrize("speed", [2, 200])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_bat_wakes_a_ball_and_sends_it_off_at_one_plus_e_times_its_speed(speed, restitution):
    world = World(gravity=(0, 0, 0))
    ball = world.add(Sphere(radius=0.05), material=Material(restitution=restitution))
    bat = world.add(Box(size=(0.02, 1, 1)), kind="kinematic", position=(-1.1, 0, 0))
    world.record(1)
    assert ball.asleep
    bat.velocity = (speed, 0, 0)
    world.record(1)
    assert ball.velocity == pytest.approx(((1 + restitution) * speed, 0, 0), rel=1e-4, abs=1e-9)
    assert ball.position.x > bat.position.x


@both_solvers
@pytest.mark.parametrize("way", ["velocity", "position"])
def test_a_load_sleeps_on_a_halted_platform_and_wakes_when_it_goes(solver, way):
    world, platform, crate = on_platform(solver, velocity=(0.5, 0, 0))
    world.record(1)
    assert not crate.asleep
    platform.velocity = (0, 0, 0)
    world.record(2)
    assert crate.asleep
    setattr(platform, way, (0, -50, 0))
    world.record(0.5)
    assert crate.velocity.y == pytest.approx(-0.5 * G, rel=0.04)


def test_a_spinning_paddle_strikes_at_the_speed_of_the_point_that_hits():
    world = World(gravity=(0, 0, 0))
    world.add(Box(size=(4, 1, 0.02)), kind="kinematic", angular_velocity=(0, 10, 0))
    slick = Material(dynamic_friction=0, restitution=1)
    ball = world.add(Sphere(radius=0.1), position=(0, 0, -1.5), material=slick)
    world.record(0.2)
    assert np.linalg.norm(ball.velocity) == pytest.approx(20 * math.sqrt(1.5**2 - 0.11**2), 1e-3)


def test_forces_on_it_are_refused():
    _, platform, _ = on_platform()
    with pytest.raises(ValueError, match="needs a body added with kind='dynamic'"):
        platform.apply_force((1, 0, 0))
    assert platform.mass == math.inf


@pytest.mark.parametrize(
    "shape", [Box(size=(0.5, 0.5, 0.5)), Sphere(radius=0.25), Cylinder(0.3, 0.5)]
)
def test_a_body_that_a_press_crushes_is_not_shot_out(bench, shape):
    material = bench.materials(bench.chance.choice([0, 0.5]), bench.chance.choice([0, 0.5]))[0]
    press = {"kind": "kinematic", "position": (0, 1.3, 0), "velocity": (0, -1, 0)}
    crushed = {"position": (bench.chance.uniform(-1, 1), 0.25, 0), "material": material}
    parts = [(shape, crushed), (Box(size=(3, 1, 3)), press), (Plane(), {"kind": "static"})]
    world, body, *_ = bench.build(parts)
    assert np.linalg.norm(world.record(1.5).velocities[:, body], axis=1).max() < 3
