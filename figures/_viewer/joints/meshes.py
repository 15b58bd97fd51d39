"""The meshes of joints' parts. Each has a radius of 1, and reaches from y = -1/2 to y = 1/2."""

import functools
from dataclasses import replace

import numpy as np

from figures._viewer.meshes import Array, Mesh, ball_mesh, cylinder_mesh, mesh_of
from physics import Box

_TURNS, _STEPS_PER_TURN, _WIRE_SIDES = 10, 12, 5
_WIRE_RADIUS = 0.13  # of the coil's radius
_LEAD = 0.08  # the share of a spring's length that is straight, at each end


def _scaled(mesh: Mesh, scale: tuple[float, float, float]) -> Mesh:
    """With no markings, which on so small a part would look like noise."""
    return Mesh(mesh.corners * scale, mesh.normals / scale, mesh.markings * 0, mesh.creases)


@functools.cache
def ball() -> Mesh:
    return _scaled(ball_mesh(5), (1, 0.5, 1))


@functools.cache
def block() -> Mesh:
    return _scaled(mesh_of(Box(size=(1, 1, 1)))[0], (2, 1, 2))


@functools.cache
def rod() -> Mesh:
    mesh = _scaled(cylinder_mesh(12), (1, 1, 1))
    return replace(mesh, creases=np.zeros_like(mesh.creases))


@functools.cache
def coil(length: int) -> Mesh:
    """Its wire is round when it is stretched to `length` times its radius."""
    share = np.linspace(0, 1, _TURNS * _STEPS_PER_TURN + 1)
    angles = 2 * np.pi * _TURNS * share
    heights = (share - 0.5) * (1 - 2 * _LEAD) * length
    helix = np.stack([np.sin(angles), heights, np.cos(angles)], axis=1)
    lead = np.array([(0, -length / 2, 0), (0, heights[0], 0)])
    return _scaled(_wire(np.vstack([lead, helix, -lead[::-1]])), (1, 1 / length, 1))


def _wire(path: Array) -> Mesh:
    """An open tube along the path."""
    tangents = np.gradient(path, axis=0)
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    across = np.cross(tangents, (0.01, 1, 0))  # not quite the axis, along which the leads run
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    angles = np.linspace(0, 2 * np.pi, _WIRE_SIDES + 1)[:, None, None]
    normals = np.cos(angles) * across + np.sin(angles) * np.cross(tangents, across)

    def triangles(grid: Array) -> Array:
        p, q, r, s = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
        return np.stack([p, q, r, r, s, p], axis=2).reshape(-1, 3, 3)

    corners = triangles(path + _WIRE_RADIUS * normals)
    count = len(corners)
    return Mesh(corners, triangles(normals), np.zeros(count), np.zeros((count, 3), bool))
