"""A trigger is drawn as a wireframe of thin bars, so that what enters it stays visible."""

import numpy as np

from figures._viewer.meshes import Array, Mesh, of_quadrilaterals

_BAR_RADIUS = 0.004  # of the wireframe's diagonal: from the middle of a bar to its edges
_MAX_BARS = 3000


def wireframe_of(mesh: Mesh, scale: tuple[float, ...]) -> Mesh:
    """At full size. The bars follow the creases and the borders of the markings."""
    corners = mesh.corners * scale
    starts, ends = _outlined_edges(corners, mesh).swapaxes(0, 1)
    along = (ends - starts) / np.linalg.norm(ends - starts, axis=1, keepdims=True)
    u = np.cross(along, np.eye(3)[abs(along).argmin(axis=1)])
    u *= (
        _BAR_RADIUS
        * np.linalg.norm(np.ptp(corners, axis=(0, 1)))
        / np.linalg.norm(u, axis=1)[:, None]
    )
    v = np.cross(along, u)
    sides = [
        np.stack([starts + p, starts + q, ends + q, ends + p], axis=1)
        for p, q in ((u, v), (v, -u), (-u, -v), (-v, u))
    ]
    bars = of_quadrilaterals(np.concatenate(sides))
    return Mesh(bars.corners, bars.normals, bars.markings, np.zeros_like(bars.creases))


def _outlined_edges(corners: Array, mesh: Mesh) -> Array:
    """(edges, 2, 3). A smooth, plain surface has none of its own, and gives all its edges."""
    points = corners.reshape(-1, 3)
    rounded = np.round(points / np.ptp(points), 9) + 0.0
    _, firsts, numbers = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    triangles = numbers.reshape(-1, 3)
    opposite = np.stack([np.roll(triangles, 1, axis=1), np.roll(triangles, 2, axis=1)], axis=2)
    edges, which = np.unique(np.sort(opposite).reshape(-1, 2), axis=0, return_inverse=True)

    def anywhere(flags: Array) -> Array:
        return np.asarray(np.bincount(which.ravel(), flags.ravel(), len(edges)) > 0)

    marked = np.repeat(mesh.markings > 0, 3)
    outlined = anywhere(mesh.creases) | (anywhere(marked) & anywhere(~marked))
    edges = edges[outlined] if outlined.any() else edges
    edges = edges[edges[:, 0] != edges[:, 1]]
    return np.asarray(points[firsts][edges[:: len(edges) // _MAX_BARS + 1]])
