"""A contact responds with the true effective mass, and with the friction of its materials."""

import math

import pytest

from physics import Box, Material, Plane, Quat, World

STATIC = {"kind": "static"}


def test_turned_box_responds_with_its_turned_inertia(bench):
    s = bench.size
    quarter = Quat.from_axis_angle((0, 0, 1), math.pi / 2)
    _, box = bench.build([(Box(size=(s, 2 * s, 3 * s)), {"mass": 12, "orientation": quarter})])
    box.apply_angular_impulse(bench.turn.rotate((10 * bench.mass * s * s, 0, 0)))
    assert bench.seen(box.angular_velocity) == pytest.approx((1, 0, 0), abs=1e-12)


def test_friction_follows_the_pressing_force_and_not_gravity(bench):
    s, (rough, smooth) = bench.size, bench.materials(0.5)
    block = {"position": (0, s / 2, 0), "velocity": (2, 0, 0), "material": smooth}
    parts = [(Plane(), {**STATIC, "material": rough}), (Box(size=(s, s, s)), block)]
    world, _, box = bench.build(parts, gravity=0)
    for _ in range(60):
        box.apply_force((0, -10 * bench.mass, 0))
        world.step()
    assert bench.seen(box.position) == pytest.approx((0.4, s / 2, 0), abs=2e-4)
    assert box.velocity.length() < 1e-6


def test_a_floor_that_turns_to_ice_lets_go():
    world = World(gravity=(1, -10, 0))
    floor = world.add(Plane(), kind="static")
    crate = world.add(Box(size=(1, 1, 1)), position=(0, 0.5, 0))
    world.record(1)
    floor.material = Material(dynamic_friction=0)
    world.record(1)
    assert crate.velocity == pytest.approx((1, 0, 0), abs=1e-6)
