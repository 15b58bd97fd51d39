"""The penetration depth of two convex shapes, by the expanding polytope algorithm (EPA).

The depth is the distance from the origin to the surface of the Minkowski difference. EPA expands
GJK's last simplex inside the difference, always at the facet that is closest to the origin.
"""

import math

from physics._compile import Record, Table, formula
from physics.geometry.narrowphase.gjk import (
    Simplex,
    SimplexVertex,
    WitnessPoints,
    closer_of,
    difference_support,
    reduce_triangle,
)
from physics.geometry.shapes.convex import Convex
from physics.geometry.shapes.primitive import CYLINDER
from physics.maths.vector import UP, ZERO, Vec3, perpendicular

# Each expansion adds two facets. Polytopes need about 10 expansions, and curved surfaces 30. For a
# shape exactly on a cylinder's axis, a whole circle of directions has the same depth. EPA would
# never converge there, so cylinders have a lower limit.
MAX_EXPANSIONS, MAX_CURVED_EXPANSIONS = 200, 80
CONVERGED, OUT_OF_ITERATIONS, DEGENERATE = 0, 1, 2
# Two facets count as coplanar if the cosine of the angle between them is greater than this.
COPLANAR_COSINE = 1 - 1e-8
FACET_CAPACITY = 4 * MAX_EXPANSIONS
RESTART_DIRECTIONS = (Vec3(0.3, 0.5, 0.8), Vec3(-0.8, 0.3, -0.5), Vec3(0.5, -0.8, -0.3))


class Facet(Record):
    p: SimplexVertex  # Anticlockwise from outside
    q: SimplexVertex
    r: SimplexVertex
    normal: Vec3
    distance: float  # Of its plane from the origin
    visible: bool  # The newest vertex is in front of it, so it will be removed.


@formula
def set_facet(facet: Facet, p: SimplexVertex, q: SimplexVertex, r: SimplexVertex) -> None:
    normal = (q.point - p.point).cross(r.point - p.point)
    facet.p, facet.q, facet.r, facet.visible = p, q, r, False
    facet.normal, facet.distance = ZERO, math.inf  # A facet with no area is never the closest.
    if normal.dot(normal) > 0:
        facet.normal = normal.normalised()
        facet.distance = facet.normal.dot(p.point)


@formula
def simplex_normal(simplex: Simplex) -> Vec3:
    """A unit direction perpendicular to a simplex that is a point, a segment or a triangle."""
    p, q, r, _ = simplex.vertices
    if simplex.size == 1:
        return UP
    if simplex.size == 2:
        return perpendicular((q.point - p.point).normalised())
    return (q.point - p.point).cross(r.point - p.point).normalised()


@formula
def initial_polytope(simplex: Simplex, facets: Table[Facet]) -> int:
    """Make the four facets of a tetrahedron, with their normals pointing outwards."""
    p, q, r, s = simplex.vertices
    if (q.point - p.point).cross(r.point - p.point).dot(s.point - p.point) > 0:
        q, r = r, q
    set_facet(facets[0], p, q, r)
    for index in range(1, 4):
        set_facet(facets[index], q, p, s)
        p, q, r = q, r, p
    return 4


@formula
def closest_facet(facets: Table[Facet], count: int) -> Facet:
    closest = 0
    for index in range(1, count):
        if facets[index].distance < facets[closest].distance:
            closest = index
    return facets[closest]


@formula
def is_on_horizon(facets: Table[Facet], count: int, start: Vec3, end: Vec3) -> bool:
    """Whether an edge of a visible facet has no visible facet on its other side."""
    for index in range(count):
        facet = facets[index]
        if facet.visible:
            p, q, r = facet.p.point, facet.q.point, facet.r.point
            if (q == start and p == end) or (r == start and q == end) or (p == start and r == end):
                return False
    return True


@formula
def expand(facets: Table[Facet], count: int, vertex: SimplexVertex, tolerance: float) -> int:
    """Remove the facets visible from a vertex, and join it to the horizon. Returns the new count.

    A facet that is coplanar with the vertex is removed too, or a new facet could have no area.
    """
    for index in range(count):
        facet = facets[index]
        facet.visible = facet.normal.dot(vertex.point - facet.p.point) > -tolerance
    total = count
    for index in range(count):
        if facets[index].visible:
            p, q, r = facets[index].p, facets[index].q, facets[index].r
            for _ in range(3):
                if total < len(facets) and is_on_horizon(facets, count, p.point, q.point):
                    set_facet(facets[total], p, q, vertex)
                    total += 1
                p, q, r = q, r, p
    for index in range(count - 1, -1, -1):
        if facets[index].visible:
            total -= 1
            facets[index] = facets[total]
    return total


@formula
def deepest_point(facets: Table[Facet], count: int, normal: Vec3, best: Simplex) -> Vec3:
    """The witness point on the first shape.

    Several facets may lie in the closest plane. Search them all for the one with the closest point.
    """
    for index in range(count):
        facet = facets[index]
        if facet.normal.dot(normal) > COPLANAR_COSINE:
            best = closer_of(best, reduce_triangle(facet.p, facet.q, facet.r))
    return best.nearest.on_a


@formula
def complete_simplex(a: Convex, b: Convex, simplex: Simplex, tolerance: float) -> Simplex:
    """Add vertices until there are four, or until the origin is found to be on the surface."""
    while simplex.size < 4:
        direction, (p, q, r, _) = simplex_normal(simplex), simplex.vertices
        vertex, opposite = difference_support(a, b, direction), difference_support(a, b, -direction)
        if vertex.point.dot(direction) <= tolerance:
            break
        if (vertex.point - p.point).dot(direction) < (p.point - opposite.point).dot(direction):
            vertex = opposite
        simplex = Simplex(simplex.size + 1, (vertex, p, q, r), simplex.nearest)
    return simplex


@formula
def expand_until_converged(
    a: Convex, b: Convex, simplex: Simplex, tolerance: float, facets: Table[Facet]
) -> tuple[WitnessPoints, int]:
    """One run of EPA.

    The closest facet's distance is a lower bound on the depth. The support point along any facet's
    normal gives an upper bound. EPA has converged when the two agree.
    """
    simplex = complete_simplex(a, b, simplex, tolerance)
    if simplex.size < 4:
        normal = simplex_normal(simplex)
        depth = difference_support(a, b, normal).point.dot(normal)
        return WitnessPoints(-depth, normal, simplex.nearest.on_a), CONVERGED
    count, outcome = initial_polytope(simplex, facets), OUT_OF_ITERATIONS
    normal, upper_bound, lower_bound = UP, math.inf, -math.inf
    limit = MAX_CURVED_EXPANSIONS if CYLINDER in (a.kind, b.kind) else MAX_EXPANSIONS
    for iteration in range(limit):
        facet = closest_facet(facets, count)
        # A convex polytope gains at most two facets each time, and never shrinks.
        too_many = count > 4 + 2 * iteration
        if too_many or not lower_bound - 10 * tolerance <= facet.distance < math.inf:
            outcome = DEGENERATE
            break
        vertex, lower_bound = difference_support(a, b, facet.normal), facet.distance
        if vertex.point.dot(facet.normal) < upper_bound:
            normal, upper_bound = facet.normal, vertex.point.dot(facet.normal)
            simplex = reduce_triangle(facet.p, facet.q, facet.r)
        if upper_bound - lower_bound <= tolerance:
            outcome = CONVERGED if lower_bound - upper_bound <= tolerance else DEGENERATE
            break
        count = expand(facets, count, vertex, tolerance / 100)
    on_a = deepest_point(facets, count, normal, simplex)
    return WitnessPoints(-upper_bound, normal, on_a), outcome


@formula
def epa(
    a: Convex, b: Convex, simplex: Simplex, tolerance: float, facets: Table[Facet]
) -> tuple[WitnessPoints, bool]:
    """The witness points of two overlapping cores, and whether the depth has converged.

    Shapes that are almost aligned can give very thin facets, which rounding can invert. If that
    happens, restart from an oblique direction with a larger tolerance.
    """
    best, outcome = expand_until_converged(a, b, simplex, tolerance, facets)
    for direction in RESTART_DIRECTIONS:
        if outcome == DEGENERATE:
            first, tolerance = difference_support(a, b, direction), tolerance * 10
            simplex = Simplex(1, (first, first, first, first), simplex.nearest)
            retry, outcome = expand_until_converged(a, b, simplex, tolerance, facets)
            best = retry if retry.separation > best.separation else best
    return best, outcome == CONVERGED
