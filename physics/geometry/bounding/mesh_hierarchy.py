"""A mesh's bounding volume hierarchy (BVH), and the simultaneous traversal of two of them."""

import numpy as np
from numpy.typing import NDArray

from physics._compile import Integers, Table, formula, kernel
from physics._support import checks
from physics.geometry.bounding.bvh import Node
from physics.geometry.narrowphase.gjk import gjk
from physics.geometry.narrowphase.sat import separating_axis
from physics.geometry.shapes.convex import Convex, transformed
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.primitive import BOX, Primitive
from physics.geometry.shapes.table import ShapeTable
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3

# A fraction of the boxes' size. Boxes this close count as overlapping, so that rounding cannot hide
# triangles that just touch.
OVERLAP_TOLERANCE = 1e-9


@formula
def box_of(node: Node, position: Vec3, axes: Mat3) -> Primitive:
    lower, upper = node.bounds
    return Primitive(
        BOX, (upper - lower) / 2.0, 0.0, position + axes.undo((lower + upper) / 2.0), axes
    )


@formula
def boxes_overlap(a: Node, b: Node, position: Vec3, axes: Mat3) -> bool:
    """Test in a's frame, where b's frame has this position and these axes. So b's box is an OBB."""
    box_a, box_b = box_of(a, ZERO, IDENTITY), box_of(b, position, axes)
    tolerance = OVERLAP_TOLERANCE * (box_a.half_size.length() + box_b.half_size.length())
    return separating_axis(box_a, box_b, tolerance, 0.0).separation <= tolerance


@formula
def triangle_of(mesh: ShapeTable, index: int) -> Convex:
    part = mesh.parts[index]
    return Convex(
        part.kind, part.half_size, 0.0, part.position, part.axes, part.rows, mesh.features
    )


@formula
def triangles_overlap(
    a: ShapeTable, p: int, b: ShapeTable, q: int, position: Vec3, axes: Mat3
) -> bool:
    """Test triangle p of a against triangle q of b, in a's frame."""
    first, second = triangle_of(a, p), transformed(triangle_of(b, q), position, axes)
    return gjk(first, second, 0.0)[0].separation <= 0


@formula
def should_descend_a(a: Node, b: Node) -> bool:
    """Descend into the larger box, because its children are more likely to miss the other box."""
    size_a, size_b = a.bounds.upper - a.bounds.lower, b.bounds.upper - b.bounds.lower
    return b.child == 0 or (a.child > 0 and size_a.dot(size_a) >= size_b.dot(size_b))


@kernel
def descend_together(
    a: ShapeTable,
    b: ShapeTable,
    position: Vec3,
    axes: Mat3,
    exact: bool,
    first_only: bool,
    stack: Integers,
    found: Integers,
) -> int:
    """Count the pairs of triangles that touch, and write as many as fit into ``found``."""
    stack[0], stack[1], top, count = 0, 0, 2, 0
    while top > 0:
        top -= 2
        i, j = stack[top], stack[top + 1]
        node_a, node_b = a.nodes[i], b.nodes[j]
        if not boxes_overlap(node_a, node_b, position, axes):
            continue
        if node_a.child > 0 or node_b.child > 0:
            for child in range(2):
                if should_descend_a(node_a, node_b):
                    stack[top], stack[top + 1] = node_a.child + child, j
                else:
                    stack[top], stack[top + 1] = i, node_b.child + child
                top += 2
            continue
        for p in range(node_a.start, node_a.stop):
            for q in range(node_b.start, node_b.stop):
                if not exact or triangles_overlap(a, p, b, q, position, axes):
                    if first_only:
                        return 1
                    if 2 * count < len(found):
                        found[2 * count], found[2 * count + 1] = a.parts[p].label, b.parts[q].label
                    count += 1
    return count


class Hierarchy:
    """A mesh's bounding volume hierarchy, down to single triangles or to ``max_depth`` levels.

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
        """Levels below the root."""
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
        """Whether the surfaces touch. If not ``exact``, two overlapping leaf boxes are enough."""
        exact, no_output = checks.switch("exact", exact), np.empty(0, np.int64)
        return self._descend(pose, other, other_pose, exact, True, no_output) > 0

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
        a = self._mesh._table._replace(nodes=self._nodes)
        b = other._mesh._table._replace(nodes=other._nodes)
        stack = np.empty(2 * (self.depth + other.depth + 1), np.int64)
        return descend_together(a, b, position, axes, exact, first_only, stack, found)
