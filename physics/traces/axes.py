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
from physics.geometry.shapes.primitive import Primitive, farthest_corner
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
    """The least and greatest point · axis."""
    shadow_b: tuple[float, float]
    gap: float
    """From the end of a's shadow to the start of b's. If positive, this axis separates them."""
    edges: tuple[Segment, Segment] | None
    """The edge of a and the edge of b that were crossed."""


def _shadow(convex: Convex, axis: Vec3) -> tuple[float, float]:
    return support(convex, -axis).dot(axis), support(convex, axis).dot(axis)


def _leading_edge(box: Primitive, edge: int, direction: Vec3) -> Segment:
    corner, along = farthest_corner(box, direction), box.axes[edge]
    return corner, corner - along * (2 * (corner - box.position).dot(along))


def _of_boxes(
    a: Convex, b: Convex, boxes: tuple[Primitive, Primitive], enough: float
) -> Trace[AxisStep, Separation]:
    steps: list[AxisStep] = []
    numbers: list[int] = []

    def tried(call: Any, separation: float) -> None:
        number, length, edges = numbers[-1], call.direction.length(), None
        axis = call.direction / length * sign((b.position - a.position).dot(call.direction)) + ZERO
        if number >= box_sat.EDGES:
            of_a, of_b = divmod(number - box_sat.EDGES, 3)
            edges = _leading_edge(call.a, of_a, axis), _leading_edge(call.b, of_b, -axis)
        source = ("face_a", "face_b", "edges")[min(number // 3, 2)]
        shadows = _shadow(a, axis), _shadow(b, axis)
        steps.append(AxisStep(source, number, axis, *shadows, separation / length, edges))

    readers = {
        box_sat.candidate: lambda call: numbers.append(call.number),
        box_sat.separation_along: on_return(tried),
    }
    with observing(readers) as counts:
        _, normal, gap = box_sat.separating_axis(*boxes, enough, 0.0)
    result = Separation(normal + ZERO, gap, len(steps))
    return Trace(tuple(steps), result, {"axes": len(steps), **counts})


def _of_hulls(a: Convex, b: Convex, first: Vec3, enough: float) -> Trace[AxisStep, Separation]:
    steps: list[AxisStep] = []
    gaps: list[float] = []

    def tried(call: Any, _: Any) -> None:
        has_a, has_b, edges = call.of_a != hull_sat.NEITHER, call.of_b != hull_sat.NEITHER, None
        if has_a and has_b:
            (p, u), (q, v) = (hull_sat.edge_in_world(*e) for e in ((a, call.of_a), (b, call.of_b)))
            edges = (p, p + u), (q, q + v)
        source = ("first", "face_a", "face_b", "edges")[has_a + 2 * has_b]
        shadows = _shadow(a, call.direction), _shadow(b, call.direction)
        steps.append(AxisStep(source, None, call.direction + ZERO, *shadows, gaps[-1], edges))

    readers = {gap_along: lambda _: gaps.append, hull_sat.try_axis: on_return(tried)}
    with observing(readers) as counts:
        best = hull_sat.hull_axis(a, b, enough, hull_sat.try_last_axis(a, b, first))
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
    """Two boxes take the test of 15 axes, less any from parallel edges. Hulls take the general one.

    So do boxes that are given an axis to try ``first``. Without ``stop_early``, the test goes on
    after it has found a gap.

    >>> cube = Box(size=(1, 1, 1))
    >>> [step.gap for step in sat(cube, Pose(), cube, Pose(position=(0.5, 3, 0))).steps]
    [-0.5, 2.0]
    """
    a, b = as_polytopes(shape_a, pose_a, shape_b, pose_b)
    enough = 0.0 if checks.switch("stop_early", stop_early) else math.inf
    if first is None and isinstance(shape_a, Box) and isinstance(shape_b, Box):
        return _of_boxes(a, b, (place(shape_a, pose_a), place(shape_b, pose_b)), enough)
    return _of_hulls(a, b, ZERO if first is None else as_direction("first", first), enough)
