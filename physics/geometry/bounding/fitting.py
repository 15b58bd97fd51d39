"""Fitting a bounding sphere or an oriented bounding box (OBB) to a set of points."""

from itertools import combinations

import numpy as np

from physics.geometry.shapes.polytopes import Floats

# A fraction of the radius. A point that is outside a sphere by no more than this counts as on it.
RADIUS_TOLERANCE = 1e-12
# About 12 iterations are usual. The limit only prevents an infinite loop caused by rounding.
MAX_ITERATIONS = 200
# How many faces of the hull, largest first, are tried as a face of the box.
MAX_FACES_TRIED = 32


def farthest_from(centre: Floats, points: Floats) -> tuple[int, float]:
    """The index of the farthest point, and its distance."""
    distances = np.linalg.norm(points - centre, axis=1)
    return int(distances.argmax()), float(distances.max())


def circumcentre(points: Floats) -> Floats:
    """The centre of the smallest sphere that passes through up to four points."""
    edges = points[1:] - points[0]
    offset: Floats = np.linalg.lstsq(edges, (edges * edges).sum(axis=1) / 2)[0]
    return offset + points[0]  # type: ignore[no-any-return]


def minimum_bounding_sphere(points: Floats) -> tuple[Floats, float]:
    """The centre and radius of the smallest sphere around the points, or of the circle in 2D.

    At most four points, the support set, define the sphere. Add the point that is farthest outside
    it, find the new support set among these, and repeat. The radius grows each time, so the loop
    ends.
    """
    support_set, centre, radius = points[:1], points[0], 0.0
    for _ in range(MAX_ITERATIONS):
        farthest, distance = farthest_from(centre, points)
        if distance <= radius * (1 + RADIUS_TOLERANCE):
            break
        candidates = np.vstack([support_set, points[farthest]])
        choices = [
            np.vstack([*others, points[farthest]])
            for size in range(1, points.shape[1] + 1)
            for others in combinations(support_set, size)
        ]
        radii = [farthest_from(circumcentre(choice), candidates)[1] for choice in choices]
        support_set, radius = choices[int(np.argmin(radii))], min(radii)
        centre = circumcentre(support_set)
    return centre, farthest_from(centre, points)[1]


def principal_axes(points: Floats) -> Floats:
    """The eigenvectors of the covariance matrix as rows, from the least variance to the most."""
    offsets = points - points.mean(axis=0)
    return np.linalg.eigh(offsets.T @ offsets)[1].T


def best_axes_about(up: Floats, points: Floats) -> Floats:
    """The axes of the smallest box that has ``up`` as one axis.

    Project the points along ``up``. The rectangle of minimum area around them has one side on an
    edge of their 2D convex hull, so only those directions are tried.
    """
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and seldom needed.

    basis = np.linalg.svd(up[None])[2][1:]
    try:
        polygon = points[ConvexHull(points @ basis.T).vertices]
    except QhullError:  # The points are in a line.
        polygon, normals = points, principal_axes(points @ basis.T) @ basis
    else:
        normals = np.cross(polygon - np.roll(polygon, 1, axis=0), up)
        normals = normals[:: 1 + len(normals) // 256]  # Of very many edges, try only a sample.
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    tangents = np.cross(normals, up)
    best = (np.ptp(polygon @ normals.T, axis=0) * np.ptp(polygon @ tangents.T, axis=0)).argmin()
    return np.array([normals[best], up, tangents[best]])


def obb_axes(points: Floats) -> Floats:
    """The axes of a small OBB, as the rows of a rotation matrix.

    The principal axes alone are not enough: a cube's points have the same variance in every
    direction. So the normals of the hull's largest faces are tried too.
    """
    from scipy.spatial import ConvexHull, QhullError

    points = points - points.mean(axis=0)
    ups = principal_axes(points)
    try:
        hull = ConvexHull(points)
    except QhullError:  # The points are coplanar, and the first principal axis is their normal.
        return best_axes_about(ups[0], points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    largest = np.argsort(-np.linalg.norm(np.cross(b - a, c - a), axis=1))[:MAX_FACES_TRIED]
    vertices = points[hull.vertices]
    candidates = [best_axes_about(up, vertices) for up in (*ups, *hull.equations[largest, :3])]
    return min(candidates, key=lambda axes: float(np.ptp(vertices @ axes.T, axis=0).prod()))
