"""Finds the triangles at every pixel, and the nearest of them.

Matplotlib's 3D axes sort whole polygons, and no order is right for a ball on a long ramp. This is a
depth buffer. It works in homogeneous coordinates, so a triangle that reaches behind the camera, as
the floor does, needs no clipping.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from figures._viewer.meshes import Array


@dataclass(frozen=True)
class Coverage:
    """For each pixel, row by row, the triangle in front and how near it is."""

    triangles: Array  # -1 where there is none
    nearness: Array  # -inf where there is none
    edges: Array  # (triangles, 3, 3); edges[t] @ (x, y, 1) is proportional to the corners' weights


@dataclass(frozen=True)
class Fragments:
    """A row for each pixel of each triangle, hidden or not."""

    pixels: Array
    triangles: Array
    nearness: Array
    edges: Array  # by triangle, as in Coverage

    def only(self, wanted: Array) -> "Fragments":
        columns = self.pixels[wanted], self.triangles[wanted], self.nearness[wanted]
        return Fragments(*columns, self.edges)


def rasterise(corners: Array, nearness: Array, width: int, height: int) -> Coverage:
    """Keep the nearest fragment at each pixel. The arguments are as for `fragments_of`."""
    fragments = fragments_of(corners, nearness, width, height)
    nearest = np.full(width * height, -np.inf)
    np.maximum.at(nearest, fragments.pixels, fragments.nearness)
    winners = fragments.nearness == nearest[fragments.pixels]
    triangles = np.full(width * height, -1, dtype=np.int32)
    triangles[fragments.pixels[winners]] = fragments.triangles[winners]
    return Coverage(triangles, nearest, fragments.edges)


def fragments_of(corners: Array, nearness: Array, width: int, height: int) -> Fragments:
    """Cut the triangles that face the viewer into pixels.

    `corners` is (triangles, 3, 3), each (x·w, y·w, w) with x and y in pixels. `nearness` is
    (triangles, 3), also times w: all ones for a perspective view, whose nearness is 1 / w.
    """
    edges = np.cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]])
    determinants = np.einsum("ti,ti->t", corners[:, 0], edges[:, 0])
    facing = np.flatnonzero(determinants < 0)  # anticlockwise, since y runs downwards
    edges[facing] /= determinants[facing, None, None]

    owners, rows = _expand_ranges(*_row_range(corners[facing], height))
    owners = facing[owners]
    spans, columns = _expand_ranges(*_column_range(edges[owners], rows + 0.5, width))

    slopes = np.einsum("tc,tci->ti", nearness, edges)[owners]
    at_first_column = slopes[:, 0] * 0.5 + slopes[:, 1] * (rows + 0.5) + slopes[:, 2]
    near = at_first_column[spans] + slopes[spans, 0] * columns
    return Fragments(rows[spans] * width + columns, owners[spans], near, edges)


def back_to_front(fragments: Fragments) -> Iterator[Fragments]:
    """Layers to blend in turn, each with at most one fragment for a pixel."""
    ordered = fragments.only(np.lexsort((fragments.nearness, fragments.pixels)))
    # A pixel on an edge belongs to both of its triangles, and must not be blended twice.
    is_first = np.diff(ordered.pixels, prepend=-1) > 0
    is_nearer = np.diff(ordered.nearness, prepend=0) > 1e-9 * ordered.nearness
    ordered = ordered.only(is_first | is_nearer)
    layers = np.arange(len(ordered.pixels)) - np.searchsorted(ordered.pixels, ordered.pixels)
    for layer in range(layers.max(initial=-1) + 1):
        yield ordered.only(layers == layer)


def _expand_ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every integer of every range, each with the index of the range that it came from."""
    counts = np.maximum(stops - starts, 0)
    origins = np.repeat(np.arange(len(counts)), counts)
    return origins, np.arange(len(origins)) + (starts - np.cumsum(counts) + counts)[origins]


def _pixels_between(low: Array, high: Array, count: int) -> tuple[Array, Array]:
    """The range of pixels whose centres lie from `low` to `high`."""
    epsilon = 1e-7  # or rounding could leave a pixel on a shared edge to neither triangle
    start, stop = np.ceil(low - 0.5 - epsilon), np.floor(high + 0.5 + epsilon)
    return np.clip(start, 0, count).astype(int), np.clip(stop, 0, count).astype(int)


def _row_range(corners: Array, height: int) -> tuple[Array, Array]:
    ahead = corners[:, :, 2] > 0
    y = corners[:, :, 1] / np.where(ahead, corners[:, :, 2], 1)
    whole, part = ahead.all(axis=1), ahead.any(axis=1)
    low, high = np.where(whole, y.min(axis=1), 0), np.where(whole, y.max(axis=1), height * part)
    return _pixels_between(low, high, height)


def _column_range(edges: Array, y: Array, width: int) -> tuple[Array, Array]:
    """Where on each row all three of slope · x + offset are positive."""
    slope, offset = edges[:, :, 0], edges[:, :, 1] * y[:, None] + edges[:, :, 2]
    crossing = -offset / np.where(slope == 0, 1, slope)
    low = np.where(slope > 0, crossing, -np.inf).max(axis=1)
    high = np.where(slope < 0, crossing, np.inf).min(axis=1)
    high[((slope == 0) & (offset < 0)).any(axis=1)] = -np.inf
    return _pixels_between(low, high, width)
