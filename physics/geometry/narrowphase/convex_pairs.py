"""The narrow phase for any two convex parts."""

from physics._compile import formula
from physics.geometry.narrowphase.clipping import Workspace, patch
from physics.geometry.narrowphase.epa import epa
from physics.geometry.narrowphase.gjk import WitnessPoints, above_plane, gjk, padded, tolerance_of
from physics.geometry.narrowphase.hull_sat import (
    NOTHING_TRIED,
    deepest_on_axis,
    hull_axis,
    try_last_axis,
)
from physics.geometry.narrowphase.manifold import Manifold
from physics.geometry.shapes.convex import Convex, size_of, triangle_normal
from physics.geometry.shapes.primitive import PLANE, TRIANGLE
from physics.maths.scalar import sign
from physics.maths.vector import Vec3

# Pairs of edges. SAT is exact but looks at every pair, so with more EPA is tried first,
# and with very many EPA's answer stands even if it is unproved.
FEW_EDGE_PAIRS, MAX_EDGE_PAIRS = 600, 250_000


@formula
def goes_first(kind: int, other_kind: int) -> bool:
    """A plane or a triangle must be the first of a pair, so that its normal is preferred."""
    return kind == PLANE or (kind == TRIANGLE and other_kind != PLANE)


@formula
def is_over(triangle: Convex, point: Vec3, slack: float) -> bool:
    normal, local = triangle_normal(triangle), point - triangle.position
    for index in range(3):
        start = triangle.axes[index]
        outward = (triangle.axes[(index + 1) % 3] - start).cross(normal)
        if (local - start).dot(outward) > slack * outward.length():
            return False
    return True


@formula
def side_towards(triangle: Convex, point: Vec3) -> Vec3:
    """The normal of whichever side faces a point."""
    normal = triangle_normal(triangle)
    return normal * sign((point - triangle.position).dot(normal))


@formula
def above_triangle(triangle: Convex, convex: Convex) -> WitnessPoints:
    """The core against the triangle's whole plane, from the side that its middle is on."""
    return above_plane(triangle.position, side_towards(triangle, convex.position), convex)


@formula
def between_cores(
    a: Convex, b: Convex, enough: float, bias: float, space: Workspace
) -> WitnessPoints:
    """Their gap or their overlap, or any gap that is more than ``enough``."""
    if a.kind == PLANE:
        return above_plane(a.position, a.axes.y, b)
    if a.kind == TRIANGLE and b.kind != TRIANGLE:
        flat = above_triangle(a, b)
        if flat.separation > enough or (flat.separation > -bias and is_over(a, flat.on_a, 0.0)):
            return flat
    nearest, simplex = gjk(a, b, enough)
    if nearest.separation > 0:
        return nearest
    edge_pairs = (a.rows.outlines - a.rows.edges) * (b.rows.outlines - b.rows.edges)
    if not 0 < edge_pairs <= FEW_EDGE_PAIRS:
        tolerance = max(tolerance_of(a, b), bias / 100)
        nearest, is_least = epa(a, b, simplex, tolerance, space.facets)
        if is_least or not 0 < edge_pairs <= MAX_EDGE_PAIRS:
            return nearest
    return deepest_on_axis(a, b, hull_axis(a, b, size_of(a), NOTHING_TRIED))


@formula
def convex_manifold(
    a: Convex, b: Convex, margin: float, bias: float, last_axis: Vec3, space: Workspace
) -> Manifold:
    """The points within ``margin`` of touching. With none, the normal is a separating axis."""
    if a.kind != PLANE:
        axis = try_last_axis(a, b, last_axis)
        if axis.separation > margin:
            return Manifold(axis.normal, axis.separation, 0)
    nearest = padded(between_cores(a, b, margin + a.radius + b.radius, bias, space), a, b)
    if nearest.separation > margin:
        return Manifold(nearest.normal, nearest.separation, 0)
    return patch(a, b, nearest, margin, bias, space)
