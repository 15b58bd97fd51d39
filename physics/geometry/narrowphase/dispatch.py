"""The narrow phase: choose the collision function for two shapes, and return their manifold."""

from dataclasses import dataclass

import numpy as np

from physics._compile import Table, inlined_formula
from physics.geometry.narrowphase.boxes import box_box, flipped, plane_box
from physics.geometry.narrowphase.clipping import new_workspace
from physics.geometry.narrowphase.convex_pairs import convex_manifold, goes_first
from physics.geometry.narrowphase.manifold import (
    NO_CONTACT,
    POINT_CAPACITY,
    Manifold,
    ManifoldPoint,
    reduce_manifold,
)
from physics.geometry.narrowphase.part_pairs import part_pairs
from physics.geometry.narrowphase.spheres import box_sphere, plane_sphere, sphere_sphere
from physics.geometry.shapes.basic import Plane, Shape, as_shape, place, posed_shape
from physics.geometry.shapes.primitive import BOX, PLANE, SPHERE, Primitive, is_analytic
from physics.geometry.shapes.table import PosedShape
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3

# Cosine of 1°.
SAME_NORMAL_COSINE = 0.99985


@inlined_formula
def find_manifold(
    a: Primitive,
    b: Primitive,
    margin: float,
    bias: float,
    points: Table[ManifoldPoint],
    scratch: Table[ManifoldPoint],
) -> Manifold:
    """The points of two boxes, spheres or planes that are within ``margin`` of touching."""
    first, second = (b, a) if b.kind < a.kind else (a, b)
    if first.kind == SPHERE:
        manifold = sphere_sphere(first, second, points)
    elif first.kind == BOX and second.kind == SPHERE:
        manifold = box_sphere(first, second, points)
    elif first.kind == BOX:
        manifold = box_box(first, second, margin, bias, points, scratch)
    elif second.kind == SPHERE:
        manifold = plane_sphere(first, second, points)
    else:
        manifold = plane_box(first, second, margin, points)
    if manifold.separation > margin:
        return NO_CONTACT
    return flipped(manifold, points) if b.kind < a.kind else manifold


@dataclass(frozen=True)
class Hit:
    """How two shapes overlap."""

    normal: Vec3
    """Of length 1, from the first shape towards the second."""
    depth: float
    """The penetration depth: moving the second this far along the normal separates them."""
    points: tuple[Vec3, ...]
    """One to four points of contact in the world, each halfway between the two surfaces."""


def collide(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> Hit | None:
    """How two shapes overlap, or None if they are apart. Shapes that just touch have depth 0.

    For a compound or a mesh, the normal and depth are those of the part that overlaps most.

    >>> from physics import Box, Sphere
    >>> collide(Sphere(radius=1), Pose(), Box(size=(1, 1, 1)), Pose(position=(1, 0, 0))).depth
    0.5
    """
    check_pair(shape_a, pose_a, shape_b, pose_b)
    a, b = place(shape_a, pose_a), place(shape_b, pose_b)
    sizes = [
        primitive.half_size.length() + primitive.radius
        for primitive in (a, b)
        if primitive.kind != PLANE
    ]
    rounding = 4e-16 * (sum(sizes) + a.position.length() + b.position.length())
    # The bias towards faces only breaks ties, so the depth is right to 1e-8 of the shape's size.
    bias = 1e-8 * min(*sizes, 10.0)
    if not (is_analytic(a.kind) and is_analytic(b.kind)):
        return _deepest_hit(
            posed_shape(shape_a, pose_a), posed_shape(shape_b, pose_b), 4 * rounding, bias
        )
    points, scratch = Table(ManifoldPoint, POINT_CAPACITY), Table(ManifoldPoint, POINT_CAPACITY)
    return _as_hit(find_manifold(a, b, rounding, bias, points, scratch), points)


def check_pair(shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose) -> None:
    for letter, shape, pose in (("a", shape_a, pose_a), ("b", shape_b, pose_b)):
        as_shape(f"shape_{letter}", shape)
        as_pose(f"pose_{letter}", pose)
    if isinstance(shape_a, Plane) and isinstance(shape_b, Plane):
        raise ValueError("shape_a and shape_b are both planes; make one of them a Box")


def _as_hit(manifold: Manifold, points: Table[ManifoldPoint]) -> Hit | None:
    normal, separation, size = manifold
    if size == 0:
        return None
    midpoints = (points[i].position + normal * (points[i].gap / 2) for i in range(size))
    # Adding ZERO changes -0.0 to 0.0.
    return Hit(normal + ZERO, max(0.0, -separation), tuple(midpoints))


def _deepest_hit(a: PosedShape, b: PosedShape, margin: float, bias: float) -> Hit | None:
    """The deepest pair of parts, with the points of all the pairs that share its normal."""
    workspace, found = new_workspace(), []
    for part_a, part_b in part_pairs(a, b, margin):
        if goes_first(part_b.kind, part_a.kind):
            manifold = convex_manifold(part_b, part_a, margin, bias, ZERO, workspace)
            manifold = flipped(manifold, workspace.points)
        else:
            manifold = convex_manifold(part_a, part_b, margin, bias, ZERO, workspace)
        if manifold.size > 0:
            found.append((manifold, workspace.points.array[: manifold.size].copy()))
    if not found:
        return None
    normal, separation, _ = min((each for each, _ in found), key=lambda each: each.separation)
    rows = np.concatenate(
        [rows for each, rows in found if each.normal.dot(normal) > SAME_NORMAL_COSINE]
    )
    points = Table(ManifoldPoint, len(rows))
    points.array[:] = rows
    return _as_hit(Manifold(normal, separation, reduce_manifold(points, len(rows), normal)), points)
