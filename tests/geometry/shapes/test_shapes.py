"""Volume, centre of mass and inertia against sums over a grid, and what each shape refuses."""

import itertools
import math
import pickle

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import qmc

from physics import Box, Capsule, Compound, ConvexHull, Cylinder, Plane, Pose, Sphere, TriangleMesh
from physics.geometry import collide
from tests.geometry.specimens import BOUNDED, HULL, field, rotation_of, to_world, torus

CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
BALL = Sphere(radius=1)
APART = Compound(
    [
        (Compound([(HULL, Pose((0, 0.3, 0), (1, 2, 3, 4)))]), Pose((-0.8, 0, 0), (3, 0, 1, 0))),
        (Capsule(radius=0.25, height=1), Pose((1.2, 0.2, 0.3), (1, 0.4, 0, 0))),
    ]
)


@pytest.mark.parametrize("shape", [BOUNDED["capsule"], BOUNDED["cylinder"], HULL, APART], ids=repr)
def test_mass_properties_match_a_sum_over_points(shape):
    points = qmc.Sobol(3, seed=0).random_base2(20) * 4.4 - 2.2
    inside = points[field(shape, Pose(), points) < 0]
    assert shape.volume == pytest.approx(4.4**3 * len(inside) / len(points), rel=0.01)
    np.testing.assert_allclose(shape.centre_of_mass, inside.mean(axis=0), atol=0.01)
    spread = np.cov(inside.T)
    expected = 3 * (np.trace(spread) * np.eye(3) - spread)
    np.testing.assert_allclose(shape.inertia(3), expected, atol=0.015 * expected.max())


def test_round_shapes_match_integrals_over_their_slices():
    def capsule(y):
        return 0.4**2 - max(abs(y) - 0.65, 0) ** 2

    for shape, squared_radius, end in (
        (Capsule(radius=0.4, height=1.3), capsule, 1.05),
        (Cylinder(radius=0.6, height=0.9), lambda y: 0.36, 0.45),
    ):

        def total(f, r2=squared_radius, end=end):
            return quad(lambda y: math.pi * r2(y) * f(y, r2(y)), -end, end, points=(-0.65, 0.65))[0]

        across, along = total(lambda y, r2: r2 / 4 + y * y), total(lambda y, r2: r2 / 2)
        assert shape.volume == pytest.approx(total(lambda y, r2: 1), rel=1e-12)
        np.testing.assert_allclose(shape.inertia(shape.volume), np.diag([across, along, across]))


def test_a_box_weighs_the_same_however_it_is_modelled():
    box, pose = Box(size=(1, 2, 3)), Pose((50, -20, 7), (1, 2, 3, 4))
    hull = ConvexHull(to_world(pose, CUBE * (1, 2, 3)))
    halves = [(Box(size=(1, 2, 1.5)), Pose(position=(0, 0, z))) for z in (-0.75, 0.75)]
    soup = TriangleMesh(hull.vertices[hull.faces].reshape(-1, 3), np.arange(36).reshape(12, 3))
    turn = rotation_of(pose).as_matrix()
    for shape in (hull, Compound([(Compound(halves), pose)]), soup):
        assert shape.volume == pytest.approx(6, rel=1e-12)
        np.testing.assert_allclose(shape.centre_of_mass, pose.position, rtol=1e-12)
        np.testing.assert_allclose(shape.inertia(5), turn @ box.inertia(5) @ turn.T, atol=1e-12)


def test_a_closed_concave_mesh_has_a_volume_and_an_open_one_has_none():
    ring = torus(96, 64)
    assert ring.volume == pytest.approx(2 * math.pi**2 * 0.4**2, rel=0.003)
    with pytest.raises(ValueError, match="open"):
        _ = TriangleMesh(ring.vertices, ring.faces[1:]).volume


@pytest.mark.parametrize(
    "untidy",
    [
        lambda points: points.tolist(),
        lambda points: points.astype(np.float32),
        lambda points: np.concatenate([points, points, points * 0.5]),
        lambda points: np.asfortranarray(points),
    ],
)
def test_a_hull_takes_points_as_people_have_them(untidy):
    grid = np.array(list(itertools.product(np.linspace(-0.5, 0.5, 4), repeat=3)))
    pose = Pose(orientation=(1, 2, 3, 4))
    hull = ConvexHull(untidy(to_world(pose, grid)))
    assert hull.volume == pytest.approx(1, rel=1e-6)
    hit = collide(Plane(), Pose(), hull, Pose((0, 0.49, 0), pose.orientation.conjugate()))
    assert hit.depth == pytest.approx(0.01, abs=1e-6)
    np.testing.assert_allclose(np.abs(hit.points)[:, [0, 2]], np.full((4, 2), 0.5), atol=1e-3)


def test_a_mesh_takes_duplicate_vertices_empty_triangles_and_either_winding():
    vertices = np.float32([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (1, 0, 1), (0, 0, 0)])
    faces = np.uint16([(0, 1, 2), (0, 3, 4), (0, 0, 1), (0, 5, 2), (0, 1, 2)])
    mesh = TriangleMesh(vertices, faces)
    for x, side in itertools.product((-0.5, 0, 0.5), (-1, 1)):
        hit = collide(mesh, Pose(), BALL, Pose(position=(x, 0.9 * side, 0)))
        assert (hit.normal, hit.depth) == ((0, side, 0), pytest.approx(0.1))


def test_shapes_keep_their_own_copy_and_survive_pickling():
    points, faces = CUBE.copy(), ConvexHull(CUBE).faces
    shapes = [ConvexHull(points), TriangleMesh(points, faces), BOUNDED["compound"]]
    before = [collide(shape, Pose(), BALL, Pose((1.2, 0, 0))) for shape in shapes]
    points *= 2
    faces[:] = 0
    shapes[0].vertices[:] = 0
    copies = pickle.loads(pickle.dumps(shapes))
    assert all(before)
    assert [collide(shape, Pose(), BALL, Pose((1.2, 0, 0))) for shape in copies] == before


def nested(levels, width):
    shape = BALL
    for _ in range(levels):
        shape = Compound([(shape, Pose())] * width)
    return shape


def on_a_sphere(count):
    points = np.random.default_rng(0).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Capsule(radius=0, height=1), ValueError, "radius"),
        (lambda: Cylinder(radius=1, height=math.nan), ValueError, "height"),
        (lambda: ConvexHull([]), ValueError, "points.*at least 4"),
        (lambda: ConvexHull(CUBE[:, :2]), ValueError, "points.*shape"),
        (lambda: ConvexHull(CUBE * (1, math.nan, 1)), ValueError, "points.*NaN"),
        (lambda: ConvexHull(CUBE * 0), ValueError, "one place"),
        (lambda: ConvexHull(CUBE * (1, 0, 0)), ValueError, "one line"),
        (lambda: ConvexHull(CUBE * (1, 0, 1)), ValueError, "one plane.*flat"),
        (lambda: ConvexHull(CUBE * 1e200), ValueError, "points must lie within"),
        (lambda: ConvexHull(on_a_sphere(6000)), ValueError, "5,000 vertices"),
        (lambda: ConvexHull(np.broadcast_to(0.0, (10**9, 3))), ValueError, "limit is 3,000,000"),
        (lambda: TriangleMesh(CUBE, []), ValueError, "faces.*empty"),
        (lambda: TriangleMesh(CUBE, [(0, 1, 8)]), ValueError, r"faces\[0\].*out of range"),
        (lambda: TriangleMesh(CUBE, [(0, 1, -1)]), ValueError, "out of range"),
        (lambda: TriangleMesh(CUBE, [(0, 1, 2.5)]), ValueError, "whole numbers"),
        (lambda: TriangleMesh(CUBE, [(0, 1, 2, 3)]), ValueError, "split polygons"),
        (lambda: TriangleMesh(CUBE, [(0, 1, 2), (0, 1, 2, 3)]), ValueError, "rows differ"),
        (lambda: TriangleMesh(CUBE, None), TypeError, "faces"),
        (lambda: TriangleMesh(CUBE, [(0, 1, 1)]), ValueError, "zero area"),
        (lambda: TriangleMesh(CUBE * math.inf, [(0, 1, 2)]), ValueError, "vertices.*finite"),
        (lambda: TriangleMesh(CUBE, np.broadcast_to(0, (10**9, 3))), ValueError, "1,000,000"),
        (lambda: Compound([]), ValueError, "empty"),
        (lambda: Compound(BALL), TypeError, "pairs"),
        (lambda: Compound([BALL]), TypeError, r"parts\[0\]"),
        (lambda: Compound([(BALL, (0, 0, 0))]), TypeError, "pose"),
        (lambda: Compound([(Plane(), Pose())]), ValueError, "Plane"),
        (lambda: Compound(itertools.repeat((BALL, Pose()))), ValueError, "10,000"),
        (lambda: nested(33, 1), ValueError, "32 deep"),
        (lambda: nested(30, 2), ValueError, "10,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, error, words):
    with pytest.raises(error, match=words):
        make()
