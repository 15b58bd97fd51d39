"""Each way to find a time of impact: what it gets right, and what it is known to miss."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from physics import Box, Cylinder, Plane, Pose, Sphere
from physics.geometry import (
    Sweep,
    bounding_box,
    impact_by_advancement,
    impact_by_bisection,
    impact_by_centre_line,
    impact_by_minkowski_ray,
    overlaps,
    safe_time_step,
)
from tests.geometry.specimens import BOUNDED, MESHES, first_root, random_pose, rotation_of

WALL = Sweep(Box(size=(0.02, 4, 4)))


def bullet(height=0.0):
    return Sweep(Sphere(radius=0.05), Pose((-1, height, 0)), shift=(200 / 60, 0, 0))


def test_two_balls_meet_at_the_root_of_a_quadratic():
    random, hits = np.random.default_rng(1), 0
    for _ in range(100):
        start, shift = random.normal(size=3) * 3, random.normal(size=3)
        stride = -start * random.uniform(0.5, 2) + random.normal(size=3)
        a = Sweep(Sphere(0.3), Pose(start), shift=shift + stride)
        b = Sweep(Sphere(0.7), shift=shift)
        roots = np.roots([stride @ stride, 2 * start @ stride, start @ start - 1])
        expected = min(roots) if np.isreal(roots).all() and 0 < min(roots) < 1 else None
        if start @ start > 1:
            hits += expected is not None
            assert impact_by_minkowski_ray(a, b) == pytest.approx(expected, abs=1e-8)
    assert 20 < hits < 80


@pytest.mark.parametrize("halvings", [1, 5, 12, 24])
def test_bisection_gains_a_bit_with_each_halving(halvings):
    ball = Sweep(Sphere(radius=1), Pose((0, 1.66, 0)), shift=(0, -1, 0))
    found = impact_by_bisection(ball, Sweep(Plane()), halvings=halvings)
    assert 0 < abs(found - 0.66) <= 2**-halvings
    assert halvings != 5 or found == 0.65625


def test_only_bisection_lets_a_bullet_through():
    exact = (1 - 0.06) * 60 / 200
    assert impact_by_bisection(bullet(), WALL) is None
    assert impact_by_centre_line(bullet(), WALL) == pytest.approx((1 - 0.01) * 60 / 200)
    assert impact_by_minkowski_ray(bullet(), WALL) == pytest.approx(exact)
    assert impact_by_advancement(WALL, bullet()) == pytest.approx(exact)
    assert bullet().bounds().overlaps(WALL.bounds())


def test_the_centre_line_misses_a_graze_and_follows_a_moving_target():
    assert impact_by_centre_line(bullet(2.03), WALL) is None
    assert impact_by_minkowski_ray(bullet(2.03), WALL) == pytest.approx((1 - 0.05) * 60 / 200)
    oncoming = Sweep(WALL.shape, Pose((2.01, 0, 0)), shift=(-8, 0, 0))
    assert impact_by_centre_line(Sweep(Sphere(0.05)), oncoming) == pytest.approx(0.25)


@pytest.mark.parametrize(
    "method",
    [impact_by_advancement, impact_by_bisection, impact_by_centre_line, impact_by_minkowski_ray],
)
def test_shapes_that_stand_still(method):
    assert method(Sweep(Sphere(0.1)), WALL) == 0
    assert method(Sweep(Sphere(0.1), Pose((1, 0, 0))), WALL) is None
    with pytest.raises(TypeError, match="b must be something like Sweep"):
        method(WALL, Sphere(1))


def test_the_safe_step_always_lands_in_the_wall():
    def caught(dt, start):
        places = np.arange(start, 0.1, 200 * dt)
        return any(overlaps(Sphere(1e-6), Pose((x, 0, 0)), WALL.shape, Pose()) for x in places)

    starts, dt = np.linspace(-0.2, -0.1, 23), safe_time_step(0.02, 200)
    assert all(caught(dt, start) for start in starts)
    assert not all(caught(1.5 * dt, start) for start in starts)


@pytest.mark.parametrize("angle", [1.0, 2 * math.pi, 200.0])
def test_a_spinning_rod_strikes_the_floor_however_often_it_turns(angle):
    rod = Sweep(Box(size=(2, 0.02, 0.02)), Pose((0, 0.5, 0)), turn=(0, 0, angle))
    first = math.asin(0.5 / math.hypot(1, 0.01)) - math.atan(0.01)
    assert impact_by_advancement(rod, Sweep(Plane())) * angle == pytest.approx(first, abs=1e-7)
    with pytest.raises(ValueError, match="use impact_by_advancement"):
        impact_by_minkowski_ray(rod, Sweep(Plane()))


def test_a_wheel_that_spins_just_above_the_floor_never_touches():
    wheel = Sweep(Cylinder(1, 0.2), Pose((0, 1 + 1e-6, 0), (1, 1, 0, 0)), turn=(0, 0, 50))
    assert impact_by_advancement(wheel, Sweep(Plane())) is None


def test_a_tumbling_hull_lands_when_its_first_vertex_does():
    random, hull = np.random.default_rng(2), BOUNDED["hull"]
    for _ in range(20):
        pose, turn = Pose((0, 3, 0), random.normal(size=4)), random.normal(size=3) * 4
        arms = rotation_of(pose).apply(hull.vertices - np.array(hull.centre_of_mass))
        centre = pose.to_world(hull.centre_of_mass)

        def height(times, turn=turn, arms=arms, centre=centre):
            ups = Rotation.from_rotvec(np.outer(times, turn)).as_matrix()[:, 1]
            return centre.y - 4 * times + (ups @ arms.T).min(axis=1)

        falling = Sweep(hull, pose, shift=(1, -4, 0), turn=turn)
        found = impact_by_advancement(falling, Sweep(Plane()))
        assert found == pytest.approx(first_root(height, 1), abs=1e-6)


@pytest.mark.parametrize("name", [*BOUNDED, "torus"])
def test_advancement_and_swept_bounds_against_sampling(name):
    random, shape, hits = np.random.default_rng(3), {**BOUNDED, **MESHES}[name], 0
    for spin in np.linspace(0.1, 4, 12):
        a, b = (
            Sweep(each, pose, shift=-1.1 * pose.position, turn=random.normal(size=3) * spin)
            for each, pose in (
                (shape, random_pose(random, 3)),
                (BOUNDED["compound"], random_pose(random, 3)),
            )
        )
        found, bounds = impact_by_advancement(a, b), a.bounds().padded(1e-12)

        def touching(time, a=a, b=b):
            return overlaps(a.shape, a.pose_at(time), b.shape, b.pose_at(time))

        for time in np.linspace(0, 1, 40):
            assert bounds.contains(bounding_box(shape, a.pose_at(time)))
            assert not touching(time) or time >= found
        if found:
            hits += 1
            assert touching(found + 1e-5)
    assert hits > 5


def test_a_plane_cannot_turn():
    with pytest.raises(ValueError, match="turn must be zero for a Plane"):
        Sweep(Plane(), turn=(0, 0, 1))
