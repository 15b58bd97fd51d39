"""Fitting a small ball or box round a cloud of points."""

from itertools import combinations

import numpy as np

from physics.geometry.shapes.polytopes import Floats

# Of a radius. A point this little outside a ball is on it.
ON_THE_BALL = 1e-12
# Each round takes in the worst point, so a dozen are usual. This only guards against rounding.
MAX_ROUNDS = 200
# Faces of the hull, largest first, that are tried as a face of the box.
FACES_TRIED = 32


def farthest_from(centre: Floats, points: Floats) -> tuple[int, float]:
    """Which point, and how far."""
    distances = np.linalg.norm(points - centre, axis=1)
    return int(distances.argmax()), float(distances.max())


def equidistant_point(points: Floats) -> Floats:
    """The centre of the smallest ball that passes through up to four points."""
    edges = points[1:] - points[0]
    offset: Floats = np.linalg.lstsq(edges, (edges * edges).sum(axis=1) / 2)[0]
    return offset + points[0]  # type: ignore[no-any-return]


def smallest_ball(points: Floats) -> tuple[Floats, float]:
    """The centre and radius, in two dimensions or three.

    At most four points hold the ball in place. Take in the one farthest outside it, find which
    few now hold it, and repeat. The ball grows each time, so this ends.
    """
    holding, centre, radius = points[:1], points[0], 0.0
    for _ in range(MAX_ROUNDS):
        worst, distance = farthest_from(centre, points)
        if distance <= radius * (1 + ON_THE_BALL):
            break
        few = np.vstack([holding, points[worst]])
        choices = [
            np.vstack([*others, points[worst]])
            for size in range(1, points.shape[1] + 1)
            for others in combinations(holding, size)
        ]
        radii = [farthest_from(equidistant_point(choice), few)[1] for choice in choices]
        holding, radius = choices[int(np.argmin(radii))], min(radii)
        centre = equidistant_point(holding)
    return centre, farthest_from(centre, points)[1]


def principal_axes(points: Floats) -> Floats:
    """As rows, from the direction in which the points spread least to that in which most."""
    offsets = points - points.mean(axis=0)
    return np.linalg.eigh(offsets.T @ offsets)[1].T


def best_axes_about(up: Floats, points: Floats) -> Floats:
    """Seen along ``up``, the smallest rectangle has a side on an edge of the points' outline."""
    from scipy.spatial import ConvexHull, QhullError  # Slow to import, and seldom needed.

    sideways = np.linalg.svd(up[None])[2][1:]
    try:
        outline = points[ConvexHull(points @ sideways.T).vertices]
    except QhullError:  # The points are in a line.
        outline, normals = points, principal_axes(points @ sideways.T) @ sideways
    else:
        normals = np.cross(outline - np.roll(outline, 1, axis=0), up)
        normals = normals[:: 1 + len(normals) // 256]  # A round outline needs only a sample.
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    alongs = np.cross(normals, up)
    best = (np.ptp(outline @ normals.T, axis=0) * np.ptp(outline @ alongs.T, axis=0)).argmin()
    return np.array([normals[best], up, alongs[best]])


def snug_axes(points: Floats) -> Floats:
    """The axes of a small box, as the rows of a rotation matrix.

    The principal axes alone will not do: a cube's points spread alike in every direction.
    """
    from scipy.spatial import ConvexHull, QhullError

    points = points - points.mean(axis=0)
    ups = principal_axes(points)
    try:
        hull = ConvexHull(points)
    except QhullError:  # The points are flat, and spread least at right angles to their plane.
        return best_axes_about(ups[0], points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    largest = np.argsort(-np.linalg.norm(np.cross(b - a, c - a), axis=1))[:FACES_TRIED]
    corners = points[hull.vertices]
    tries = [best_axes_about(up, corners) for up in (*ups, *hull.equations[largest, :3])]
    return min(tries, key=lambda axes: float(np.ptp(corners @ axes.T, axis=0).prod()))
