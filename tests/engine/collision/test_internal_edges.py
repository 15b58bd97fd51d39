"""A floor of flush tiles acts as one floor."""

import math

import numpy as np
import pytest

from physics import Box, Material, Sphere

STATIC = {"kind": "static"}


@pytest.mark.parametrize("speed", [0.02, 0.5, 5, 40])
@pytest.mark.parametrize("sunk", [0, 3e-4])
@pytest.mark.parametrize("round_body", [True, False])
def test_flush_tiles_are_one_floor(bench, round_body, sunk, speed):
    """Nothing slows a rolling ball or a frictionless box, so any change is a catch."""
    s, seconds = bench.size, min(6 / speed, 4)
    ground, skin = bench.materials(
        0.5 if round_body else 0, restitution=bench.chance.choice([0, 0.5])
    )
    tiles = [
        (Box(size=(1, 1, 1)), {**STATIC, "position": (x, -0.5, z), "material": ground})
        for x in range(-3, 11)
        for z in range(-3, 6)
    ]
    heading = 0 if bench.plain else bench.chance.uniform(0, 0.3)
    velocity = (speed * math.cos(heading), 0, speed * math.sin(heading))
    mover = {
        "position": (0.47 - (0 if round_body else s / 2), s / 2 - sunk, 0),
        "velocity": velocity,
        "angular_velocity": np.cross((0, 2 / s, 0), velocity) * round_body,
        "material": skin,
    }
    shape = Sphere(radius=s / 2) if round_body else Box(size=(s, s, s))
    world, body, *_ = bench.build([(shape, mover), *tiles])
    run = world.record(seconds)
    assert np.abs(run.velocities[:, body] - run.velocities[0, body]).max() < 1e-4 * speed + 1e-5
    assert np.abs(run.positions[:, body, 1] - (s / 2 - sunk)).max() < 1e-4


def test_a_raised_tile_is_still_a_wall(bench):
    ice = Material(dynamic_friction=0)
    parts = [
        (
            Box(size=(1, 0.1, 1)),
            {"position": (0, 0.05, 0), "velocity": (0.3, 0, 0), "material": ice},
        ),
        (Box(size=(2, 1, 2)), {**STATIC, "position": (0, -0.5, 0)}),
        (Box(size=(2, 1, 2)), {**STATIC, "position": (2, -0.495, 0)}),
    ]
    world, box, *_ = bench.build(parts)
    farthest = max(bench.seen(at).x for at in world.record(3).positions[:, box])
    assert farthest == pytest.approx(0.5, abs=1e-3)


def test_a_flat_landing_across_two_tiles_does_not_spin(bench):
    s, (ground, skin) = bench.size, bench.materials(0.5, restitution=0.5)
    tile = Box(size=(4, 1, 4))
    tiles = [(tile, {**STATIC, "position": (x, -0.5, 0), "material": ground}) for x in (-2, 2)]
    drop = {"position": (0.2 * s, 2 + s / 2, 0), "material": skin}
    world, box, *_ = bench.build([(Box(size=(s, s, s)), drop), *tiles])
    world.record(0.8)
    assert box.angular_velocity.length() < 1e-4
    assert box.position.y + box.velocity.y**2 / (2 * 9.81) - s / 2 == pytest.approx(0.5, rel=1e-4)
