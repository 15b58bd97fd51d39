"""Running a world that has joints, in our engine or in a peer."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from benchmarks.runs import Run, our_runner
from benchmarks.scene import Motion
from physics import SimulationError, Vec3, World, solvers


class Simulation(Protocol):
    """A world in some engine. Bodies and joints have the indices that they have in the world."""

    def step(self) -> None: ...

    def motions(self) -> Sequence[Motion]: ...

    def position(self, joint: int) -> float: ...

    def force(self, joint: int) -> Vec3: ...


Engine = Callable[[World], Simulation]


class Ours:
    def __init__(self, world: World, solver: solvers.Solver | None = None) -> None:
        self.world = world
        if solver is not None:
            world.solver = solver

    def step(self) -> None:
        self.world.step()

    def motions(self) -> list[Motion]:
        return [
            Motion(body.position, body.orientation, body.velocity, body.angular_velocity)
            for body in self.world.bodies
        ]

    def position(self, joint: int) -> float:
        return self.world.joints[joint].position

    def force(self, joint: int) -> Vec3:
        return self.world.joints[joint].force


class Finished(NamedTuple):
    run: Run
    simulation: Simulation


def run_of(world: World, frames: Sequence[Sequence[Motion]]) -> Run:
    columns = [
        np.array([[getattr(motion, name) for motion in frame] for frame in frames])
        for name in ("position", "orientation", "velocity", "spin")
    ]
    if not all((np.abs(column) < 1e9).all() for column in columns):
        raise SimulationError("the run has blown up")
    return Run(world.bodies, np.array(world.gravity), *columns)


def simulate(engine: Engine, world: World, seconds: float) -> Finished:
    simulation = engine(world)
    if isinstance(simulation, Ours):  # A recording is much faster than reading each body.
        return Finished(our_runner(world.solver)(world, seconds), simulation)
    frames = [simulation.motions()]
    for _ in range(math.ceil(seconds / world.time_step - 1e-9)):
        simulation.step()
        frames.append(simulation.motions())
    return Finished(run_of(world, frames), simulation)
