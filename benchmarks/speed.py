"""CPU time for 300 steps of four scenes, beside each peer that is installed."""

import math
import random
import statistics
import time
from functools import partial

from benchmarks import peers
from benchmarks.cases import FLOOR, Engine, pyramid
from benchmarks.report import print_table
from benchmarks.scene import Ours, Part, Scene, Simulation
from physics import Quat, solvers

STEPS, REPEATS = 300, 3


def pile(count: int, width: float) -> Scene:
    """Cubes at random orientations and balls, on a 1.5 m lattice above a square bin."""
    rng, across = random.Random(0), int(width / 1.5)
    parts = [FLOOR]
    for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        size, out = (1 if x else width + 2, 30, 1 if z else width + 2), (width + 1) / 2
        parts.append(Part((x * out, 15, z * out), size=size, mass=0))
    for index in range(count):
        layer, row, column = index // across**2, index // across % across, index % across
        # Exactly aligned balls would stand in columns, and never make a pile.
        x, z = (1.5 * (k - (across - 1) / 2) + rng.uniform(-0.05, 0.05) for k in (column, row))
        position = (x, 1 + 1.5 * layer, z)
        if (layer + row + column) % 2:
            parts.append(Part(position, radius=0.5))
        else:
            rotation = Quat(*(rng.gauss() for _ in range(4))).normalised()
            parts.append(Part(position, size=(0.8, 0.8, 0.8), orientation=rotation))
    return Scene(parts)


SCENES = {
    "Pyramid 55": pyramid(1, 10),
    "Pyramid 210": pyramid(1, 20),
    "Pile 100": pile(100, 8),
    "Pile 1,000": pile(1000, 15.5),
}


def milliseconds_per_step(simulation: Simulation, steps: int) -> float:
    start = time.process_time()
    for _ in range(steps):
        simulation.step()
    return 1000 * (time.process_time() - start) / steps


def time_scene(engine: Engine, scene: Scene) -> float:
    """In ms per step."""
    simulation = engine(scene)
    milliseconds = milliseconds_per_step(simulation, STEPS)
    # An engine that has thrown the bodies away has no contacts left, and would look fast.
    if not all(simulation.motion(i).position.length() < 100 for i in range(len(scene.parts))):
        return math.nan
    return milliseconds


def main() -> None:
    engines = {"Accurate": Ours, "Simple": partial(Ours, solver=solvers.Simple())}
    engines |= {peer.__name__: peer for peer in peers.installed()}
    for engine in engines.values():
        time_scene(engine, SCENES["Pile 100"])  # Compiles and loads.
    medians = {name: [] for name in engines}
    for scene in SCENES.values():
        rounds = [[time_scene(each, scene) for each in engines.values()] for _ in range(REPEATS)]
        for name, times in zip(engines, zip(*rounds, strict=True), strict=True):
            medians[name].append(statistics.median(times))
    rows = []
    for name, times in medians.items():
        cells = [f"{milliseconds:.2f}" for milliseconds in times]
        if "PyBullet" in medians:
            ratios = [
                ours / theirs for ours, theirs in zip(times, medians["PyBullet"], strict=True)
            ]
            cells = [f"{cell} ({ratio:.2f}×)" for cell, ratio in zip(cells, ratios, strict=True)]
            cells.append(f"{math.prod(ratios) ** (1 / len(ratios)):.2f}×")
        rows.append([name, *cells])
    mean = ["Geometric mean"] if "PyBullet" in medians else []
    print_table(["ms per step (÷ PyBullet)", *SCENES, *mean], rows)


if __name__ == "__main__":
    main()
