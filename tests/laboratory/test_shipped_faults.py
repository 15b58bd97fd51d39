"""Faults that real engines have shipped. Those of pure geometry are in tests/geometry."""

import math
import pickle

import numpy as np
import pytest

from physics import Box, Material, Plane, Quat, Sphere, World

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


@pytest.mark.parametrize("round_body", [True, False])
def test_elastic_rebound_is_whole_from_any_gap(bench, round_body):
    s, (wall, skin) = bench.size, bench.materials(0.5, restitution=1)
    shape = Sphere(radius=s / 2) if round_body else Box(size=(s, s, s))
    for gap in [0, 1e-9, 1e-4, 1 / 60, 1 / 120, *np.linspace(0.001, 0.06, 17)]:
        mover = {"position": (-0.5 - s / 2 - gap, 0, 0), "velocity": (1, 0, 0), "material": skin}
        parts = [(Box(size=(1, 9, 9)), {**STATIC, "material": wall}), (shape, mover)]
        world, _, body = bench.build(parts, gravity=0)
        world.record(0.2)
        assert bench.seen(body.velocity) == pytest.approx((-1, 0, 0), abs=1e-7)
        assert bench.seen(body.position).x == pytest.approx(-0.7 - s / 2 + gap, abs=1e-6)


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


@pytest.mark.parametrize("friction", [0.1, 0.5, 1.5])
def test_a_tumbling_elastic_box_never_gains_energy(bench, friction):
    s, (ground, skin), draw = bench.size, bench.materials(friction, 1), bench.chance.uniform
    throw = {
        "position": (0, 3 * s, 0),
        "orientation": Quat(*(draw(-1, 1) for _ in range(4))).normalised(),
        "angular_velocity": [draw(-6, 6) for _ in range(3)],
        "velocity": (draw(-2, 2), 0, 0),
        "material": skin,
    }
    parts = [(Plane(), {**STATIC, "material": ground}), (Box(size=(s / 2, s, 1.5 * s)), throw)]
    energy = bench.build(parts)[0].record(20).energies.total
    # The solver may hold a body up to 0.1 mm above a surface; that is the measure of "none".
    assert (energy - np.minimum.accumulate(energy)).max() < bench.mass * 9.81 * 1e-4
    assert energy[-1] < energy[0]


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
@pytest.mark.parametrize("gap", [0, 0.01, 0.1, 1])
def test_a_ball_struck_by_a_bullet_stays_on_its_side_of_a_thin_wall(bench, gap, restitution):
    r, (hard, soft) = 0.05 * bench.size, bench.materials(0.5, restitution)
    shot = {"position": (-5 - bench.chance.random() * 3, r, 0), "velocity": (300, 0, 0)}
    parts = [
        (Sphere(radius=r), {"position": (-0.01 - r - gap, r, 0), "material": hard}),
        (Sphere(radius=r), {**shot, "mass": bench.chance.choice([0.1, 1, 10]), "material": soft}),
        (Box(size=(0.02, 400, 400)), {**STATIC, "material": soft}),
        (Plane(), STATIC),
    ]
    world, ball, bullet, *_ = bench.build(parts)
    run = world.record(0.5)
    assert np.abs(run.positions[-1, bullet] - run.positions[0, bullet]).max() > 0.1
    for body in (ball, bullet):
        assert max(bench.seen(at).x for at in run.positions[:, body]) < -0.01 - r + 1e-3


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


@pytest.mark.parametrize("how", ["remove", "disable", "move"])
@pytest.mark.parametrize("kind", ["dynamic", "static"])
def test_a_sleeping_stack_falls_when_its_base_goes(bench, kind, how):
    s = bench.size
    cubes = [(Box(size=(s, s, s)), {"position": (0, (level + 0.5) * s, 0)}) for level in range(4)]
    cubes[0][1]["kind"] = kind
    world, _, base, *upper = bench.build([(Plane(), STATIC), *cubes], sleeping=True)
    world.record(1)
    assert all(body.asleep for body in upper)
    if how == "remove":
        world.remove(base)
    elif how == "disable":
        base.enabled = False
    else:
        base.position = (20, s / 2, 0)
    world.record(3)
    assert [body.position.y / s for body in upper] == pytest.approx([0.5, 1.5, 2.5], abs=2e-3)
    assert all(body.asleep for body in upper)


@pytest.mark.parametrize("twin_of", [lambda w: w.copy(), lambda w: pickle.loads(pickle.dumps(w))])
def test_a_copy_or_pickle_goes_on_with_identical_bits(bench, twin_of):
    draw, parts = bench.chance.uniform, [(Plane(), STATIC)]
    for index in range(16):
        shape = Box(size=(0.5, 0.7, 0.9)) if index % 2 else Sphere(radius=0.4)
        material = Material(
            static_friction=draw(0.5, 1), dynamic_friction=0.4, restitution=draw(0, 0.6)
        )
        place = (index % 2 * 1.1 + draw(-0.1, 0.1), 0.6 + index // 2, draw(-0.2, 0.2))
        parts.append((shape, {"position": place, "material": material}))
    world = bench.build(parts, sleeping=True)[0]
    world.record(draw(0.5, 3))
    twin = twin_of(world)
    first, second = world.record(100 / 60), twin.record(100 / 60)
    assert sum(map(len, first.contacts)) > 100
    for name in ("times", "positions", "orientations", "velocities", "angular_velocities"):
        assert getattr(first, name).tobytes() == getattr(second, name).tobytes()


def test_a_floor_that_turns_to_ice_lets_go():
    world = World(gravity=(1, -10, 0))
    floor = world.add(Plane(), kind="static")
    crate = world.add(Box(size=(1, 1, 1)), position=(0, 0.5, 0))
    world.record(1)
    floor.material = Material(dynamic_friction=0)
    world.record(1)
    assert crate.velocity == pytest.approx((1, 0, 0), abs=1e-6)
