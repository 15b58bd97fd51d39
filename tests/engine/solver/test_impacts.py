"""Impacts return the energy that they should, and never more."""

import numpy as np
import pytest

from physics import Box, Material, Plane, Quat, Sphere, World
from physics.solvers import accurate

STATIC = {"kind": "static"}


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


def test_a_ball_rebounds_from_a_stack_of_crates_as_from_the_floor(bench):
    crates = [(Box(size=(1, 0.5, 1)), {"position": (0, 0.25 + level / 2, 0)}) for level in range(4)]
    drop = {"position": (0.1, 4.2, 0), "mass": 3, "material": Material(restitution=0.8)}
    world, ball, *_ = bench.build([(Sphere(radius=0.2), drop), *crates, (Plane(), STATIC)])
    world.record(1)
    peak = ball.position.y + ball.velocity.y**2 / (2 * 9.81) - 2.2
    assert peak == pytest.approx(0.8**2 * 2, rel=1e-4)


def test_impacts_beyond_the_last_round_still_bounce(monkeypatch):
    monkeypatch.setattr("physics.solvers.accurate.MAX_ROUNDS", 4)
    world, elastic = World(gravity=(0, 0, 0)), Material(static_friction=0, restitution=1)
    for index in range(10):
        world.add(Sphere(radius=0.5), position=(index, 0, 0), material=elastic)
    world.bodies[0].velocity = (3, 0, 0)
    assert world.record(0.5).energies.total == pytest.approx(4.5, rel=1e-6)


def test_more_impacts_than_a_step_has_rounds_for_lose_no_energy_and_pass_no_wall(monkeypatch):
    monkeypatch.setattr(accurate, "MAX_ROUNDS", 40)
    world = World(gravity=(0, 0, 0))
    for side in (-1, 1):
        world.add(Box(size=(0.1, 1, 1)), kind="static", position=(0.071 * side, 0, 0))
    ball = world.add(Sphere(radius=0.02), velocity=(500, 0, 0), material=Material(restitution=1))
    run = world.record(0.1)
    assert np.abs(run.positions[:, ball, 0]).max() < 0.001 + 1e-6
    np.testing.assert_allclose(np.abs(run.velocities[:, ball, 0]), 500)


@pytest.mark.parametrize("seed", range(10))
def test_one_long_step_has_the_impacts_of_many_short_ones(seed):
    def ends(steps):
        world = World(gravity=(0, 0, 0), time_step=1 / 60 / steps)
        chance, elastic = np.random.default_rng(seed), Material(restitution=1, static_friction=0)
        for x, y in np.ndindex(6, 6):
            velocity = np.append(chance.normal(size=2) * (2 + 25 * (chance.random() < 0.3)), 0)
            thrown = {"position": (0.3 * x, 0.3 * y, 0), "velocity": velocity, "material": elastic}
            world.add(Sphere(radius=0.1), **thrown)
        return world.record(1 / 60).positions[-1]

    np.testing.assert_allclose(ends(1), ends(100), atol=2e-3)
