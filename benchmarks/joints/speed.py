"""CPU time for 300 steps of three scenes with joints, and how it grows with a chain's length."""

import math
import statistics
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy import SOLVERS
from benchmarks.joints import peers
from benchmarks.joints.assembly import Assembly, Setup
from benchmarks.joints.cases import add_rod, hanging_at
from benchmarks.joints.engines import Engine, Ours, simulate
from benchmarks.joints.mechanism import connections_of, local_point
from benchmarks.report import print_table
from benchmarks.runs import Run, UnsupportedError
from benchmarks.speed import REPEATS, STEPS, milliseconds_per_step
from physics import Body, SimulationError, Vec3, World, scenes
from physics.joints import Ball

# A run that has blown up may look fast, so one beyond either of these is not timed.
MAX_GAP = 0.05  # m
MAX_LIFT = 0.05  # m: the energy gained, as the height to which it would raise every body
LENGTHS = (10, 100, 1000)  # links

Scene = Callable[[], World]


def chain(links: int) -> World:
    """Links of 0.3 m and 1 kg, which do not collide, are released in a line at 30° from down."""
    assembly, span, above = Assembly(Setup()), hanging_at(math.pi / 6) * 0.3, None
    for index in range(links):
        link = add_rod(assembly, span * index, span, 0.05, ignores="default")
        assembly.join(above, link, Ball(at=span * index))
        above = link
    return assembly.build()


SCENES: dict[str, Scene] = {
    "Chain of 100": partial(chain, 100),
    "20 ragdolls": partial(scenes.ragdolls, count=20),
    "Car": scenes.car,
}


def awake(scene: Scene) -> World:
    """The peers do not sleep, so neither may we."""
    world = scene()
    world.sleeping = False
    return world


def path_of(run: Run, body: Body | None, start: Vec3) -> np.ndarray:
    if body is None:
        return np.array(start)
    return run.positions[:, body] + run.rotations(body).apply(local_point(body, start))


def is_sound(engine: Engine, scene: Scene) -> bool:
    """Its joints hold, it gains no energy that no motor gave, and nothing falls through a floor."""
    world, joints = awake(scene), connections_of(scene())
    try:
        run = simulate(engine, world, STEPS * world.time_step).run
    except (SimulationError, UnsupportedError):
        return False
    gaps = [
        path_of(run, joint.a, joint.anchor_a) - path_of(run, joint.b, joint.anchor_b)
        for joint in joints
        if joint.kind in ("ball", "hinge")
    ]
    drives = [joint.motor for joint in joints if joint.motor]
    power = sum(abs(motor.speed) * motor.max_force for motor in drives)
    energies = run.energies()
    gained = energies - energies[0] - power * world.time_step * np.arange(len(energies))
    dynamic = [body for body in world.bodies if body.kind == "dynamic"]
    weight = sum(body.mass for body in dynamic) * world.gravity.length()
    has_floor = len(dynamic) < len(world.bodies)
    return bool(
        np.linalg.norm(gaps, axis=2).max() < MAX_GAP
        and gained.max() < weight * MAX_LIFT
        and not (has_floor and run.positions[-1, [int(body) for body in dynamic], 1].min() < 0)
    )


def time_scene(engine: Engine, scene: Scene) -> float:
    """In ms per step."""
    return milliseconds_per_step(engine(awake(scene)), STEPS)


class Entrant(NamedTuple):
    engine: Engine
    settings: str = ""


def fastest_sound(peer: type, scene: Scene) -> Entrant | None:
    """Each setting takes the fewest substeps at which it is sound."""
    entrants = []
    for name, options in peer.speed_settings.items():
        for substeps in (1, 2, 4, 8):
            engine = partial(peer, substeps=substeps, **options)
            if is_sound(engine, scene):
                entrants.append(Entrant(engine, f"{name}, 1/{60 * substeps} s"))
                break
    return min(entrants, key=lambda entrant: time_scene(entrant.engine, scene), default=None)


def ours_if_sound(scene: Scene) -> dict[str, Entrant | None]:
    engines = {name: partial(Ours, solver=solver) for name, solver in SOLVERS.items()}
    return {
        name: Entrant(engine) if is_sound(engine, scene) else None
        for name, engine in engines.items()
    }


def median_times(entrants: dict[str, Entrant | None], scene: Scene) -> dict[str, float]:
    """The engines take turns, since a shared machine changes speed."""
    engines = {name: entrant.engine for name, entrant in entrants.items() if entrant}
    rounds = [[time_scene(each, scene) for each in engines.values()] for _ in range(REPEATS)]
    return dict(zip(engines, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def comparison(scene: Scene) -> list[str]:
    entrants = ours_if_sound(scene)
    entrants |= {peer.__name__: fastest_sound(peer, scene) for peer in peers.installed()}
    times = median_times(entrants, scene)
    return [
        f"{times[name]:.3f}" + (each.settings and f" ({each.settings})") if each else "unstable"
        for name, each in entrants.items()
    ]


def growth(links: int) -> list[str]:
    scene = partial(chain, links)
    times = median_times(ours_if_sound(scene), scene)
    return [
        f"{times[name]:.3f} ({1000 * times[name] / links:.1f})" if name in times else "unstable"
        for name in SOLVERS
    ]


def main() -> None:
    names = [*SOLVERS, *(peer.__name__ for peer in peers.installed())]
    rows = ([title, *comparison(scene)] for title, scene in SCENES.items())
    print_table(["ms per 1/60 s", *names], rows)
    rows = ([f"{links:,} links", *growth(links)] for links in LENGTHS)
    print_table(["ms per step (µs per link)", *SOLVERS], rows)


if __name__ == "__main__":
    main()
