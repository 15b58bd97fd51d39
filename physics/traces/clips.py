"""The construction of a contact manifold, one clipping plane at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from physics._compile import Table
from physics.geometry.bounding.splitting import Polygon
from physics.geometry.narrowphase import boxes, manifold
from physics.geometry.narrowphase import clipping as convex_clipping
from physics.geometry.narrowphase.dispatch import Hit, check_pair, collide
from physics.geometry.narrowphase.manifold import ManifoldPoint
from physics.geometry.shapes.basic import Shape, posed_shape
from physics.maths.pose import Pose
from physics.maths.vector import ZERO, Vec3
from physics.traces.observer import Reader, Trace, observing


@dataclass(frozen=True)
class ClipStep:
    """One change to the points of contact, which begin as the incident face's vertices."""

    action: str
    """One of clip (by a side of the reference face), keep (those that touch) and reduce (to 4)."""
    before: Polygon
    after: Polygon
    """Once clipped, points lie on the reference face. After reduce, they are in order of choice."""
    reference: Polygon
    """The vertices of the reference face, if there is one."""
    plane: tuple[Vec3, float] | None
    """For clip: a unit normal and an offset. What has point · normal > offset is cut away."""
    gaps: tuple[float, ...] | None
    """For keep and reduce: the gap at each point of ``before``, negative for an overlap."""


def _polygon(points: Table[ManifoldPoint], size: int) -> Polygon:
    return tuple(points[index].position for index in range(size))


class _Log:
    """Tables are read as each call begins and ends, since the next call overwrites them."""

    def __init__(self) -> None:
        self.steps: list[ClipStep] = []
        self.reference: Polygon = ()

    def box_face(self, call: Any) -> None:
        corners = Table(ManifoldPoint, 4)
        self.reference = _polygon(
            corners, boxes.face_vertices(call.reference, call.normal, corners)
        )

    def reference_face(self, call: Any) -> None:
        self.reference = _polygon(call.workspace.reference, call.vertex_count)

    def new_manifold(self, _: Any) -> None:
        self.reference = ()

    def clip(self, call: Any, before: Polygon, kept: Table[ManifoldPoint]) -> Callable[[int], None]:
        length = call.outward.length()
        plane = call.outward / length + ZERO, call.limit / length
        return lambda size: self.steps.append(
            ClipStep("clip", before, _polygon(kept, size), self.reference, plane, None)
        )

    def choose(self, action: str) -> Reader:
        def read(call: Any) -> Callable[[int], None]:
            before = _polygon(call.points, call.size)
            gaps = tuple(call.points[index].gap for index in range(call.size))
            return lambda size: self.steps.append(
                ClipStep(action, before, _polygon(call.points, size), self.reference, None, gaps)
            )

        return read


def clipping(
    shape_a: Shape, pose_a: Pose, shape_b: Shape, pose_b: Pose
) -> Trace[ClipStep, Hit | None]:
    """The steps of ``geometry.collide``. A sphere or an edge contact has one point and no steps."""
    check_pair(shape_a, pose_a, shape_b, pose_b)
    for shape in (shape_a, shape_b):
        posed_shape(shape, Pose())  # Work that is done once for a shape is not counted.
    log = _Log()
    readers: dict[Any, Reader] = {
        boxes.face_contact: log.box_face,
        convex_clipping.build_manifold: log.new_manifold,
        convex_clipping.clip_to_reference_face: log.reference_face,
        manifold.clip: lambda c: log.clip(c, _polygon(c.polygon, c.size), c.kept),
        convex_clipping.clip_segment: lambda c: log.clip(c, _polygon(c.points, 2), c.points),
        manifold.keep_within: log.choose("keep"),
        manifold.reduce_manifold: log.choose("reduce"),
    }
    with observing(readers) as counts:
        hit = collide(shape_a, pose_a, shape_b, pose_b)
    steps = tuple(s for s in log.steps if s.action != "reduce" or len(s.after) < len(s.before))
    return Trace(steps, hit, {"clips": sum(step.action == "clip" for step in steps), **counts})
