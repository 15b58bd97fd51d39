"""SAT, GJK, EPA and their manifolds, against scipy's hulls and against distance fields."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, spatial

from physics import Box, Capsule, ConvexHull, Cylinder, Plane, Pose, Quat, Sphere, geometry
from physics.geometry import collide, distance, separating_axis, support
from tests.geometry.specimens import (
    BOUNDED,
    MESHES,
    SOLIDS,
    corners_of,
    field,
    random_pose,
    to_world,
)

CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
CONVEX = {name: shape for name, shape in BOUNDED.items() if name != "compound"}
LYING = Quat.from_axis_angle((1, 0, 0), math.pi / 2)
seeds = given(st.integers(0, 2**32))


def examples(count):
    return settings(max_examples=count, deadline=None, derandomize=True)


def polytope(random):
    """Few vertices go through SAT, and many through EPA."""
    if random.random() < 0.25:
        size = random.uniform(0.3, 2, 3)
        return Box(size=size), CUBE * size
    points = random.normal(size=(random.choice([4, 8, 40]), 3)) * random.uniform(0.1, 0.8, 3)
    return ConvexHull(points), points


def exact_depth(points_a, points_b):
    """From the origin to the nearest face of the hull of all differences. Negative if outside."""
    differences = (points_a[:, None] - points_b).reshape(-1, 3)
    return -spatial.ConvexHull(differences, qhull_options="Q12").equations[:, 3].max()


def check_against_the_oracle(a, points_a, pose_a, b, points_b, pose_b):
    depth = exact_depth(to_world(pose_a, points_a), to_world(pose_b, points_b))
    hit, axis = collide(a, pose_a, b, pose_b), separating_axis(a, pose_a, b, pose_b)
    if depth < -1e-9:
        assert hit is None
        assert 0 < axis.gap <= distance(a, pose_a, b, pose_b).distance + 1e-9
    elif depth > 1e-9:
        assert hit.depth == pytest.approx(depth, abs=1e-6)
        assert -axis.gap == pytest.approx(depth, abs=1e-6)
        moved = to_world(pose_b, points_b) + np.array(hit.normal) * hit.depth
        assert exact_depth(to_world(pose_a, points_a), moved) == pytest.approx(0, abs=1e-6)


@examples(120)
@seeds
def test_polytopes_have_the_exact_depth(seed):
    random = np.random.default_rng(seed)
    first, second = ((*polytope(random), random_pose(random, 0.6)) for _ in "ab")
    check_against_the_oracle(*first, *second)


@examples(80)
@seeds
def test_polytopes_that_are_all_but_aligned_have_the_exact_depth(seed):
    random = np.random.default_rng(seed)
    turns = np.arange(12) * math.pi / 6
    prism = np.array([(math.cos(t) / 2, y, math.sin(t) / 2) for t in turns for y in (-0.5, 0.5)])
    a, b = ((CUBE, prism)[random.integers(2)] for _ in "ab")
    noise = 10.0 ** random.uniform(-16, -5)
    turn = Quat.from_axis_angle(np.eye(3)[random.integers(3)], random.integers(8) * math.pi / 4)
    position = random.integers(-3, 4, 3) / 4 + random.normal(size=3) * noise
    pose = Pose(position, np.array(turn) + random.normal(size=4) * noise)
    check_against_the_oracle(ConvexHull(a), a, Pose(), ConvexHull(b), b, pose)


@pytest.mark.parametrize(("first", "second"), list(itertools.product(SOLIDS, BOUNDED)))
def test_a_gap_joins_both_surfaces_and_none_is_shorter(first, second):
    a, b, random = SOLIDS[first], BOUNDED[second], np.random.default_rng(1)
    for _ in range(6):
        pose_a, pose_b = random_pose(random, 2), random_pose(random, 2)
        gap = distance(a, pose_a, b, pose_b)
        assert (gap.distance > 0) == (collide(a, pose_a, b, pose_b) is None)
        if gap.distance == 0:
            continue
        assert field(a, pose_a, gap.point_a) == pytest.approx(0, abs=1e-4)
        assert field(b, pose_b, gap.point_b) == pytest.approx(0, abs=1e-4)
        assert math.dist(gap.point_a, gap.point_b) == pytest.approx(gap.distance)
        if first in CONVEX and second in CONVEX:  # A slab this wide lies between them.
            slab = support(b, pose_b, -gap.normal) - support(a, pose_a, gap.normal)
            assert slab.dot(gap.normal) == pytest.approx(gap.distance, abs=1e-7)


@pytest.mark.parametrize(
    ("first", "second"), list(itertools.product(CONVEX, ["capsule", "cylinder"]))
)
def test_no_direction_parts_round_shapes_sooner(first, second):
    a, b, random = CONVEX[first], CONVEX[second], np.random.default_rng(2)

    def overlap(direction):
        unit = direction / np.linalg.norm(direction)
        return (support(a, Pose(), unit) - support(b, pose, -unit)).dot(unit)

    for _ in range(3):
        pose = random_pose(random, 0.4)
        hit, reverse = collide(a, Pose(), b, pose), collide(b, pose, a, Pose())
        assert overlap(np.array(hit.normal)) == pytest.approx(hit.depth, abs=1e-7)
        assert reverse.depth == pytest.approx(hit.depth, abs=1e-6)
        start = min([hit.normal, *random.normal(size=(60, 3))], key=lambda d: overlap(np.array(d)))
        assert optimize.minimize(overlap, start, method="Nelder-Mead").fun > hit.depth - 1e-6


@pytest.mark.parametrize("name", BOUNDED)
def test_a_support_point_is_on_the_surface_and_nothing_lies_beyond(name):
    shape, random = BOUNDED[name], np.random.default_rng(3)
    pose, points = random_pose(random, 0.3), random.uniform(-2, 2, (50_000, 3))
    inside = points[field(shape, pose, points) < 0]
    for direction in random.normal(size=(10, 3)):
        point = support(shape, pose, direction)
        assert field(shape, pose, point) == pytest.approx(0, abs=1e-12)
        assert (inside @ direction).max() < point.dot(direction)


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_gives_its_deepest_triangle(name):
    mesh, box, random = MESHES[name], BOUNDED["box"], np.random.default_rng(4)
    for _ in range(2):
        pose = random_pose(random, 0.6)
        depth = max(exact_depth(each, to_world(pose, CUBE * box.size)) for each in corners_of(mesh))
        assert collide(mesh, Pose(), box, pose).depth == pytest.approx(depth, abs=1e-6)


@pytest.mark.parametrize(
    "floor", [Plane(), Box(size=(9, 2, 9)), Cylinder(4, 2), ConvexHull(CUBE * (9, 2, 9))], ids=repr
)
@pytest.mark.parametrize(
    ("shape", "orientation", "height", "count", "reach"),
    [
        (Capsule(radius=0.3, height=2), LYING, 0.3, 2, 1),
        (Cylinder(radius=0.3, height=2), LYING, 0.3, 2, 1),
        (Cylinder(radius=0.3, height=2), Quat(), 1, 4, 0.3),
        (ConvexHull(CUBE), Quat(), 0.5, 4, math.sqrt(0.5)),
    ],
)
def test_a_resting_shape_touches_at_its_extremes(floor, shape, orientation, height, count, reach):
    top = 0 if isinstance(floor, Plane) else 1
    hit = collide(floor, Pose(), shape, Pose((0, top + height - 0.01, 0), orientation))
    assert (hit.normal, hit.depth) == (pytest.approx((0, 1, 0)), pytest.approx(0.01))
    np.testing.assert_allclose([math.hypot(x, z) for x, _, z in hit.points], [reach] * count)


@pytest.mark.parametrize("shape", [Capsule(0.5, 2), Cylinder(0.5, 2)], ids=repr)
def test_parallel_rods_touch_along_their_shared_length(shape):
    hit = collide(shape, Pose(), shape, Pose(position=(0.99, 0.5, 0)))
    np.testing.assert_allclose(
        sorted(hit.points, key=lambda p: p.y), [(0.495, -0.5, 0), (0.495, 1, 0)], atol=1e-9
    )


@pytest.mark.parametrize(
    ("shape", "depth"), [(Capsule(0.3, 2), 0.6), (Cylinder(0.3, 2), 0.6), (ConvexHull(CUBE), 1)]
)
def test_a_shape_in_its_own_place_has_a_way_out(shape, depth):
    hit = collide(shape, Pose(), shape, Pose())
    assert (hit.depth, hit.normal.length()) == pytest.approx((depth, 1))


def test_hulls_that_just_touch_have_no_depth_and_the_face_normal():
    hit = collide(ConvexHull(CUBE), Pose(), ConvexHull(CUBE), Pose(position=(0.2, 1, 0.1)))
    assert (hit.depth, hit.normal, len(hit.points)) == (0, (0, 1, 0), 4)


def test_pruning_leaves_few_pairs_of_edges_and_the_last_axis_saves_the_rest():
    hull = ConvexHull(np.random.default_rng(6).normal(size=(60, 3)))
    edges, pose = len(hull.faces) * 3 // 2, Pose((0.5, 0, 0), (1, 2, 3, 4))
    assert separating_axis(hull, Pose(), hull, pose).axes_tried < edges * edges / 10
    far, later = Pose((6, 1, 0), (1, 2, 3, 4)), Pose((6.01, 1, 0), (1, 2, 3, 4))
    last = separating_axis(hull, Pose(), hull, far)
    assert separating_axis(hull, Pose(), hull, later, first=last.normal).axes_tried == 1
    assert separating_axis(hull, Pose(), hull, later, first=-last.normal).gap > 0


@examples(15)
@seeds
def test_minkowski_hulls_add_supports(seed):
    random = np.random.default_rng(seed)
    (a, points_a), (b, points_b) = polytope(random), polytope(random)
    pair, direction = (a, random_pose(random), b, random_pose(random)), random.normal(size=3)
    of_a, of_b = to_world(pair[1], points_a) @ direction, to_world(pair[3], points_b) @ direction
    total, difference = geometry.minkowski_sum(*pair), geometry.minkowski_difference(*pair)
    assert (total.vertices @ direction).max() == pytest.approx(of_a.max() + of_b.max())
    assert (difference.vertices @ direction).max() == pytest.approx(of_a.max() - of_b.min())
    assert (field(difference, Pose(), (0, 0, 0)) < 0) == (collide(*pair) is not None)


def test_wrong_shapes_are_refused():
    with pytest.raises(TypeError, match="shape_b must be a Box or a ConvexHull"):
        geometry.minkowski_sum(BOUNDED["box"], Pose(), Sphere(radius=1), Pose())
    with pytest.raises(ValueError, match="endless"):
        support(Plane(), Pose(), (0, 1, 0))
    with pytest.raises(ValueError, match="both planes"):
        distance(Plane(), Pose(), Plane(), Pose())
