"""Distances, support points, separating axes, and Minkowski sums and differences of shapes."""

from dataclasses import dataclass

import numpy as np

from physics.geometry.narrowphase.dispatch import check_pair, collide
from physics.geometry.narrowphase.gjk import closest_points
from physics.geometry.narrowphase.hull_sat import hull_axis, try_last_axis
from physics.geometry.narrowphase.part_pairs import part_pairs
from physics.geometry.shapes import convex
from physics.geometry.shapes.basic import Box, Plane, Shape, as_shape, only_part, posed_shape
from physics.geometry.shapes.custom import MAX_GIVEN_POINTS
from physics.geometry.shapes.hull import ConvexHull
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.polytopes import Floats
from physics.geometry.shapes.table import INFINITE_AABB, next_leaf, part_at
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3, VectorLike, as_direction


@dataclass(frozen=True)
class Gap:
    """The shortest line between two shapes."""

    distance: float
    normal: Vec3
    """Of length 1, from the first shape towards the second."""
    point_a: Vec3
    point_b: Vec3


@dataclass(frozen=True)
class Separation:
    """The outcome of the separating axis test."""

    normal: Vec3
    """Of length 1, from the first shape towards the second."""
    gap: float
    """Between the projections on that axis. If negative, minus the penetration depth."""
    axes_tried: int


def distance(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> Gap:
    """The closest points of two shapes, by GJK. If they overlap: 0, and a point of contact.

    >>> from physics import Sphere
    >>> distance(Sphere(radius=1), Pose(), Box(size=(1, 1, 1)), Pose(position=(3, 0, 0))).distance
    1.5
    """
    check_pair(shape_a, pose_a, shape_b, pose_b)
    parts = next(part_pairs(posed_shape(shape_a, pose_a), posed_shape(shape_b, pose_b)))
    gap, normal, on_a = closest_points(*parts)
    if gap <= 0 and (hit := collide(shape_a, pose_a, shape_b, pose_b)):
        return Gap(0.0, hit.normal, hit.points[0], hit.points[0])
    return Gap(max(gap, 0.0), normal + ZERO, on_a, on_a + normal * gap)


def support(shape: Shape, pose: Pose, direction: VectorLike) -> Vec3:
    """A point of a shape that lies farthest in a direction.

    >>> support(Box(size=(2, 4, 6)), Pose(), (1, -1, 1))
    Vec3(x=1.0, y=-2.0, z=3.0)
    """
    if isinstance(as_shape("shape", shape), Plane):
        raise ValueError("shape is a Plane, which is endless and has no farthest point")
    as_pose("pose", pose)
    direction = as_direction("direction", direction)
    if isinstance(shape, TriangleMesh):
        vertices = shape.vertices[shape.faces.ravel()]
        projections = vertices @ np.array(pose.orientation.conjugate().rotate(direction))
        return pose.to_world(vertices[projections.argmax()])
    posed, nodes, points = posed_shape(shape, pose), shape._table.nodes, []
    leaf = next_leaf(nodes, 0, INFINITE_AABB)
    while leaf >= 0:
        points.append(convex.support(part_at(posed, leaf), direction))
        leaf = next_leaf(nodes, nodes[leaf].escape, INFINITE_AABB)
    return max(points, key=direction.dot)


def separating_axis(
    shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose, *, first: VectorLike | None = None
) -> Separation:
    """The first axis found that separates two boxes or hulls, or the axis of least penetration.

    Pass the last result's normal as ``first``. If it still separates them, one test is enough.

    >>> cube = Box(size=(1, 1, 1))
    >>> separating_axis(cube, Pose(), cube, Pose(position=(0, 0, 3)), first=(0, 0, 1))
    Separation(normal=Vec3(x=0.0, y=0.0, z=1.0), gap=2.0, axes_tried=1)
    """
    a, b = as_polytopes(shape_a, pose_a, shape_b, pose_b)
    guess = try_last_axis(a, b, ZERO if first is None else as_direction("first", first))
    axis = hull_axis(a, b, 0.0, guess)
    return Separation(axis.normal + ZERO, axis.separation, axis.tried)


def minkowski_sum(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> ConvexHull:
    """Every a + b, for two boxes or hulls."""
    a, b = map(_vertices, as_polytopes(shape_a, pose_a, shape_b, pose_b))
    return _hull_of_sums(a, b)


def minkowski_difference(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> ConvexHull:
    """Every a - b, for two boxes or hulls. It contains the origin if and only if they overlap."""
    a, b = map(_vertices, as_polytopes(shape_a, pose_a, shape_b, pose_b))
    return _hull_of_sums(a, -b)


def as_polytopes(
    shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose
) -> tuple[convex.Convex, convex.Convex]:
    check_pair(shape_a, pose_a, shape_b, pose_b)
    for name, shape in (("shape_a", shape_a), ("shape_b", shape_b)):
        if not isinstance(shape, Box | ConvexHull):
            raise TypeError(
                f"{name} must be a Box or a ConvexHull, not {shape!r}; "
                "geometry.collide, distance and support take any shape"
            )
    return only_part(shape_a, pose_a), only_part(shape_b, pose_b)


def _vertices(polytope: convex.Convex) -> Floats:
    local = polytope.features.array["point"][polytope.rows.vertices : polytope.rows.faces]
    vertices: Floats = local @ np.array(polytope.axes) + np.array(polytope.position)
    return vertices


def _hull_of_sums(a: Floats, b: Floats) -> ConvexHull:
    if len(a) * len(b) > MAX_GIVEN_POINTS:
        raise ValueError(
            f"shape_a and shape_b make {len(a) * len(b):,} pairs of vertices, and the limit is "
            f"{MAX_GIVEN_POINTS:,}; use simpler hulls"
        )
    return ConvexHull((a[:, None] + b).reshape(-1, 3))
