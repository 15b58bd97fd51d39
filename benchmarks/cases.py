"""Experiments with exact answers. Each runs on any engine and returns its errors.

``size`` is the side of a cube or the diameter of a ball, in metres. Gravity stays the same.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.scene import G, Part, Scene, Simulation
from physics import Quat, Vec3

Engine = Callable[[Scene], Simulation]
FLOOR = Part(mass=0)


def cube(size: float, x: float = 0, y: float = 0.5, z: float = 0, **options) -> Part:
    """Its centre is given in sides."""
    return Part((x * size, y * size, z * size), size=(size, size, size), **options)


def run(simulation: Simulation, seconds: float) -> float:
    """Returns the time that whole steps came to."""
    steps = round(seconds / simulation.dt)
    for _ in range(steps):
        simulation.step()
    return steps * simulation.dt


def nth_peak(simulation: Simulation, part: int, n: int, seconds: float) -> float:
    """The top of the parabola through the three heights round a peak, or 0 if there is none."""
    before = middle = -math.inf
    for _ in range(round(seconds / simulation.dt)):
        simulation.step()
        after = simulation.motion(part).position.y
        if -math.inf < before < middle >= after:
            n -= 1
            if n == 0:
                return middle + (after - before) ** 2 / (8 * (2 * middle - before - after))
        before, middle = middle, after
    return 0.0


def largest_move(engine: Engine, scene: Scene, seconds: float) -> tuple[float]:
    """The farthest that any free part is ever found from its start, looking twice a second."""
    simulation, worst = engine(scene), 0.0
    for _ in range(round(2 * seconds)):
        run(simulation, 0.5)
        for index, part in enumerate(scene.parts):
            if part.mass:
                worst = max(worst, (simulation.motion(index).position - part.position).length())
    return (worst,)


def fall(engine: Engine, size: float) -> tuple[float]:
    simulation = engine(Scene([Part(radius=size / 2)]))
    time = run(simulation, 1)
    return (abs(simulation.motion(0).position.y + G * time**2 / 2),)


def bounce(engine: Engine, size: float) -> tuple[float]:
    errors = []
    for e in (0.3, 0.5, 0.8):
        for height in np.linspace(1.9, 2.1, 11).tolist():
            ball = Part((0, height + size / 2, 0), radius=size / 2)
            peak = nth_peak(engine(Scene([FLOOR, ball], restitution=e)), 1, 1, 2) - size / 2
            errors.append(abs(peak / (e * e * height) - 1))
    return (max(errors),)


def endless_bounce(engine: Engine, size: float) -> tuple[float]:
    ball = Part((0, 2 + size / 2, 0), radius=size / 2)
    peak = nth_peak(engine(Scene([FLOOR, ball], restitution=1)), 1, 20, 40) - size / 2
    return (abs(peak / 2 - 1),)


def flat_drop(engine: Engine, size: float) -> tuple[float, float]:
    simulation = engine(Scene([FLOOR, cube(size, y=0.5 + 2 / size)], restitution=0.5))
    peak = nth_peak(simulation, 1, 1, 2) - size / 2
    return abs(peak / 0.5 - 1), simulation.motion(1).spin.length()


def slope(size: float, degrees: float, static: float, dynamic: float) -> Scene:
    tilt = Quat.from_axis_angle((0, 0, 1), math.radians(degrees))
    block = Part(tilt.rotate((0, size / 2, 0)), size=(size, size, size), orientation=tilt)
    return Scene([Part(mass=0, orientation=tilt), block], G, static, dynamic)


def creep(engine: Engine, size: float, **incline: float) -> tuple[float]:
    return largest_move(engine, slope(size, **incline), 10)


def slide_down(
    engine: Engine, size: float, degrees: float, static: float, dynamic: float
) -> tuple[float]:
    simulation, angle = engine(slope(size, degrees, static, dynamic)), math.radians(degrees)
    time = run(simulation, 2)
    acceleration = simulation.motion(1).velocity.length() / time
    return (abs(acceleration / (G * (math.sin(angle) - dynamic * math.cos(angle))) - 1),)


def slide_to_rest(engine: Engine, size: float) -> tuple[float, float]:
    lengths, sideways_errors = [], []
    for angle in (0, math.pi / 8, math.pi / 4):
        heading = Vec3(math.cos(angle), 0, math.sin(angle))
        simulation = engine(Scene([FLOOR, cube(size, velocity=heading * 5)]))
        run(simulation, 2)
        end = simulation.motion(1).position
        lengths.append(abs(end.dot(heading) / (25 / (2 * 0.5 * G)) - 1))
        sideways_errors.append(abs(end.cross(heading).y))
    return max(lengths), max(sideways_errors)


def start_rolling(engine: Engine, size: float) -> tuple[float]:
    simulation = engine(Scene([FLOOR, Part((0, size / 2, 0), radius=size / 2, velocity=(5, 0, 0))]))
    run(simulation, 1)
    return (abs(simulation.motion(1).velocity.x / (5 * 5 / 7) - 1),)


def free_spin(engine: Engine, size: float) -> tuple[float, float]:
    moments = np.array([2**2 + 3**2, 1**2 + 3**2, 1**2 + 2**2])
    box = Part(size=(size, 2 * size, 3 * size), spin=(0.05, 5, 0.05))
    simulation = engine(Scene([box], gravity=0))
    run(simulation, 60)
    end, start = simulation.motion(0), moments * box.spin
    rotation = np.array(end.orientation.to_matrix())
    momentum = rotation @ (moments * (rotation.T @ end.spin))
    drift = np.linalg.norm(momentum - start) / np.linalg.norm(start)
    return float(drift), float(abs(momentum @ end.spin / (start @ box.spin) - 1))


def cradle(engine: Engine, size: float) -> tuple[float]:
    balls = [Part((-1.3 * size, 0, 0), radius=size / 2, velocity=(1, 0, 0))]
    balls += [Part((index * size, 0, 0), radius=size / 2) for index in range(4)]
    simulation = engine(Scene(balls, gravity=0, restitution=1))
    run(simulation, 0.3 * size + 0.5)
    return (max((simulation.motion(i).velocity - (i == 4, 0, 0)).length() for i in range(5)),)


def stack(size: float, height: int, seed: int = 0) -> Scene:
    offset = partial(random.Random(seed).uniform, -0.01, 0.01)
    return Scene([FLOOR, *(cube(size, offset(), level + 0.5, offset()) for level in range(height))])


def pyramid(size: float, base: int) -> Scene:
    places = [(row, column) for row in range(base) for column in range(base - row)]
    cubes = [cube(size, 1.05 * (column + (row - base) / 2), row + 0.5) for row, column in places]
    return Scene([FLOOR, *cubes])


def stack_stands(engine: Engine, size: float, height: int, seed: int = 0) -> tuple[float]:
    return largest_move(engine, stack(size, height, seed), 60)


def pyramid_stands(engine: Engine, size: float) -> tuple[float]:
    return largest_move(engine, pyramid(size, 20), 60)


def heavy_on_light(engine: Engine, size: float, ratio: float) -> tuple[float]:
    return largest_move(engine, Scene([FLOOR, cube(size), cube(size, y=1.5, mass=ratio)]), 10)


def overlap(engine: Engine, size: float) -> tuple[float, float]:
    simulation = engine(Scene([cube(size), cube(size, x=0.5)], gravity=0))
    run(simulation, 3)
    first, second = simulation.motion(0), simulation.motion(1)
    distance = (second.position - first.position).length()
    return abs(distance - size), max(first.velocity.length(), second.velocity.length())


def bullet(engine: Engine, size: float) -> tuple[float]:
    errors = []
    for start in range(20):
        wall = Part(size=(0.02 * size, 4 * size, 4 * size), mass=0)
        ball = Part((-size - 4 - start / 6, 0, 0), radius=0.05 * size, velocity=(200, 0, 0))
        simulation = engine(Scene([wall, ball], gravity=0, restitution=0.5))
        run(simulation, 0.2 + size / 200)
        errors.append((simulation.motion(1).velocity - (-100, 0, 0)).length() / 100)
    return (max(errors),)


@dataclass(frozen=True)
class Case:
    title: str
    errors: Callable[[Engine, float], tuple[float, ...]]
    limits: tuple[tuple[float, str], ...]
    """For each error, the most allowed and its unit. A "%" is a fraction until it is printed."""

    def excess(self, errors: tuple[float, ...]) -> float:
        """The largest error ÷ limit. NaN counts as infinite."""
        limits = [limit or 0.5 for limit, _ in self.limits]  # Only a count has a limit of 0.
        ratios = [error / limit for error, limit in zip(errors, limits, strict=True)]
        return math.inf if any(map(math.isnan, ratios)) else max(ratios)


def case(title: str, experiment: Callable, *limits: tuple[float, str], **options: float) -> Case:
    return Case(title, partial(experiment, **options), limits)


_EXACT, _NO_CREEP = (1e-4, "%"), (1e-5, "m")
_TWO_FRICTIONS = {"static": 0.6, "dynamic": 0.4}
_ONE_FRICTION = {"static": 0.5, "dynamic": 0.5}

CASES = {
    "fall": case("Fall for 1 s: gt²/2", fall, (1e-9, "m")),
    "bounce": case("Ball, 11 heights × 3 restitutions: peak e²h", bounce, _EXACT),
    "endless_bounce": case("Ball, e = 1: 20th peak h", endless_bounce, _EXACT),
    "flat_drop": case("Cube dropped flat: h/4; no spin", flat_drop, _EXACT, (1e-4, "rad/s")),
    "hold_25": case("25° slope, 10 s: no creep", creep, _NO_CREEP, degrees=25, **_ONE_FRICTION),
    "hold_30": case("30°, μs 0.6, μk 0.4: none", creep, _NO_CREEP, degrees=30, **_TWO_FRICTIONS),
    "slide_35": case("35°: g(sin θ − μ cos θ)", slide_down, _EXACT, degrees=35, **_ONE_FRICTION),
    "slide_32": case("32°, μs 0.6, μk 0.4: same", slide_down, _EXACT, degrees=32, **_TWO_FRICTIONS),
    "stop": case(
        "Cube at 5 m/s stops at v²/2μg; straight", slide_to_rest, (5e-4, "%"), (1e-4, "m")
    ),
    "roll": case("Ball at 5 m/s rolls at 5/7 of it", start_rolling, _EXACT),
    "free_spin": case("Free box, 60 s: momentum; energy", free_spin, (1e-8, "%"), (1e-8, "%")),
    "cradle": case("Cradle of 5: only the last moves", cradle, (1e-6, "m/s")),
    "stack_10": case("Stack of 10, 60 s: still", stack_stands, (5e-4, "m"), height=10),
    "stack_20": case("Stack of 20, 60 s: still", stack_stands, (1e-3, "m"), height=20),
    "pyramid": case("Pyramid of 210, 60 s: still", pyramid_stands, (1e-2, "m")),
    "ratio_100": case("100 kg on 1 kg, 10 s: still", heavy_on_light, (1e-4, "m"), ratio=100),
    "ratio_1000": case("1000 kg on 1 kg, 10 s: still", heavy_on_light, (1e-3, "m"), ratio=1000),
    "overlap": case("Half-overlapped cubes: apart; at rest", overlap, (1e-3, "m"), (1e-3, "m/s")),
    "bullet": case("Ball at 200 m/s off a 2 cm wall: 100 m/s", bullet, _EXACT),
}
