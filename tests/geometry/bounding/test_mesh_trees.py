"""The hierarchy and the BSP tree, against loops over every triangle."""

from functools import cache

import numpy as np
import pytest

from physics import ConvexHull, Pose, TriangleMesh
from physics.geometry import BSPTree, Hierarchy, raycast
from tests.geometry.specimens import MESHES, corners_of, random_pose, ray_distances, soup, terrain


def pierced(edges_of, faces):
    """[i, j]: an edge of triangle i goes through triangle j."""
    sides = np.roll(edges_of, 1, axis=1) - edges_of
    return np.array(
        [
            np.min([ray_distances(faces, *ray) for ray in zip(c, s, strict=True)], axis=0) <= 1
            for c, s in zip(edges_of, sides, strict=True)
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_two_meshes_touch_where_an_edge_goes_through_a_face(seed):
    random, a, b = np.random.default_rng(seed), MESHES["torus"], soup(25, seed)
    pose_a, pose_b = random_pose(random, 0.3 * seed), random_pose(random, 0.3 * seed)
    of_a, of_b = corners_of(a, pose_a), corners_of(b, pose_b)
    crossing = pierced(of_a, of_b) | pierced(of_b, of_a).T
    crossing[:, 3] = False  # It has no area.
    for depth in (None, 0, 2, 5):
        tree_a, tree_b = Hierarchy(a, max_depth=depth), Hierarchy(b, max_depth=depth)
        assert np.array_equal(tree_a.touching(pose_a, tree_b, pose_b), np.argwhere(crossing))
        assert tree_a.overlaps(pose_a, tree_b, pose_b) == crossing.any()
        assert tree_a.overlaps(pose_a, tree_b, pose_b, exact=False) >= crossing.any()


def test_a_ring_within_a_ring_fools_only_the_boxes_of_a_shallow_tree():
    ring = MESHES["torus"]
    inside = Hierarchy(TriangleMesh(ring.vertices * 0.1, ring.faces))
    trees = [Hierarchy(ring, max_depth=depth) for depth in (0, None)]
    assert [t.overlaps(Pose(), inside, Pose(), exact=False) for t in trees] == [True, False]
    assert not any(tree.overlaps(Pose(), inside, Pose()) for tree in trees)


def test_triangles_in_one_plane_touch_even_at_a_corner():
    floor = terrain(40, roughness=0)
    tree, faces = Hierarchy(floor), floor.faces
    uses = np.zeros((len(faces), len(floor.vertices)), np.float32)
    np.put_along_axis(uses, faces, 1, axis=1)
    assert np.array_equal(tree.touching(Pose(), tree, Pose()), np.argwhere(uses @ uses.T))
    assert not tree.overlaps(Pose(), tree, Pose((0, 1e-6, 0)))


def test_each_level_holds_every_triangle():
    mesh = MESHES["torus"]
    tree, corners = Hierarchy(mesh), corners_of(mesh)[:, None]
    for depth in range(tree.depth + 1):
        lower, upper = tree.boxes(depth)[:, :, None].swapaxes(0, 1)
        assert len(lower) <= 2**depth
        assert ((lower <= corners) & (corners <= upper)).all(axis=(2, 3)).any(axis=1).all()
        assert np.array_equal(Hierarchy(mesh, max_depth=depth).boxes(99), tree.boxes(depth))
    assert len(tree.boxes(tree.depth)) == len(mesh.faces)


@cache
def bsp(name):
    return BSPTree(MESHES[name])


def area(polygon):
    arms = np.array(polygon) - np.array(polygon[0])
    return np.linalg.norm(np.cross(arms[:-1], arms[1:]).sum(axis=0)) / 2


@pytest.mark.parametrize("name", MESHES)
def test_splitting_keeps_each_triangle_whole_and_on_its_side(name):
    nodes, corners = bsp(name).nodes, corners_of(MESHES[name])
    areas, waiting = np.zeros(len(corners)), [(0, [])]
    while waiting:
        index, planes = waiting.pop()
        node = nodes[index]
        plane = np.array([*node.normal, -node.offset])
        for polygon, triangle in zip(node.polygons, node.triangles, strict=True):
            areas[triangle] += area(polygon)
            points = np.c_[np.array(polygon), np.ones(len(polygon))]
            assert (points @ np.transpose([plane, -plane, *planes]) > -1e-8).all()
        for child, side in ((node.front, plane), (node.back, -plane)):
            waiting += [] if child is None else [(child, [*planes, side])]
    assert areas == pytest.approx([area(triangle) for triangle in corners])


@pytest.mark.parametrize("name", MESHES)
def test_the_bsp_tree_finds_the_same_ray_hits(name):
    random, mesh, hits = np.random.default_rng(1), MESHES[name], 0
    for _ in range(200):
        origin, direction = random.normal(size=3), random.normal(size=3)
        direction /= np.linalg.norm(direction)
        expected = ray_distances(corners_of(mesh), origin, direction)
        hit = bsp(name).raycast(origin=origin, direction=direction, max_distance=2)
        other = raycast(mesh, Pose(), origin=origin, direction=direction, max_distance=2)
        assert (hit is not None) == (other is not None) == (expected.min() <= 2)
        if hit:
            hits += 1
            assert hit.part == other.part == expected.argmin()
            assert hit.distance == pytest.approx(expected.min(), abs=1e-9)
            assert np.allclose(hit.normal, other.normal)
    assert hits > 20


def test_rays_through_the_vertices_where_planes_meet():
    for x, y, z in MESHES["terrain"].vertices:
        hit = bsp("terrain").raycast(origin=(x, 3, z), direction=(0, -1, 0))
        assert hit.distance == pytest.approx(3 - y)


def test_a_point_is_solid_when_a_ray_from_it_crosses_an_odd_number_of_faces():
    points = np.random.default_rng(2).uniform(-1, 1, (400, 3)) * (1.5, 0.5, 1.5)
    corners, direction = corners_of(MESHES["torus"]), np.array([0.3, 0.5, 0.7])
    expected = [np.isfinite(ray_distances(corners, p, direction)).sum() % 2 == 1 for p in points]
    assert [bsp("torus").contains(point) for point in points] == expected
    assert 50 < sum(expected) < 350


def distances_to(corners, point):
    sides = np.roll(corners, -1, axis=1) - corners
    with np.errstate(invalid="ignore"):
        along = np.clip(((point - corners) * sides).sum(2) / (sides * sides).sum(2), 0, 1)
        to_edges = np.linalg.norm(corners + along[..., None] * sides - point, axis=2).min(axis=1)
        normals = np.cross(sides[:, 0], sides[:, 1])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    over = (np.einsum("tci,ti->tc", np.cross(sides, point - corners), normals) >= 0).all(axis=1)
    return np.where(over, abs(((point - corners[:, 0]) * normals).sum(1)), to_edges)


@pytest.mark.parametrize("name", MESHES)
def test_a_ball_touches_the_triangles_within_its_radius(name):
    random, touched = np.random.default_rng(3), 0
    for _ in range(60):
        centre, radius = random.normal(size=3) * 0.7, random.uniform(0, 0.8)
        expected = np.flatnonzero(distances_to(corners_of(MESHES[name]), centre) <= radius)
        assert bsp(name).touching_sphere(centre, radius) == tuple(expected)
        touched += len(expected)
    assert touched > 60


def test_the_weight_trades_splits_against_depth():
    balanced, sparing = (BSPTree(soup(120), split_weight=weight) for weight in (0, 1))
    assert sparing.splits < balanced.splits
    assert balanced.depth < sparing.depth


def test_a_convex_mesh_makes_a_chain_deeper_than_python_could_recurse():
    points = np.random.default_rng(4).normal(size=(600, 3))
    ball = ConvexHull(points / np.linalg.norm(points, axis=1, keepdims=True))
    tree = BSPTree(TriangleMesh(ball.vertices, ball.faces))
    assert (tree.depth, tree.splits) == (len(ball.faces) - 1, 0)
    assert tree.contains((0, 0, 0))
    assert tree.raycast(origin=(0, 0, 0), direction=(1, 2, 3)).distance == pytest.approx(1, 0.05)


def test_a_tangle_is_refused_at_the_limit_of_splits(monkeypatch):
    needed = bsp("soup").splits
    monkeypatch.setattr("physics.geometry.bounding.bsp.MAX_SPLITS", needed)
    assert BSPTree(MESHES["soup"]).splits == needed
    monkeypatch.setattr("physics.geometry.bounding.bsp.MAX_SPLITS", needed - 1)
    with pytest.raises(ValueError, match="mesh needs more than"):
        BSPTree(MESHES["soup"])


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="limit is 20,000"):
        BSPTree(terrain(101))
    with pytest.raises(ValueError, match="split_weight must be between 0 and 1"):
        BSPTree(MESHES["floor"], split_weight=2)
    with pytest.raises(TypeError, match="mesh must be something like TriangleMesh"):
        Hierarchy([(0, 0, 0)])
    with pytest.raises(ValueError, match="max_depth must be at least 0"):
        Hierarchy(MESHES["floor"], max_depth=-1)
    with pytest.raises(ValueError, match="direction must point somewhere"):
        bsp("floor").raycast(origin=(0, 1, 0), direction=(0, 0, 0))
