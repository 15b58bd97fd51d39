"""Rays, sliding shapes and overlaps, against distance fields and scipy's hulls."""

import numpy as np
import pytest
from scipy import spatial

from physics import Box, Capsule, ConvexHull, Cylinder, Plane, Pose, Sphere, TriangleMesh
from physics.geometry import bounding_box, overlaps, raycast, shapecast
from tests.geometry.specimens import (
    BOUNDED,
    HULL,
    MESHES,
    SOLIDS,
    corners_of,
    field,
    first_within,
    random_pose,
    ray_distances,
    to_world,
)


def aimed_ray(random, at, scatter=0.6):
    direction = random.normal(size=3)
    direction /= np.linalg.norm(direction)
    target = np.array(at) + random.normal(size=3) * scatter
    return target - direction * random.uniform(0, 4), direction


def slope(shape, pose, point):
    steps = 1e-7 * np.eye(3)
    return (field(shape, pose, point + steps) - field(shape, pose, point - steps)) / 2e-7


@pytest.mark.parametrize("name", SOLIDS)
def test_a_ray_stops_where_the_field_is_first_zero(name):
    random, shape, seen = np.random.default_rng(1), SOLIDS[name], set()
    for _ in range(100):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position, 0.4)
        expected = first_within(shape, pose, origin, direction, 0, 6)
        hit = raycast(shape, pose, origin=origin, direction=direction * 7, max_distance=6)
        seen.add(expected and "hit")
        if expected is None:
            assert hit is None
            continue
        assert hit.distance == pytest.approx(expected, abs=1e-9)
        assert np.allclose(hit.point, origin + expected * direction)
        normal = slope(shape, pose, np.array(hit.point)) if expected else -direction
        assert np.allclose(hit.normal, normal, atol=1e-5)
    assert seen == {None, 0, "hit"}


@pytest.mark.parametrize(
    ("shape", "origin", "direction", "distance"),
    [
        (Cylinder(radius=1, height=2), (0.5, 5, 0), (0, -1, 0), 4),
        (Cylinder(radius=1, height=2), (0.9, 5, 0.9), (0, -1, 0), None),
        (Capsule(radius=1, height=2), (0, 5, 0), (0, -1, 0), 3),
        (Box(size=(2, 2, 2)), (-5, 1, 1), (1, 0, 0), 4),
        (Box(size=(2, 2, 2)), (-5, 1.001, 0), (1, 0, 0), None),
        (Box(size=(2, 2, 2)), (5, 0, 0), (1, 0, 0), None),
        (Plane(), (0, 1, 0), (1, 0, 0), None),
        (Sphere(radius=1e-3), (-1e6, 6e-4, 0), (1, 0, 0), 1e6 - 8e-4),
    ],
)
def test_rays_along_the_axes(shape, origin, direction, distance):
    hit = raycast(shape, Pose(), origin=origin, direction=direction)
    assert (hit and hit.distance) == pytest.approx(distance, abs=1e-9)


@pytest.mark.parametrize("name", sorted(SOLIDS.keys() - {"hull", "compound"}))
def test_a_ball_stops_a_radius_short(name):
    random, shape, hits = np.random.default_rng(2), SOLIDS[name], 0
    for _ in range(60):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position)
        expected = first_within(shape, pose, origin, direction, 0.2, 6)
        if expected == 0:
            continue
        hit = shapecast(Sphere(0.2), Pose(origin), shape, pose, direction=direction, max_distance=6)
        assert (hit and hit.distance) == pytest.approx(expected, abs=1e-7)
        if hit:
            hits += 1
            centre = origin + expected * direction
            assert np.allclose(hit.normal, slope(shape, pose, centre), atol=1e-4)
            assert np.allclose(hit.point, centre - 0.2 * np.array(hit.normal), atol=1e-5)
    assert hits > 8


def entry_into_difference(a, b, direction):
    """When points a, sliding along a direction, meet points b; and the normal out of b."""
    planes = spatial.ConvexHull((b[:, None] - a).reshape(-1, 3)).equations
    rates = planes[:, :3] @ direction
    times = -planes[:, 3] / rates
    entering = np.where(rates < 0, times, -np.inf)
    enter = max(entering.max(), 0)
    return enter if enter <= times[rates > 0].min() else np.inf, planes[entering.argmax(), :3]


BRICK = Box(size=(0.6, 1.2, 0.3))
BRICK_CORNERS = bounding_box(BRICK, Pose()).corners


def test_polytopes_slide_until_the_ray_enters_their_difference():
    random, hits = np.random.default_rng(3), 0
    for _ in range(200):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position)
        start = Pose(origin, random.normal(size=4))
        a, b = to_world(start, BRICK_CORNERS), to_world(pose, HULL.vertices)
        expected, normal = entry_into_difference(a, b, direction)
        assert overlaps(BRICK, start, HULL, pose) == (expected == 0)
        if expected == 0:
            continue
        hit = shapecast(BRICK, start, HULL, pose, direction=direction)
        assert (hit.distance if hit else np.inf) == pytest.approx(expected, abs=1e-7)
        if hit:
            hits += 1
            assert np.allclose(hit.normal, normal, atol=1e-5)
            assert abs(field(HULL, pose, hit.point)) < 1e-6
    assert hits > 50


@pytest.mark.parametrize("name", ["torus", "soup"])
def test_a_box_slides_to_the_nearest_triangle_of_a_mesh(name):
    random, mesh, hits = np.random.default_rng(4), MESHES[name], 0
    for _ in range(10):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position)
        start = Pose(origin - 3 * direction, random.normal(size=4))
        a = to_world(start, BRICK_CORNERS)
        times = [entry_into_difference(a, b, direction)[0] for b in corners_of(mesh, pose)]
        hit = shapecast(BRICK, start, mesh, pose, direction=direction)
        back = shapecast(mesh, pose, BRICK, start, direction=-direction)
        assert (hit.distance if hit else np.inf) == pytest.approx(min(times), abs=1e-7)
        if hit:
            hits += 1
            assert times[hit.part] == pytest.approx(min(times), abs=1e-7)
            assert back.distance == pytest.approx(min(times), abs=1e-7)
    assert hits > 5


@pytest.mark.parametrize("target", SOLIDS)
@pytest.mark.parametrize("mover", BOUNDED)
def test_every_pair_stops_with_one_point_on_both_surfaces(mover, target):
    random, a, b, hits = np.random.default_rng(5), BOUNDED[mover], SOLIDS[target], 0
    for _ in range(25):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position)
        start = Pose(origin - 4 * direction, random.normal(size=4))
        if overlaps(a, start, b, pose):
            continue
        if hit := shapecast(a, start, b, pose, direction=direction):
            hits += 1
            before, end, after = (
                Pose(start.position + direction * (hit.distance + extra), start.orientation)
                for extra in (-1e-4, 0, 1e-4)
            )
            assert abs(field(a, end, hit.point)) < 1e-5
            assert abs(field(b, pose, hit.point)) < 1e-5
            assert not overlaps(a, before, b, pose)
            assert overlaps(a, after, b, pose)
    assert hits > 4


def test_a_shape_that_starts_in_overlap_is_given_the_way_out():
    hit = shapecast(BRICK, Pose((0, 0.5, 0)), Box((9, 0.1, 9)), Pose(), direction=(1, 0, 0))
    assert (hit.distance, hit.normal) == (0, (0, 1, 0))


@pytest.mark.parametrize("name", BOUNDED)
def test_a_shape_slides_past_with_a_hair_to_spare(name):
    shape, floor = BOUNDED[name], Box(size=(50, 2, 50))
    rest = 1 - bounding_box(shape, Pose()).lower.y
    assert overlaps(shape, Pose((0, rest, 0)), floor, Pose())
    assert not shapecast(shape, Pose((-40, rest + 1e-6, 0)), floor, Pose(), direction=(1, 0, 0))


@pytest.mark.parametrize("name", MESHES)
def test_the_hierarchy_finds_the_hit_of_a_plain_loop(name):
    random, mesh, hits = np.random.default_rng(6), MESHES[name], 0
    for _ in range(200):
        pose = random_pose(random)
        origin, direction = aimed_ray(random, pose.position, 1)
        corners = corners_of(mesh, pose)
        expected = ray_distances(corners, origin, direction)
        hit = raycast(mesh, pose, origin=origin, direction=direction)
        assert (hit.distance if hit else np.inf) == pytest.approx(expected.min(), abs=1e-9)
        if hit:
            hits += 1
            p, q, r = corners[hit.part]
            assert hit.part == expected.argmin()
            assert np.allclose(np.array([q - p, r - p]) @ np.array(hit.normal), 0)
            assert hit.normal.dot(direction) < 0
    assert hits > 30


def test_no_ray_slips_between_two_triangles():
    random = np.random.default_rng(7)
    hull = ConvexHull(random.normal(size=(60, 3)) + 100)
    mesh, inside = TriangleMesh(hull.vertices, hull.faces), np.array(hull.centre_of_mass)
    corners = corners_of(mesh)
    for target in [*mesh.vertices, *(corners[:, 0] * 0.3 + corners[:, 1] * 0.7)]:
        hit = raycast(mesh, Pose(), origin=inside, direction=target - inside)
        assert np.allclose(hit.point, target)


@pytest.mark.parametrize("name", [*BOUNDED, "torus"])
def test_a_bounding_box_is_where_planes_would_stop_the_shape(name):
    shape, pose = {**BOUNDED, **MESHES}[name], random_pose(np.random.default_rng(8))
    lower, upper = bounding_box(shape, pose)
    floor, ceiling = Pose((0, -9, 0)), Pose((0, 9, 0), (0, 1, 0, 0))
    down = shapecast(shape, pose, Plane(), floor, direction=(0, -1, 0))
    up = shapecast(shape, pose, Plane(), ceiling, direction=(0, 1, 0))
    assert (lower.y, upper.y) == pytest.approx((down.distance - 9, 9 - up.distance))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"direction": (0, 0, 0)}, "direction must point somewhere"),
        ({"origin": (0, np.nan, 0)}, "origin.y must be a finite number"),
        ({"max_distance": 0}, "max_distance must be greater than 0"),
        ({"max_distance": np.nan}, "max_distance must be a finite number"),
    ],
)
def test_a_bad_ray_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        raycast(BRICK, Pose(), **{"origin": (0, 5, 0), "direction": (0, -1, 0), **change})


def test_planes_cannot_slide_or_meet():
    with pytest.raises(ValueError, match="shape is a Plane"):
        shapecast(Plane(), Pose(), BRICK, Pose(), direction=(0, 1, 0))
    with pytest.raises(ValueError, match="both shapes are planes"):
        overlaps(Plane(), Pose(), Plane(), Pose())
