"""All the shapes of a world in one shape table, since a kernel takes tables and not objects."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from physics._compile import Table
from physics._engine.state.body import Body
from physics.geometry.bounding.bvh import Node
from physics.geometry.shapes.basic import Shape
from physics.geometry.shapes.convex import Feature
from physics.geometry.shapes.table import Part, ShapeTable

# For a kernel that takes a shape table, in a world whose shapes need none.
NO_SHAPES = ShapeTable(Table(Node), Table(Part), Table(Feature))


class MergedShapes:
    def __init__(self) -> None:
        self.outdated = True
        self._clear()

    def _clear(self) -> None:
        self._table = ShapeTable(Table(Node), Table(Part), Table(Feature))
        self._roots: dict[Shape, int] = {}

    def table_for(self, shapes: Sequence[Shape], bodies: Table[Body]) -> ShapeTable:
        """Also sets each body's ``root``. Equal shapes share one BVH."""
        if self.outdated:
            in_use = sum(len(shape._table.parts) for shape in set(shapes))
            if len(self._table.parts) > 2 * in_use:  # Most of it belongs to removed bodies.
                self._clear()
            bodies.array["root"] = [self._root_of(shape) for shape in shapes]
            self.outdated = False
        return self._table

    def _root_of(self, shape: Shape) -> int:
        """A new shape's rows are appended, and the indices in them are offset to match."""
        if shape not in self._roots:
            root, first_part, first_feature = starts = [len(table) for table in self._table]
            tables: Iterable[tuple[Any, Any, int]] = zip(
                self._table, shape._table, starts, strict=True
            )
            for table, own, start in tables:
                table.resize(start + len(own))
                table.array[start:] = own.array
            nodes = self._table.nodes.array[root:]
            nodes["child"] += np.where(nodes["child"] > 0, root, 0)
            nodes["escape"] += np.where(nodes["escape"] >= 0, root, 0)
            nodes["start"] += first_part
            nodes["stop"] += first_part
            self._table.parts.array["rows"][first_part:] += first_feature
            self._roots[shape] = root
        return self._roots[shape]

    def __reduce__(self) -> tuple[Any, ...]:
        """The table is large, so a copy or a pickle builds it again."""
        return MergedShapes, ()
