"""A mesh's hierarchy of boxes, and descending two of them together to find what touches."""

import numpy as np
from numpy.typing import NDArray

from physics._compile import Integers, Table, formula, kernel
from physics._support import checks
from physics.geometry.bounding.bvh import Node
from physics.geometry.narrowphase.gjk import gjk
from physics.geometry.narrowphase.sat import separating_axis
from physics.geometry.shapes.convex import Convex, Feature, moved
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.primitive import BOX, Primitive
from physics.geometry.shapes.table import Part
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3

# Of the coordinates. Boxes this near are opened, lest rounding hide triangles that just touch.
NEAR = 1e-9


@formula
def box_of(node: Node, position: Vec3, axes: Mat3) -> Primitive:
    lower, upper = node.bounds
    return Primitive(
        BOX, (upper - lower) / 2.0, 0.0, position + axes.undo((lower + upper) / 2.0), axes
    )


@formula
def boxes_meet(a: Node, b: Node, position: Vec3, axes: Mat3) -> bool:
    """All is in a's frame, where b's is at a pose. So b's box is an oriented one."""
    box_a, box_b = box_of(a, ZERO, IDENTITY), box_of(b, position, axes)
    near = NEAR * (box_a.half_size.length() + box_b.half_size.length())
    return separating_axis(box_a, box_b, near, 0.0).separation <= near


@formula
def triangles_meet(a: Part, b: Part, position: Vec3, axes: Mat3, none: Table[Feature]) -> bool:
    first = Convex(a.kind, a.half_size, 0.0, a.position, a.axes, a.rows, none)
    second = Convex(b.kind, b.half_size, 0.0, b.position, b.axes, b.rows, none)
    return gjk(first, moved(second, position, axes), 0.0)[0].separation <= 0


@formula
def opens_first(a: Node, b: Node) -> bool:
    """Open the larger box, since its halves are the likelier to miss the other."""
    size_a, size_b = a.bounds.upper - a.bounds.lower, b.bounds.upper - b.bounds.lower
    return b.child == 0 or (a.child > 0 and size_a.dot(size_a) >= size_b.dot(size_b))


@kernel
def descend_together(
    nodes_a: Table[Node],
    parts_a: Table[Part],
    nodes_b: Table[Node],
    parts_b: Table[Part],
    none: Table[Feature],
    position: Vec3,
    axes: Mat3,
    exact: bool,
    first_only: bool,
    waiting: Integers,
    found: Integers,
) -> int:
    """Counts the pairs of triangles that touch, and lists those for which there is room."""
    waiting[0], waiting[1], top, count = 0, 0, 2, 0
    while top > 0:
        top -= 2
        i, j = waiting[top], waiting[top + 1]
        a, b = nodes_a[i], nodes_b[j]
        if not boxes_meet(a, b, position, axes):
            continue
        if a.child > 0 or b.child > 0:
            for half in range(2):
                pair = (a.child + half, j) if opens_first(a, b) else (i, b.child + half)
                waiting[top], waiting[top + 1] = pair
                top += 2
            continue
        for p in range(a.start, a.stop):
            for q in range(b.start, b.stop):
                if not exact or triangles_meet(parts_a[p], parts_b[q], position, axes, none):
                    if first_only:
                        return 1
                    if 2 * count < len(found):
                        found[2 * count], found[2 * count + 1] = parts_a[p].label, parts_b[q].label
                    count += 1
    return count


class Hierarchy:
    """Boxes within boxes, down to a mesh's single triangles or to ``max_depth`` levels.

    >>> tile = TriangleMesh([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)], [(0, 2, 1), (0, 3, 2)])
    >>> Hierarchy(tile)
    <Hierarchy of 3 boxes round 2 triangles, depth 1>
    """

    def __init__(self, mesh: TriangleMesh, *, max_depth: int | None = None) -> None:
        self._mesh = checks.instance("mesh", mesh, TriangleMesh, "TriangleMesh(vertices, faces)")
        limit = None if max_depth is None else checks.count("max_depth", max_depth, least=0)
        # The tree was built level by level, so a depth limit only cuts off the end of its table.
        whole, starts = mesh._table.nodes.array, [0, 1]
        while starts[-1] < len(whole) and len(starts) - 2 != limit:
            parents = np.count_nonzero(whole["child"][starts[-2] : starts[-1]])
            starts.append(starts[-1] + 2 * int(parents))
        self._starts, self._nodes = starts, Table(Node, starts[-1])
        self._nodes.array[:] = whole[: starts[-1]]
        self._nodes.array["child"][starts[-2] :] = 0

    def __repr__(self) -> str:
        triangles = f"{len(self._mesh._table.parts)} triangles"
        return f"<Hierarchy of {len(self._nodes)} boxes round {triangles}, depth {self.depth}>"

    @property
    def mesh(self) -> TriangleMesh:
        return self._mesh

    @property
    def depth(self) -> int:
        """Levels below the top box."""
        return len(self._starts) - 2

    def boxes(self, depth: int) -> NDArray[np.float64]:
        """(n, 2, 3): the lower and upper corners of a level's boxes, and of any leaves above it."""
        depth = min(checks.count("depth", depth, least=0), self.depth)
        start, stop = self._starts[depth : depth + 2]
        nodes = self._nodes.array[:stop]
        return np.array(nodes["bounds"][(nodes["child"] == 0) | (np.arange(stop) >= start)])

    def overlaps(
        self, pose: Pose, other: "Hierarchy", other_pose: Pose, *, exact: bool = True
    ) -> bool:
        """Whether the surfaces touch. If not ``exact``, two deepest boxes that meet will do."""
        exact, nowhere = checks.switch("exact", exact), np.empty(0, np.int64)
        return self._descend(pose, other, other_pose, exact, True, nowhere) > 0

    def touching(self, pose: Pose, other: "Hierarchy", other_pose: Pose) -> NDArray[np.int64]:
        """(n, 2), sorted: each row of this mesh's faces and of the other's that touch."""
        found = np.empty(2**16, np.int64)
        if 2 * (count := self._descend(pose, other, other_pose, True, False, found)) > len(found):
            found = np.empty(2 * count, np.int64)
            self._descend(pose, other, other_pose, True, False, found)
        return np.unique(found[: 2 * count].reshape(-1, 2), axis=0)

    def _descend(
        self,
        pose: Pose,
        other: "Hierarchy",
        other_pose: Pose,
        exact: bool,
        first_only: bool,
        found: Integers,
    ) -> int:
        checks.instance("other", other, Hierarchy, "Hierarchy(mesh)")
        position = as_pose("pose", pose).to_local(as_pose("other_pose", other_pose).position)
        axes = (pose.orientation.conjugate() * other_pose.orientation).to_matrix().transposed()
        a, b = self._mesh._table, other._mesh._table
        waiting = np.empty(2 * (self.depth + other.depth + 1), np.int64)
        trees = self._nodes, a.parts, other._nodes, b.parts, a.features
        return descend_together(*trees, position, axes, exact, first_only, waiting, found)
