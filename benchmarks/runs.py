"""Running a world that is built with our own interface, in our engine or in a peer."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.cases import Engine
from benchmarks.scene import Part, Scene
from physics import Body, Box, Plane, Sphere, World, solvers

Push = Callable[[], None]


class UnsupportedError(Exception):
    """Our adapters for the peers have only boxes, balls and planes, static or dynamic."""


class Run(NamedTuple):
    """Each array is indexed by frame, and then by body."""

    bodies: tuple[Body, ...]
    gravity: np.ndarray
    positions: np.ndarray
    orientations: np.ndarray
    velocities: np.ndarray
    spins: np.ndarray

    def rotations(self, body: Body) -> Rotation:
        return Rotation.from_quat(np.roll(self.orientations[:, body], -1, axis=1))

    def centres(self, body: Body) -> np.ndarray:
        return self.positions[:, body] + self.rotations(body).apply(body.shape.centre_of_mass)

    def spin_momenta(self, body: Body) -> np.ndarray:
        rotations = self.rotations(body)
        local = rotations.apply(self.spins[:, body], inverse=True)
        return rotations.apply(local @ np.array(body.shape.inertia(body.mass)))

    def energies(self) -> np.ndarray:
        return sum(
            body.mass
            * ((self.velocities[:, body] ** 2).sum(1) / 2 - self.centres(body) @ self.gravity)
            + (self.spin_momenta(body) * self.spins[:, body]).sum(1) / 2
            for body in self.bodies
            if body.kind == "dynamic"
        )

    def angular_momenta(self) -> np.ndarray:
        return sum(
            body.mass * np.cross(self.centres(body), self.velocities[:, body])
            + self.spin_momenta(body)
            for body in self.bodies
        )


# Takes a world, a time in seconds, and perhaps a function to call before each step.
Runner = Callable[..., Run]


def _run_of(world: World, seconds: float, step: Push, motion: Callable[[Body], tuple]) -> Run:
    frames = [[motion(body) for body in world.bodies]]
    for _ in range(math.ceil(seconds / world.time_step - 1e-9)):
        step()
        frames.append([motion(body) for body in world.bodies])
    columns = (
        np.array([[each[index] for each in frame] for frame in frames]) for index in range(4)
    )
    return Run(world.bodies, np.array(world.gravity), *columns)


def our_runner(solver: solvers.Solver) -> Runner:
    def run(world: World, seconds: float, push: Push | None = None) -> Run:
        world.solver = solver
        if push is not None:
            return _run_of(
                world,
                seconds,
                lambda: (push(), world.step()),
                lambda body: (
                    body.position,
                    body.orientation,
                    body.velocity,
                    body.angular_velocity,
                ),
            )
        got = world.record(seconds)
        columns = got.positions, got.orientations, got.velocities, got.angular_velocities
        return Run(world.bodies, np.array(world.gravity), *columns)

    return run


def peer_runner(engine: Engine) -> Runner:
    def run(world: World, seconds: float, push: Push | None = None) -> Run:
        if push is not None or world._forces is not None or world.gravity.x or world.gravity.z:
            raise UnsupportedError
        material = world.bodies[-1].material
        frictions = material.static_friction, material.dynamic_friction
        parts = [_part_of(body) for body in world.bodies]
        simulation = engine(Scene(parts, -world.gravity.y, *frictions, material.restitution))
        return _run_of(
            world,
            seconds,
            simulation.step,
            lambda body: [*vars(simulation.motion(int(body))).values()],
        )

    return run


def _part_of(body: Body) -> Part:
    if not isinstance(body.shape, Box | Sphere | Plane) or body.kind == "kinematic":
        raise UnsupportedError
    return Part(
        body.position,
        size=body.shape.size if isinstance(body.shape, Box) else None,
        radius=body.shape.radius if isinstance(body.shape, Sphere) else None,
        mass=body.mass if body.kind == "dynamic" else 0,
        orientation=body.orientation,
        velocity=body.velocity,
        spin=body.angular_velocity,
    )
