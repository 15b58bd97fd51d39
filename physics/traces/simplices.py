"""GJK and EPA, one support point at a time."""

import math
from dataclasses import dataclass, replace
from typing import Any

from physics._compile import Table
from physics.geometry.narrowphase import epa as expanding
from physics.geometry.narrowphase.dispatch import check_pair
from physics.geometry.narrowphase.gjk import (
    Simplex,
    SimplexVertex,
    add_radii,
    add_vertex,
    closest_points,
    difference_support,
    tolerance_of,
)
from physics.geometry.narrowphase.gjk import gjk as run_gjk
from physics.geometry.queries.separation import Gap, distance
from physics.geometry.shapes.basic import Plane, Shape, only_part
from physics.geometry.shapes.compound import Compound
from physics.geometry.shapes.convex import Convex
from physics.geometry.shapes.mesh import TriangleMesh
from physics.maths.pose import Pose
from physics.maths.vector import Vec3
from physics.traces.observer import Trace, observing, on_return


@dataclass(frozen=True)
class GJKStep:
    """Points are of the Minkowski difference a - b, unless stated otherwise.

    GJK works on cores: a sphere's centre, or a capsule's segment. The radii are subtracted last.
    """

    direction: Vec3
    """The search direction: from the last ``nearest`` towards the origin."""
    support: Vec3
    on_a: Vec3
    on_b: Vec3
    """The two shapes' own points, of which ``support`` is the difference."""
    simplex: tuple[Vec3, ...]
    """The support point, then the vertices that were kept before."""
    kept: tuple[Vec3, ...]
    """The vertices needed to express ``nearest``. If there are four, they enclose the origin."""
    nearest: Vec3


@dataclass(frozen=True)
class EPAStep:
    """Points are of the Minkowski difference of the two cores."""

    facets: tuple[tuple[Vec3, Vec3, Vec3], ...]
    nearest: tuple[Vec3, Vec3, Vec3]
    """The facet whose plane is nearest the origin."""
    normal: Vec3
    distance: float
    """Of that plane."""
    support: Vec3
    """Along the normal."""


def _convex_pair(
    shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose
) -> tuple[Convex, Convex]:
    check_pair(shape_a, pose_a, shape_b, pose_b)
    for name, shape in (("shape_a", shape_a), ("shape_b", shape_b)):
        if isinstance(shape, Plane | Compound | TriangleMesh):
            raise TypeError(
                f"{name} must be one bounded convex shape, such as a Box, not {shape!r}"
            )
    return only_part(shape_a, pose_a), only_part(shape_b, pose_b)


def gjk(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> Trace[GJKStep, Gap]:
    """The steps of ``geometry.distance``. If there is a gap, the last step makes no progress."""
    a, b = _convex_pair(shape_a, pose_a, shape_b, pose_b)
    steps: list[GJKStep] = []

    def on_support(call: Any, vertex: SimplexVertex) -> None:
        point, on_a = vertex
        kept, nearest = (steps[-1].kept, steps[-1].nearest) if steps else ((), point)
        found = call.direction, point, on_a, on_a - point
        steps.append(GJKStep(*found, (point, *kept), kept or (point,), nearest))

    def on_reduce(_: Any, simplex: Simplex) -> None:
        kept = tuple(vertex.point for vertex in simplex.vertices[: simplex.size])
        steps[-1] = replace(steps[-1], kept=kept, nearest=simplex.nearest.point)

    with observing(
        {difference_support: on_return(on_support), add_vertex: on_return(on_reduce)}
    ) as counts:
        closest_points(a, b)
    result = distance(shape_a, pose_a, shape_b, pose_b)
    return Trace(tuple(steps), result, {"support points": len(steps), **counts})


def epa(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> Trace[EPAStep, float]:
    """The steps of EPA from GJK's last simplex, and the depth. For chapter 10; not public."""
    a, b = _convex_pair(shape_a, pose_a, shape_b, pose_b)
    cores, simplex = run_gjk(a, b, math.inf)
    if cores.separation > 0:
        raise ValueError("the cores of shape_a and shape_b must overlap; for a gap, use traces.gjk")
    steps: list[EPAStep] = []

    def vertices(facet: expanding.Facet) -> tuple[Vec3, Vec3, Vec3]:
        return facet.p.point, facet.q.point, facet.r.point

    def on_closest_facet(call: Any, facet: expanding.Facet) -> None:
        facets = tuple(vertices(call.facets[index]) for index in range(call.count))
        support = difference_support(a, b, facet.normal).point
        steps.append(EPAStep(facets, vertices(facet), facet.normal, facet.distance, support))

    facet_table = Table(expanding.Facet, expanding.FACET_CAPACITY)
    with observing({expanding.closest_facet: on_return(on_closest_facet)}) as counts:
        cores, _ = expanding.epa(a, b, simplex, tolerance_of(a, b), facet_table)
    return Trace(
        tuple(steps), -add_radii(cores, a, b).separation, {"facets tried": len(steps), **counts}
    )
