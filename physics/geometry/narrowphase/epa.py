"""How deeply two convex shapes overlap, by the expanding polytope algorithm.

The depth is the distance from the origin to the surface of the Minkowski difference. EPA grows
GJK's last simplex inside the difference, always at the facet that is nearest the origin.
"""

import math

from physics._compile import Record, Table, formula
from physics.geometry.narrowphase.gjk import (
    Simplex,
    SimplexVertex,
    WitnessPoints,
    difference_support,
    nearer,
    reduce_triangle,
)
from physics.geometry.shapes.convex import Convex
from physics.geometry.shapes.primitive import CYLINDER
from physics.maths.vector import UP, ZERO, Vec3, perpendicular

# Each expansion adds two facets. Polytopes need about 10, and curved surfaces 30. A shape on a
# cylinder's very axis has a whole circle of ways out, and no number would prove one the best.
MAX_EXPANSIONS, CURVED_EXPANSIONS = 200, 80
PROVED, UNFINISHED, FOLDED = 0, 1, 2
# Cosine of the angle between two facets.
SAME_PLANE = 1 - 1e-8
FACET_CAPACITY = 4 * MAX_EXPANSIONS
FRESH_STARTS = (Vec3(0.3, 0.5, 0.8), Vec3(-0.8, 0.3, -0.5), Vec3(0.5, -0.8, -0.3))


class Facet(Record):
    p: SimplexVertex  # Anticlockwise from outside
    q: SimplexVertex
    r: SimplexVertex
    normal: Vec3
    distance: float  # Of its plane from the origin
    doomed: bool  # The newest corner lies beyond it.


@formula
def set_facet(facet: Facet, p: SimplexVertex, q: SimplexVertex, r: SimplexVertex) -> None:
    normal = (q.point - p.point).cross(r.point - p.point)
    facet.p, facet.q, facet.r, facet.doomed = p, q, r, False
    facet.normal, facet.distance = ZERO, math.inf  # With no area, it is never chosen.
    if normal.dot(normal) > 0:
        facet.normal = normal.normalised()
        facet.distance = facet.normal.dot(p.point)


@formula
def away_from(simplex: Simplex) -> Vec3:
    """A unit direction at right angles to a point, a segment or a triangle."""
    p, q, r, _ = simplex.corners
    if simplex.size == 1:
        return UP
    if simplex.size == 2:
        return perpendicular((q.point - p.point).normalised())
    return (q.point - p.point).cross(r.point - p.point).normalised()


@formula
def enclose(simplex: Simplex, facets: Table[Facet]) -> int:
    p, q, r, s = simplex.corners
    if (q.point - p.point).cross(r.point - p.point).dot(s.point - p.point) > 0:
        q, r = r, q
    set_facet(facets[0], p, q, r)
    for index in range(1, 4):
        set_facet(facets[index], q, p, s)
        p, q, r = q, r, p
    return 4


@formula
def nearest_facet(facets: Table[Facet], count: int) -> Facet:
    nearest = 0
    for index in range(1, count):
        if facets[index].distance < facets[nearest].distance:
            nearest = index
    return facets[nearest]


@formula
def is_on_horizon(facets: Table[Facet], count: int, start: Vec3, end: Vec3) -> bool:
    """Whether an edge of a doomed facet has no doomed facet on its other side."""
    for index in range(count):
        facet = facets[index]
        if facet.doomed:
            p, q, r = facet.p.point, facet.q.point, facet.r.point
            if (q == start and p == end) or (r == start and q == end) or (p == start and r == end):
                return False
    return True


@formula
def expand(facets: Table[Facet], count: int, corner: SimplexVertex, tolerance: float) -> int:
    """Replace the facets that a corner can see by a cone from it. Returns the new count.

    One that it sees edge-on goes too, or the cone could have a facet with no area.
    """
    for index in range(count):
        facet = facets[index]
        facet.doomed = facet.normal.dot(corner.point - facet.p.point) > -tolerance
    total = count
    for index in range(count):
        if facets[index].doomed:
            p, q, r = facets[index].p, facets[index].q, facets[index].r
            for _ in range(3):
                if total < len(facets) and is_on_horizon(facets, count, p.point, q.point):
                    set_facet(facets[total], p, q, corner)
                    total += 1
                p, q, r = q, r, p
    for index in range(count - 1, -1, -1):
        if facets[index].doomed:
            total -= 1
            facets[index] = facets[total]
    return total


@formula
def deepest_point(facets: Table[Facet], count: int, normal: Vec3, best: Simplex) -> Vec3:
    """Of the first shape. Several facets may share the nearest plane, but not its nearest point."""
    for index in range(count):
        facet = facets[index]
        if facet.normal.dot(normal) > SAME_PLANE:
            best = nearer(best, reduce_triangle(facet.p, facet.q, facet.r))
    return best.nearest.on_a


@formula
def fill_out(a: Convex, b: Convex, simplex: Simplex, tolerance: float) -> Simplex:
    """Add corners until there are four, or until the origin proves to be on the surface."""
    while simplex.size < 4:
        direction, (p, q, r, _) = away_from(simplex), simplex.corners
        corner, opposite = difference_support(a, b, direction), difference_support(a, b, -direction)
        if corner.point.dot(direction) <= tolerance:
            break
        if (corner.point - p.point).dot(direction) < (p.point - opposite.point).dot(direction):
            corner = opposite
        simplex = Simplex(simplex.size + 1, (corner, p, q, r), simplex.nearest)
    return simplex


@formula
def grow(
    a: Convex, b: Convex, simplex: Simplex, tolerance: float, facets: Table[Facet]
) -> tuple[WitnessPoints, int]:
    simplex = fill_out(a, b, simplex, tolerance)
    if simplex.size < 4:
        normal = away_from(simplex)
        depth = difference_support(a, b, normal).point.dot(normal)
        return WitnessPoints(-depth, normal, simplex.nearest.on_a), PROVED
    count, outcome = enclose(simplex, facets), UNFINISHED
    normal, at_most, at_least = UP, math.inf, -math.inf
    for done in range(CURVED_EXPANSIONS if CYLINDER in (a.kind, b.kind) else MAX_EXPANSIONS):
        facet = nearest_facet(facets, count)
        if count > 4 + 2 * done or not at_least - 10 * tolerance <= facet.distance < math.inf:
            outcome = FOLDED
            break
        corner, at_least = difference_support(a, b, facet.normal), facet.distance
        if corner.point.dot(facet.normal) < at_most:
            normal, at_most = facet.normal, corner.point.dot(facet.normal)
            simplex = reduce_triangle(facet.p, facet.q, facet.r)
        if at_most - at_least <= tolerance:
            outcome = PROVED if at_least - at_most <= tolerance else FOLDED
            break
        count = expand(facets, count, corner, tolerance / 100)
    return WitnessPoints(-at_most, normal, deepest_point(facets, count, normal, simplex)), outcome


@formula
def epa(
    a: Convex, b: Convex, simplex: Simplex, tolerance: float, facets: Table[Facet]
) -> tuple[WitnessPoints, bool]:
    """A move that parts two overlapping cores, and whether it is proved to be the least.

    Shapes that are all but aligned can give slivers that rounding folds over. The cure is to
    start again from a slanting direction, and to ask for less.
    """
    best, outcome = grow(a, b, simplex, tolerance, facets)
    for direction in FRESH_STARTS:
        if outcome == FOLDED:
            first, tolerance = difference_support(a, b, direction), tolerance * 10
            simplex = Simplex(1, (first, first, first, first), simplex.nearest)
            again, outcome = grow(a, b, simplex, tolerance, facets)
            best = again if again.separation > best.separation else best
    return best, outcome == PROVED
