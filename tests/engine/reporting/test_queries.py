"""Queries on a world give what a loop over its bodies gives, and a prediction comes true."""

import pickle
from functools import cache

import numpy as np
import pytest

from physics import Box, ConvexHull, Plane, Pose, Sphere, Vec3, World, geometry, scenes
from physics.traces.observer import observing
from tests.geometry.specimens import BOUNDED, MESHES, random_pose

DOWN = {"origin": (0, 9, 0), "direction": (0, -1, 0)}


@cache
def crowd():
    """Every shape, some of them moved and turned since the broad phase last saw them."""
    world, random = World(), np.random.default_rng(1)
    world.add(Plane(), kind="static", position=(0, -6, 0), orientation=(9, 1, 0, 0))
    for shape in [*BOUNDED.values(), MESHES["torus"]] * 6:
        pose, (velocity, spin) = random_pose(random, 5), random.normal(size=(2, 3)) * 9
        moving = {"kind": "kinematic", "velocity": velocity, "angular_velocity": spin}
        options = {"kind": "static"} if shape is MESHES["torus"] else moving
        world.add(shape, position=pose.position, orientation=pose.orientation, **options)
    world.step()
    return world


def nearest(hits):
    return min(
        ((hit.distance, body) for body, hit in hits if hit), key=lambda each: each[0], default=None
    )


def test_rays():
    world, random, struck = crowd(), np.random.default_rng(2), set()
    for _ in range(200):
        ray = {"origin": random.uniform(-7, 7, 3), "direction": random.normal(size=3)}
        ray["direction"] -= 0.3 * ray["origin"]
        hit = world.raycast(**ray, max_distance=12)
        each = [
            (b, geometry.raycast(b.shape, b.pose, **ray, max_distance=12)) for b in world.bodies
        ]
        assert (hit and hit.distance) == (nearest(each) and nearest(each)[0])
        if hit:
            assert dict(each)[hit.body].point == hit.point
            struck.add(type(hit.body.shape))
    assert len(struck) == 8


@pytest.mark.parametrize("name", BOUNDED)
def test_sliding_shapes_and_overlaps(name):
    world, random, shape, hits = crowd(), np.random.default_rng(3), BOUNDED[name], 0
    for _ in range(25):
        pose, direction = random_pose(random, 6), random.normal(size=3)
        expected = tuple(b for b in world.bodies if geometry.collide(shape, pose, b.shape, b.pose))
        assert world.overlapping(shape, pose) == expected
        hit = world.shapecast(shape, pose, direction=direction)
        assert bool(expected) == (hit is not None and hit.distance == 0)
        if hit and not expected:
            hits += 1
            assert (hit.distance, hit.body) == nearest(
                (b, geometry.shapecast(shape, pose, b.shape, b.pose, direction=direction))
                for b in world.bodies
            )
    assert hits > 3


def test_a_query_passes_over_triggers_disabled_bodies_and_what_it_ignores():
    world = World()
    floor = world.add(Plane(), kind="static")
    low, glass, zone, top = (
        world.add(Sphere(radius=0.5), position=(0, 2 * place + 1, 0), **options)
        for place, options in enumerate([{}, {"layer": "glass"}, {"kind": "trigger"}, {}])
    )
    assert world.raycast(**DOWN).body is top
    assert world.raycast(**DOWN, ignore=top).body is glass
    assert world.raycast(**DOWN, ignore=[top], triggers=True).body is zone
    assert world.raycast(**DOWN, ignore=[top, "glass", "unused"]).body is low
    assert world.raycast(**DOWN, ignore="default").body is glass
    assert world.raycast(**DOWN, max_distance=1.4) is None
    top.enabled = False
    world.remove(glass)
    pole = Box(size=(0.1, 20, 0.1))
    assert world.overlapping(pole, Pose(), ignore=glass) == (floor, low)
    assert world.overlapping(pole, Pose(), triggers=True, ignore=low) == (floor, zone)
    hit = world.shapecast(Sphere(radius=1), Pose((0, 9, 0)), direction=(0, -1, 0), ignore=low)
    assert (hit.body, hit.distance) == (floor, pytest.approx(8))


def test_an_empty_world_has_nothing_to_find():
    assert World().raycast(**DOWN) is None
    assert World().overlapping(Sphere(radius=1), Pose()) == ()


def test_mistakes_are_named():
    stranger = World().add(Sphere(radius=1))
    with pytest.raises(ValueError, match="direction must point somewhere"):
        World().raycast(origin=(0, 0, 0), direction=(0, 0, 0))
    with pytest.raises(ValueError, match="of another world"):
        World().raycast(**DOWN, ignore=stranger)
    with pytest.raises(TypeError, match="ignore must hold bodies and names of layers"):
        World().raycast(**DOWN, ignore=3)
    with pytest.raises(ValueError, match="shape is a Plane"):
        World().overlapping(Plane(), Pose())
    with pytest.raises(ValueError, match="is another world's"):
        World().predict(stranger, 1)


@pytest.mark.parametrize("report_events", [False, True])
def test_a_prediction_leaves_the_world_untouched_and_then_comes_true(report_events):
    world = scenes.mixed_rain()
    world.report_events = report_events
    world.record(0.7)
    body, before = world.bodies[12], pickle.dumps(world)
    path = world.predict(body, 1, velocity=(2, -1, 0))
    assert pickle.dumps(world) == before
    body.velocity = (2, -1, 0)
    run = world.record(1)
    assert np.array_equal(path.times, run.times)
    assert np.array_equal(path.positions, run.positions[:, body])
    assert np.array_equal(path.orientations, run.orientations[:, body])
    if report_events:
        assert path.events
        assert path.events == tuple(event for event in world.events if body in event.bodies)
    else:
        assert path.events is None


@pytest.mark.parametrize("kind", ["dynamic", "static", "kinematic", "trigger"])
def test_a_shape_far_from_its_own_origin_is_found_where_it_is(kind):
    world, far = (
        World(gravity=(0, 0, 0)),
        ConvexHull(BOUNDED["hull"].vertices + np.array([30, 0, 0])),
    )
    spin = (0, 0, 0) if kind == "static" else (0, 5, 0)
    body = world.add(far, kind=kind, orientation=(1, 0, 1, 0), angular_velocity=spin)
    world.step()
    middle = body.pose.to_world(far.centre_of_mass)
    hit = world.raycast(origin=middle + Vec3(0, 5, 0), direction=(0, -1, 0), triggers=True)
    assert hit.body is body
    assert world.overlapping(Sphere(radius=0.01), Pose(middle), triggers=True) == (body,)


def test_queries_give_the_same_bits_interpreted():
    def ask():
        world, random = crowd(), np.random.default_rng(4)
        rays = [{"origin": 6 * at, "direction": -at} for at in random.normal(size=(40, 3))]
        slides = [
            world.shapecast(shape, Pose(ray["origin"]), direction=ray["direction"])
            for shape, ray in zip(BOUNDED.values(), rays, strict=False)
        ]
        return [world.raycast(**ray) for ray in rays] + slides

    compiled = ask()
    with observing({}):
        assert ask() == compiled
