"""The separating axis test for two boxes."""

import math
from typing import NamedTuple

from physics._compile import formula, inlined_formula
from physics.geometry.shapes.primitive import Primitive, box_extent
from physics.maths.matrix import Mat3
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3

# The 15 axes are numbered: the first box's faces, the second's, then 3 × 3 pairs of edges.
FIRST_FACES, SECOND_FACES, EDGES, AXIS_COUNT = 0, 3, 6, 15

# Sine of an angle. Edges more nearly parallel than this have a cross product of mere rounding,
# and a face axis then gives the same answer.
PARALLEL = 1e-8


class Axis(NamedTuple):
    number: int
    normal: Vec3
    """Of length 1, from the first box towards the second."""
    separation: float
    """The gap between the boxes' shadows. If negative, how far one must move to open a gap."""


@formula
def edge_axis(a_axes: Mat3, b_axes: Mat3, number: int) -> Vec3:
    """At right angles to an edge of each box, and not yet of length 1."""
    return a_axes[(number - EDGES) // 3].cross(b_axes[(number - EDGES) % 3])


@formula
def candidate(a_axes: Mat3, b_axes: Mat3, number: int) -> Vec3:
    if number < SECOND_FACES:
        return a_axes[number]
    if number < EDGES:
        return b_axes[number - SECOND_FACES]
    return edge_axis(a_axes, b_axes, number)


@formula
def separation_along(a: Primitive, b: Primitive, direction: Vec3) -> float:
    between = abs((b.position - a.position).dot(direction))
    reach_a = box_extent(a.half_size, a.axes, direction)
    reach_b = box_extent(b.half_size, b.axes, direction)
    return between - reach_a - reach_b


@inlined_formula
def widest_axis(a: Primitive, b: Primitive, start: int, stop: int, enough: float) -> Axis:
    """Of the axes from ``start`` to ``stop``, the most separating, or the first that is enough."""
    best, best_direction, widest = start, ZERO, -math.inf
    for number in range(start, stop):
        direction = candidate(a.axes, b.axes, number)
        length = direction.length()
        if length < PARALLEL:
            continue
        separation = separation_along(a, b, direction) / length
        if separation > widest:
            best, best_direction, widest = number, direction / length, separation
            if widest > enough:
                break
    towards_b = sign((b.position - a.position).dot(best_direction))
    return Axis(best, best_direction * towards_b, widest)


@inlined_formula
def separating_axis(a: Primitive, b: Primitive, margin: float, bias: float) -> Axis:
    """The axis of least overlap, or any along which the boxes are more than ``margin`` apart.

    A later kind of axis must win by ``bias`` metres, so that rounding cannot make a resting
    contact flicker between two faces, or between a face and an edge.
    """
    best = Axis(0, ZERO, -math.inf)
    for start, stop in ((FIRST_FACES, SECOND_FACES), (SECOND_FACES, EDGES), (EDGES, AXIS_COUNT)):
        axis = widest_axis(a, b, start, stop, margin)
        if axis.separation > margin:
            return axis
        if axis.separation > best.separation + bias:
            best = axis
    return best
