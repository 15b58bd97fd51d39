"""The distance between two convex shapes, by Gilbert, Johnson and Keerthi's algorithm.

The Minkowski difference holds every a - b. Its point nearest the origin spans the gap, and it
holds the origin just when the shapes overlap. GJK closes in on that point with a simplex: one
to four points of the difference.
"""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.geometry.shapes.convex import Convex, core_support, size_of
from physics.geometry.shapes.primitive import PLANE
from physics.maths.vector import UP, ZERO, Vec3, lerp

# Of the smaller shape's size: how well a distance is found.
PRECISION = 1e-10
# Of a coordinate: what rounding leaves uncertain.
ROUNDING = 2e-15
# Polytopes need about 5. On a curved surface each gains a little over half a digit.
MAX_ITERATIONS = 100


class SimplexVertex(NamedTuple):
    """A point of the difference, with the point of the first shape that it came from."""

    point: Vec3
    on_a: Vec3


class Simplex(NamedTuple):
    """The first ``size`` corners count, and the newest comes first."""

    size: int
    corners: tuple[SimplexVertex, SimplexVertex, SimplexVertex, SimplexVertex]
    nearest: SimplexVertex
    """Its point nearest the origin."""


class WitnessPoints(NamedTuple):
    separation: float
    """The distance between two shapes. If negative, the least move that parts them."""
    normal: Vec3
    """Of length 1, from the first towards the second."""
    on_a: Vec3
    """The second's point is at on_a + separation · normal."""


@formula
def difference_support(a: Convex, b: Convex, direction: Vec3) -> SimplexVertex:
    """The farthest point of the cores' difference, which itself is never built."""
    on_a = core_support(a, direction)
    return SimplexVertex(on_a - core_support(b, -direction), on_a)


@formula
def squared_distance(simplex: Simplex) -> float:
    return simplex.nearest.point.dot(simplex.nearest.point)


@formula
def nearer(first: Simplex, second: Simplex) -> Simplex:
    return first if squared_distance(first) <= squared_distance(second) else second


@formula
def reduce_segment(p: SimplexVertex, q: SimplexVertex) -> Simplex:
    """Keep only the corners that the point nearest the origin needs."""
    along = q.point - p.point
    reached, whole = -p.point.dot(along), along.dot(along)
    if reached <= 0:
        return Simplex(1, (p, p, p, p), p)
    if reached >= whole:
        return Simplex(1, (q, q, q, q), q)
    # The same point as a lerp gives, but square to the segment however near the origin it is.
    foot = along.cross(p.point.cross(along)) / whole
    return Simplex(2, (p, q, q, q), SimplexVertex(foot, lerp(p.on_a, q.on_a, reached / whole)))


@formula
def reduce_triangle(p: SimplexVertex, q: SimplexVertex, r: SimplexVertex) -> Simplex:
    to_q, to_r = q.point - p.point, r.point - p.point
    normal = to_q.cross(to_r)
    whole = normal.dot(normal)
    of_q, of_r = to_r.cross(p.point).dot(normal), p.point.cross(to_q).dot(normal)
    if of_q <= 0 or of_r <= 0 or of_q + of_r >= whole:
        return nearer(nearer(reduce_segment(p, q), reduce_segment(p, r)), reduce_segment(q, r))
    on_a = p.on_a + (q.on_a - p.on_a) * (of_q / whole) + (r.on_a - p.on_a) * (of_r / whole)
    return Simplex(3, (p, q, r, r), SimplexVertex(normal * (normal.dot(p.point) / whole), on_a))


@formula
def faces_origin(p: Vec3, q: Vec3, r: Vec3, opposite: Vec3) -> bool:
    """Whether the origin lies beyond this face of a tetrahedron, or may."""
    normal = (q - p).cross(r - p)
    return normal.dot(p) * normal.dot(opposite - p) >= 0


@formula
def reduce_tetrahedron(
    p: SimplexVertex, q: SimplexVertex, r: SimplexVertex, s: SimplexVertex
) -> Simplex:
    """The origin is on p's side of the face q, r, s, since that is where p was looked for."""
    best = Simplex(4, (p, q, r, s), SimplexVertex(ZERO, p.on_a))
    for _ in range(3):
        if faces_origin(p.point, q.point, r.point, s.point):
            face = reduce_triangle(p, q, r)
            best = face if best.size == 4 else nearer(best, face)
        q, r, s = r, s, q
    return best


@formula
def advance(simplex: Simplex, corner: SimplexVertex) -> Simplex:
    """One iteration: take in a corner, and drop those that are no longer needed."""
    p, q, r, _ = simplex.corners
    if simplex.size == 1:
        return reduce_segment(corner, p)
    if simplex.size == 2:
        return reduce_triangle(corner, p, q)
    return reduce_tetrahedron(corner, p, q, r)


@formula
def tolerance_of(a: Convex, b: Convex) -> float:
    size_a, size_b = size_of(a), size_of(b)
    return PRECISION * min(size_a, size_b) + ROUNDING * (a.position.length() + size_a + size_b)


@formula
def gjk(a: Convex, b: Convex, enough: float) -> tuple[WitnessPoints, Simplex]:
    """The gap between the cores, or 0. Stops early once the gap is sure to exceed ``enough``."""
    first = difference_support(a, b, b.position - a.position)
    simplex, tolerance = Simplex(1, (first, first, first, first), first), tolerance_of(a, b)
    normal, at_least = UP, -math.inf
    for _ in range(MAX_ITERATIONS):
        at_most = simplex.nearest.point.length()
        if at_most <= tolerance:
            return WitnessPoints(0.0, normal, simplex.nearest.on_a), simplex
        direction = simplex.nearest.point / -at_most
        corner = difference_support(a, b, direction)
        if -corner.point.dot(direction) > at_least:
            normal, at_least = direction, -corner.point.dot(direction)
        if at_least > enough or at_most - at_least <= tolerance:
            break
        closer = advance(simplex, corner)
        # Only rounding can stop the progress, or put the origin inside a simplex despite a gap.
        if squared_distance(closer) >= squared_distance(simplex) or (
            closer.size == 4 and at_least > 0
        ):
            break
        simplex = closer
    gap = simplex.nearest.point.length() if at_least > 0 else 0.0
    return WitnessPoints(gap, normal, simplex.nearest.on_a), simplex


@formula
def padded(cores: WitnessPoints, a: Convex, b: Convex) -> WitnessPoints:
    """From the gap between two cores to that between the shapes."""
    separation, normal, on_a = cores
    return WitnessPoints(separation - a.radius - b.radius, normal, on_a + normal * a.radius)


@formula
def exchanged(nearest: WitnessPoints) -> WitnessPoints:
    separation, normal, on_a = nearest
    return WitnessPoints(separation, -normal, on_a + normal * separation)


@formula
def above_plane(origin: Vec3, normal: Vec3, convex: Convex) -> WitnessPoints:
    """From the plane through ``origin`` to the lowest point of a core."""
    lowest = core_support(convex, -normal)
    height = (lowest - origin).dot(normal)
    return WitnessPoints(height, normal, lowest - normal * height)


@formula
def closest_points(a: Convex, b: Convex) -> WitnessPoints:
    """Exact for shapes that are apart. For others, the separation is some number up to 0.

    One of the two may be a plane.
    """
    if a.kind == PLANE:
        return padded(above_plane(a.position, a.axes.y, b), a, b)
    if b.kind == PLANE:
        return padded(exchanged(above_plane(b.position, b.axes.y, a)), a, b)
    return padded(gjk(a, b, math.inf)[0], a, b)
