"""Collisions that happen between the ends of a step."""

import math

import numpy as np
import pytest

from physics import Box, Material, Plane, Sphere

STATIC = {"kind": "static"}


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
@pytest.mark.parametrize("shape", [Sphere(radius=0.01), Box(size=(0.02, 0.02, 0.02))])
def test_two_bullets_meet_head_on(bench, shape, restitution):
    first, second = bench.materials(0.5, restitution)
    left = {"position": (-3 - bench.chance.random(), 0, 0), "velocity": (300, 0, 0), "mass": 2}
    right = {"position": (4, 0, 0), "velocity": (-150, 0, 0)}
    parts = [(shape, {**left, "material": first}), (shape, {**right, "material": second})]
    world, a, b = bench.build(parts, gravity=0)
    world.record(0.1)
    assert bench.seen(a.velocity) == pytest.approx((150 - 150 * restitution, 0, 0), abs=1e-4)
    assert bench.seen(b.velocity) == pytest.approx((150 + 300 * restitution, 0, 0), abs=1e-4)


@pytest.mark.parametrize("speed", [0.5, 3, 100])
@pytest.mark.parametrize("offset", [0.1, 0.5, 0.9, 0.97])
def test_a_billiard_ball_leaves_along_the_line_of_centres(bench, offset, speed):
    r, (first, second) = 0.0286 * bench.size, bench.materials(0, restitution=1)
    cue = {
        "position": (-0.3 - bench.chance.random() / 9, 0, -2 * r * offset),
        "velocity": (speed, 0, 0),
    }
    parts = [
        (Sphere(radius=r), {**cue, "material": first}),
        (Sphere(radius=r), {"material": second}),
    ]
    world, _, struck = bench.build(parts, gravity=0)
    world.record(1)
    x, _, z = bench.seen(struck.velocity)
    assert math.degrees(math.atan2(z, x)) == pytest.approx(
        math.degrees(math.asin(offset)), abs=0.01
    )


@pytest.mark.parametrize("restitution", [0, 0.8])
@pytest.mark.parametrize("speed", [2, 10, 200])
@pytest.mark.parametrize("shape", [Sphere(radius=0.5), Box(size=(1, 1, 1))])
def test_a_near_miss_is_a_miss(bench, shape, speed, restitution):
    passing = {"position": (-3 - bench.chance.random(), 0, 1.002), "velocity": (speed, 0, 0)}
    parts = [(shape, {**passing, "material": Material(restitution=restitution)}), (shape, STATIC)]
    world, body, _ = bench.build(parts, gravity=0)
    before = body.velocity
    world.record(3)
    assert body.velocity == before


def test_a_ball_bounces_on_a_resting_crate_as_on_the_floor(bench):
    ball = {"position": (0, 3.25, 0), "material": Material(restitution=0.8)}
    parts = [(Sphere(radius=0.25), ball), (Box(size=(1, 1, 1)), {"position": (0, 0.5, 0)})]
    world, body, crate, _ = bench.build([*parts, (Plane(), STATIC)], sleeping=not bench.plain)
    run = world.record(1)
    peak = body.position.y + body.velocity.y**2 / (2 * 9.81) - 1.25
    assert peak == pytest.approx(0.8**2 * 2, abs=9.81 / 60**2)
    assert np.abs(run.positions[:, crate, 1] - 0.5).max() < 1e-4


def test_collisions_keep_momentum_and_angular_momentum(bench):
    draw, parts = bench.chance.uniform, []
    for index in range(6):
        place = np.eye(3)[index % 3] * (3 if index < 3 else -3) + [draw(-0.3, 0.3) for _ in "xyz"]
        throw = {"position": place, "velocity": -place * draw(1, 2), "mass": draw(1, 5)}
        shape = Box(size=(0.6, 1, 1.3)) if index % 2 else Sphere(radius=0.5)
        parts.append((shape, {**throw, "material": Material(restitution=draw(0.5, 1))}))
    world, *bodies = bench.build(parts, gravity=0)

    def momenta():
        linear = [np.array(body.velocity) * body.mass for body in bodies]
        spins = [body.inertia @ body.angular_velocity for body in bodies]
        orbits = [np.cross(body.position, p) for body, p in zip(bodies, linear, strict=True)]
        return np.sum(linear, axis=0), np.sum([*spins, *orbits], axis=0)

    before = momenta()
    assert sum(map(len, world.record(2).contacts)) >= 3
    assert momenta()[0] == pytest.approx(before[0], abs=1e-10 * bench.mass)
    assert momenta()[1] == pytest.approx(before[1], abs=0.02 * bench.mass)


@pytest.mark.parametrize("height", [0.003, 0.37, 2, 30])
def test_a_dead_landing_ends_exactly_on_the_floor(bench, height):
    s = bench.size
    drop = {"position": (0, s / 2 + height, 0)}
    world, box, _ = bench.build([(Box(size=(s, s, s)), drop), (Plane(), STATIC)])
    run = world.record(3)
    assert run.positions[:, box, 1].min() > s / 2 - 1e-4
    assert box.position.y == pytest.approx(s / 2, abs=1.01e-4)
    assert box.velocity.length() + box.angular_velocity.length() < 1e-5
