"""From a cloud of points to the vertices, faces and edges of its hull, and on to its mass."""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics._compile import Table
from physics.geometry.shapes.convex import Feature, Rows
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3, perpendicular

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

MAX_VERTICES = 5_000
# Of the hull's longest side. A cloud no thicker is flat: single precision rounds by as much.
FLAT = 1e-6
# Of the same. Vertices this near a face's plane count as its corners, so that a face that
# rounding has creased still bears a body as a whole.
CREASE = 1e-4
# A face with more corners touches with the ones that span it best.
MAX_CORNERS = 32


class Polytope(NamedTuple):
    vertices: Floats
    triangles: Indices
    """Anticlockwise from outside."""
    features: Table[Feature]
    rows: Rows


def convex_hull(points: Floats) -> Polytope:
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and seldom needed.

    # Qhull's tolerances follow the coordinates, so a small hull far away would lose its detail.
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
    dimensions = int((np.ptp(spread @ directions, axis=0) > FLAT * size).sum())
    if dimensions < 3:
        where = ("at one place", "on one line", "in one plane")[dimensions]
        raise ValueError(
            f"points all lie {where}, so their hull is flat and has no volume; "
            "give it some thickness, or use a TriangleMesh for a surface"
        )


def _features(
    vertices: Floats, triangles: Indices, normals: Floats, neighbours: Indices, size: float
) -> tuple[Table[Feature], Rows]:
    """Qhull gives the triangles of one flat face the very same normal."""
    faces = np.sort(np.unique(normals, axis=0, return_index=True)[1])
    anchors = vertices[triangles[faces, 0]]
    outlines = [
        _outline(vertices[(vertices - anchor) @ normal > -CREASE * size], normal, CREASE * size)
        for anchor, normal in zip(anchors, normals[faces], strict=True)
    ]
    counts = np.array([len(outline) for outline in outlines])
    is_edge = (normals[neighbours] != normals[:, None]).any(axis=2)
    triangle, opposite = np.nonzero(is_edge & (neighbours > np.arange(len(triangles))[:, None]))
    start, end = (vertices[triangles[triangle, (opposite + turn) % 3]] for turn in (1, 2))

    rows = Rows(*np.cumsum([0, len(vertices), len(faces), len(start)]).tolist())
    features = Table(Feature, rows.outlines + int(counts.sum()))
    features.array["point"] = np.concatenate([vertices, anchors, start, *outlines])
    of_faces, of_edges = np.split(features.array, rows[1:])[1:3]
    of_faces["normal"], of_faces["corners"] = normals[faces], counts
    of_faces["outline"] = rows.outlines + np.cumsum(counts) - counts
    of_edges["normal"], of_edges["end"] = normals[triangle], end
    of_edges["other_normal"] = normals[neighbours[triangle, opposite]]
    return features, rows


def _outline(points: Floats, normal: Floats, tolerance: float) -> Floats:
    """The corners of a flat cloud in order round it. Each new one is the farthest outside."""
    if len(points) == 3:
        return points
    u = perpendicular(Vec3(*normal))
    flat = (points - points[0]) @ np.array([u, np.cross(normal, u)]).T @ np.array([1, 1j])
    first = int(np.abs(flat).argmax())
    chosen = [first, int(np.abs(flat - flat[first]).argmax())]
    while len(chosen) < MAX_CORNERS:
        starts = flat[chosen, None]
        sides = np.roll(starts, -1, axis=0) - starts
        outside = -((flat - starts) * (sides / np.abs(sides)).conj()).imag
        side, point = divmod(int(outside.argmax()), len(flat))
        if outside[side, point] <= (tolerance if len(chosen) > 2 else 0.0):
            break
        chosen.insert(side + 1, point)
    return points[chosen]


@cache
def _cube() -> Polytope:
    return convex_hull(np.array(list(product((-1.0, 1.0), repeat=3))))


def box_features(half_size: Vec3) -> tuple[Table[Feature], Rows]:
    """A cube's, stretched. That turns none of its faces."""
    cube = _cube()
    features = Table(Feature, len(cube.features))
    features.array[:] = cube.features.array
    for column in ("point", "end"):
        features.array[column] *= np.array(half_size)
    return features, cube.rows


class Mass(NamedTuple):
    volume: float
    centre: Vec3
    unit_inertia: Mat3
    """Of 1 kg, about the centre."""


def enclosed_mass(vertices: Floats, triangles: Indices) -> Mass:
    """Sum the signed tetrahedra from one point to each triangle of a closed surface."""
    apex = vertices[triangles].mean(axis=(0, 1))
    corners = vertices[triangles] - apex
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    # Over a tetrahedron with one corner at 0, the mean of x xᵀ is (Σ p pᵀ + Σp Σpᵀ) / 20.
    spread = np.einsum("t,tci,tcj->ij", shares, corners, corners)
    spread = (spread + np.einsum("t,ti,tj->ij", shares, sums, sums)) / 20 - np.outer(centre, centre)
    inertia = np.trace(spread) * np.eye(3) - (spread + spread.T) / 2
    rows = (Vec3(*row) for row in inertia.tolist())
    return Mass(abs(float(volumes.sum())), Vec3(*(apex + centre).tolist()), Mat3(*rows))
