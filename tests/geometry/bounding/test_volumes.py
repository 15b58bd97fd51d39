"""Each bounding volume holds its points, is snug, and never misses a true hit."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, spatial

from physics.geometry import AABB, KDOP, OBB, BoundingCylinder, BoundingHull, BoundingSphere
from tests.geometry.specimens import random_pose, to_world

FITS = {
    "sphere": BoundingSphere.around,
    "cylinder": BoundingCylinder.around,
    "aabb": AABB.around,
    "aabb from obb": lambda points: OBB.around(points).aabb(),
    "rotation-proof": lambda points: AABB.rotation_proof(points, pivot=np.mean(points, axis=0)),
    "obb": OBB.around,
    **{f"{k}-dop": partial(KDOP.around, k=k) for k in (6, 14, 18, 26)},
}
EVERY = {**FITS, "hull": BoundingHull.around}


def cloud(random, spread=1.0):
    return to_world(random_pose(random, spread), random.normal(size=(12, 3)) * (0.7, 0.3, 0.15))


def hulls_meet(a, b):
    return spatial.ConvexHull((a[:, None] - b).reshape(-1, 3)).equations[:, 3].max() <= 0


@pytest.mark.parametrize("name", EVERY)
def test_no_true_hit_is_missed_and_some_misses_are_seen(name):
    random, fit = np.random.default_rng(1), EVERY[name]
    pairs = [(cloud(random, spread), cloud(random, spread)) for spread in np.linspace(0, 2.5, 50)]
    truth = np.array([hulls_meet(a, b) for a, b in pairs])
    said = np.array([fit(a).overlaps(fit(b)) for a, b in pairs])
    assert truth.sum() > 5
    assert said[truth].all()
    assert not said.all()
    assert name != "hull" or (said == truth).all()


# Few values, so that points often repeat, or lie on a line, a plane or a sphere.
clouds = st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=1, max_size=9)


@pytest.mark.parametrize("name", FITS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(clouds, st.sampled_from([1e-6, 0.1, 1e5]), st.sampled_from([0, 1000]))
def test_even_a_degenerate_cloud_touches_each_of_its_points(name, rows, scale, away):
    points, fit = (np.array(rows) + away) * scale, FITS[name]
    volume = fit(points)
    assert np.isfinite(volume.volume)
    assert all(volume.overlaps(fit([point])) for point in points)
    assert not volume.overlaps(fit([points[0] + 30 * scale]))


@pytest.mark.parametrize("seed", range(12))
def test_no_ball_is_smaller(seed):
    """A ball is the smallest just when its centre is in the hull of the points on its surface."""
    random = np.random.default_rng(seed)
    points = random.normal(size=(int(random.integers(2, 400)), 3))
    if seed % 3 == 0:
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    ball, can = BoundingSphere.around(points), BoundingCylinder.around(points)
    for offsets, radius in (
        (points - np.array(ball.centre), ball.radius),
        ((points - np.array(can.centre))[:, ::2], can.radius),
    ):
        distances = np.linalg.norm(offsets, axis=1)
        assert distances.max() == pytest.approx(radius, rel=1e-12)
        on = offsets[distances > radius * (1 - 1e-9)]
        wanted = np.r_[np.zeros(on.shape[1]), 1]
        assert optimize.nnls(np.vstack([on.T, np.ones(len(on))]), wanted)[1] < 1e-8
    assert can.height == pytest.approx(np.ptp(points[:, 1]))


@pytest.mark.parametrize("size", [(1, 1, 1), (1, 2, 3), (1, 1, 0), (0, 0, 4)])
def test_an_obb_finds_a_turned_box(size):
    random = np.random.default_rng(2)
    corners = OBB((0, 0, 0), size, (1, 0, 0, 0)).corners
    inside = random.uniform(0, 0.5, (30, 3)) * size
    box = OBB.around(to_world(random_pose(random), np.vstack([corners, inside])))
    assert sorted(box.size) == pytest.approx(sorted(size), abs=1e-9)


def test_obbs_overlap_just_when_their_corners_hulls_do():
    random = np.random.default_rng(3)
    rod = OBB((0.2, 0, 0), (2, 0.5, 0.3), (1, 0, 1, 0))
    pairs = [(rod.moved(random_pose(random, 0.7)), rod) for _ in range(200)]
    said = [a.overlaps(b) for a, b in pairs]
    assert said == [hulls_meet(a.corners, b.corners) for a, b in pairs]
    assert 40 < sum(said) < 160


def test_the_three_aabbs_of_a_turning_cloud():
    random = np.random.default_rng(4)
    points = cloud(random)
    box, proof = OBB.around(points), AABB.rotation_proof(points)
    for _ in range(20):
        pose = random_pose(random, 0)
        tight, loose = AABB.around(to_world(pose, points)), box.moved(pose).aabb()
        assert loose.contains(tight)
        assert proof.contains(tight)
        assert np.allclose(loose, AABB.around(to_world(pose, box.corners)))
    assert proof.volume == pytest.approx((2 * np.linalg.norm(points, axis=1).max()) ** 3)


def test_two_aabbs_that_cross_overlap_with_no_corner_inside():
    assert AABB.around([(-5, -1, -1), (5, 1, 1)]).overlaps(AABB.around([(-1, -5, -2), (1, 5, 2)]))


@pytest.mark.parametrize("k", [6, 14, 18, 26])
def test_a_kdop_is_the_intersection_of_its_half_spaces(k):
    points = cloud(np.random.default_rng(k))
    dop = KDOP.around(points, k=k)
    normals = np.vstack([dop.directions, -dop.directions])
    planes = np.c_[normals, -(points @ normals.T).max(axis=0)]
    expected = spatial.HalfspaceIntersection(planes, points.mean(axis=0)).intersections
    assert len(normals) == k
    assert dop.volume == pytest.approx(spatial.ConvexHull(expected).volume)
    assert len(dop.corners) == len(np.unique(expected.round(9), axis=0))


@pytest.mark.parametrize("name", sorted(EVERY.keys() - {"rotation-proof"}))
def test_bad_points_are_named(name):
    with pytest.raises(ValueError, match="points must have at least"):
        EVERY[name]([])
    with pytest.raises(ValueError, match="points must hold finite"):
        EVERY[name](np.full((5, 3), np.nan))


def test_other_mistakes_are_named():
    point = [(0, 0, 0)]
    with pytest.raises(ValueError, match="k must be 6, 14, 18 or 26"):
        KDOP.around(point, k=8)
    with pytest.raises(ValueError, match="other must be fitted with k=18"):
        KDOP.around(point).overlaps(KDOP.around(point, k=6))
    with pytest.raises(TypeError, match=r"other must be something like OBB\.around"):
        OBB.around(point).overlaps(BoundingSphere.around(point))
    with pytest.raises(ValueError, match="radius must be 0 or more"):
        BoundingSphere((0, 0, 0), -1)
    with pytest.raises(ValueError, match="size must be 0 or more"):
        OBB((0, 0, 0), (1, -1, 1), (1, 0, 0, 0))
