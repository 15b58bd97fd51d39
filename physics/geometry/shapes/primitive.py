"""A shape at a pose, in the flat form that compiled code works on."""

import math
from typing import NamedTuple

from physics._compile import formula
from physics.maths.matrix import Mat3
from physics.maths.scalar import sign
from physics.maths.vector import Vec3, absolute, across

# Kinds of shape. Each pair of these three has its own collision function, which takes the lower
# kind first.
PLANE, BOX, SPHERE = 0, 1, 2
# These use the general narrow phase, which is based on support mappings.
CAPSULE, CYLINDER, HULL, TRIANGLE, COMPOUND, MESH = 3, 4, 5, 6, 7, 8
# The kinds that have a curved surface.
CURVED_KINDS = (SPHERE, CAPSULE, CYLINDER)


class Primitive(NamedTuple):
    """A box with a radius added all around it.

    This describes a box, a sphere or a capsule exactly. For other shapes it is a bounding volume.
    """

    kind: int
    half_size: Vec3
    radius: float
    position: Vec3
    axes: Mat3
    """Its local x, y and z axes in the world, as rows: the rotation matrix transposed."""


@formula
def box_extent(half_size: Vec3, axes: Mat3, direction: Vec3) -> float:
    """Half the length of a box's projection on a unit ``direction``."""
    return half_size.dot(absolute(axes @ direction))


@formula
def extent(primitive: Primitive, direction: Vec3) -> float:
    """How far a primitive extends from its position along a unit ``direction``."""
    if primitive.kind == PLANE:
        tilt = direction - primitive.axes.y
        return 0.0 if tilt.dot(tilt) < 1e-28 else math.inf
    return box_extent(primitive.half_size, primitive.axes, direction) + primitive.radius


@formula
def box_support(box: Primitive, direction: Vec3) -> Vec3:
    """The vertex of a box that is farthest in a direction."""
    x, y, z = box.axes @ direction
    half = box.half_size
    return box.position + box.axes.undo(Vec3(sign(x) * half.x, sign(y) * half.y, sign(z) * half.z))


@formula
def follow_normal(primitive: Primitive, point: Vec3, start: Vec3, end: Vec3) -> Vec3:
    """Where a point of a curved surface goes when its normal turns from ``start`` to ``end``."""
    if primitive.kind == CYLINDER:
        axis = primitive.axes.y
        before, after = across(start, axis), across(end, axis)
        # Otherwise a normal belongs to a flat cap.
        if min(before.dot(before), after.dot(after)) > 0.5:
            # Found anew, since GJK's point is not exact. A wheel would feel the error as a bump.
            on_axis = primitive.position + axis * (point - primitive.position).dot(axis)
            return on_axis + after.normalised() * primitive.half_size.x
    return point + (end - start) * primitive.radius


@formula
def is_analytic(kind: int) -> bool:
    """Whether a pair of such shapes has a collision formula of its own, and needs no GJK."""
    return kind in (PLANE, BOX, SPHERE)


@formula
def is_exact(kind: int) -> bool:
    """Whether the primitive is the shape itself, and not only a box that contains it."""
    return kind in (PLANE, BOX, SPHERE, CAPSULE)
