"""A shape at a pose, in the flat form that compiled code works on."""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.maths.matrix import Mat3
from physics.maths.scalar import sign
from physics.maths.vector import Vec3, absolute, across

# Kinds of shape. Each pair of these three has a formula, which takes the lower kind first.
PLANE, BOX, SPHERE = 0, 1, 2
# These have no formulas for each pair, and take the general road through support functions.
CAPSULE, CYLINDER, HULL, TRIANGLE, COMPOUND, MESH = 3, 4, 5, 6, 7, 8
# Those with a curved side.
ROUND = (SPHERE, CAPSULE, CYLINDER)


class Primitive(NamedTuple):
    """A box padded by a radius. That is a box, sphere or capsule exactly, and holds any other."""

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    """Its own x, y and z directions in the world, as rows: the rotation matrix transposed."""


@formula
def box_extent(half_size: Vec3, axes: Mat3, direction: Vec3) -> float:
    """Half the length of a box's shadow on a unit ``direction``."""
    return half_size.dot(absolute(axes @ direction))


@formula
def extent(primitive: Primitive, direction: Vec3) -> float:
    """How far a solid reaches from its position along a unit ``direction``."""
    if primitive.kind == PLANE:
        tilt = direction - primitive.axes.y
        return 0.0 if tilt.dot(tilt) < 1e-28 else math.inf
    return box_extent(primitive.half_size, primitive.axes, direction) + primitive.radius


@formula
def farthest_corner(box: Primitive, direction: Vec3) -> Vec3:
    x, y, z = box.axes @ direction
    half = box.half_size
    return box.position + box.axes.undo(Vec3(sign(x) * half.x, sign(y) * half.y, sign(z) * half.z))


@formula
def roll(primitive: Primitive, start: Vec3, end: Vec3) -> Vec3:
    """The way round a curved side, from where one unit direction is its normal to another."""
    way = (end - start) * primitive.radius
    if primitive.kind == CYLINDER:
        before, after = across(start, primitive.axes.y), across(end, primitive.axes.y)
        if min(before.dot(before), after.dot(after)) > 0.5:  # Else it shows a cap.
            way = (after.normalised() - before.normalised()) * primitive.half_size.x
    return way


@formula
def is_analytic(kind: int) -> bool:
    """Whether a pair of such shapes has a collision formula of its own, and needs no GJK."""
    return kind in (PLANE, BOX, SPHERE)


@formula
def is_exact(kind: int) -> bool:
    """Whether the primitive is the shape itself, and not only a box that contains it."""
    return kind in (PLANE, BOX, SPHERE, CAPSULE)
