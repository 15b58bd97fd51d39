"""Ray casts, shape casts and overlap tests against one shape."""

import math
from dataclasses import dataclass

import numpy as np

from physics._support import checks
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.narrowphase.dispatch import collide
from physics.geometry.queries.advancement import Motion, TimeOfImpact, first_impact
from physics.geometry.queries.rays import Ray, closest_ray_hit
from physics.geometry.shapes.basic import Plane, Shape, as_shape, place, posed_shape
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.table import tight_bounds
from physics.maths.pose import Pose, as_pose, world_to_local
from physics.maths.vector import ZERO, Vec3, VectorLike, as_direction, as_vector

# m. A cast with no limit ends here. Otherwise rounding could make a ray hit a parallel plane.
MAX_CAST_DISTANCE = 1e10


@dataclass(frozen=True)
class CastHit:
    """Where a ray or a cast shape first hits a surface."""

    distance: float
    """m along the direction. 0 if it began inside, or touching."""
    point: Vec3
    normal: Vec3
    """Of length 1, out of the surface that was hit."""
    part: int
    """The row in a mesh's faces, or which convex piece of a compound. Otherwise 0."""


def as_ray(origin: VectorLike, direction: VectorLike) -> Ray:
    return Ray(as_vector("origin", origin), as_direction("direction", direction))


def as_max_distance(max_distance: float) -> float:
    if isinstance(max_distance, float) and max_distance == math.inf:
        return MAX_CAST_DISTANCE
    return min(checks.positive("max_distance", max_distance), MAX_CAST_DISTANCE)


def as_bounded(name: str, value: Shape) -> Shape:
    if isinstance(as_shape(name, value), Plane):
        raise ValueError(f"{name} is a Plane, which is endless; use a large flat Box instead")
    return value


def cast_ray(shape: Shape, pose: Pose, ray: Ray, max_distance: float) -> CastHit | None:
    """Transform the ray into the shape's frame, which is cheaper than transforming every part."""
    origin = world_to_local(pose.position, pose.orientation, ray.origin)
    local = Ray(origin, pose.orientation.conjugate().rotate(ray.direction))
    distance, normal, part = closest_ray_hit(shape._table, local, max_distance)
    if part < 0:
        return None
    point = ray.origin + ray.direction * distance
    return CastHit(distance + 0.0, point, pose.orientation.rotate(normal) + ZERO, part)


def raycast(
    shape: Shape,
    pose: Pose,
    *,
    origin: VectorLike,
    direction: VectorLike,
    max_distance: float = math.inf,
) -> CastHit | None:
    """Where a ray first hits a shape, or None. The direction may have any length but 0.

    >>> from physics import Sphere
    >>> raycast(Sphere(radius=1), Pose(), origin=(0, 5, 0), direction=(0, -1, 0)).distance
    4.0
    """
    ray, max_distance = as_ray(origin, direction), as_max_distance(max_distance)
    return cast_ray(as_shape("shape", shape), as_pose("pose", pose), ray, max_distance)


def linear_motion(pose: Pose, translation: Vec3 = ZERO) -> Motion:
    return Motion(pose.position, pose.orientation, translation, ZERO, ZERO)


def time_of_impact(
    shape_a: Shape, motion_a: Motion, shape_b: Shape, motion_b: Motion
) -> tuple[TimeOfImpact, int]:
    if isinstance(shape_a, Plane) and isinstance(shape_b, Plane):
        raise ValueError("both shapes are planes; make one of them a Box")
    return first_impact(shape_a._table, shape_b._table, motion_a, motion_b)


def cast_shape(
    shape: Shape, pose: Pose, target: Shape, target_pose: Pose, direction: Vec3, max_distance: float
) -> CastHit | None:
    motion = linear_motion(pose, direction * max_distance)
    (time, normal, point), part = time_of_impact(shape, motion, target, linear_motion(target_pose))
    if part < 0:
        return None
    # If the shapes start in contact, there is no gap to give a normal. Use the contact normal.
    if time == 0:
        hollow = isinstance(shape, TriangleMesh) and isinstance(target, TriangleMesh | Plane)
        overlap = None if hollow else collide(shape, pose, target, target_pose)
        normal, point = (
            (direction, point) if overlap is None else (overlap.normal, overlap.points[0])
        )
    return CastHit(time * max_distance, point, ZERO - normal, part)


def shapecast(
    shape: Shape,
    pose: Pose,
    target: Shape,
    target_pose: Pose,
    *,
    direction: VectorLike,
    max_distance: float = math.inf,
) -> CastHit | None:
    """Move a shape along a direction, without rotating it, until it touches a target.

    >>> from physics import Box, Plane
    >>> above = Pose(position=(0, 5, 0))
    >>> round(shapecast(Box((1, 1, 1)), above, Plane(), Pose(), direction=(0, -1, 0)).distance, 9)
    4.5
    """
    return cast_shape(
        as_bounded("shape", shape),
        as_pose("pose", pose),
        as_shape("target", target),
        as_pose("target_pose", target_pose),
        as_direction("direction", direction),
        as_max_distance(max_distance),
    )


def overlaps(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> bool:
    """Whether two shapes overlap or touch. Cheaper than ``collide``, which also finds contacts."""
    a, b = as_shape("shape_a", shape_a), as_shape("shape_b", shape_b)
    still_a = linear_motion(as_pose("pose_a", pose_a))
    still_b = linear_motion(as_pose("pose_b", pose_b))
    return time_of_impact(a, still_a, b, still_b)[1] >= 0


def bounding_box(shape: Shape, pose: Pose) -> AABB:
    """The tight AABB of a shape at a pose. A plane's is infinite on five or six sides."""
    posed = posed_shape(as_shape("shape", shape), as_pose("pose", pose))
    if isinstance(shape, Plane):
        return aabb_of(place(shape, pose))
    if isinstance(shape, TriangleMesh):
        used = shape.vertices[np.unique(shape.faces)]
        return AABB.around(used @ np.array(posed.axes) + pose.position)
    return tight_bounds(posed)
