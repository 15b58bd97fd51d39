"""The separating axis test for any two boxes or hulls."""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.geometry.narrowphase.boxes import nearest_on_first_line
from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.narrowphase.sat import PARALLEL
from physics.geometry.shapes.convex import Convex, core_support, gap_along
from physics.maths.scalar import clamp, sign
from physics.maths.vector import UP, Vec3

# An axis comes from a row of each shape's features. A shape that had no part in it has this.
NEITHER = -1
# Dot products of unit vectors. Two arcs that come this near to crossing are tried to be safe.
NEARLY_CROSSING = 1e-12


class Search(NamedTuple):
    """The best axis so far."""

    separation: float
    normal: Vec3
    of_a: int
    of_b: int
    tried: int


NOTHING_TRIED = Search(-math.inf, UP, NEITHER, NEITHER, 0)


@formula
def try_axis(a: Convex, b: Convex, direction: Vec3, of_a: int, of_b: int, best: Search) -> Search:
    separation = gap_along(a, b, direction)
    if separation > best.separation:
        return Search(separation, direction, of_a, of_b, best.tried + 1)
    return Search(best.separation, best.normal, best.of_a, best.of_b, best.tried + 1)


@formula
def try_last_axis(a: Convex, b: Convex, last_axis: Vec3) -> Search:
    """Bodies move little in a step, so what parted them then will mostly part them now."""
    if last_axis.dot(last_axis) == 0:
        return NOTHING_TRIED
    return try_axis(a, b, last_axis, NEITHER, NEITHER, NOTHING_TRIED)


@formula
def try_faces(a: Convex, b: Convex, enough: float, best: Search) -> Search:
    for row in range(a.rows.faces, a.rows.edges):
        if best.separation <= enough:
            best = try_axis(a, b, a.axes.undo(a.features[row].normal), row, NEITHER, best)
    for row in range(b.rows.faces, b.rows.edges):
        if best.separation <= enough:
            best = try_axis(a, b, -b.axes.undo(b.features[row].normal), NEITHER, row, best)
    return best


@formula
def straddles(left: Vec3, right: Vec3, edge: Vec3) -> bool:
    """Whether some direction between two face normals is at right angles to another edge."""
    return left.dot(edge) * right.dot(edge) <= NEARLY_CROSSING * edge.dot(edge)


@formula
def try_edges(a: Convex, b: Convex, enough: float, best: Search) -> Search:
    """Two edges can touch only along an axis on which each is the outermost part of its shape.

    An edge is outermost for the arc of directions between the normals of its two faces. Few pairs
    of arcs cross, so nearly all pairs of edges are pruned by a few dot products.
    """
    to_b = b.axes @ a.axes.transposed()
    for row_a in range(a.rows.edges, a.rows.outlines):
        edge_a = a.features[row_a]
        along_a = to_b @ (edge_a.end - edge_a.point).normalised()
        left, right = to_b @ edge_a.normal, to_b @ edge_a.other_normal
        for row_b in range(b.rows.edges, b.rows.outlines):
            edge_b = b.features[row_b]
            if not straddles(edge_b.normal, edge_b.other_normal, along_a):
                continue
            along_b = edge_b.end - edge_b.point
            if not straddles(left, right, along_b):
                continue
            axis = along_a.cross(along_b.normalised())
            axis *= sign(axis.dot(left + right))
            if axis.length() > PARALLEL and axis.dot(edge_b.normal + edge_b.other_normal) < 0:
                best = try_axis(a, b, b.axes.undo(axis.normalised()), row_a, row_b, best)
                if best.separation > enough:
                    return best
    return best


@formula
def hull_axis(a: Convex, b: Convex, enough: float, best: Search) -> Search:
    """The axis of least overlap, or the first on which the gap is more than ``enough``."""
    best = try_faces(a, b, enough, best)
    return best if best.separation > enough else try_edges(a, b, enough, best)


@formula
def edge_in_world(convex: Convex, row: int) -> tuple[Vec3, Vec3]:
    """Its start, and the way from there to its end."""
    edge = convex.features[row]
    return convex.position + convex.axes.undo(edge.point), convex.axes.undo(edge.end - edge.point)


@formula
def deepest_on_axis(a: Convex, b: Convex, axis: Search) -> WitnessPoints:
    separation, normal, of_a, of_b, _ = axis
    if of_a == NEITHER:
        return WitnessPoints(separation, normal, core_support(a, normal))
    if of_b == NEITHER:
        return WitnessPoints(separation, normal, core_support(b, -normal) - normal * separation)
    (start_a, along_a), (start_b, along_b) = edge_in_world(a, of_a), edge_in_world(b, of_b)
    crossing = nearest_on_first_line(start_a, along_a, start_b, along_b)
    return WitnessPoints(separation, normal, start_a + along_a * clamp(crossing, 0.0, 1.0))
