"""All that a world keeps from one step to the next."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from physics._compile import Integers, Table, integers
from physics._engine.state.body import Body
from physics._engine.state.joints import Joint, empty_layout
from physics._engine.state.records import Contact, ContactReport, Pair, Waypoint
from physics._engine.state.scratch import Scratch
from physics._engine.state.shape_table import MergedShapes
from physics.broadphase.pairs import BroadPhase
from physics.geometry.shapes.basic import Shape
from physics.geometry.shapes.table import ShapeTable
from physics.maths.vector import Vec3

# Takes a body's index, a position and a velocity. Returns the force on the body in that state.
ForceField: TypeAlias = Callable[[int, Vec3, Vec3], Vec3]


class PairLists(NamedTuple):
    """A linked list of its pairs for each body. Links 2i and 2i + 1 stand for pair i."""

    heads: Integers
    next: Integers


class State:
    def __init__(self, gravity: Vec3, dt: float, sleeping: bool, broad_phase: BroadPhase) -> None:
        self.gravity = gravity
        self.dt = dt
        self.sleeping = sleeping
        self.broad_phase = broad_phase
        self.layers = ["default"]

        self.bodies = Table(Body)
        self.shapes: list[Shape] = []
        self.merged_shapes = MergedShapes()
        self.general_shapes = 0  # How many bodies are not a box, a sphere or a plane

        self.pairs = Table(Pair)
        self.pair_keys = integers(0)  # Each pair's two bodies as one number, for a quick search
        self.pair_lists = PairLists(integers(0), integers(0))
        self.pairs_outdated = False  # The broad phase must run before the pairs are used.
        self.contacts = Table(Contact)
        self.contacts_used = 0

        self.joints = Table(Joint)
        self.layout = empty_layout()
        self.joints_outdated = False  # The layout must be made again before the next step.
        self.has_rolling = False  # Some body has had rolling resistance or spinning friction.

        # This step's impulses that no contact holds any more: chiefly those of impacts.
        self.impulse_log = Table(ContactReport)
        self.waypoints: Table[Waypoint] | None = None  # Kept only while events are reported

        self.scratch = Scratch()
        self.stage_listener: Callable[[str], None] | None = None  # See `stages`.

    def shape_table(self) -> ShapeTable:
        return self.merged_shapes.table_for(self.shapes, self.bodies)
