"""A description of a scene that any engine can run, and our engine behind the same few calls."""

from dataclasses import dataclass, field
from typing import Protocol

import physics
from physics import Quat, Vec3

G = 9.81
STEP = 1 / 60
ZERO = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Part:
    """A box if it has a ``size``, else a ball if it has a ``radius``, else a plane."""

    position: tuple[float, ...] = ZERO
    size: tuple[float, ...] | None = None
    radius: float | None = None
    mass: float = 1.0
    """0 for a static part."""
    orientation: Quat = field(default_factory=Quat)
    velocity: tuple[float, ...] = ZERO
    spin: tuple[float, ...] = ZERO


@dataclass(frozen=True)
class Scene:
    """The coefficients are those in force at every contact, however an engine mixes them."""

    parts: list[Part]
    gravity: float = G
    static_friction: float = 0.5
    dynamic_friction: float = 0.5
    restitution: float = 0.0

    @property
    def material(self) -> physics.Material:
        return physics.Material(
            static_friction=self.static_friction,
            dynamic_friction=self.dynamic_friction,
            restitution=self.restitution,
        )


@dataclass(frozen=True)
class Motion:
    position: Vec3
    orientation: Quat
    velocity: Vec3
    spin: Vec3


class Simulation(Protocol):
    dt: float

    def step(self) -> None: ...

    def motion(self, part: int) -> Motion: ...


def shape_of(part: Part) -> physics.geometry.Shape:
    if part.size is not None:
        return physics.Box(size=part.size)
    return physics.Plane() if part.radius is None else physics.Sphere(radius=part.radius)


def add_part(world: physics.World, part: Part, material: physics.Material) -> physics.Body:
    return world.add(
        shape_of(part),
        kind="dynamic" if part.mass else "static",
        mass=part.mass or None,
        position=part.position,
        orientation=part.orientation,
        velocity=part.velocity,
        angular_velocity=part.spin,
        material=material,
    )


class Ours:
    def __init__(
        self, scene: Scene, solver: physics.solvers.Solver | None = None, sleeping: bool = False
    ) -> None:
        self.dt = STEP
        self.world = physics.World(gravity=(0, -scene.gravity, 0), sleeping=sleeping, solver=solver)
        self.bodies = [add_part(self.world, part, scene.material) for part in scene.parts]

    def step(self) -> None:
        self.world.step()

    def motion(self, part: int) -> Motion:
        body = self.bodies[part]
        return Motion(body.position, body.orientation, body.velocity, body.angular_velocity)
