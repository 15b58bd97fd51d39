"""One rigid shape that is made of several."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from physics._compile import Table
from physics._support import checks
from physics.geometry.shapes.basic import MAX_LENGTH, Plane, Shape, as_shape, only_part
from physics.geometry.shapes.convex import Feature
from physics.geometry.shapes.custom import CustomShape
from physics.geometry.shapes.mesh import TriangleMesh
from physics.geometry.shapes.polytopes import MassProperties
from physics.geometry.shapes.primitive import COMPOUND, Primitive
from physics.geometry.shapes.table import (
    Part,
    ShapeTable,
    bounds_in_frame,
    build_shape_table,
)
from physics.maths.matrix import IDENTITY
from physics.maths.pose import Pose
from physics.maths.rotation import rotate_tensor
from physics.maths.vector import ZERO
from physics.mechanics.inertia import parallel_axis

MAX_PARTS, MAX_NESTING = 10_000, 32


class Compound(CustomShape):
    """One rigid shape of uniform density, from ``(shape, Pose)`` pairs. It may be concave.

    Where parts overlap, the volume and the mass count twice.

    >>> from physics import Sphere
    >>> Compound([(Sphere(radius=1), Pose(position=(x, 0, 0))) for x in (0, 3)]).centre_of_mass
    Vec3(x=1.5, y=0.0, z=0.0)
    """

    _nesting: int
    _count: int

    def __init__(self, parts: Iterable[tuple[Shape, Pose]]) -> None:
        if not isinstance(parts, Iterable):
            raise TypeError(f"parts must be a list of (shape, Pose) pairs, not {parts!r}")
        given = enumerate(islice(parts, MAX_PARTS + 1))
        self._parts = tuple(_as_part(f"parts[{index}]", part) for index, part in given)
        if not self._parts:
            raise ValueError("parts is empty; give at least one (shape, Pose) pair")
        nested = [shape for shape, _ in self._parts if isinstance(shape, Compound)]
        self._nesting = 1 + max((shape._nesting for shape in nested), default=0)
        self._count = len(self._parts) + sum(shape._count - 1 for shape in nested)
        if self._nesting > MAX_NESTING:
            raise ValueError(
                f"parts nest compounds more than {MAX_NESTING} deep, which is the limit; "
                "put the pieces in one list"
            )
        if self._count > MAX_PARTS:
            raise ValueError(
                f"parts come to more than {MAX_PARTS:,} convex pieces, which is the limit; "
                "use fewer, or a TriangleMesh for scenery"
            )

    def __repr__(self) -> str:
        return f"<Compound of {len(self._parts)} parts>"

    @property
    def parts(self) -> tuple[tuple[Shape, Pose], ...]:
        return self._parts

    def _pieces(self, frame: Pose) -> Iterator[tuple[Shape, Pose]]:
        """The convex shapes at every level of nesting, when this compound is at ``frame``."""
        for shape, pose in self._parts:
            pose = Pose(frame.to_world(pose.position), frame.orientation * pose.orientation)
            yield from shape._pieces(pose) if isinstance(shape, Compound) else [(shape, pose)]

    @cached_property
    def _mass(self) -> MassProperties:
        volume = sum(shape.volume for shape, _ in self._parts)
        fractions = [shape.volume / volume for shape, _ in self._parts]
        centres = [pose.to_world(shape.centre_of_mass) for shape, pose in self._parts]
        centre = sum((c * fraction for c, fraction in zip(centres, fractions, strict=True)), ZERO)
        inertia = IDENTITY * 0.0
        for (shape, pose), fraction, c in zip(self._parts, fractions, centres, strict=True):
            rotated = rotate_tensor(pose.orientation.to_matrix(), shape.inertia(fraction))
            inertia += parallel_axis(rotated, fraction, c - centre)
        return MassProperties(volume, centre, inertia)

    @property
    def _inner_radius(self) -> float:
        return min(shape._inner_radius for shape, _ in self._parts)

    def _primitive(self) -> Primitive:
        return self._bounding_primitive(COMPOUND)

    @cached_property
    def _table(self) -> ShapeTable:
        parts, features, bounds = Table(Part, self._count), Table(Feature), []
        starts: dict[Shape, int] = {}
        for index, (shape, pose) in enumerate(self._pieces(Pose())):
            if shape not in starts:  # A shape that is used again shares its features.
                starts[shape] = len(features)
                features.resize(len(features) + len(shape._table.features))
                features.array[starts[shape] :] = shape._table.features.array
            convex, part = only_part(shape, pose), parts[index]
            part.kind, part.half_size, part.radius, part.position, part.axes = convex[:5]
            part.label = index
            parts.array["rows"][index] = np.add(convex.rows, starts[shape])
            bounds.append(bounds_in_frame(convex, ZERO, IDENTITY))
        return build_shape_table(parts, np.array(bounds), features)


def _as_part(name: str, value: Any) -> tuple[Shape, Pose]:
    shape, pose = checks.items(name, value, 2, "things (shape, Pose)")
    if isinstance(as_shape(f"{name}'s shape", shape), Plane | TriangleMesh):
        kind = type(shape).__name__
        raise ValueError(f"{name} is a {kind}, which cannot be a part; add it as a body of its own")
    pose = checks.instance(f"{name}'s pose", pose, Pose, "Pose(position=(1, 0, 0))")
    checks.between(f"{name}'s distance from the origin", pose.position.length(), 0, MAX_LENGTH)
    return shape, pose
