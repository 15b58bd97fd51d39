"""Boxes, spheres and planes, against closed forms and the hull of all differences of corners."""

import itertools
import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from physics import Box, Plane, Pose, Quat, Sphere
from physics.geometry import collide, minkowski_difference

CUBE = Box(size=(1, 1, 1))
SIGNS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


def corners(box, pose):
    return np.array([pose.to_world(corner) for corner in SIGNS * box.size])


def outside(box, pose, point):
    """The signed distance from a box to a point."""
    beyond = np.abs(pose.to_local(point)) - np.array(box.size) / 2
    return np.linalg.norm(np.maximum(beyond, 0)) + min(beyond.max(), 0)


def random_pose(chance, spread=0.7):
    return Pose(chance.uniform(-spread, spread, 3), chance.normal(size=4))


def random_pairs(family, count=150):
    chance = np.random.default_rng(len(family))
    for _ in range(count):
        sizes, first, second = chance.uniform(0.3, 2, (2, 3)), *map(random_pose, [chance] * 2)
        if "thin" in family:
            for size in sizes:
                size[chance.choice(3, chance.integers(1, 3))] = 10 ** chance.uniform(-4, -2)
        if "parallel" in family:
            axis = chance.normal(size=3) if chance.random() < 0.5 else (0, 1, 0)
            tilt = Quat.from_axis_angle(axis, 10 ** chance.uniform(-10, -2))
            # Half of the pairs share only one axis, as a box does with the one that it rests on.
            heading = Quat.from_axis_angle((1, 0, 0), chance.choice([0, chance.uniform(0, 3)]))
            place = first.to_world(chance.uniform(-0.6, 0.6, 3) * sizes.sum(axis=0))
            second = Pose(place, first.orientation * heading * tilt)
        elif "thin" in family:
            second = Pose(first.position + chance.normal(0, 0.05, 3), second.orientation)
        yield Box(size=sizes[0]), first, Box(size=sizes[1]), second


FAMILIES = ["any", "thin", "nearly parallel", "thin and nearly parallel"]


@pytest.mark.parametrize("family", FAMILIES)
def test_depth_and_normal_are_those_of_the_nearest_face_of_the_minkowski_difference(family):
    hits = 0
    for a, pose_a, b, pose_b in random_pairs(family):
        differences = (corners(a, pose_a)[:, None] - corners(b, pose_b)).reshape(-1, 3)
        faces = ConvexHull(differences).equations
        depths, hit = -faces[:, 3], collide(a, pose_a, b, pose_b)
        assert (hit is not None) == (depths.min() >= 0)
        if hit:
            hits += 1
            assert hit.depth == pytest.approx(depths.min(), abs=1e-6)
            nearest = faces[depths < depths.min() + 1e-6, :3]
            assert np.linalg.norm(nearest - hit.normal, axis=1).min() < 1e-6
    assert 30 < hits < 150


@pytest.mark.parametrize("family", FAMILIES)
def test_contact_points_of_a_shallow_overlap_lie_in_both_boxes(family):
    """A point is halfway between the surfaces, so at an edge it may be half the depth outside."""
    depth = 1e-5
    for a, pose_a, b, pose_b in random_pairs(family):
        if (deep := collide(a, pose_a, b, pose_b)) and deep.depth > depth:
            pose_b = Pose(pose_b.position + deep.normal * (deep.depth - depth), pose_b.orientation)
            hit = collide(a, pose_a, b, pose_b)
            assert hit.depth == pytest.approx(depth, abs=1e-7)
            assert 1 <= len(hit.points) <= 4
            for point in hit.points:
                assert max(outside(a, pose_a, point), outside(b, pose_b, point)) < depth * 0.51


def test_a_box_on_a_box_touches_at_the_corners_of_their_overlap():
    hit = collide(CUBE, Pose(), CUBE, Pose(position=(0.3, 0.9, -0.4)))
    expected = [(x, 0.45, z) for x in (-0.2, 0.5) for z in (-0.5, 0.1)]
    assert sorted(map(tuple, np.round(hit.points, 12))) == expected


def both_ways(a, pose_a, b, pose_b, depth):
    """Check the depth, and that exchanging the shapes only reverses the normal."""
    hit, reverse = collide(a, pose_a, b, pose_b), collide(b, pose_b, a, pose_a)
    if depth < 0:
        assert (hit, reverse) == (None, None)
        return None
    assert (hit.depth, reverse.depth) == pytest.approx((depth, depth), abs=1e-12)
    assert reverse.normal == pytest.approx(-hit.normal)
    assert np.array(reverse.points) == pytest.approx(np.array(hit.points))
    return hit


def test_a_sphere_against_a_sphere_a_plane_and_a_box():
    chance, ball, box = np.random.default_rng(0), Sphere(radius=0.4), Box(size=(0.6, 1, 1.5))
    for _ in range(150):
        pose, at = random_pose(chance), random_pose(chance)
        between, up = at.position - pose.position, pose.orientation.rotate((0, 1, 0))
        if hit := both_ways(Sphere(radius=0.7), pose, ball, at, 1.1 - between.length()):
            assert hit.normal == pytest.approx(between.normalised())
            assert hit.points[0] == pytest.approx(at.position - hit.normal * (0.4 - hit.depth / 2))
        if hit := both_ways(Plane(), pose, ball, at, 0.4 - between.dot(up)):
            assert hit.normal == pytest.approx(up)
            assert hit.points[0] == pytest.approx(at.position - up * (0.4 - hit.depth / 2))
        if hit := both_ways(box, pose, ball, at, 0.4 - outside(box, pose, at.position)):
            assert outside(box, pose, at.position + hit.normal * hit.depth) == pytest.approx(0.4)


def test_a_box_is_as_deep_in_a_plane_as_its_lowest_corner():
    chance, box = np.random.default_rng(1), Box(size=(0.6, 1, 1.5))
    for _ in range(100):
        pose, at = random_pose(chance), random_pose(chance)
        up = pose.orientation.rotate((0, 1, 0))
        heights = (corners(box, at) - pose.position) @ up
        if hit := both_ways(Plane(), pose, box, at, -heights.min()):
            assert hit.normal == pytest.approx(up)
            middle = corners(box, at)[heights.argmin()] + up * hit.depth / 2
            assert np.linalg.norm(hit.points - middle, axis=1).min() < 1e-12


def test_edge_axes_cross_one_boxs_edges_with_the_others():
    """No face of either cube parts these two, and no cross product of one cube's own edges."""
    a = Pose(orientation=Rotation.from_euler("x", math.pi / 4).as_matrix())
    turn = Quat.from_axis_angle((0, 1, 0), math.pi / 4)
    assert collide(CUBE, a, CUBE, Pose((0, 0, 1.5), turn)) is None
    for side in (-1, 1):
        hit = collide(CUBE, a, CUBE, Pose((0, 0, 1.4 * side), turn))
        assert hit.depth == pytest.approx(math.sqrt(2) - 1.4)
        assert np.array([hit.normal, *hit.points]) == pytest.approx(
            np.outer([1, 0.7], (0, 0, side))
        )


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 2, 3)])
def test_nearly_parallel_edges_give_no_axis(axis):
    hit = collide(CUBE, Pose(), CUBE, Pose((0.99, 0, 0), Quat.from_axis_angle(axis, 1e-9)))
    assert (hit.depth, *hit.normal) == pytest.approx((0.01, 1, 0, 0), abs=2e-9)


@pytest.mark.parametrize("normal", [*np.eye(3), *-np.eye(3)])
def test_cubes_that_exactly_touch_have_depth_0_and_the_face_normal(normal):
    hit = collide(CUBE, Pose(), CUBE, Pose(position=normal))
    assert (hit.depth, hit.normal, len(hit.points)) == (0, tuple(normal), 4)


def test_depth_is_the_way_out_and_not_the_length_of_the_intersection():
    assert collide(Box(size=(10, 99, 99)), Pose((5, 0, 0)), CUBE, Pose((4.5, 0, 0))).depth == 5
    hit = collide(CUBE, Pose(), Box(size=(0.4, 0.4, 0.4)), Pose(position=(0.4, 0.4, 0.4)))
    assert hit.depth == pytest.approx(0.3)


def test_boxes_that_cross_overlap_with_no_corner_inside():
    hit = collide(Box(size=(9, 1, 1)), Pose(), Box(size=(2, 9, 2)), Pose(position=(0, 0, 0.1)))
    assert (hit.depth, *hit.normal) == pytest.approx((1.4, 0, 0, 1))


def test_one_shape_is_reflected_in_the_minkowski_sum():
    """Unreflected, the result would lie about x = 10.5, and miss the origin though they overlap."""
    hull = minkowski_difference(CUBE, Pose((5, 0, 0)), CUBE, Pose((5.5, 0, 0)))
    assert (hull.vertices[:, 0].min(), hull.vertices[:, 0].max()) == (-1.5, 0.5)


def test_two_balls_with_one_centre_have_a_finite_repeatable_normal():
    first, second = (collide(Sphere(radius=1), Pose(), Sphere(radius=2), Pose()) for _ in "ab")
    assert first == second
    assert (first.depth, first.normal.length()) == (3, 1)
