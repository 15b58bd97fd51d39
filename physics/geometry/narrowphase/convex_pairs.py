"""The narrow phase for any two convex parts: GJK if they are apart, SAT or EPA if they overlap."""

from physics._compile import formula
from physics.geometry.narrowphase.clipping import Workspace, build_manifold
from physics.geometry.narrowphase.epa import epa
from physics.geometry.narrowphase.gjk import (
    WitnessPoints,
    add_radii,
    gjk,
    plane_witness,
    tolerance_of,
)
from physics.geometry.narrowphase.hull_sat import (
    NO_AXIS,
    axis_witness,
    hull_axis,
    try_last_axis,
)
from physics.geometry.narrowphase.manifold import Manifold
from physics.geometry.shapes.convex import Convex, bounding_radius, triangle_normal
from physics.geometry.shapes.primitive import PLANE, TRIANGLE
from physics.maths.scalar import sign
from physics.maths.vector import Vec3

# SAT is exact, but tests every pair of edges. Above the first number of pairs, EPA is tried before
# it. Above the second, EPA's result is used even if it has not converged.
SAT_FIRST_EDGE_PAIRS, MAX_SAT_EDGE_PAIRS = 600, 250_000


@formula
def goes_first(kind: int, other_kind: int) -> bool:
    """A plane or a triangle must be the first of a pair, so that its normal is preferred."""
    return kind == PLANE or (kind == TRIANGLE and other_kind != PLANE)


@formula
def projects_inside(triangle: Convex, point: Vec3, tolerance: float) -> bool:
    """Whether a point, projected onto a triangle's plane, is inside the triangle."""
    normal, local = triangle_normal(triangle), point - triangle.position
    for index in range(3):
        start = triangle.axes[index]
        outward = (triangle.axes[(index + 1) % 3] - start).cross(normal)
        if (local - start).dot(outward) > tolerance * outward.length():
            return False
    return True


@formula
def normal_towards(triangle: Convex, point: Vec3) -> Vec3:
    """The triangle's normal, on the side that faces a point."""
    normal = triangle_normal(triangle)
    return normal * sign((point - triangle.position).dot(normal))


@formula
def triangle_plane_witness(triangle: Convex, convex: Convex) -> WitnessPoints:
    """The witness points of a core and a triangle's plane, on the side of the core's centre."""
    return plane_witness(triangle.position, normal_towards(triangle, convex.position), convex)


@formula
def core_witness(
    a: Convex, b: Convex, max_separation: float, bias: float, workspace: Workspace
) -> WitnessPoints:
    """The witness points of the cores. Stops early if the gap is more than ``max_separation``."""
    if a.kind == PLANE:
        return plane_witness(a.position, a.axes.y, b)
    if a.kind == TRIANGLE and b.kind != TRIANGLE:
        on_plane = triangle_plane_witness(a, b)
        if on_plane.separation > max_separation or (
            on_plane.separation > -bias and projects_inside(a, on_plane.on_a, 0.0)
        ):
            return on_plane
    witness, simplex = gjk(a, b, max_separation)
    if witness.separation > 0:
        return witness
    edge_pairs = (a.rows.polygons - a.rows.edges) * (b.rows.polygons - b.rows.edges)
    if not 0 < edge_pairs <= SAT_FIRST_EDGE_PAIRS:
        tolerance = max(tolerance_of(a, b), bias / 100)
        witness, converged = epa(a, b, simplex, tolerance, workspace.facets)
        if converged or not 0 < edge_pairs <= MAX_SAT_EDGE_PAIRS:
            return witness
    return axis_witness(a, b, hull_axis(a, b, bounding_radius(a), NO_AXIS))


@formula
def convex_manifold(
    a: Convex, b: Convex, margin: float, bias: float, last_axis: Vec3, workspace: Workspace
) -> Manifold:
    """The points within ``margin`` of touching. With none, the normal is a separating axis."""
    if a.kind != PLANE:
        axis = try_last_axis(a, b, last_axis)
        if axis.separation > margin:
            return Manifold(axis.normal, axis.separation, 0)
    witness = add_radii(core_witness(a, b, margin + a.radius + b.radius, bias, workspace), a, b)
    if witness.separation > margin:
        return Manifold(witness.normal, witness.separation, 0)
    return build_manifold(a, b, witness, margin, bias, workspace)
