"""The separating axis test, axis by axis."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from physics._support import checks
from physics.geometry.narrowphase import hull_sat
from physics.geometry.narrowphase import sat as box_sat
from physics.geometry.queries.separation import Separation, as_polytopes
from physics.geometry.shapes.basic import Box, Shape, place
from physics.geometry.shapes.convex import Convex, gap_along, support
from physics.geometry.shapes.primitive import Primitive, box_support
from physics.maths.pose import Pose
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3, VectorLike, as_direction
from physics.traces.observer import Trace, observing, on_return

Segment: TypeAlias = tuple[Vec3, Vec3]


@dataclass(frozen=True)
class AxisStep:
    """One axis that was tried."""

    source: str
    """One of face_a, face_b, edges and first."""
    number: int | None
    """Among two boxes' 15: a's x, y, z, then b's, then 6 + 3 × a's edge + b's edge."""
    axis: Vec3
    """Of length 1, from a towards b."""
    shadow_a: tuple[float, float]
    """The projection of a on the axis: the least and greatest point · axis."""
    shadow_b: tuple[float, float]
    gap: float
    """From a's maximum to b's minimum on the axis. If positive, this axis separates them."""
    edges: tuple[Segment, Segment] | None
    """The edge of a and the edge of b whose cross product is the axis."""


def _projection(convex: Convex, axis: Vec3) -> tuple[float, float]:
    return support(convex, -axis).dot(axis), support(convex, axis).dot(axis)


def _supporting_edge(box: Primitive, edge: int, direction: Vec3) -> Segment:
    vertex, along = box_support(box, direction), box.axes[edge]
    return vertex, vertex - along * (2 * (vertex - box.position).dot(along))


def _trace_boxes(
    a: Convex, b: Convex, boxes: tuple[Primitive, Primitive], max_separation: float
) -> Trace[AxisStep, Separation]:
    steps: list[AxisStep] = []
    numbers: list[int] = []

    def tried(call: Any, separation: float) -> None:
        number, length, edges = numbers[-1], call.direction.length(), None
        axis = call.direction / length * sign((b.position - a.position).dot(call.direction)) + ZERO
        if number >= box_sat.EDGES:
            edge_a, edge_b = divmod(number - box_sat.EDGES, 3)
            edges = _supporting_edge(call.a, edge_a, axis), _supporting_edge(call.b, edge_b, -axis)
        source = ("face_a", "face_b", "edges")[min(number // 3, 2)]
        projections = _projection(a, axis), _projection(b, axis)
        steps.append(AxisStep(source, number, axis, *projections, separation / length, edges))

    readers = {
        box_sat.candidate_axis: lambda call: numbers.append(call.number),
        box_sat.separation_along: on_return(tried),
    }
    with observing(readers) as counts:
        _, normal, gap = box_sat.separating_axis(*boxes, max_separation, 0.0)
    result = Separation(normal + ZERO, gap, len(steps))
    return Trace(tuple(steps), result, {"axes": len(steps), **counts})


def _trace_hulls(
    a: Convex, b: Convex, first: Vec3, max_separation: float
) -> Trace[AxisStep, Separation]:
    steps: list[AxisStep] = []
    gaps: list[float] = []

    def tried(call: Any, _: Any) -> None:
        has_a = call.feature_a != hull_sat.NULL_FEATURE
        has_b = call.feature_b != hull_sat.NULL_FEATURE
        edges = None
        if has_a and has_b:
            p, u = hull_sat.edge_in_world(a, call.feature_a)
            q, v = hull_sat.edge_in_world(b, call.feature_b)
            edges = (p, p + u), (q, q + v)
        source = ("first", "face_a", "face_b", "edges")[has_a + 2 * has_b]
        projections = _projection(a, call.direction), _projection(b, call.direction)
        steps.append(AxisStep(source, None, call.direction + ZERO, *projections, gaps[-1], edges))

    readers = {gap_along: lambda _: gaps.append, hull_sat.try_axis: on_return(tried)}
    with observing(readers) as counts:
        best = hull_sat.hull_axis(a, b, max_separation, hull_sat.try_last_axis(a, b, first))
    result = Separation(best.normal + ZERO, best.separation, best.tried)
    return Trace(tuple(steps), result, {"axes": len(steps), **counts})


def sat(
    shape_a: Shape,
    pose_a: Pose,
    shape_b: Shape,
    pose_b: Pose,
    *,
    first: VectorLike | None = None,
    stop_early: bool = True,
) -> Trace[AxisStep, Separation]:
    """The separating axis test, with a step for each axis that it tries.

    Two boxes use the test of 15 axes, without those from parallel edges. Hulls use the general
    test, and so do boxes that are given an axis to try ``first``. Without ``stop_early``, the test
    continues after it has found a gap.

    >>> cube = Box(size=(1, 1, 1))
    >>> [step.gap for step in sat(cube, Pose(), cube, Pose(position=(0.5, 3, 0))).steps]
    [-0.5, 2.0]
    """
    a, b = as_polytopes(shape_a, pose_a, shape_b, pose_b)
    max_separation = 0.0 if checks.switch("stop_early", stop_early) else math.inf
    if first is None and isinstance(shape_a, Box) and isinstance(shape_b, Box):
        return _trace_boxes(a, b, (place(shape_a, pose_a), place(shape_b, pose_b)), max_separation)
    return _trace_hulls(
        a, b, ZERO if first is None else as_direction("first", first), max_separation
    )
