"""Binary space partitioning: level geometry, sorted once by the planes of its own polygons."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from physics._support import checks
from physics.geometry.bounding.splitting import Pieces, Polygon, choose_plane, split_polygon
from physics.geometry.narrowphase.gjk import SimplexVertex, reduce_triangle
from physics.geometry.queries.casts import CastHit, as_max_distance, as_ray
from physics.geometry.queries.rays import Interval, clip_to_half_space, ray_triangle
from physics.geometry.shapes.convex import Convex
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.polytopes import Floats
from physics.geometry.shapes.table import local_part
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector

# No plane of a convex mesh divides its other faces, so building can take time n².
MAX_TRIANGLES = 20_000
# Level geometry needs about one split per triangle. Triangles that cross at random need far more.
MAX_SPLITS = 100_000
# A plane's thickness is the first times the mesh's size, plus the second times its largest
# coordinate. Without it, rounding would cut slivers off the polygons that lie in it or end on it.
PLANE_THICKNESS, ROUNDING_ERROR = 1e-9, 1e-14


@dataclass(frozen=True)
class BSPNode:
    """The plane point · normal = offset, the polygons that lie in it, and what is on each side."""

    normal: Vec3
    offset: float
    polygons: tuple[Polygon, ...]
    triangles: tuple[int, ...]
    """For each polygon, the row in the mesh's faces that it is all or part of."""
    depth: int
    front: int | None
    """An index into the tree's ``nodes``, or None for empty space."""
    back: int | None
    """An index into the tree's ``nodes``, or None for solid space."""


class BSPTree:
    """A mesh's triangles, in its own frame, divided by their own planes until none is left.

    Each node tries up to ``candidates`` planes, and takes the one with the lowest cost. The cost is
    ``split_weight`` times the number of polygons split, plus 1 - ``split_weight`` times the
    difference between the numbers of polygons on the two sides.
    """

    def __init__(
        self, mesh: TriangleMesh, *, split_weight: float = 0.8, candidates: int = 16
    ) -> None:
        checks.instance("mesh", mesh, TriangleMesh, "TriangleMesh(vertices, faces)")
        self._split_weight = checks.between("split_weight", split_weight, 0, 1)
        self._candidates = checks.count("candidates", candidates)
        if len(faces := mesh.faces) > MAX_TRIANGLES:
            raise ValueError(
                f"mesh has {len(faces):,} triangles, and a BSPTree's limit is {MAX_TRIANGLES:,}; "
                "simplify it, or use geometry.raycast and geometry.overlaps on the mesh itself"
            )
        table, corners = mesh._table, mesh.vertices[faces]
        leaves = np.flatnonzero(table.nodes.array["child"] == 0).tolist()
        self._triangles: dict[int, Convex] = {
            table.parts[table.nodes[leaf].start].label: local_part(table, leaf) for leaf in leaves
        }
        size, distance = np.ptp(corners, axis=(0, 1)).max(), np.abs(corners).max()
        self._plane_thickness = float(PLANE_THICKNESS * size + ROUNDING_ERROR * distance)
        with_area = np.array(sorted(self._triangles))
        self._nodes = tuple(
            self._build(corners, Pieces(corners[with_area].swapaxes(0, 1), with_area))
        )

    def _build(self, corners: Floats, all_pieces: Pieces) -> list[BSPNode]:
        """Use a queue instead of recursion, because a tree can be thousands of nodes deep."""
        nodes: list[BSPNode] = []
        queue, splits = deque([(all_pieces, 0)]), 0
        while queue:
            pieces, depth = queue.popleft()
            normal, offset, coplanar, sides = self._divide(corners, pieces)
            polygon_count = sum(len(each.triangles) for each in (coplanar, *sides))
            splits += polygon_count - len(pieces.triangles)
            if splits > MAX_SPLITS:
                raise ValueError(
                    f"mesh needs more than {MAX_SPLITS:,} splits, which is a BSPTree's limit; "
                    "raise split_weight, or mend the triangles that pass through each other"
                )
            children: list[int | None] = []
            for side in sides:
                if len(side.triangles):
                    queue.append((side, depth + 1))
                children.append(len(nodes) + len(queue) if len(side.triangles) else None)
            polygons = tuple(map(coplanar.polygon, range(len(coplanar.triangles))))
            triangles = tuple(coplanar.triangles.tolist())
            nodes.append(BSPNode(normal, offset, polygons, triangles, depth, *children))
        return nodes

    def _divide(
        self, corners: Floats, pieces: Pieces
    ) -> tuple[Vec3, float, Pieces, tuple[Pieces, Pieces]]:
        """A plane, the polygons that lie in it, and those in front and behind."""
        stride = math.ceil(len(pieces.triangles) / self._candidates)
        p, q, r = corners[pieces.triangles[::stride]].swapaxes(0, 1)
        normals = np.cross(q - p, r - p)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        offsets = (normals * p).sum(axis=1)
        best, in_front, behind = choose_plane(
            pieces, normals, offsets, self._plane_thickness, self._split_weight
        )
        # The polygon that gave the plane is coplanar, even if rounding puts a thin one outside it.
        in_front[best * stride] = behind[best * stride] = False
        normal, offset = Vec3(*normals[best].tolist()) + ZERO, float(offsets[best])
        straddling = np.flatnonzero(in_front & behind).tolist()
        thickness, triangles = self._plane_thickness, pieces.triangles[straddling]
        halves = [split_polygon(pieces.polygon(i), normal, offset, thickness) for i in straddling]
        front = pieces.where(in_front & ~behind).plus([half[0] for half in halves], triangles)
        back = pieces.where(behind & ~in_front).plus([half[1] for half in halves], triangles)
        return normal, offset, pieces.where(~in_front & ~behind), (front, back)

    def __repr__(self) -> str:
        return f"<BSPTree of {len(self._nodes)} nodes, depth {self.depth}, {self.splits} splits>"

    @property
    def nodes(self) -> tuple[BSPNode, ...]:
        """Level by level, from the root."""
        return self._nodes

    @property
    def depth(self) -> int:
        """Levels below the root."""
        return self._nodes[-1].depth

    @property
    def splits(self) -> int:
        """How many times a polygon was cut in two."""
        return sum(len(node.polygons) for node in self._nodes) - len(self._triangles)

    def contains(self, point: VectorLike) -> bool:
        """Whether a point is in solid space: behind the faces, which must form a closed surface.

        Faces wind anticlockwise when seen from empty space.
        """
        point, node = as_vector("point", point), self._nodes[0]
        while True:
            in_front = point.dot(node.normal) > node.offset
            if (child := node.front if in_front else node.back) is None:
                return not in_front
            node = self._nodes[child]

    def raycast(
        self, *, origin: VectorLike, direction: VectorLike, max_distance: float = math.inf
    ) -> CastHit | None:
        """Visit the near side of each plane first, so that after a hit the far side is skipped."""
        ray, limit, hit = as_ray(origin, direction), as_max_distance(max_distance), None
        thickness = 2 * self._plane_thickness + ROUNDING_ERROR * ray.origin.length()
        stack = [(0, Interval(0.0, limit, ZERO))]
        while stack:
            index, interval = stack.pop()
            if interval.enter > limit:
                continue
            node = self._nodes[index]
            front = clip_to_half_space(interval, ray, -node.normal, thickness - node.offset)
            back = clip_to_half_space(interval, ray, node.normal, thickness + node.offset)
            if front.enter <= front.leave and back.enter <= back.leave:
                for triangle in node.triangles:
                    enter, leave, normal = ray_triangle(ray, self._triangles[triangle], limit)
                    if enter <= leave:
                        point = ray.origin + ray.direction * enter
                        limit, hit = enter, CastHit(enter + 0.0, point, normal + ZERO, triangle)
            sides = [(node.front, front), (node.back, back)]
            for child, child_interval in sides if front.enter > back.enter else reversed(sides):
                if child is not None and child_interval.enter <= child_interval.leave:
                    stack.append((child, child_interval))
        return hit

    def touching_sphere(self, centre: VectorLike, radius: float) -> tuple[int, ...]:
        """The rows of the mesh's faces that a sphere touches, in order."""
        centre, radius = as_vector("centre", centre), checks.not_negative("radius", radius)
        candidates, stack, padded_radius = set[int](), [0], radius + 2 * self._plane_thickness
        while stack:
            node = self._nodes[stack.pop()]
            height = centre.dot(node.normal) - node.offset
            if abs(height) <= padded_radius:
                candidates.update(node.triangles)
            if height >= -padded_radius and node.front is not None:
                stack.append(node.front)
            if height <= padded_radius and node.back is not None:
                stack.append(node.back)
        return tuple(
            i for i in sorted(candidates) if _distance(centre, self._triangles[i]) <= radius
        )


def _distance(point: Vec3, triangle: Convex) -> float:
    vertices = (SimplexVertex(triangle.position - point + vertex, ZERO) for vertex in triangle.axes)
    return reduce_triangle(*vertices).nearest.point.length()
