"""Rolling resistance and spinning friction, against closed forms."""

import numpy as np
import pytest

from physics import Cylinder, Material, Plane, Quat, Sphere, World, scenes
from tests.solvers.setups import WARM

G, R = 9.81, 0.2


def on_felt(felt, slope=0.0, **options):
    """Only the floor has the material, since the larger of two lengths applies."""
    world = World(gravity=(G * np.sin(slope), -G * np.cos(slope), 0), **options)
    world.add(Plane(), kind="static", material=felt)
    return world


@pytest.mark.parametrize(("solver", "tolerance"), [(None, 1e-4), (WARM, 0.02)])
@pytest.mark.parametrize("inertia", [0.4, 0.5])
def test_a_ball_or_a_wheel_rolls_to_a_stop(inertia, solver, tolerance):
    world = on_felt(Material(rolling_resistance=0.01), solver=solver)
    shape = Sphere(radius=R) if inertia == 0.4 else Cylinder(radius=R, height=0.3)
    rolling = {"velocity": (1, 0, 0), "angular_velocity": (0, 0, -1 / R)}
    upright = Quat.from_axis_angle((1, 0, 0), np.pi / 2)
    body = world.add(shape, mass=7, position=(0, R, 0), orientation=upright, **rolling)
    world.record(5)
    assert body.position.x == pytest.approx((1 + inertia) / 2 * R / (0.01 * G), rel=tolerance)
    assert body.asleep


@pytest.mark.parametrize("share", [0.99, 1.01, 3])
def test_a_ball_rests_on_a_slope_up_to_the_length_over_its_radius(share):
    slope = np.arctan(share * 0.01 / R)
    world = on_felt(Material(rolling_resistance=0.01), slope)
    ball = world.add(Sphere(radius=R), position=(0, R, 0))
    world.record(3)
    acceleration = max(np.sin(slope) - 0.01 / R * np.cos(slope), 0) * G / 1.4
    assert ball.position.x == pytest.approx(acceleration * 4.5, rel=1e-3, abs=1e-6)


def test_each_torque_slows_only_its_own_rotation():
    for felt, spin, speed in (
        (Material(spinning_friction=0.004), 10 - 0.004 * G / (0.4 * R * R), 1),
        (Material(rolling_resistance=0.004), 10, 1 - 0.004 * G / (1.4 * R)),
    ):
        world = on_felt(felt)
        moving = {"velocity": (1, 0, 0), "angular_velocity": (0, 10, -1 / R)}
        ball = world.add(Sphere(radius=R), position=(0, R, 0), **moving)
        world.record(1)
        assert (ball.angular_velocity.y, ball.velocity.x) == pytest.approx((spin, speed), rel=1e-5)


def test_a_bounce_takes_spin_in_proportion_to_its_impulse():
    world = on_felt(Material(spinning_friction=0.004, restitution=0.5))
    world.gravity = (0, 0, 0)
    falling = {"velocity": (0, -2, 0), "angular_velocity": (0, 10, 0)}
    ball = world.add(Sphere(radius=R), position=(0, 1, 0), **falling)
    world.record(1)
    assert (ball.velocity.y, ball.angular_velocity.y) == pytest.approx((1, 10 - 0.012 / 0.016))


@pytest.mark.parametrize("seed", range(3))
def test_the_billiard_balls_come_to_rest(seed):
    world = scenes.billiard_break(seed=seed)
    energies = world.record(25, every=10).energies.total
    assert all(body.asleep for body in world.bodies if body.kind == "dynamic")
    assert np.diff(energies).max() < 1e-6 * energies[0]
