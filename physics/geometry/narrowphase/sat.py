"""The separating axis test (SAT) for two boxes."""

import math
from typing import NamedTuple

from physics._compile import formula, inlined_formula
from physics.geometry.shapes.primitive import Primitive, box_extent
from physics.maths.matrix import Mat3
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3

# The 15 axes are numbered: the first box's faces, the second's, then 3 × 3 pairs of edges.
FIRST_FACES, SECOND_FACES, EDGES, AXIS_COUNT = 0, 3, 6, 15

# Two edges are parallel if the sine of their angle is less than this. Their cross product is then
# only rounding error, and a face axis gives the same answer.
PARALLEL_SINE = 1e-8


class Axis(NamedTuple):
    number: int
    normal: Vec3
    """Of length 1, from the first box towards the second."""
    separation: float
    """The gap between the boxes' projections. If negative, minus the penetration on this axis."""


@formula
def edge_axis(a_axes: Mat3, b_axes: Mat3, number: int) -> Vec3:
    """Perpendicular to an edge of each box, and not normalised."""
    return a_axes[(number - EDGES) // 3].cross(b_axes[(number - EDGES) % 3])


@formula
def candidate_axis(a_axes: Mat3, b_axes: Mat3, number: int) -> Vec3:
    if number < SECOND_FACES:
        return a_axes[number]
    if number < EDGES:
        return b_axes[number - SECOND_FACES]
    return edge_axis(a_axes, b_axes, number)


@formula
def separation_along(a: Primitive, b: Primitive, direction: Vec3) -> float:
    centre_distance = abs((b.position - a.position).dot(direction))
    extent_a = box_extent(a.half_size, a.axes, direction)
    extent_b = box_extent(b.half_size, b.axes, direction)
    return centre_distance - extent_a - extent_b


@inlined_formula
def max_separation_axis(a: Primitive, b: Primitive, start: int, stop: int, margin: float) -> Axis:
    """Of the axes from ``start`` to ``stop``, the one with the greatest separation.

    Stops early at an axis whose separation is more than ``margin``.
    """
    best, best_direction, best_separation = start, ZERO, -math.inf
    for number in range(start, stop):
        direction = candidate_axis(a.axes, b.axes, number)
        length = direction.length()
        if length < PARALLEL_SINE:
            continue
        separation = separation_along(a, b, direction) / length
        if separation > best_separation:
            best, best_direction, best_separation = number, direction / length, separation
            if best_separation > margin:
                break
    towards_b = sign((b.position - a.position).dot(best_direction))
    return Axis(best, best_direction * towards_b, best_separation)


@inlined_formula
def separating_axis(a: Primitive, b: Primitive, margin: float, bias: float) -> Axis:
    """The axis of least penetration, or any on which the boxes are more than ``margin`` apart.

    A later kind of axis must be better by ``bias`` metres, so that rounding cannot make a resting
    contact flicker between two faces, or between a face and an edge.
    """
    best = Axis(0, ZERO, -math.inf)
    for start, stop in ((FIRST_FACES, SECOND_FACES), (SECOND_FACES, EDGES), (EDGES, AXIS_COUNT)):
        axis = max_separation_axis(a, b, start, stop, margin)
        if axis.separation > margin:
            return axis
        if axis.separation > best.separation + bias:
            best = axis
    return best
