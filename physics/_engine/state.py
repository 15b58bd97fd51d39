"""All that a step reads and writes."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from physics._compile import Integers, Table
from physics._engine.library import Library
from physics._engine.records import (
    Body,
    Contact,
    Island,
    Pair,
    Row,
    Support,
    Touch,
    Trend,
    Waypoint,
)
from physics._engine.thinning import MAX_CONTACTS
from physics.broadphase.pairs import BroadPhase
from physics.geometry.bounding.bvh import Item, Node
from physics.geometry.narrowphase.clipping import PATCH_CAPACITY, Workspace, new_workspace
from physics.geometry.narrowphase.manifold import MAX_POINTS, POINT_CAPACITY, ManifoldPoint
from physics.geometry.shapes.basic import Shape
from physics.geometry.shapes.table import ShapeTable
from physics.maths.vector import Vec3

# A body's row, a position and a velocity in; the force on the body there out.
ForceField: TypeAlias = Callable[[int, Vec3, Vec3], Vec3]


class Focus(NamedTuple):
    """Rows of the two tables, in rising order. See ``focus``."""

    bodies: Integers
    pairs: Integers


class Scratch:
    """Working memory. All of it can be made again, so a copy starts empty."""

    def __init__(self) -> None:
        self.points = Table(ManifoldPoint, POINT_CAPACITY)
        self.spare_points = Table(ManifoldPoint, POINT_CAPACITY)
        self.found = Table(Contact, MAX_POINTS + 1)  # One more for a core contact
        self.library = Library()
        self.fences = Table(Item)
        self.nodes = Table(Node)
        self.pairs = Table(Pair)
        self.contacts = Table(Contact)
        self.supports = Table(Support)
        self.islands = Table(Island)
        self.rows = Table(Row)
        self.trends = Table(Trend)
        self.focus: Focus | None = None
        self.keys: Integers | None = None

    @cached_property
    def workspace(self) -> Workspace:
        return new_workspace()

    @cached_property
    def patch(self) -> Table[Contact]:
        """The contacts of one pair of parts."""
        return Table(Contact, PATCH_CAPACITY)

    @cached_property
    def gathered(self) -> Table[Contact]:
        """One pair's contacts before they are thinned out."""
        return Table(Contact, 4 * MAX_CONTACTS)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scratch, ()


class State:
    def __init__(self, gravity: Vec3, dt: float, sleeping: bool, broad_phase: BroadPhase) -> None:
        self.gravity = gravity
        self.dt = dt
        self.sleeping = sleeping
        self.broad_phase = broad_phase
        self.bodies = Table(Body)
        self.shapes: list[Shape] = []
        self.general_shapes = 0  # How many are neither box, sphere nor plane
        self.general_colliders = 0  # How many of those are not triggers
        self.pairs = Table(Pair)
        self.pairs_outdated = False
        self.contacts = Table(Contact)
        self.contacts_used = 0
        self.impacts = Table(Touch)  # This step's, and any other impulses that no contact holds
        self.waypoints: Table[Waypoint] | None = None  # Kept only while events are reported
        self.layers = ["default"]
        self.scratch = Scratch()

    def table(self) -> ShapeTable:
        return self.scratch.library.store_for(self.shapes, self.bodies)
