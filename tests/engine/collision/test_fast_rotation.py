"""A body that rotates fast neither sinks into the floor nor pushes another into it."""

import pytest

from physics import Box, Plane, Sphere

STATIC = {"kind": "static"}


@pytest.mark.parametrize("mass", [3, 30])
@pytest.mark.parametrize("aside", [0.1, 0.25])
def test_a_whirling_crate_does_not_press_a_ball_into_the_floor(bench, aside, mass):
    s = bench.size
    throw = {
        "position": (aside * s, 2 * s, 0),
        "velocity": (0, -40 * s, 0),
        "angular_velocity": (5, 0, -20),
        "mass": mass,
    }
    parts = [
        (Sphere(radius=0.4 * s), {"position": (0, 0.4 * s, 0)}),
        (Box(size=(s, s, s)), throw),
        (Plane(), STATIC),
    ]
    world, ball, *_ = bench.build(parts)
    run = world.record(0.3)
    assert ball.velocity.length() > 1
    assert run.positions[:, ball, 1].min() > 0.4 * s - 2e-3


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("spin", [20, 60, 200])
def test_a_fast_spinning_rod_does_not_sink_through_the_floor(bench, spin, restitution):
    s, (ground, skin), draw = bench.size, bench.materials(0.5, restitution), bench.chance.uniform
    throw = {
        "position": (0, s, 0),
        "velocity": (0, -3, 0),
        "angular_velocity": (draw(-3, 3), draw(-0.3, 0.3) * spin, spin),
        "material": skin,
    }
    floor = (
        (Plane(), {})
        if bench.plain
        else (Box(size=(9000, 0.02, 9000)), {"position": (0, -0.01, 0)})
    )
    parts = [
        (Box(size=(s, s / 50, s / 50)), throw),
        (floor[0], {**floor[1], **STATIC, "material": ground}),
    ]
    world, rod, _ = bench.build(parts)
    run = world.record(4)
    assert run.bounds[:, rod, 0, 1].min() > -1e-3
    assert run.energies.total.max() <= run.energies.total[0] * (1 + 1e-6)
