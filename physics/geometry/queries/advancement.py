"""Conservative advancement: move two shapes forward in steps too short for them to overlap.

Time runs from 0 to 1 over a motion. Without rotation, each step ends on a supporting plane of the
Minkowski difference, and the method is the same as a ray cast against that difference.
"""

import math
from typing import NamedTuple

from physics._compile import formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.geometry.narrowphase.gjk import (
    ROUNDING_ERROR,
    WitnessPoints,
    closest_points,
    tolerance_of,
)
from physics.geometry.queries.rays import Ray, next_leaf_along
from physics.geometry.shapes.convex import Convex, transformed
from physics.geometry.shapes.table import ShapeTable, local_part
from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat
from physics.maths.vector import ZERO, Vec3, absolute, greatest_of
from physics.mechanics.kinematics import orientation_after

# A gap of this many times GJK's tolerance counts as contact: 1e-8 of the smaller shape's size.
CONTACT_TOLERANCE_FACTOR = 100.0
# A shape that spins very close to another can need any number of tiny steps. After MAX_EXACT_STEPS,
# each step is at least MIN_STEP long, so the result can be late by that much.
MAX_EXACT_STEPS, MIN_STEP = 2000, 1e-4
# Cosine of 89.4°. If the motion is at a larger angle to the normal, even a tiny gap may take a long
# time to close.
GRAZING_COSINE = 0.01


class Motion(NamedTuple):
    """A ``pivot`` moves from ``start`` by ``translation``, while the shape rotates about it."""

    start: Vec3
    orientation: Quat
    translation: Vec3
    rotation: Vec3
    """A rotation vector: an axis in the world, times an angle."""
    pivot: Vec3
    """In the shape's own frame."""


class TimeOfImpact(NamedTuple):
    time: float
    normal: Vec3
    """From the first shape towards the second."""
    point: Vec3


NO_IMPACT = TimeOfImpact(math.inf, ZERO, ZERO)


@formula
def frame_at(motion: Motion, time: float) -> tuple[Vec3, Mat3]:
    """The position and axes of the shape's own frame."""
    axes = orientation_after(motion.orientation, motion.rotation, time).to_matrix().transposed()
    return motion.start + motion.translation * time - axes.undo(motion.pivot), axes


@formula
def convex_at(local: Convex, motion: Motion, time: float) -> Convex:
    position, axes = frame_at(motion, time)
    return transformed(local, position, axes)


@formula
def closest_points_at(
    a: Convex, motion_a: Motion, b: Convex, motion_b: Motion, time: float
) -> WitnessPoints:
    return closest_points(convex_at(a, motion_a, time), convex_at(b, motion_b, time))


@formula
def angular_bound(local: Convex, motion: Motion, normal: Vec3) -> float:
    """An upper bound on how far rotation moves any point along a normal.

    It follows from (ω × r) · n ≤ |ω × n| |r|.
    """
    radius = (local.position - motion.pivot).length() + local.half_size.length()
    return motion.rotation.cross(normal).length() * radius


@formula
def convex_time_of_impact(
    a: Convex, motion_a: Motion, b: Convex, motion_b: Motion, max_time: float
) -> TimeOfImpact:
    """When two convex parts, each given in its own shape's frame, first touch."""
    relative_translation = motion_a.translation - motion_b.translation
    travel = motion_a.translation.length() + motion_b.translation.length()
    start_a, start_b = convex_at(a, motion_a, 0.0), convex_at(b, motion_b, 0.0)
    tolerance = max(tolerance_of(start_a, start_b), tolerance_of(start_b, start_a))
    time, steps = 0.0, 0
    while time <= max_time:
        gap, normal, point = closest_points_at(a, motion_a, b, motion_b, time)
        closing_speed = (
            relative_translation.dot(normal)
            + angular_bound(a, motion_a, normal)
            + angular_bound(b, motion_b, normal)
        )
        contact_gap = CONTACT_TOLERANCE_FACTOR * (tolerance + ROUNDING_ERROR * travel * time)
        if gap <= contact_gap:
            is_direct = closing_speed > GRAZING_COSINE * relative_translation.length()
            if time > 0 and gap > 0 and is_direct:
                time = min(time + gap / closing_speed, max_time)
            return TimeOfImpact(time, normal, point)
        if closing_speed <= 0:
            break
        # Stop just before contact, because GJK needs a gap to find a normal.
        min_step = MIN_STEP if steps > MAX_EXACT_STEPS else 0.0
        time += max((gap - contact_gap / 2) / closing_speed, min_step)
        steps += 1
    return NO_IMPACT


@formula
def max_radius(box: AABB, pivot: Vec3) -> float:
    """The distance in m from a pivot to the farthest corner of a box."""
    return greatest_of(absolute(box.lower - pivot), absolute(box.upper - pivot)).length()


@formula
def swept_box(box: AABB, motion: Motion, observer: Motion) -> tuple[Ray, Vec3]:
    """Bound the motion of one shape's box, in the frame of another moving shape.

    Returns a ray and half extents. At time t, the box is within those extents of the ray's point t.
    """
    lower, upper = box
    if upper.x == math.inf:  # The box of a plane is infinite.
        return Ray(ZERO, ZERO), upper
    position, axes = frame_at(motion, 0.0)
    origin, other_axes = frame_at(observer, 0.0)
    half, relative_axes = (upper - lower) / 2.0, axes @ other_axes.transposed()
    centre = other_axes @ (position + axes.undo((lower + upper) / 2.0) - origin)
    padding = (
        absolute(relative_axes.x) * half.x
        + absolute(relative_axes.y) * half.y
        + absolute(relative_axes.z) * half.z
    )
    relative_translation = other_axes @ (motion.translation - observer.translation)

    margin = min(motion.rotation.length(), 2.0) * max_radius(box, motion.pivot)
    farthest = (
        (centre - observer.pivot).length() + relative_translation.length() + half.length() + margin
    )
    margin += min(observer.rotation.length(), 2.0) * farthest
    # Add a little more, so that rounding cannot hide a contact.
    margin += 1e-8 * half.length() + 1e-13 * (farthest + position.length())
    return Ray(centre, relative_translation), padding + Vec3(margin, margin, margin)


@kernel
def first_impact(
    a: ShapeTable, b: ShapeTable, motion_a: Motion, motion_b: Motion
) -> tuple[TimeOfImpact, int]:
    """The earliest impact between any parts of two shapes, and the label of b's part."""
    first, label, max_time = NO_IMPACT, -1, 1.0
    ray_b, padding_b = swept_box(b.nodes[0].bounds, motion_b, motion_a)
    i = next_leaf_along(a.nodes, 0, ray_b, padding_b, max_time)
    while i >= 0 and max_time > 0:
        ray, padding = swept_box(a.nodes[i].bounds, motion_a, motion_b)
        j = next_leaf_along(b.nodes, 0, ray, padding, max_time)
        while j >= 0 and max_time > 0:
            part_a, part_b = local_part(a, i), local_part(b, j)
            impact = convex_time_of_impact(part_a, motion_a, part_b, motion_b, max_time)
            if impact.time < first.time:
                first, label, max_time = impact, b.parts[b.nodes[j].start].label, impact.time
            j = next_leaf_along(b.nodes, b.nodes[j].escape, ray, padding, max_time)
        i = next_leaf_along(a.nodes, a.nodes[i].escape, ray_b, padding_b, max_time)
    return first, label
