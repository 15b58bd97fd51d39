"""Every shape as triangles. To draw a new shape, add a case to `mesh_of`; nothing else changes."""

import functools
import itertools
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from physics import Box, Capsule, Compound, ConvexHull, Cylinder, Plane, Sphere, TriangleMesh

Array = NDArray[Any]

_SPHERE_DIVISIONS, _LOW_DETAIL_SPHERE_DIVISIONS = 12, 5  # along each edge of an octant
_MARKING = 0.45  # how much paler every other octant of a ball is
_SIDES = 40  # of a cylinder
_HULL_CREASE, _MESH_CREASE = np.cos(np.radians([5, 30]))  # a sharper bend than this is outlined


@dataclass(frozen=True, eq=False)
class Mesh:
    """Separate triangles, each anticlockwise as seen from outside."""

    corners: Array  # (triangles, 3, 3)
    normals: Array  # (triangles, 3, 3), at the corners
    markings: Array  # (triangles,), from 0 for the body's colour to 1 for white
    creases: Array  # (triangles, 3), whether the edge opposite each corner is outlined
    infinite: bool = False  # a plane: stretched to the horizon, drawn with a grid, casts no shadow
    low_detail: "Mesh | None" = None  # fewer triangles, for when the body is small on the screen


@dataclass(frozen=True)
class Instances:
    """The copies of a mesh in one frame, a row for each."""

    mesh: Mesh
    positions: Array
    orientations: Array
    scales: Array
    colours: Array
    opacities: Array

    def only(self, wanted: Array) -> "Instances":
        columns = self.positions, self.orientations, self.scales, self.colours, self.opacities
        return Instances(self.mesh, *(column[wanted] for column in columns))


_MESH_CACHE: WeakKeyDictionary[object, Mesh] = WeakKeyDictionary()


def mesh_of(shape: object) -> tuple[Mesh, tuple[float, ...]]:
    """The shape's mesh and its scale along each axis. Bodies that share a mesh are drawn as one."""
    match shape:
        case Sphere():
            return _unit_ball(), (shape.radius,) * 3
        case Box():
            return _unit_cube(), tuple(shape.size)
        case Plane():
            return _unit_square(), (1.0, 1.0, 1.0)
        case Cylinder():
            return cylinder_mesh(_SIDES), (shape.radius, shape.height, shape.radius)
        case Capsule():
            return _capsule(shape.height / shape.radius), (shape.radius,) * 3
        case ConvexHull() | Compound() | TriangleMesh():
            if shape not in _MESH_CACHE:
                _MESH_CACHE[shape] = _model(shape)
            return _MESH_CACHE[shape], (1.0, 1.0, 1.0)
    raise TypeError(f"the viewer cannot draw a {type(shape).__name__}")


def _face_normals(corners: Array) -> Array:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


def of_quadrilaterals(quadrilaterals: Array, *, infinite: bool = False) -> Mesh:
    """Flat faces, each cut in two along a diagonal that is not outlined."""
    corners = quadrilaterals[:, [[0, 1, 2], [2, 3, 0]]].reshape(-1, 3, 3)
    return Mesh(
        corners=corners,
        normals=np.repeat(_face_normals(corners)[:, None], 3, axis=1),
        markings=np.zeros(len(corners)),
        creases=np.tile([not infinite, False, not infinite], (len(corners), 1)),
        infinite=infinite,
    )


_SQUARE = np.array([(-1.0, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)])  # faces up


@functools.cache
def _unit_square() -> Mesh:
    return of_quadrilaterals(_SQUARE[None], infinite=True)


@functools.cache
def _unit_cube() -> Mesh:
    top = (_SQUARE + np.array([0, 1, 0])) / 2
    bottom = -top[::-1]
    faces = [np.roll(face, shift, axis=1) for face in (top, bottom) for shift in range(3)]
    return of_quadrilaterals(np.array(faces))


@functools.cache
def _unit_ball() -> Mesh:
    return replace(ball_mesh(_SPHERE_DIVISIONS), low_detail=ball_mesh(_LOW_DETAIL_SPHERE_DIVISIONS))


def ball_mesh(n: int) -> Mesh:
    """A subdivided octahedron. Its octants alternate in colour, to show spin about any axis."""
    cells = list(itertools.product(range(n), repeat=2))
    upright = [[(i, j), (i + 1, j), (i, j + 1)] for i, j in cells if i + j < n]
    inverted = [[(i + 1, j), (i + 1, j + 1), (i, j + 1)] for i, j in cells if i + j < n - 1]
    steps = np.array([[(i, j, n - i - j) for i, j in each] for each in upright + inverted])
    octant = np.sin(steps * np.pi / (2 * n))  # the sine spaces the corners evenly along the arcs
    octant /= np.linalg.norm(octant, axis=2, keepdims=True)

    octants, markings = [], []
    for signs in itertools.product((1, -1), repeat=3):
        mirrored = np.prod(signs) < 0
        octants.append((octant[:, ::-1] if mirrored else octant) * signs)
        markings.append(np.full(len(octant), _MARKING * mirrored))
    corners = np.concatenate(octants)
    return Mesh(corners, corners, np.concatenate(markings), np.zeros((len(corners), 3), bool))


def _joined(meshes: list[Mesh]) -> Mesh:
    columns = ("corners", "normals", "markings", "creases")
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(mesh, name) for mesh in meshes]) for name in columns
    }
    return Mesh(**joined)


def _tube(sides: int, height: float, *, rims: bool) -> Mesh:
    """Of radius 1. Its quarters alternate in colour, which shows it roll."""
    angles = np.arange(sides + 1) * 2 * np.pi / sides
    ring = np.stack([np.sin(angles), np.zeros(sides + 1), np.cos(angles)], axis=1)
    low, high = ring - (0, height / 2, 0), ring + np.array([0, height / 2, 0])
    corners = of_quadrilaterals(np.stack([low[:-1], low[1:], high[1:], high[:-1]], axis=1)).corners
    quarters = np.arange(2 * sides) * 2 // sides
    creases = np.tile([False, False, rims], (len(corners), 1))
    return Mesh(corners, corners * (1, 0, 1), _MARKING * (quarters % 2), creases)


@functools.cache
def cylinder_mesh(sides: int) -> Mesh:
    """Each triangle of the tube has one edge on a rim, and a slice of the cap joins it there."""
    tube = _tube(sides, 1.0, rims=True)
    middles = tube.corners[:, 0] * (0, 1, 0)
    slices = np.stack([tube.corners[:, 1], tube.corners[:, 0], middles], axis=1)
    normals = np.repeat(2 * middles[:, None], 3, axis=1)
    return _joined([tube, replace(tube, corners=slices, normals=normals)])


@functools.lru_cache(maxsize=256)
def _capsule(height: float) -> Mesh:
    """Of radius 1: a ball cut at its equator, with a tube between the halves."""

    def with_divisions(n: int) -> Mesh:
        ball = ball_mesh(n)
        lift = np.sign(ball.corners[:, :, 1].sum(axis=1))[:, None, None] * (0, height / 2, 0)
        return _joined(
            [replace(ball, corners=ball.corners + lift), _tube(4 * n, height, rims=False)]
        )

    low_detail = with_divisions(_LOW_DETAIL_SPHERE_DIVISIONS)
    return replace(with_divisions(_SPHERE_DIVISIONS), low_detail=low_detail)


def _faceted(corners: Array, crease: float) -> Mesh:
    """Flat triangles. An edge is outlined on a border, or where the surface bends sharply."""
    sides = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners = corners[np.linalg.norm(sides, axis=1) > 0]
    normals = np.repeat(_face_normals(corners), 3, axis=0)
    vertices = np.unique(corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)[1].reshape(
        -1, 3
    )
    ends = np.sort([np.roll(vertices, 1, axis=1), np.roll(vertices, 2, axis=1)], axis=0)
    edges = (ends[0] * vertices.size + ends[1]).ravel()
    order = np.argsort(edges)
    first, second = order[:-1], order[1:]
    coplanar = abs((normals[first] * normals[second]).sum(axis=1)) > crease
    smooth = coplanar & (edges[first] == edges[second])
    creases = np.ones(len(edges), bool)
    creases[first[smooth]] = creases[second[smooth]] = False
    return Mesh(corners, normals.reshape(-1, 3, 3), np.zeros(len(corners)), creases.reshape(-1, 3))


def _model(shape: ConvexHull | Compound | TriangleMesh) -> Mesh:
    if isinstance(shape, ConvexHull):
        return _faceted(shape.vertices[shape.faces], _HULL_CREASE)
    if isinstance(shape, TriangleMesh):  # It has no inside, so both sides are drawn.
        front = _faceted(shape.vertices[shape.faces], _MESH_CREASE)
        back = Mesh(front.corners[:, ::-1], -front.normals, front.markings, front.creases[:, ::-1])
        return _joined([front, back])
    placed = []
    for part, pose in shape.parts:
        (mesh, scale), rotation = mesh_of(part), np.array(pose.orientation.to_matrix()).T
        corners = mesh.corners * scale @ rotation + np.array(pose.position)
        placed.append(replace(mesh, corners=corners, normals=mesh.normals @ rotation))
    return _joined(placed)
