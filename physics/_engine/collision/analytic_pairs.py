"""The narrow phase for boxes, spheres and planes, where each pair of shapes has its own formula."""

from typing import NamedTuple

from physics._compile import Table, inlined_formula
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.collision.time_of_impact import convex_contacts
from physics._engine.state.body import Body
from physics._engine.state.records import Contact, Pair
from physics.geometry.narrowphase.dispatch import find_manifold
from physics.geometry.narrowphase.manifold import (
    MAX_POINTS,
    POINT_CAPACITY,
    Manifold,
    ManifoldPoint,
)
from physics.geometry.shapes.primitive import Primitive


class AnalyticWorkspace(NamedTuple):
    points: Table[ManifoldPoint]
    spare_points: Table[ManifoldPoint]
    contacts: Table[Contact]
    """The result."""


def new_analytic_workspace() -> AnalyticWorkspace:
    points, spare_points = (Table(ManifoldPoint, POINT_CAPACITY) for _ in range(2))
    return AnalyticWorkspace(points, spare_points, Table(Contact, MAX_POINTS))


@inlined_formula
def analytic_contacts(
    pair: Pair, a: Body, b: Body, settings: CollisionSettings, workspace: AnalyticWorkspace
) -> tuple[int, float]:
    """Fill the workspace's contacts. Returns their number, and the present overlap."""
    return convex_contacts(a, b, settings, collide_primitives, workspace)


@inlined_formula
def collide_primitives(
    a: Primitive, b: Primitive, margin: float, face_bias: float, workspace: AnalyticWorkspace
) -> tuple[Manifold, bool]:
    """A single primitive has no internal edges, so this is never a ghost collision."""
    return find_manifold(a, b, margin, face_bias, workspace.points, workspace.spare_points), False
