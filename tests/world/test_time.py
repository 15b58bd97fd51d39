"""Stepping, advancing by the clock, recording, and copying a world in mid-flight."""

import copy
import pickle

import numpy as np
import pytest

from physics import Box, Material, Plane, Quat, Sphere, World, scenes
from physics._engine.reporting.snapshots import Snapshot
from physics._recording import frames

BALL = Sphere(radius=0.5)


def drifting():
    world = World(gravity=(0, 0, 0), time_step=0.01)
    return world, world.add(BALL, velocity=(1, 0, 0), angular_velocity=(0, 2, 0))


def test_time_gathers_no_rounding_and_outlasts_a_change_of_step():
    world, ball = drifting()
    for _ in range(100):
        world.step()
    assert world.time == 1
    world.time_step = 0.25
    world.step()
    assert (world.time, ball.position.x) == (1.25, pytest.approx(1.25))


def test_advance_draws_exactly_one_step_behind_the_clock():
    world, ball = drifting()
    clock = 0
    for frame in [0.012, *np.random.default_rng(0).uniform(0, 0.03, 50), 0]:
        pose, clock = world.advance(frame)[ball], clock + frame
        assert world.time == pytest.approx(clock // 0.01 * 0.01)
        assert pose.position == pytest.approx((clock - 0.01, 0, 0))
        assert pose.orientation == pytest.approx(Quat.from_axis_angle((0, 1, 0), 2 * clock - 0.02))


def test_advance_drops_the_time_beyond_its_cap():
    world, _ = drifting()
    world.advance(1e9)
    world.advance(0)
    assert world.time == pytest.approx(0.25)
    world.advance(5, max_seconds=1)
    assert world.time == pytest.approx(1.25)


def test_advance_draws_a_moved_or_new_body_where_it_was_put():
    world, ball = drifting()
    world.advance(0.015)
    ball.position = (7, 0, 0)
    world.add(BALL, position=(0, 7, 0))
    assert [pose.position for pose in world.advance(0)] == [(7, 0, 0), (0, 7, 0)]


def test_how_the_frames_fall_changes_no_bit(solver):
    stepped, advanced, recorded = (scenes.mixed_rain(solver=solver) for _ in range(3))
    for _ in range(60):
        stepped.step()
    for _ in range(144):
        advanced.advance(1 / 144)
    recorded.record(1, every=4)
    assert len(stepped.contacts) > 0
    for world in (advanced, recorded):
        assert [body.pose for body in world.bodies] == [body.pose for body in stepped.bodies]


@pytest.mark.parametrize(
    ("seconds", "every", "frames"), [(0, 1, 1), (0.07, 1, 8), (0.071, 1, 9), (0.07, 5, 3)]
)
def test_a_recording_starts_now_and_covers_its_span(seconds, every, frames):
    world, ball = drifting()
    world.step()
    run = world.record(seconds, every=every)
    assert run.times == pytest.approx(0.01 + 0.01 * every * np.arange(frames))
    assert run.times[-1] == world.time
    assert run.positions[:, ball, 0] == pytest.approx(run.times)


def test_a_recorded_throw_has_the_energies_and_bounds_of_its_parabola():
    world = World(gravity=(0, -10, 0))
    world.add(Box(size=(1, 1, 1)), kind="kinematic", position=(0, 9, 9), velocity=(1, 0, 0))
    ball = world.add(BALL, mass=2, velocity=(3, 4, 0), angular_velocity=(0, 0, 5), name="ball")
    run = world.record(1)
    height = 4 * run.times - 5 * run.times**2
    assert run.energies.potential == pytest.approx(20 * height)
    assert run.energies.kinetic == pytest.approx(25 + 2.5 - 20 * height)
    assert run.energies.total == pytest.approx(27.5)
    assert run.bounds[:, ball, :, 1] == pytest.approx(np.add.outer(height, [-0.5, 0.5]))
    assert (run.kinds, run.names) == (("kinematic", "dynamic"), (None, "ball"))


def test_a_long_recording_is_its_frames_taken_one_at_a_time():
    """It is put together in batches, and each batch is written over the one before."""
    world = scenes.mixed_rain()
    world.bodies[-1].enabled = False
    twin = world.copy()
    run = world.record(3.5)
    assert run.positions[:, :, 0].size * Snapshot.dtype.itemsize > 3 * frames._BATCH_BYTES
    for frame in range(len(run.times)):
        single = twin.record(0)
        for name in "positions", "orientations", "velocities", "angular_velocities", "bounds":
            assert np.array_equal(getattr(run, name)[frame], getattr(single, name)[0])
        for name in "bodies", "points", "normals", "depths", "impulses":
            assert np.array_equal(getattr(run.contacts[frame], name), getattr(twin.contacts, name))
        assert run.energies.total[frame] == pytest.approx(sum(single.energies.total), rel=1e-12)
        twin.step()


def test_recorded_impulses_account_for_every_change_of_momentum(solver):
    world = World(solver=solver)
    world.add(Plane(), kind="static", material=Material(restitution=0.5))
    throw = {"position": (0, 2, 0), "velocity": (3, 0, 0), "orientation": (1, 2, 3, 4)}
    box = world.add(Box(size=(0.5, 1, 0.7)), mass=2, **throw)
    run = world.record(1.5)
    received = np.array([contacts.impulses.sum(axis=0) for contacts in run.contacts[1:]])
    gained = 2 * (np.diff(run.velocities[:, box], axis=0) + np.array([0, 9.81 / 60, 0]))
    assert received == pytest.approx(gained, abs=1e-9)
    assert received[:, 1].sum() > 20
    for contacts in run.contacts:
        assert (contacts.bodies == (0, 1)).all()
        assert (contacts.normals == (0, 1, 0)).all()


@pytest.mark.parametrize(
    "twin_of", [World.copy, copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_twin_keeps_pending_forces_and_time_and_shares_no_state(solver, twin_of):
    world = scenes.mixed_rain(solver=solver)
    world.advance(0.81, max_seconds=1)
    world.bodies[7].enabled = False
    world.bodies[8].apply_force((1e4, 0, 0), at=(0, 0, 0))
    twin, before = twin_of(world), pickle.dumps(world)
    poses = twin.advance(0.24)
    twin.remove(twin.bodies[9])
    assert pickle.dumps(world) == before
    assert world.advance(0.24) == poses


def test_a_pickled_recording_is_the_same():
    run = scenes.mixed_rain().record(0.8)
    back = pickle.loads(pickle.dumps(run))
    assert np.array_equal(back.positions, run.positions)
    assert np.array_equal(back.contacts[-1].impulses, run.contacts[-1].impulses)
    assert back.shapes == run.shapes
