"""What is too large is refused before it does harm, and the cure that is named works."""

import pickle
import re
import tracemalloc

import numpy as np
import pytest

from physics import Box, Material, Plane, Sphere, World, scenes
from physics.material import MAX_FRICTION


def boxes(height=0.5, material=None):
    world = World()
    world.add(Plane(), kind="static", material=material)
    for x in range(10):
        world.add(Box(size=(1, 1, 1)), position=(2 * x, height, 0), material=material)
    return world


def refusal(world, seconds, **options):
    with pytest.raises(ValueError, match="max_bytes") as caught:
        world.record(seconds, **options)
    return str(caught.value)


def bytes_kept(world, seconds, **options):
    """Measured by Python's allocator, on a copy that is gone by then."""
    world.copy().record(seconds, **options)  # A compile would count too.
    tracemalloc.start()
    try:
        run = world.copy().record(seconds, **options)
        with_run = tracemalloc.get_traced_memory()[0]
        del run
        return with_run - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seconds", [1e5, 1e12])
def test_a_huge_recording_is_refused_at_once_and_changes_nothing(seconds):
    world = boxes()
    before = pickle.dumps(world)
    assert re.search(r"allows 1,000 MB.*every=\d+", refusal(world, seconds))
    assert pickle.dumps(world) == before


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"seconds": 1e308}, "seconds"),
        ({"seconds": 1, "every": 10**400}, "every"),
        ({"seconds": 1, "max_bytes": 0}, "max_bytes"),
        ({"seconds": 1, "max_bytes": "1 GB"}, "max_bytes"),
        ({"seconds": 0, "max_bytes": 100}, "; raise max_bytes"),
    ],
)
def test_absurd_sizes_are_named(options, named):
    with pytest.raises((TypeError, ValueError), match=named):
        boxes().record(**options)


@pytest.mark.parametrize("scene", [boxes, scenes.mixed_rain])
def test_the_advice_fits_although_the_contacts_are_yet_to_come(scene):
    world = scene()
    advice = refusal(world, 4, max_bytes=5e5)
    assert world.time == 0
    every = int(re.search(r"every=(\d+)", advice)[1])
    assert 5e4 < bytes_kept(world, 4, every=every, max_bytes=5e5) < 5e5


def test_the_limit_is_on_the_true_size_with_the_contacts():
    world = boxes()
    world.step()
    size = bytes_kept(world, 3)
    assert len(world.copy().record(3, max_bytes=1.1 * size).times) == 181
    assert "40 contacts" in refusal(world, 3, max_bytes=0.9 * size)
    assert world.time == world.time_step


def test_contacts_that_multiply_stop_the_run_early_and_between_steps():
    world, twin = boxes(height=1), boxes(height=1)
    advice = refusal(world, 10, max_bytes=2e6)
    assert 0.3 < world.time < 1
    assert f"stopped at {world.time:g} s" in advice
    twin.record(world.time)
    assert np.array_equal(world.record(0.2).positions, twin.record(0.2).positions)
    boxes(height=1).record(10, every=int(re.search(r"every=(\d+)", advice)[1]), max_bytes=2e6)


def test_a_prediction_that_is_too_long_names_a_cure_of_its_own():
    world = boxes()
    with pytest.raises(ValueError, match=r"seconds.*shorten it"):
        world.predict(world.bodies[1], 1e6)


@pytest.mark.parametrize("name", ["static_friction", "dynamic_friction"])
def test_an_absurd_friction_is_refused_at_the_call(name):
    with pytest.raises(ValueError, match=f"{name} must be at most"):
        Material(**{name: 1e200})


def test_the_greatest_friction_makes_a_ball_roll_at_five_sevenths_of_its_speed():
    world, glue = World(), Material(static_friction=MAX_FRICTION)
    world.add(Plane(), kind="static", material=glue)
    ball = world.add(Sphere(radius=0.5), position=(0, 0.5, 0), velocity=(7, 0, 0), material=glue)
    world.record(0.2)
    assert ball.velocity.x == pytest.approx(5, rel=1e-3)
