"""BVH traversal and the broad phases, one overlap test at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics._support import checks
from physics.broadphase import brute_force, grid, sweep, tree
from physics.broadphase.pairs import Pairs
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.mesh_hierarchy import Hierarchy, boxes_overlap, triangles_overlap
from physics.geometry.shapes.polytopes import Floats
from physics.maths.pose import Pose, as_pose
from physics.traces.observer import Reader, Trace, observing, on_return


@dataclass(frozen=True, eq=False)
class DescentStep:
    """A test of two boxes, or of two triangles."""

    corners_a: Floats
    corners_b: Floats
    """In the world: (8, 3) in the order of ``AABB.corners``, or (3, 3)."""
    depths: tuple[int, int]
    """Of the two boxes, or of those that hold the triangles."""
    triangles: tuple[int, int] | None
    """The rows in the two meshes' faces, or None for boxes."""
    overlapping: bool


@dataclass(frozen=True)
class BoxTest:
    """A broad phase's test of two boxes. In a tree, each box may contain many bodies."""

    a: AABB
    b: AABB
    overlapping: bool


def _depths(hierarchy: Hierarchy) -> dict[tuple[int, int], int]:
    """The depth of each node, which is identified by its range of triangles."""
    ranges = hierarchy._nodes.array[["start", "stop"]].tolist()
    levels = np.repeat(np.arange(hierarchy.depth + 1), np.diff(hierarchy._starts)).tolist()
    return dict(zip(ranges, levels, strict=True))


def descent(a: Hierarchy, pose_a: Pose, b: Hierarchy, pose_b: Pose) -> Trace[DescentStep, Pairs]:
    """The steps of ``Hierarchy.touching``."""
    for letter, hierarchy, pose in (("a", a, pose_a), ("b", b, pose_b)):
        checks.instance(letter, hierarchy, Hierarchy, "Hierarchy(mesh)")
        as_pose(f"pose_{letter}", pose)
    depths_a, depths_b = _depths(a), _depths(b)
    steps: list[DescentStep] = []

    def placed(local_a: Floats, local_b: Floats) -> tuple[Floats, Floats]:
        world_a, world_b = map(pose_a.to_world, local_a), map(pose_b.to_world, local_b)
        return np.array([*world_a]), np.array([*world_b])

    def boxes(call: Any, overlapping: bool) -> None:
        depths = depths_a[call.a.start, call.a.stop], depths_b[call.b.start, call.b.stop]
        corners = placed(call.a.bounds.corners, call.b.bounds.corners)
        steps.append(DescentStep(*corners, depths, None, overlapping))

    def triangles(call: Any, overlapping: bool) -> None:
        part_a, part_b = call.a.parts[call.p], call.b.parts[call.q]
        corners = placed(*(np.add(part.axes, part.position) for part in (part_a, part_b)))
        labels = part_a.label, part_b.label
        steps.append(DescentStep(*corners, steps[-1].depths, labels, overlapping))

    with observing(
        {boxes_overlap: on_return(boxes), triangles_overlap: on_return(triangles)}
    ) as counts:
        result = a.touching(pose_a, b, pose_b)
    box_tests = sum(step.triangles is None for step in steps)
    tests = {"box tests": box_tests, "triangle tests": len(steps) - box_tests}
    return Trace(tuple(steps), result, {**tests, **counts})


def broad_phase(
    method: Callable[..., Any], lower: ArrayLike, upper: ArrayLike
) -> Trace[BoxTest, Any]:
    """The box tests of a broad phase: a measure of cost that is the same on any machine."""
    steps: list[BoxTest] = []
    entries: dict[str, int] = {}

    def searching(call: Any) -> None:
        steps.clear()  # A search whose pairs did not fit is run again.
        if hasattr(call, "cells"):
            entries["cell entries"] = len(call.cells)

    searches = brute_force.try_every_pair, grid.search_cells, sweep.sweep, tree.descend
    tested = on_return(
        lambda call, overlapping: steps.append(BoxTest(call.self, call.other, overlapping))
    )
    readers: dict[Any, Reader] = {search.interpreted: searching for search in searches}
    with observing({AABB.overlaps: tested, **readers}):
        result = checks.function("method", method)(lower, upper)
    return Trace(tuple(steps), result, {"box tests": len(steps), **entries})
