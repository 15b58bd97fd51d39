"""The distance between two convex shapes, by the Gilbert-Johnson-Keerthi algorithm (GJK).

The Minkowski difference is the set of all points a - b. Its distance from the origin is the
distance between the shapes, and it contains the origin if and only if they overlap. GJK approaches
its closest point with a simplex: one to four points of the difference.
"""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.geometry.shapes.convex import Convex, bounding_radius, core_support
from physics.geometry.shapes.primitive import PLANE
from physics.maths.vector import UP, ZERO, Vec3, lerp

# The accuracy of a distance, as a fraction of the smaller shape's size.
RELATIVE_TOLERANCE = 1e-10
# The rounding error of a coordinate, as a fraction of its value.
ROUNDING_ERROR = 2e-15
# Polytopes need about 5 iterations. On a curved surface, each gains a little over half a digit.
MAX_ITERATIONS = 100


class SimplexVertex(NamedTuple):
    """A point of the Minkowski difference, with the point of the first shape that it came from."""

    point: Vec3
    on_a: Vec3


class Simplex(NamedTuple):
    """Only the first ``size`` vertices are in use. The newest comes first."""

    size: int
    vertices: tuple[SimplexVertex, SimplexVertex, SimplexVertex, SimplexVertex]
    nearest: SimplexVertex
    """The point of the simplex that is closest to the origin."""


class WitnessPoints(NamedTuple):
    """The closest points of two shapes, or the deepest points if they overlap."""

    separation: float
    """The distance between the shapes. If negative, minus the penetration depth."""
    normal: Vec3
    """Of length 1, from the first towards the second."""
    on_a: Vec3
    """The second's point is at on_a + separation · normal."""


@formula
def difference_support(a: Convex, b: Convex, direction: Vec3) -> SimplexVertex:
    """The support point of the cores' Minkowski difference. The difference is never built."""
    on_a = core_support(a, direction)
    return SimplexVertex(on_a - core_support(b, -direction), on_a)


@formula
def squared_distance(simplex: Simplex) -> float:
    return simplex.nearest.point.dot(simplex.nearest.point)


@formula
def closer_of(first: Simplex, second: Simplex) -> Simplex:
    return first if squared_distance(first) <= squared_distance(second) else second


@formula
def reduce_segment(p: SimplexVertex, q: SimplexVertex) -> Simplex:
    """Find the point closest to the origin, and keep only the vertices needed to express it."""
    edge = q.point - p.point
    projection, length_squared = -p.point.dot(edge), edge.dot(edge)
    if projection <= 0:
        return Simplex(1, (p, p, p, p), p)
    if projection >= length_squared:
        return Simplex(1, (q, q, q, q), q)
    # The same point as lerp gives, but it stays perpendicular to the edge even very near the
    # origin.
    closest = edge.cross(p.point.cross(edge)) / length_squared
    on_a = lerp(p.on_a, q.on_a, projection / length_squared)
    return Simplex(2, (p, q, q, q), SimplexVertex(closest, on_a))


@formula
def reduce_triangle(p: SimplexVertex, q: SimplexVertex, r: SimplexVertex) -> Simplex:
    """The same for a triangle. The weights divided by ``total`` are barycentric coordinates."""
    to_q, to_r = q.point - p.point, r.point - p.point
    normal = to_q.cross(to_r)
    total = normal.dot(normal)
    weight_q, weight_r = to_r.cross(p.point).dot(normal), p.point.cross(to_q).dot(normal)
    if weight_q <= 0 or weight_r <= 0 or weight_q + weight_r >= total:
        best = closer_of(reduce_segment(p, q), reduce_segment(p, r))
        return closer_of(best, reduce_segment(q, r))
    on_a = p.on_a + (q.on_a - p.on_a) * (weight_q / total) + (r.on_a - p.on_a) * (weight_r / total)
    return Simplex(3, (p, q, r, r), SimplexVertex(normal * (normal.dot(p.point) / total), on_a))


@formula
def faces_origin(p: Vec3, q: Vec3, r: Vec3, opposite: Vec3) -> bool:
    """Whether the origin is outside this face of a tetrahedron. If in doubt, the answer is yes."""
    normal = (q - p).cross(r - p)
    return normal.dot(p) * normal.dot(opposite - p) >= 0


@formula
def reduce_tetrahedron(
    p: SimplexVertex, q: SimplexVertex, r: SimplexVertex, s: SimplexVertex
) -> Simplex:
    """The face q, r, s needs no test: p was found by searching from it towards the origin."""
    best = Simplex(4, (p, q, r, s), SimplexVertex(ZERO, p.on_a))
    for _ in range(3):
        if faces_origin(p.point, q.point, r.point, s.point):
            face = reduce_triangle(p, q, r)
            best = face if best.size == 4 else closer_of(best, face)
        q, r, s = r, s, q
    return best


@formula
def add_vertex(simplex: Simplex, vertex: SimplexVertex) -> Simplex:
    """Add a vertex to the simplex, and drop those that are no longer needed."""
    p, q, r, _ = simplex.vertices
    if simplex.size == 1:
        return reduce_segment(vertex, p)
    if simplex.size == 2:
        return reduce_triangle(vertex, p, q)
    return reduce_tetrahedron(vertex, p, q, r)


@formula
def tolerance_of(a: Convex, b: Convex) -> float:
    size_a, size_b = bounding_radius(a), bounding_radius(b)
    largest_coordinate = a.position.length() + size_a + size_b
    return RELATIVE_TOLERANCE * min(size_a, size_b) + ROUNDING_ERROR * largest_coordinate


@formula
def gjk(a: Convex, b: Convex, max_separation: float) -> tuple[WitnessPoints, Simplex]:
    """The gap between the cores, or 0. Stops early if it must exceed ``max_separation``."""
    first = difference_support(a, b, b.position - a.position)
    simplex, tolerance = Simplex(1, (first, first, first, first), first), tolerance_of(a, b)
    normal, lower_bound = UP, -math.inf
    for _ in range(MAX_ITERATIONS):
        upper_bound = simplex.nearest.point.length()
        if upper_bound <= tolerance:
            return WitnessPoints(0.0, normal, simplex.nearest.on_a), simplex
        direction = simplex.nearest.point / -upper_bound
        vertex = difference_support(a, b, direction)
        if -vertex.point.dot(direction) > lower_bound:
            normal, lower_bound = direction, -vertex.point.dot(direction)
        if lower_bound > max_separation or upper_bound - lower_bound <= tolerance:
            break
        closer = add_vertex(simplex, vertex)
        # Only rounding can stop the progress, or put the origin inside a simplex despite a gap.
        no_progress = squared_distance(closer) >= squared_distance(simplex)
        if no_progress or (closer.size == 4 and lower_bound > 0):
            break
        simplex = closer
    gap = simplex.nearest.point.length() if lower_bound > 0 else 0.0
    return WitnessPoints(gap, normal, simplex.nearest.on_a), simplex


@formula
def add_radii(cores: WitnessPoints, a: Convex, b: Convex) -> WitnessPoints:
    """Convert the witness points of two cores to those of the whole shapes."""
    separation, normal, on_a = cores
    return WitnessPoints(separation - a.radius - b.radius, normal, on_a + normal * a.radius)


@formula
def swapped(witness: WitnessPoints) -> WitnessPoints:
    separation, normal, on_a = witness
    return WitnessPoints(separation, -normal, on_a + normal * separation)


@formula
def plane_witness(origin: Vec3, normal: Vec3, convex: Convex) -> WitnessPoints:
    """The witness points of the plane through ``origin`` and a core."""
    lowest = core_support(convex, -normal)
    height = (lowest - origin).dot(normal)
    return WitnessPoints(height, normal, lowest - normal * height)


@formula
def closest_points(a: Convex, b: Convex) -> WitnessPoints:
    """Exact for shapes that are apart. For others, the separation is some number up to 0.

    One of the two may be a plane.
    """
    if a.kind == PLANE:
        return add_radii(plane_witness(a.position, a.axes.y, b), a, b)
    if b.kind == PLANE:
        return add_radii(swapped(plane_witness(b.position, b.axes.y, a)), a, b)
    return add_radii(gjk(a, b, math.inf)[0], a, b)
