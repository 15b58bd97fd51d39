"""Each ready-made scene starts clean, obeys its arguments, and does what its name says."""

import inspect
from itertools import combinations

import numpy as np
import pytest

from physics import Quat, geometry, scenes, solvers

every_scene = pytest.mark.parametrize("name", scenes.__all__)
SHARED = ["restitution", "friction", "time_step", "solver", "seed"]


def build(name, **settings):
    return getattr(scenes, name)(**({"count": 8} if name == "mesh_bowl" else {}), **settings)


def moving(run):
    return np.array(run.kinds) == "dynamic"


@every_scene
def test_takes_the_shared_arguments_and_uses_them(name):
    assert list(inspect.signature(getattr(scenes, name)).parameters)[:5] == SHARED
    solver = solvers.Simple(iterations=3)
    world = build(name, restitution=0.7, friction=0.2, time_step=0.01, solver=solver)
    assert (world.time_step, world.solver) == (0.01, solver)
    (material,) = {body.material for body in world.bodies}
    assert (material.restitution, material.static_friction, material.dynamic_friction) == (
        0.7,
        0.2,
        0.2,
    )


@every_scene
def test_the_seed_settles_the_start(name):
    first, again, other = (
        [(body.position, body.velocity) for body in build(name, seed=seed).bodies]
        for seed in (1, 1, 2)
    )
    assert first == again != other


@every_scene
@pytest.mark.parametrize(
    ("argument", "value"), [("restitution", 2), ("friction", -1), ("time_step", 0), ("seed", -1)]
)
def test_a_bad_argument_is_named(name, argument, value):
    with pytest.raises(ValueError, match=f"^{argument} must"):
        build(name, **{argument: value})


@pytest.mark.parametrize(
    "name", ["billiard_break", "cradle", "dominoes", "tower", "chain", "bridge"]
)
def test_nothing_starts_inside_anything_else(name):
    world = build(name)
    joined = [set(joint.bodies) for joint in world.joints]
    for a, b in combinations(world.bodies, 2):
        if "dynamic" in (a.kind, b.kind) and {a, b} not in joined:
            hit = geometry.collide(a.shape, a.pose, b.shape, b.pose)
            assert hit is None or hit.depth < 1e-9, (a, b)


def test_the_tower_stands_until_the_cannonball_fells_it():
    spared = scenes.tower()
    spared.remove(spared.bodies[-1])
    run = spared.record(seconds=3)
    np.testing.assert_allclose(run.positions[-1], run.positions[0], atol=0.002)
    for seed in range(10):
        assert scenes.tower(seed=seed).record(seconds=5).positions[-1, :, 1].max() < 2.5


@pytest.mark.parametrize("seed", range(3))
def test_the_dominoes_all_fall_in_their_order(seed):
    run = scenes.dominoes(seed=seed).record(seconds=5, every=2)
    upright = np.array(
        [[Quat(*q).rotate((0, 1, 0)).y for q in frame[1:]] for frame in run.orientations]
    )
    assert (upright[-1] < 0.5).all()
    assert (np.diff(np.argmax(upright < 0.8, axis=0)) > 0).all()


def test_the_cradle_passes_all_its_speed_to_the_last_ball():
    run = scenes.cradle().record(seconds=0.7)
    np.testing.assert_allclose(run.velocities[-1, moving(run), 0], [0, 0, 0, 6, 0], atol=1e-3)


def test_the_break_scatters_the_rack_and_keeps_it_on_the_table():
    run = scenes.billiard_break().record(seconds=5)
    balls = run.positions[:, moving(run)]
    assert (np.linalg.norm(balls[-1] - balls[0], axis=1) > 0.6).sum() >= 12
    assert (abs(balls[..., [0, 2]]) < (5.71, 2.71)).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_wrecking_ball_knocks_the_crates_down(seed):
    run = scenes.chain(seed=seed).record(seconds=4)
    assert run.positions[-1, -6:, 1].max() < 1.5 < run.positions[0, -6:, 1].max()


@pytest.mark.parametrize("seed", range(3))
def test_the_bridge_carries_the_crates_and_settles(seed):
    world = scenes.bridge(seed=seed)
    run = world.record(seconds=15, every=10)
    assert run.positions[-1, -3:, 1].min() > 2
    assert run.energies.kinetic[-1] < 0.5  # J. A crate that lies across a hinge may go on rocking.
    weight = 9.81 * sum(body.mass for body in world.bodies if body.kind == "dynamic")
    forces = run.joints.forces[-30:, :, 1].mean(axis=0)
    assert forces[0] - forces[-1] == pytest.approx(weight, rel=0.02)


def test_the_car_goes_round_over_the_ramp_and_stays_upright():
    world = scenes.car()
    (chassis,) = (body for body in world.bodies if body.name == "chassis")
    run = world.record(seconds=12)
    x, height, z = run.positions[:, chassis].T
    assert np.ptp(np.unwrap(np.arctan2(x, z))) > 2 * np.pi
    assert np.hypot(x, z).max() < 6
    assert 0.4 < height.min() < 0.65 < height.max() < 1


@pytest.mark.parametrize("seed", range(4))
def test_the_ragdolls_gain_no_energy_and_fall_asleep(seed):
    world = scenes.ragdolls(seed=seed)
    energies = world.record(seconds=20).energies.total
    assert (energies - np.minimum.accumulate(energies)).max() < 1e-3 * energies[0]
    assert all(body.asleep for body in world.bodies if body.kind == "dynamic")
