"""Conservative advancement: step two moving shapes on by as much as cannot make them overlap.

Time runs from 0 to 1 over a move. With no turning, each step lands on a plane that touches the
Minkowski difference, and the method is that of a ray cast against the difference.
"""

import math
from typing import NamedTuple

from physics._compile import formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.geometry.narrowphase.gjk import ROUNDING, WitnessPoints, closest_points, tolerance_of
from physics.geometry.queries.rays import Ray, next_leaf_along
from physics.geometry.shapes.convex import Convex, moved
from physics.geometry.shapes.table import ShapeTable, local_part
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import ZERO, Vec3, absolute, greatest_of
from physics.mechanics.kinematics import orientation_after

# Times GJK's tolerance: a gap this small is a touch. That is 1e-8 of the smaller shape's size.
TOUCHING = 100.0
# A shape that spins while it skims another takes tiny steps without end. After so many, each
# step is at least SHORTEST_STEP, and the answer can be late by that much.
PATIENCE, SHORTEST_STEP = 2000, 1e-4
# Cosine of 89.4°. On a more glancing approach, a tiny gap may still take long to close.
GLANCING = 0.01


class Motion(NamedTuple):
    """A shape's ``pivot`` goes from ``start`` by ``shift``, while the shape turns about it."""

    start: Vec3
    orientation: Quat
    shift: Vec3
    turn: Vec3
    """An axis of the world, times an angle."""
    pivot: Vec3
    """In the shape's own frame."""


class TimeOfImpact(NamedTuple):
    time: float
    normal: Vec3
    """From the first shape towards the second."""
    point: Vec3


NEVER = TimeOfImpact(math.inf, ZERO, ZERO)


@formula
def frame_at(move: Motion, time: float) -> tuple[Vec3, Mat3]:
    """The position and axes of the shape's own frame."""
    axes = orientation_after(move.orientation, move.turn, time).to_matrix().transposed()
    return move.start + move.shift * time - axes.undo(move.pivot), axes


@formula
def convex_at(local: Convex, move: Motion, time: float) -> Convex:
    position, axes = frame_at(move, time)
    return moved(local, position, axes)


@formula
def gap_when(a: Convex, move_a: Motion, b: Convex, move_b: Motion, time: float) -> WitnessPoints:
    return closest_points(convex_at(a, move_a, time), convex_at(b, move_b, time))


@formula
def swing_along(local: Convex, move: Motion, normal: Vec3) -> float:
    """The most that turning can carry any point along a normal: (ω × r) · n ≤ |ω × n| |r|."""
    lever = (local.position - move.pivot).length() + local.half_size.length()
    return move.turn.cross(normal).length() * lever


@formula
def meet(a: Convex, move_a: Motion, b: Convex, move_b: Motion, latest: float) -> TimeOfImpact:
    """When two convex parts, each given in its own shape's frame, first touch."""
    stride, travel = move_a.shift - move_b.shift, move_a.shift.length() + move_b.shift.length()
    start_a, start_b = convex_at(a, move_a, 0.0), convex_at(b, move_b, 0.0)
    tolerance = max(tolerance_of(start_a, start_b), tolerance_of(start_b, start_a))
    time, steps = 0.0, 0
    while time <= latest:
        gap, normal, point = gap_when(a, move_a, b, move_b, time)
        closing = (
            stride.dot(normal) + swing_along(a, move_a, normal) + swing_along(b, move_b, normal)
        )
        touching = TOUCHING * (tolerance + ROUNDING * travel * time)
        if gap <= touching:
            if time > 0 and gap > 0 and closing > GLANCING * stride.length():
                time = min(time + gap / closing, latest)
            return TimeOfImpact(time, normal, point)
        if closing <= 0:
            break
        # Stop just short. Shapes that touch have no gap, and so no direction for a normal.
        time += max((gap - touching / 2) / closing, SHORTEST_STEP if steps > PATIENCE else 0.0)
        steps += 1
    return NEVER


@formula
def lever_of(box: AABB, pivot: Vec3) -> float:
    """m from a pivot to the farthest corner of a box."""
    return greatest_of(absolute(box.lower - pivot), absolute(box.upper - pivot)).length()


@formula
def swept_box(box: AABB, move: Motion, seen_from: Motion) -> tuple[Ray, Vec3]:
    """A box of one moving shape, in another's frame: it stays within a padding of a ray's point."""
    lower, upper = box
    if upper.x == math.inf:  # A plane's
        return Ray(ZERO, ZERO), upper
    position, axes = frame_at(move, 0.0)
    origin, other_axes = frame_at(seen_from, 0.0)
    half, turned = (upper - lower) / 2.0, axes @ other_axes.transposed()
    centre = other_axes @ (position + axes.undo((lower + upper) / 2.0) - origin)
    padding = (
        absolute(turned.x) * half.x + absolute(turned.y) * half.y + absolute(turned.z) * half.z
    )
    stride = other_axes @ (move.shift - seen_from.shift)

    swing = min(move.turn.length(), 2.0) * lever_of(box, move.pivot)
    farthest = (centre - seen_from.pivot).length() + stride.length() + half.length() + swing
    swing += min(seen_from.turn.length(), 2.0) * farthest
    swing += 1e-8 * half.length() + 1e-13 * (farthest + position.length())  # To catch a touch
    return Ray(centre, stride), padding + Vec3(swing, swing, swing)


@kernel
def first_touch(
    a: ShapeTable, b: ShapeTable, move_a: Motion, move_b: Motion
) -> tuple[TimeOfImpact, int]:
    """The earliest touch of any two parts whose boxes meet, and the label of the second."""
    first, label, latest = NEVER, -1, 1.0
    all_b, around_b = swept_box(b.nodes[0].bounds, move_b, move_a)
    i = next_leaf_along(a.nodes, 0, all_b, around_b, latest)
    while i >= 0 and latest > 0:
        ray, padding = swept_box(a.nodes[i].bounds, move_a, move_b)
        j = next_leaf_along(b.nodes, 0, ray, padding, latest)
        while j >= 0 and latest > 0:
            meeting = meet(local_part(a, i), move_a, local_part(b, j), move_b, latest)
            if meeting.time < first.time:
                first, label, latest = meeting, b.parts[b.nodes[j].start].label, meeting.time
            j = next_leaf_along(b.nodes, b.nodes[j].after, ray, padding, latest)
        i = next_leaf_along(a.nodes, a.nodes[i].after, all_b, around_b, latest)
    return first, label
