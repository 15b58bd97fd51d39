"""How time and memory grow with the number of bodies, and what sleep saves."""

import math
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from statistics import mean

import numpy as np

from benchmarks.cases import run
from benchmarks.report import print_table
from benchmarks.scene import Ours, Scene
from benchmarks.speed import SCENES, STEPS, milliseconds_per_step, pile, time_scene

MEGABYTES = 1e-6 if sys.platform == "darwin" else 1.024e-3
REPEATS = 3
SMALL, LARGE = 1_000, 10_000  # bodies
# Steps of a small pile. So many that it hardly matters that the first finds a cold cache.
BATCH_STEPS = 100


def peak_memory() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MEGABYTES


def pile_of(count: int) -> Scene:
    """The bin widens with the count, so the pile is equally deep."""
    return pile(count, 15.5 * math.sqrt(count / 1000))


def measure_memory(count: int) -> list[float]:
    scene = pile_of(count)
    time_scene(Ours, SCENES["Pile 100"])  # Loads the engine.
    idle = peak_memory()
    time_scene(Ours, scene)
    return [peak_memory() - idle, peak_memory()]


def built(scene: Scene) -> tuple[Ours, float]:
    start = time.process_time()
    return Ours(scene), 1000 * (time.process_time() - start)


def measure_times() -> list[list[float]]:
    """In ms, to add the bodies and for a step: in a small pile, and then in a large one.

    A shared machine changes speed from one second to the next. So one large pile takes turns of
    about a second with ten small ones, which run one after another and take as long in all.
    """
    small_scene, piles = pile_of(SMALL), LARGE // SMALL
    before = [built(small_scene) for _ in range(piles // 2)]
    large, adding = built(pile_of(LARGE))
    smalls, addings = zip(*before, *(built(small_scene) for _ in before), strict=True)
    small_steps, large_steps = [], []
    for small in smalls:
        for _ in range(STEPS // BATCH_STEPS):
            small_steps.append(milliseconds_per_step(small, BATCH_STEPS))
            large_steps.append(milliseconds_per_step(large, BATCH_STEPS // piles))
    return [[mean(addings), mean(small_steps)], [adding, mean(large_steps)]]


def measure_sleep() -> list[str]:
    """A pile of 1,000 cubes. Balls would roll on, since nothing resists rolling."""
    parts = SCENES["Pile 1,000"].parts
    cubes = [replace(p, radius=None, size=(0.8, 0.8, 0.8)) if p.radius else p for p in parts]
    simulation = Ours(Scene(cubes), sleeping=True)
    dynamic_bodies = [body for body in simulation.bodies if body.kind == "dynamic"]
    while not all(body.asleep for body in dynamic_bodies) and simulation.world.time < 60:
        run(simulation, 1)
    sleepers = f"{sum(body.asleep for body in dynamic_bodies)} after {simulation.world.time:.0f} s"
    asleep = milliseconds_per_step(simulation, 60)
    simulation.world.sleeping = False
    awake = milliseconds_per_step(simulation, 60)
    return [sleepers, f"{asleep:.3f} ms", f"{awake:.2f} ms", f"{asleep / awake:.3f}"]


def main() -> None:
    # A process for each run, since peak memory only ever rises. A child starts from its parent's
    # peak, so the first run, which may have to compile, is in a child too.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(measure_memory, 100).result()
        memories = [list(pool.map(measure_memory, [SMALL, LARGE])) for _ in range(REPEATS)]
        times = np.array([pool.submit(measure_times).result() for _ in range(REPEATS)])
    titles = ["Adding the bodies, ms", "A step, ms", "The world's memory, MB", "The process's, MB"]
    rows = zip(titles, *np.concatenate([times, memories], axis=2).mean(axis=0), strict=True)
    cells = ([title, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}×"] for title, a, b in rows)
    print_table(["Pile of", f"{SMALL:,}", f"{LARGE:,}", "Growth"], cells)
    print_table(["Cubes asleep", "A step asleep", "A step awake", "Ratio"], [measure_sleep()])


if __name__ == "__main__":
    main()
