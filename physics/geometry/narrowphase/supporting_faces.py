"""The supporting feature of a convex core: its farthest vertex, edge or face in a direction."""

import math

from physics._compile import Table, formula
from physics.geometry.narrowphase.manifold import ManifoldPoint
from physics.geometry.shapes.convex import (
    Convex,
    Feature,
    core_support,
    hull_support,
    triangle_normal,
)
from physics.geometry.shapes.primitive import BOX, CAPSULE, CYLINDER, HULL, PLANE, TRIANGLE
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3, across, largest_axis

# A cylinder's cap is approximated by 16 points of its rim. One of them is the deepest point.
UNIT_CIRCLE = tuple(
    (math.cos(step * math.pi / 8), math.sin(step * math.pi / 8)) for step in range(16)
)
# If the sine of a cylinder's tilt is less than this, no point of its rim is clearly the deepest.
# The 16 points are then fixed to the cylinder, so that rounding cannot move them.
UPRIGHT_SINE = 1e-5
# Cosine of 45°. Within this angle of its axis, a cylinder's supporting feature is a cap. Beyond it,
# the feature is a line on the side.
CAP_COSINE = math.sqrt(0.5)


@formula
def supporting_edge(convex: Convex, local_direction: Vec3) -> Feature:
    """The edge at a box's or hull's support vertex that is most perpendicular to a direction."""
    vertex = hull_support(convex.features, convex.rows, local_direction)
    best, min_slope = convex.rows.edges, math.inf
    for row in range(convex.rows.edges, convex.rows.polygons):
        edge = convex.features[row]
        if edge.point == vertex or edge.end == vertex:
            slope = abs((edge.end - edge.point).normalised().dot(local_direction))
            if slope < min_slope:
                best, min_slope = row, slope
    return convex.features[best]


@formula
def supporting_face(convex: Convex, local_direction: Vec3) -> Feature:
    """Of the supporting edge's two faces, the one whose normal is closer to the direction.

    The best aligned of all the faces might not contain that edge.
    """
    edge = supporting_edge(convex, local_direction)
    first_is_better = (edge.normal - edge.other_normal).dot(local_direction) >= 0
    normal, row = edge.normal if first_is_better else edge.other_normal, convex.rows.faces
    while convex.features[row].normal != normal:
        row += 1
    return convex.features[row]


@formula
def face_normal(convex: Convex, direction: Vec3) -> Vec3:
    """The normal of the supporting face in a direction, or zero if there is no flat face there."""
    if convex.kind in (BOX, HULL):
        return convex.axes.undo(supporting_face(convex, convex.axes @ direction).normal)
    normal = triangle_normal(convex) if convex.kind == TRIANGLE else convex.axes.y
    alignment = normal.dot(direction)
    is_cap = convex.kind == CYLINDER and abs(alignment) > CAP_COSINE
    if convex.kind in (PLANE, TRIANGLE) or is_cap:
        return normal * sign(alignment)
    return ZERO


@formula
def cap_polygon(cylinder: Convex, direction: Vec3, points: Table[ManifoldPoint]) -> int:
    axis, radius = cylinder.axes.y, cylinder.half_size.x
    centre = cylinder.position + axis * (sign(axis.dot(direction)) * cylinder.half_size.y)
    radial = across(direction, axis)
    u = radial.normalised() if radial.length() > UPRIGHT_SINE else cylinder.axes.x
    v = axis.cross(u)
    for index in range(len(UNIT_CIRCLE)):
        cosine, sine = UNIT_CIRCLE[index]
        points[index].position = centre + (u * cosine + v * sine) * radius
    return len(UNIT_CIRCLE)


@formula
def supporting_segment(convex: Convex, direction: Vec3) -> tuple[Vec3, Vec3]:
    """The edge through the core's support point that is most perpendicular to the direction.

    For a capsule or a cylinder this is a line along its length. If there is no such line, both ends
    are the support point.
    """
    local = convex.axes @ direction
    if convex.kind in (BOX, HULL):
        edge = supporting_edge(convex, local)
        start, end = convex.axes.undo(edge.point), convex.axes.undo(edge.end)
        return convex.position + start, convex.position + end
    start = core_support(convex, direction)
    if convex.kind == TRIANGLE:
        first = largest_axis(local)
        u = convex.axes[(first + 1) % 3] - convex.axes[first]
        v = convex.axes[(first + 2) % 3] - convex.axes[first]
        return start, start + (u if (u.normalised() - v.normalised()).dot(direction) > 0 else v)
    if convex.kind == CAPSULE or (convex.kind == CYLINDER and abs(local.y) <= CAP_COSINE):
        return start, start - convex.axes.y * (2 * sign(local.y) * convex.half_size.y)
    return start, start


@formula
def supporting_polygon(convex: Convex, direction: Vec3, points: Table[ManifoldPoint]) -> int:
    """The vertices of the supporting face in order, or else the ends of the supporting segment."""
    if convex.kind in (BOX, HULL):
        face = supporting_face(convex, convex.axes @ direction)
        for index in range(face.vertex_count):
            vertex = convex.features[convex.rows.vertices + face.polygon_start + index].point
            points[index].position = convex.position + convex.axes.undo(vertex)
        return face.vertex_count
    if convex.kind == TRIANGLE:
        for index in range(3):
            points[index].position = convex.position + convex.axes[index]
        return 3
    if convex.kind == CYLINDER and abs(convex.axes.y.dot(direction)) > CAP_COSINE:
        return cap_polygon(convex, direction, points)
    points[0].position, points[1].position = supporting_segment(convex, direction)
    return 2
