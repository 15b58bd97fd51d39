"""What every scene begins with."""

import random
from collections.abc import Callable

from physics._support import checks
from physics.material import Material
from physics.solvers import Solver
from physics.world import World


def start_scene(
    restitution: float,
    friction: float,
    time_step: float,
    solver: Solver | None,
    seed: int,
    rolling: float = 0.0,
) -> tuple[World, Material, Callable[[float, float], float]]:
    """An empty world, the material of every surface, and a source of numbers between two limits.

    Rolling resistance and spinning friction are ``rolling`` metres times the friction. So a scene
    with no friction has neither.
    """
    friction = checks.not_negative("friction", friction)
    material = Material(
        dynamic_friction=friction,
        restitution=restitution,
        rolling_resistance=rolling * friction,
        spinning_friction=rolling * friction,
    )
    draw = random.Random(checks.count("seed", seed, least=0)).uniform
    return World(time_step=time_step, solver=solver), material, draw
