"""The convex hull of a caller's points."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from physics._compile import Table
from physics.geometry.shapes.convex import Feature
from physics.geometry.shapes.custom import CustomShape, as_coordinates
from physics.geometry.shapes.polytopes import (
    Floats,
    Indices,
    MassProperties,
    convex_hull,
    enclosed_mass,
)
from physics.geometry.shapes.primitive import HULL, Primitive
from physics.geometry.shapes.table import (
    ShapeTable,
    single_part,
)
from physics.maths.matrix import IDENTITY
from physics.maths.vector import Vec3


class ConvexHull(CustomShape):
    """The smallest convex shape that contains some points, given as a list or array (n, 3).

    >>> wedge = ConvexHull([(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1), (0.1, 0.1, 0.1)])
    >>> wedge, round(wedge.volume, 9)
    (<ConvexHull of 4 vertices>, 1.0)
    """

    def __init__(self, points: ArrayLike) -> None:
        self._polytope = convex_hull(as_coordinates("points", points, least=4))

    def __repr__(self) -> str:
        return f"<ConvexHull of {len(self._polytope.vertices)} vertices>"

    @property
    def vertices(self) -> Floats:
        """(n, 3): the given points that are vertices of the hull."""
        return self._polytope.vertices.copy()

    @property
    def faces(self) -> Indices:
        """(m, 3): triangles of rows of ``vertices``, anticlockwise from outside."""
        return self._polytope.triangles.copy()

    @cached_property
    def _mass(self) -> MassProperties:
        return enclosed_mass(self._polytope.vertices, self._polytope.triangles)

    @property
    def _inner_radius(self) -> float:
        _, _, features, rows = self._polytope
        faces = features.array[rows.faces : rows.edges]
        return float(((faces["point"] - self.centre_of_mass) * faces["normal"]).sum(axis=1).min())

    def _primitive(self) -> Primitive:
        return self._bounding_primitive(HULL)

    @cached_property
    def _table(self) -> ShapeTable:
        """The part is centred on its centre of mass, so that its position lies inside it."""
        vertices, _, given, rows = self._polytope
        features, centre = Table(Feature, len(given)), self.centre_of_mass
        features.array[:] = given.array
        for column in ("point", "end"):
            features.array[column] -= centre
        half_size = Vec3(*np.abs(vertices - centre).max(axis=0).tolist())
        return single_part(Primitive(HULL, half_size, 0.0, centre, IDENTITY), features, rows)
