"""The convex hull of a set of points: its vertices, faces and edges, and its mass properties."""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics._compile import Table
from physics.geometry.shapes.convex import Feature, FeatureRanges
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3, perpendicular

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

MAX_VERTICES = 5_000
# A fraction of the hull's longest side. A set of points that is no thicker than this is flat,
# because single-precision input has rounding errors of this size.
FLATNESS_TOLERANCE = 1e-6
# A fraction of the hull's longest side. Vertices this close to a face's plane belong to the face. A
# face that rounding has bent slightly then still supports a body over its whole area.
COPLANAR_TOLERANCE = 1e-4
# A face with more vertices is approximated, for contacts, by those that cover it best.
MAX_FACE_VERTICES = 32


class Polytope(NamedTuple):
    vertices: Floats
    triangles: Indices
    """Anticlockwise from outside."""
    features: Table[Feature]
    rows: FeatureRanges


def convex_hull(points: Floats) -> Polytope:
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and seldom needed.

    # Qhull's tolerances grow with the coordinates, so a small hull far from the origin would lose
    # detail.
    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    size = float(np.ptp(centred, axis=0).max())
    _refuse_flat(centred, size)
    try:  # TA stops the work after so many vertices; Q12 accepts nearly coincident points.
        hull = ConvexHull(centred / size, qhull_options=f"Qt Q12 TA{MAX_VERTICES}")
    except QhullError as error:
        raise ValueError("points are too nearly degenerate for a hull; round them") from error
    if len(hull.vertices) > MAX_VERTICES:
        raise ValueError(
            f"points have a hull of more than {MAX_VERTICES:,} vertices, which is the limit; "
            "use a sample of them"
        )
    kept = np.sort(hull.vertices)
    vertices, triangles = points[kept], np.searchsorted(kept, hull.simplices)
    normals = hull.equations[:, :3] + 0.0
    features, rows = _features(vertices, triangles, normals, hull.neighbors.astype(np.int64), size)
    p, q, r = vertices[triangles.T]
    inward = np.einsum("ij,ij->i", np.cross(q - p, r - p), normals) < 0
    triangles[inward] = triangles[inward, ::-1]
    return Polytope(vertices, triangles, features, rows)


def _refuse_flat(points: Floats, size: float) -> None:
    spread = points - points.mean(axis=0)
    directions = np.linalg.eigh(spread.T @ spread)[1]
    dimensions = int((np.ptp(spread @ directions, axis=0) > FLATNESS_TOLERANCE * size).sum())
    if dimensions < 3:
        where = ("at one place", "on one line", "in one plane")[dimensions]
        raise ValueError(
            f"points all lie {where}, so their hull is flat and has no volume; "
            "give it some thickness, or use a TriangleMesh for a surface"
        )


def _features(
    vertices: Floats, triangles: Indices, normals: Floats, neighbours: Indices, size: float
) -> tuple[Table[Feature], FeatureRanges]:
    """Merge coplanar triangles into faces. Qhull gives such triangles exactly the same normal."""
    faces = np.sort(np.unique(normals, axis=0, return_index=True)[1])
    anchors = vertices[triangles[faces, 0]]
    tolerance = COPLANAR_TOLERANCE * size
    polygons = [
        _face_polygon(vertices[(vertices - anchor) @ normal > -tolerance], normal, tolerance)
        for anchor, normal in zip(anchors, normals[faces], strict=True)
    ]
    counts = np.array([len(polygon) for polygon in polygons])
    is_edge = (normals[neighbours] != normals[:, None]).any(axis=2)
    triangle, opposite = np.nonzero(is_edge & (neighbours > np.arange(len(triangles))[:, None]))
    start, end = (vertices[triangles[triangle, (opposite + offset) % 3]] for offset in (1, 2))

    rows = FeatureRanges(*np.cumsum([0, len(vertices), len(faces), len(start)]).tolist())
    features = Table(Feature, rows.polygons + int(counts.sum()))
    features.array["point"] = np.concatenate([vertices, anchors, start, *polygons])
    of_faces, of_edges = np.split(features.array, rows[1:])[1:3]
    of_faces["normal"], of_faces["vertex_count"] = normals[faces], counts
    of_faces["polygon_start"] = rows.polygons + np.cumsum(counts) - counts
    of_edges["normal"], of_edges["end"] = normals[triangle], end
    of_edges["other_normal"] = normals[neighbours[triangle, opposite]]
    return features, rows


def _face_polygon(points: Floats, normal: Floats, tolerance: float) -> Floats:
    """The convex polygon around coplanar points, with its vertices in order.

    As in Quickhull, each new vertex is the point that is farthest outside the polygon so far.
    Points in the plane are held as complex numbers.
    """
    if len(points) == 3:
        return points
    u = perpendicular(Vec3(*normal))
    flat = (points - points[0]) @ np.array([u, np.cross(normal, u)]).T @ np.array([1, 1j])
    first = int(np.abs(flat).argmax())
    chosen = [first, int(np.abs(flat - flat[first]).argmax())]
    while len(chosen) < MAX_FACE_VERTICES:
        starts = flat[chosen, None]
        edges = np.roll(starts, -1, axis=0) - starts
        outside = -((flat - starts) * (edges / np.abs(edges)).conj()).imag
        edge, point = divmod(int(outside.argmax()), len(flat))
        if outside[edge, point] <= (tolerance if len(chosen) > 2 else 0.0):
            break
        chosen.insert(edge + 1, point)
    return points[chosen]


@cache
def _cube() -> Polytope:
    return convex_hull(np.array(list(product((-1.0, 1.0), repeat=3))))


def box_features(half_size: Vec3) -> tuple[Table[Feature], FeatureRanges]:
    """The features of a cube, scaled along its axes. That changes none of the normals."""
    cube = _cube()
    features = Table(Feature, len(cube.features))
    features.array[:] = cube.features.array
    for column in ("point", "end"):
        features.array[column] *= np.array(half_size)
    return features, cube.rows


class MassProperties(NamedTuple):
    volume: float
    centre: Vec3
    unit_inertia: Mat3
    """The inertia tensor for a mass of 1 kg, about the centre of mass."""


def enclosed_mass(vertices: Floats, triangles: Indices) -> MassProperties:
    """Sum the signed tetrahedra from one point to each triangle of a closed surface."""
    apex = vertices[triangles].mean(axis=(0, 1))
    corners = vertices[triangles] - apex
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    fractions = volumes / volumes.sum()
    centre = fractions @ sums / 4
    # Over a tetrahedron with one vertex at 0, the mean of x xᵀ is (Σ p pᵀ + Σp Σpᵀ) / 20.
    products = np.einsum("t,tci,tcj->ij", fractions, corners, corners)
    second_moment = (products + np.einsum("t,ti,tj->ij", fractions, sums, sums)) / 20
    covariance = second_moment - np.outer(centre, centre)
    inertia = np.trace(covariance) * np.eye(3) - (covariance + covariance.T) / 2
    rows = (Vec3(*row) for row in inertia.tolist())
    return MassProperties(abs(float(volumes.sum())), Vec3(*(apex + centre).tolist()), Mat3(*rows))
