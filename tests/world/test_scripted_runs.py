"""Recordings in which a program acts, and recordings of another engine's poses."""

import numpy as np
import pytest

from physics import Box, Capsule, Plane, Recording, Sphere, World, joints

BALL = Sphere(radius=0.5)


def test_each_step_is_called_before_every_step_and_gives_what_a_loop_gives():
    world, times = World(), []
    world.add(BALL)
    twin = world.copy()

    def push(each):
        times.append(each.time)
        each.bodies[0].apply_force((np.sin(each.time), 0, 0))

    run = world.record(1, every=4, each_step=push)
    np.testing.assert_allclose(times, np.arange(60) / 60)
    for _ in range(60):
        push(twin)
        twin.step()
    assert tuple(run.positions[-1, 0]) == twin.bodies[0].position


def test_an_error_in_each_step_leaves_the_world_between_two_steps():
    world = World()
    ball = world.add(BALL)
    with pytest.raises(ZeroDivisionError):
        world.record(1, each_step=lambda each: 1 / (each.time < 0.499))
    world.record(0.5)
    assert (world.time, ball.position.y) == pytest.approx((1, -9.81 / 2))


def test_bodies_and_joints_may_come_and_go():
    world, made = World(), {}
    first = world.add(BALL, name="first", position=(9, 9, 0))
    floor = world.add(Plane(), kind="static", name="floor")

    def script(world):
        match round(world.time * 60):
            case 10:
                made["crate"] = world.add(Box(size=(1, 1, 1)), position=(0, 0.5, 0), name="crate")
                made["lamp"] = world.add(BALL, position=(3, 3, 0), name="lamp")
                made["hook"] = world.join(None, made["lamp"], joints.Fixed())
                world.join(first, made["lamp"], joints.Slider(axis=(0, 1, 0)), name="rail")
            case 20:
                world.remove(first)
            case 25:
                made["lamp"].enabled = False

    run = world.record(0.5, each_step=script)
    assert run.names == ("floor", "crate", "lamp", "first")
    assert run.active.sum(axis=0).tolist() == [31, 20, 15, 21]
    assert run.enabled == (True,) * 4
    np.testing.assert_allclose(run.positions[:, made["crate"], 1], 0.5, atol=1e-3)
    assert (run.positions[20:, 3] == run.positions[20, 3]).all()
    for frame in (15, 30):
        assert set(map(tuple, run.contacts[frame].bodies.tolist())) == {(int(floor), 1)}
    assert (run.joints.names, run.joints.bodies.tolist()) == ((None, "rail"), [[-1, 2], [3, 2]])
    assert run.joints.active.sum(axis=0).tolist() == [15, 10]
    assert run.joints.forces[25, made["hook"], 1] == pytest.approx(9.81)


def test_the_memory_limit_counts_bodies_that_are_added():
    world = World()
    with pytest.raises(ValueError, match="max_bytes"):
        world.record(1, max_bytes=1e5, each_step=lambda w: w.add(BALL, ignores="default"))
    assert 3 < len(world.bodies) < 10


def test_poses_make_the_recording_that_the_engine_made():
    world = World(gravity=(0, 0, 0))
    world.add(Plane(), kind="static", position=(0, -9, 0))
    moving = {"velocity": (1, 2, 3), "angular_velocity": (0, 0, 5)}
    world.add(Box(size=(1, 2, 3)), **moving)
    world.add(Capsule(radius=0.2, height=1), position=(5, 0, 0), **moving)
    run = world.record(1)
    flipped = run.orientations * np.where(np.arange(61) % 2, -3, 1)[:, None, None]
    again = Recording.from_poses(run.times.tolist(), run.shapes, run.positions, flipped)
    for name in ("velocities", "angular_velocities", "bounds", "active"):
        np.testing.assert_allclose(getattr(again, name), getattr(run, name), atol=1e-9)
    assert (again.kinds, len(again.joints), len(again.contacts)) == (run.kinds, 0, 61)
    assert np.isnan(again.energies.total).all()


GOOD = {
    "times": [0, 1],
    "shapes": [BALL],
    "positions": np.zeros((2, 1, 3)),
    "orientations": np.ones((2, 1, 4)),
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("times", [1, 1]),
        ("times", []),
        ("times", [[0, 1]]),
        ("shapes", BALL),
        ("shapes", ["ball"]),
        ("positions", np.zeros((2, 3))),
        ("positions", np.full((2, 1, 3), np.nan)),
        ("positions", [[(0, 0, 0)], []]),
        ("orientations", np.zeros((2, 1, 4))),
        ("orientations", np.ones((2, 1, 3))),
    ],
)
def test_bad_poses_are_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name}"):
        Recording.from_poses(**GOOD | {name: value})
