"""The side that a convex core turns in a direction: a point, a segment or a polygon."""

import math

from physics._compile import Table, formula
from physics.geometry.narrowphase.manifold import ManifoldPoint
from physics.geometry.shapes.convex import (
    Convex,
    Feature,
    core_support,
    farthest_vertex,
    triangle_normal,
)
from physics.geometry.shapes.primitive import BOX, CAPSULE, CYLINDER, HULL, PLANE, TRIANGLE
from physics.maths.scalar import sign
from physics.maths.vector import ZERO, Vec3, across, largest_axis

# A cylinder's cap is outlined by 16 points of its rim, one of them the very deepest.
RIM = tuple((math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(16))
# Sine of a tilt. Below it no point of a rim is the deepest, and the 16 stay put on the cylinder.
UPRIGHT = 1e-5
# Cosine of 45°, where a tilting cylinder goes from showing its cap to showing its side.
CAP_OR_SIDE = math.sqrt(0.5)


@formula
def leading_edge(convex: Convex, local_direction: Vec3) -> Feature:
    """Of the edges at the farthest vertex of a box or hull, the one that falls away least."""
    vertex = farthest_vertex(convex.features, convex.rows, local_direction)
    best, least = convex.rows.edges, math.inf
    for row in range(convex.rows.edges, convex.rows.outlines):
        edge = convex.features[row]
        if edge.point == vertex or edge.end == vertex:
            slope = abs((edge.end - edge.point).normalised().dot(local_direction))
            if slope < least:
                best, least = row, slope
    return convex.features[best]


@formula
def leading_face(convex: Convex, local_direction: Vec3) -> Feature:
    """The more level face of the leading edge. The most level of all might miss that edge."""
    edge = leading_edge(convex, local_direction)
    first_is_better = (edge.normal - edge.other_normal).dot(local_direction) >= 0
    normal, row = edge.normal if first_is_better else edge.other_normal, convex.rows.faces
    while convex.features[row].normal != normal:
        row += 1
    return convex.features[row]


@formula
def face_normal(convex: Convex, direction: Vec3) -> Vec3:
    """That of the flat face which a shape turns in a direction, or zero if it has none there."""
    if convex.kind in (BOX, HULL):
        return convex.axes.undo(leading_face(convex, convex.axes @ direction).normal)
    normal = triangle_normal(convex) if convex.kind == TRIANGLE else convex.axes.y
    level = normal.dot(direction)
    if convex.kind in (PLANE, TRIANGLE) or (convex.kind == CYLINDER and abs(level) > CAP_OR_SIDE):
        return normal * sign(level)
    return ZERO


@formula
def cap_outline(cylinder: Convex, direction: Vec3, points: Table[ManifoldPoint]) -> int:
    axis, radius = cylinder.axes.y, cylinder.half_size.x
    centre = cylinder.position + axis * (sign(axis.dot(direction)) * cylinder.half_size.y)
    lean = across(direction, axis)
    u = lean.normalised() if lean.length() > UPRIGHT else cylinder.axes.x
    v = axis.cross(u)
    for index in range(len(RIM)):
        cosine, sine = RIM[index]
        points[index].position = centre + (u * cosine + v * sine) * radius
    return len(RIM)


@formula
def leading_segment(convex: Convex, direction: Vec3) -> tuple[Vec3, Vec3]:
    """The most level straight line through the core's farthest point. It may have no length."""
    local = convex.axes @ direction
    if convex.kind in (BOX, HULL):
        edge = leading_edge(convex, local)
        start, end = convex.axes.undo(edge.point), convex.axes.undo(edge.end)
        return convex.position + start, convex.position + end
    start = core_support(convex, direction)
    if convex.kind == TRIANGLE:
        first = largest_axis(local)
        u = convex.axes[(first + 1) % 3] - convex.axes[first]
        v = convex.axes[(first + 2) % 3] - convex.axes[first]
        return start, start + (u if (u.normalised() - v.normalised()).dot(direction) > 0 else v)
    if convex.kind == CAPSULE or (convex.kind == CYLINDER and abs(local.y) <= CAP_OR_SIDE):
        return start, start - convex.axes.y * (2 * sign(local.y) * convex.half_size.y)
    return start, start


@formula
def outline(convex: Convex, direction: Vec3, points: Table[ManifoldPoint]) -> int:
    """The corners of the leading face in order, or else the ends of the leading segment."""
    if convex.kind in (BOX, HULL):
        face = leading_face(convex, convex.axes @ direction)
        for index in range(face.corners):
            corner = convex.features[convex.rows.vertices + face.outline + index].point
            points[index].position = convex.position + convex.axes.undo(corner)
        return face.corners
    if convex.kind == TRIANGLE:
        for index in range(3):
            points[index].position = convex.position + convex.axes[index]
        return 3
    if convex.kind == CYLINDER and abs(convex.axes.y.dot(direction)) > CAP_OR_SIDE:
        return cap_outline(convex, direction, points)
    points[0].position, points[1].position = leading_segment(convex, direction)
    return 2
