"""An experiment is described once, with y up, and can then be built in many ways."""

import random
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from benchmarks.joints.engines import Engine, Ours, simulate
from benchmarks.runs import UnsupportedError
from benchmarks.scene import STEP, G
from physics import Body, Quat, Vec3, World
from physics.geometry import Shape
from physics.joints import Distance, Joint
from physics.joints.kinds import Kind

_JOINT_VECTORS = ("at", "axis", "on_a", "on_b")


@dataclass(frozen=True)
class Setup:
    """What may vary with no change in the exact answer."""

    engine: Engine = Ours
    mass: float = 1.0
    """Multiplies every mass."""
    heading: float = 0.0
    tilt: float = 0.0
    """The experiment and its gravity are rotated by this about z, then by the heading about y."""
    seed: int | None = None
    """A seed shuffles the order of the bodies, of the joints, and of a and b in each joint."""

    @property
    def rotation(self) -> Quat:
        heading = Quat.from_axis_angle((0, 1, 0), self.heading)
        return heading * Quat.from_axis_angle((0, 0, 1), self.tilt)

    def require_our_engine(self) -> None:
        """For breaking, sleep and ``each_step``, which our adapters for the peers do not have."""
        if not isinstance(self.engine(World()), Ours):
            raise UnsupportedError


class Assembly:
    """Takes the arguments of ``World.add`` and ``World.join``, and gives numbers as handles."""

    def __init__(
        self, setup: Setup, gravity: float = G, time_step: float = STEP, sleeping: bool = True
    ) -> None:
        self.setup, self.rotation = setup, setup.rotation
        down = self.rotation.rotate((0, -gravity, 0))
        self.world = World(gravity=down, time_step=time_step, sleeping=sleeping)
        self.bodies: dict[int, Body] = {}
        self.joints: dict[int, Joint] = {}
        self._to_add: list[tuple[Shape, dict[str, Any]]] = []
        self._to_join: list[tuple[int | None, int, Kind, dict[str, Any]]] = []

    def add(self, shape: Shape, **options: Any) -> int:
        options["orientation"] = self.rotation * options.get("orientation", Quat())
        for name in options.keys() & {"position", "velocity", "angular_velocity"}:
            options[name] = self.rotation.rotate(options[name])
        if options.get("kind") != "static":
            options["mass"] = options.get("mass", 1) * self.setup.mass
        self._to_add.append((shape, options))
        return len(self._to_add) - 1

    def join(self, a: int | None, b: int, kind: Kind, **options: Any) -> int:
        """A joint between two bodies must mean the same if a and b are exchanged."""
        rotated = {
            name: self.rotation.rotate(vector)
            for name in _JOINT_VECTORS
            if (vector := getattr(kind, name, None)) is not None
        }
        self._to_join.append((a, b, replace(kind, **rotated), options))
        return len(self._to_join) - 1

    def build(self) -> World:
        to_add, to_join = list(enumerate(self._to_add)), list(enumerate(self._to_join))
        chance, is_shuffled = random.Random(self.setup.seed), self.setup.seed is not None
        if is_shuffled:
            chance.shuffle(to_add)
            chance.shuffle(to_join)
        for number, (shape, options) in to_add:
            self.bodies[number] = self.world.add(shape, **options)
        for number, (a, b, kind, options) in to_join:
            if is_shuffled and a is not None and chance.random() < 0.5:
                a, b = b, a
                if isinstance(kind, Distance):
                    kind = replace(kind, on_a=kind.on_b, on_b=kind.on_a)
            first = None if a is None else self.bodies[a]
            self.joints[number] = self.world.join(first, self.bodies[b], kind, **options)
        return self.world

    def run(self, seconds: float) -> "Outcome":
        return Outcome(self, seconds)


class Outcome:
    """The results of a run, in the experiment's own frame and by its own numbers."""

    def __init__(self, assembly: Assembly, seconds: float) -> None:
        world = assembly.build()
        self._run, self._simulation = simulate(assembly.setup.engine, world, seconds)
        self._bodies, self._joints = assembly.bodies, assembly.joints
        self._axes = np.array(assembly.rotation.to_matrix())
        self.time_step = world.time_step
        self.seconds = (len(self._run.positions) - 1) * world.time_step  # Of whole steps.

    def path(self, body: int) -> np.ndarray:
        return self._run.positions[:, self._bodies[body]] @ self._axes

    def last_velocity(self, body: int) -> np.ndarray:
        return self._run.velocities[-1, self._bodies[body]] @ self._axes

    def last_spin(self, body: int) -> np.ndarray:
        return self._run.spins[-1, self._bodies[body]] @ self._axes

    def last_position(self, joint: int) -> float:
        return self._simulation.position(int(self._joints[joint]))

    def last_force(self, joint: int) -> Vec3:
        return Vec3(*np.array(self._simulation.force(int(self._joints[joint]))) @ self._axes)

    def energy_range(self) -> float:
        return float(np.ptp(self._run.energies()))
