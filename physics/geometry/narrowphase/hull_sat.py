"""The separating axis test (SAT) for any two boxes or hulls, with Gauss map pruning of edges."""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.geometry.narrowphase.boxes import closest_on_first_line
from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.narrowphase.sat import PARALLEL_SINE
from physics.geometry.shapes.convex import Convex, core_support, gap_along
from physics.maths.scalar import clamp, sign
from physics.maths.vector import UP, Vec3

# An axis records which row of each shape's features it came from. This means no feature.
NULL_FEATURE = -1
# For dot products of unit vectors. Two arcs that miss by less than this count as crossing, so that
# rounding cannot prune the correct axis.
ARC_TOLERANCE = 1e-12


class AxisSearch(NamedTuple):
    """The best axis so far."""

    separation: float
    normal: Vec3
    feature_a: int
    feature_b: int
    tried: int


NO_AXIS = AxisSearch(-math.inf, UP, NULL_FEATURE, NULL_FEATURE, 0)


@formula
def try_axis(
    a: Convex, b: Convex, direction: Vec3, feature_a: int, feature_b: int, best: AxisSearch
) -> AxisSearch:
    separation = gap_along(a, b, direction)
    if separation > best.separation:
        return AxisSearch(separation, direction, feature_a, feature_b, best.tried + 1)
    return AxisSearch(best.separation, best.normal, best.feature_a, best.feature_b, best.tried + 1)


@formula
def try_last_axis(a: Convex, b: Convex, last_axis: Vec3) -> AxisSearch:
    """Temporal coherence: bodies move little, so the last step's axis usually still works."""
    if last_axis.dot(last_axis) == 0:
        return NO_AXIS
    return try_axis(a, b, last_axis, NULL_FEATURE, NULL_FEATURE, NO_AXIS)


@formula
def try_faces(a: Convex, b: Convex, max_separation: float, best: AxisSearch) -> AxisSearch:
    for row in range(a.rows.faces, a.rows.edges):
        if best.separation <= max_separation:
            best = try_axis(a, b, a.axes.undo(a.features[row].normal), row, NULL_FEATURE, best)
    for row in range(b.rows.faces, b.rows.edges):
        if best.separation <= max_separation:
            best = try_axis(a, b, -b.axes.undo(b.features[row].normal), NULL_FEATURE, row, best)
    return best


@formula
def straddles(left: Vec3, right: Vec3, edge: Vec3) -> bool:
    """Whether some direction between two face normals is perpendicular to another edge."""
    return left.dot(edge) * right.dot(edge) <= ARC_TOLERANCE * edge.dot(edge)


@formula
def try_edges(a: Convex, b: Convex, max_separation: float, best: AxisSearch) -> AxisSearch:
    """Try the cross products of pairs of edges, with Gauss map pruning.

    Two edges can touch only along an axis for which each is the supporting feature of its shape. On
    the Gauss map, an edge is the arc of directions between the normals of its two faces. Few pairs
    of arcs cross, so a few dot products rule out nearly all pairs of edges.
    """
    to_b = b.axes @ a.axes.transposed()
    for row_a in range(a.rows.edges, a.rows.polygons):
        edge_a = a.features[row_a]
        along_a = to_b @ (edge_a.end - edge_a.point).normalised()
        left, right = to_b @ edge_a.normal, to_b @ edge_a.other_normal
        for row_b in range(b.rows.edges, b.rows.polygons):
            edge_b = b.features[row_b]
            if not straddles(edge_b.normal, edge_b.other_normal, along_a):
                continue
            along_b = edge_b.end - edge_b.point
            if not straddles(left, right, along_b):
                continue
            axis = along_a.cross(along_b.normalised())
            axis *= sign(axis.dot(left + right))
            if axis.length() > PARALLEL_SINE and axis.dot(edge_b.normal + edge_b.other_normal) < 0:
                best = try_axis(a, b, b.axes.undo(axis.normalised()), row_a, row_b, best)
                if best.separation > max_separation:
                    return best
    return best


@formula
def hull_axis(a: Convex, b: Convex, max_separation: float, best: AxisSearch) -> AxisSearch:
    """The axis of least penetration, or the first whose gap is more than ``max_separation``."""
    best = try_faces(a, b, max_separation, best)
    return best if best.separation > max_separation else try_edges(a, b, max_separation, best)


@formula
def edge_in_world(convex: Convex, row: int) -> tuple[Vec3, Vec3]:
    """An edge's start, and the vector from its start to its end."""
    edge = convex.features[row]
    return convex.position + convex.axes.undo(edge.point), convex.axes.undo(edge.end - edge.point)


@formula
def axis_witness(a: Convex, b: Convex, axis: AxisSearch) -> WitnessPoints:
    """The witness points for the face or the pair of edges that gave an axis."""
    separation, normal, feature_a, feature_b, _ = axis
    if feature_a == NULL_FEATURE:
        return WitnessPoints(separation, normal, core_support(a, normal))
    if feature_b == NULL_FEATURE:
        return WitnessPoints(separation, normal, core_support(b, -normal) - normal * separation)
    start_a, along_a = edge_in_world(a, feature_a)
    start_b, along_b = edge_in_world(b, feature_b)
    crossing = closest_on_first_line(start_a, along_a, start_b, along_b)
    return WitnessPoints(separation, normal, start_a + along_a * clamp(crossing, 0.0, 1.0))
