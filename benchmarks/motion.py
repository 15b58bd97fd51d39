"""Experiments in which bodies rock, roll, spin, rebound, creep or are pushed by a program.

All have the default settings, with sleeping on. ``size`` multiplies every length. Gravity stays the
same, so speeds and times are multiplied by its square root.
"""

import itertools
import math

import numpy as np

from benchmarks.cases import case
from benchmarks.runs import Run, Runner
from benchmarks.scene import G
from physics import (
    Body,
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Material,
    Plane,
    Pose,
    Quat,
    Sphere,
    TriangleMesh,
    Vec3,
    World,
)

ICE, ROUGH = Material(static_friction=0), Material(static_friction=1)
ELASTIC = Material(static_friction=0, restitution=1)
NO_GRAVITY, UP = (0, 0, 0), Vec3(0, 1, 0)


def error_of(found: float, right: float) -> float:
    return abs(found / right - 1)


def about_z(angle: float) -> Quat:
    return Quat.from_axis_angle((0, 0, 1), angle)


def tilts(run: Run, body: Body) -> np.ndarray:
    """The angle of a body's y axis from the vertical, positive towards -x."""
    x, y, z = run.rotations(body).apply(UP).T
    return np.copysign(np.arctan2(np.hypot(x, z), y), -x)


def last_peak(values: np.ndarray) -> float:
    """The amplitude of a swing in the last sixth of a run."""
    return float(np.abs(values[-len(values) // 6 :]).max())


def on_floor(material: Material | None = None, **options) -> World:
    world = World(**options)
    world.add(Plane(), kind="static", material=material)
    return world


def flat_mesh(width: float, cells: int) -> TriangleMesh:
    ticks = np.linspace(-width / 2, width / 2, cells + 1)
    index = np.arange(len(ticks) ** 2).reshape(len(ticks), -1)
    corners = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([corners[k] for k in (0, 1, 2, 0, 2, 3)], axis=-1).reshape(-1, 3)
    return TriangleMesh([(x, 0, z) for x, z in itertools.product(ticks, ticks)], faces)


def plank(runner: Runner, size: float) -> tuple[float]:
    world, rate = World(), 0.3 / size**0.5
    world.add(Sphere(radius=size), kind="static", material=ROUGH)
    board = world.add(
        Box(size=Vec3(2, 0.1, 1) * size),
        position=UP * (1.05 * size),
        velocity=(-0.05 * size * rate, 0, 0),
        angular_velocity=(0, 0, rate),
        material=ROUGH,
    )
    angles = tilts(runner(world, 30 * size**0.5), board)
    return (error_of(last_peak(angles), np.abs(angles[: len(angles) // 30]).max()),)


def weighted_ball(runner: Runner, size: float) -> tuple[float, ...]:
    r, errors = 0.05 * size, []
    toy = Compound([(Sphere(radius=r), Pose()), (Sphere(radius=r / 2), Pose(UP * (-0.45 * r)))])
    for material in (Material(), ICE):
        world = on_floor(material)
        ball = world.add(toy, position=UP * r, orientation=about_z(0.3), material=material)
        errors.append(error_of(last_peak(tilts(runner(world, 30 * size**0.5), ball)), 0.3))
    return tuple(errors)


def top(runner: Runner, size: float, radius: float, rate: float) -> tuple[float]:
    """It starts in slow steady precession, on ice."""
    r, rate, axis = radius * size, rate / size**0.5, about_z(0.3).rotate(UP)
    disc, tip = Cylinder(radius=r, height=r / 5), Sphere(radius=r / 50)
    shape = Compound([(disc, Pose(UP * (0.8 * r))), (tip, Pose())])
    transverse, axial, _ = np.diag(shape.inertia(1))
    roots = np.roots([transverse * axis.y, -axial * rate, G * shape.centre_of_mass.y])
    precession, world = float(roots.min()), on_floor(ICE)
    spin = UP * precession + axis * (rate - precession * axis.y)
    start = {"position": UP * (r / 50), "orientation": about_z(0.3), "angular_velocity": spin}
    body = world.add(shape, material=ICE, **start)
    return (error_of(abs(tilts(runner(world, 5 * size**0.5), body)[-1]), 0.3),)


def wobbling_disc(runner: Runner, size: float) -> tuple[float]:
    world, r, rotation = on_floor(ROUGH), size / 2, about_z(0.6)
    rim, axis = rotation.rotate((-r, -r / 20, 0)), rotation.rotate(UP)
    spin = (UP - axis * axis.y) * math.sqrt(4 * G / (r * math.sin(0.6)))
    rolling = {"velocity": rim.cross(spin), "angular_velocity": spin, "material": ROUGH}
    world.add(
        Cylinder(radius=r, height=r / 10), position=UP * -rim.y, orientation=rotation, **rolling
    )
    energies = runner(world, 10 * size**0.5).energies()
    return (energies.max() / energies[0] - 1,)


def turntable(runner: Runner, size: float) -> tuple[float, float]:
    world, spin, speed = World(), UP * (3.5 / size**0.5), 0.3 * size**0.5
    table = {"position": UP * (-0.1 * size), "angular_velocity": spin, "material": ROUGH}
    world.add(Box(size=Vec3(10, 0.2, 10) * size), kind="kinematic", **table)
    place = Vec3(-0.3, 0.025, 0) * size
    carried = {"velocity": spin.cross(place), "angular_velocity": spin, "material": ROUGH}
    box = world.add(Box(size=Vec3(0.1, 0.05, 0.1) * size), position=place, **carried)
    r, place, velocity = 0.1 * size, Vec3(2, 0.1, 0) * size, Vec3(0, 0, speed)
    rolling = {"angular_velocity": UP.cross(velocity - spin.cross(place)) / r, "material": ROUGH}
    ball = world.add(Sphere(radius=r), position=place, velocity=velocity, **rolling)
    run = runner(world, 20 * size**0.5)
    radius = np.linalg.norm(run.positions[-1, box, ::2])
    return error_of(radius, 0.3 * size), error_of(np.linalg.norm(run.velocities[-1, ball]), speed)


def free_collisions(runner: Runner, size: float) -> tuple[float]:
    """The change of angular momentum, over the reduced mass × closing speed × half a metre."""
    chance, speed, errors = np.random.default_rng(0), 4 * size**0.5, []

    def lengths(low: float, high: float, count: object = None) -> np.ndarray:
        return size * chance.uniform(low, high, count)

    for _, kinds in itertools.product(range(10), itertools.product(range(4), repeat=2)):
        friction, restitution = chance.choice((0, 0.5)), chance.choice((0, 0.3, 1))
        world = World(gravity=NO_GRAVITY)
        for side, kind in zip((-1, 1), kinds, strict=True):
            shapes = (
                Box(size=lengths(0.2, 0.8, 3)),
                Cylinder(radius=lengths(0.1, 0.3), height=lengths(0.1, 0.6)),
                Capsule(radius=lengths(0.08, 0.2), height=lengths(0.1, 0.5)),
                ConvexHull(lengths(-0.35, 0.35, (12, 3))),
            )
            world.add(
                shapes[kind],
                position=Vec3(side * size, 0, 0) + lengths(-0.1, 0.1, 3),
                orientation=chance.normal(size=4),
                velocity=(-side * speed, 0, 0),
                angular_velocity=chance.normal(size=3) * 2 / size**0.5,
                material=Material(static_friction=friction, restitution=restitution),
            )
        momenta = runner(world, size**0.5).angular_momenta()
        errors.append(np.linalg.norm(momenta[-1] - momenta[0]) / (speed * size / 2))
    return (max(errors),)


def dropped_hulls(runner: Runner, size: float) -> tuple[float]:
    """The most energy that one step adds, as the height to which it would lift the hull."""
    chance, material, gains = np.random.default_rng(0), Material(restitution=0.3), []
    for _ in range(40):
        world = on_floor(material)
        world.add(
            ConvexHull(size * chance.uniform(-0.3, 0.3, (12, 3))),
            position=UP * size,
            orientation=chance.normal(size=4),
            angular_velocity=chance.normal(size=3) * 2 / size**0.5,
            material=material,
        )
        gains.append(np.diff(runner(world, 3 * size**0.5).energies()).max() / G)
    return (max(gains),)


def rocking_block(runner: Runner, size: float, height: float) -> tuple[float]:
    """Housner's model: the block keeps its angular momentum about the edge that lands."""
    h, slenderness, start = height * size, math.atan(1 / 4), 0.15
    kept = (1 - 1.5 * math.sin(slenderness) ** 2) ** 2
    rise = kept * (math.cos(slenderness - start) - math.cos(slenderness))
    grippy, rotation = Material(static_friction=2), about_z(-start)
    world, centre = on_floor(grippy), rotation.rotate((-h / 8, h / 2, 0))
    block = world.add(
        Box(size=(h / 4, h, h / 2)), position=centre, orientation=rotation, material=grippy
    )
    peak = tilts(runner(world, 1.3 * h**0.5), block).max()
    return (error_of(peak, slenderness - math.acos(math.cos(slenderness) + rise)),)


def stacked_balls(runner: Runner, size: float) -> tuple[float]:
    errors = []
    for gap in (0, 0.0005, 0.01):
        world = on_floor(ELASTIC)
        for height in (1.1, 1.3 + gap):
            world.add(Sphere(radius=0.1 * size), position=UP * (height * size), material=ELASTIC)
        errors.append(np.ptp(runner(world, size**0.5).energies()) / (2 * G * size))
    return (max(errors),)


def gas(runner: Runner, size: float) -> tuple[float]:
    world, chance = World(gravity=NO_GRAVITY), np.random.default_rng(0)
    for axis, side in itertools.product(np.eye(3), (-1.1, 1.1)):
        wall = Box(size=(3 - 2 * axis) * size)
        world.add(wall, kind="static", position=axis * side * size, material=ELASTIC)
    for place in itertools.product((-0.35, 0, 0.35), repeat=3):
        moving = {"velocity": chance.normal(size=3) * 3 * size**0.5, "material": ELASTIC}
        world.add(Sphere(radius=0.1 * size), position=Vec3(*place) * size, **moving)
    energies = runner(world, 30 * size**0.5).energies()
    return (np.ptp(energies) / energies[0],)


def row_of_balls(
    runner: Runner, size: float, count: int, radius: float, speed: float
) -> tuple[float]:
    """The first strikes the others, which touch. The last must leave with its speed."""
    world, r, speed = World(gravity=NO_GRAVITY), radius * size, speed * size**0.5
    ball = Sphere(radius=r)
    world.add(ball, position=(-0.62 * r, 0, 0), velocity=(speed, 0, 0), material=ELASTIC)
    for index in range(1, count):
        world.add(ball, position=(2 * r * index, 0, 0), material=ELASTIC)
    return (error_of(runner(world, 3 * size**0.5).velocities[-1, -1, 0], speed),)


def galperin(runner: Runner, size: float) -> tuple[float, ...]:
    """A heavy block drives a light one against a wall, until it has turned round."""
    errors, cube = [], Box(size=(size, size, size))
    for ratio, speed in ((16, 5 * size**0.5), (100, 2 * size**0.5), (10_000, size**0.5)):
        world, wall = on_floor(ICE), Box(size=Vec3(1, 4, 4) * size)
        world.add(wall, kind="static", position=Vec3(-0.5, 2, 0) * size, material=ELASTIC)
        world.add(cube, position=Vec3(2, 0.5, 0) * size, material=ELASTIC)
        driving = {"mass": ratio, "velocity": (-speed, 0, 0), "material": ELASTIC}
        world.add(cube, position=Vec3(4, 0.5, 0) * size, **driving)
        light, heavy = 0.0, -speed
        while heavy < light:
            common = (light + ratio * heavy) / (1 + ratio)
            light, heavy = abs(2 * common - light), 2 * common - heavy
        errors.append(error_of(runner(world, 8 * size / speed).velocities[-1, -1, 0], heavy))
    return tuple(errors)


def cards(runner: Runner, size: float) -> tuple[float]:
    floor, chance, through = flat_mesh(100 * size, 1), np.random.default_rng(0), 0
    for speed in (20, 30) * 150:
        world = World()
        world.add(floor, kind="static")
        card = world.add(
            Box(size=Vec3(0.085, 0.001, 0.055) * size),
            position=Vec3(3, chance.uniform(0.3, 0.6), 0) * size,
            orientation=chance.normal(size=4),
            velocity=UP * (-speed * size**0.5),
        )
        through += runner(world, size**0.5 / 2).positions[-1, card, 1] < 0
    return (through,)


def wheel(runner: Runner, size: float) -> tuple[float, float]:
    r, hops, veers = 0.05 * size, [], []
    for speed, cells in ((6 * size**0.5, 40), (2 * size**0.5, 200)):
        floor = flat_mesh(20 * size, cells)
        for heading in (0, 0.1, 0.4, 0.7):
            world, way = World(), Vec3(math.cos(heading), 0, math.sin(heading))
            world.add(floor, kind="static")
            body = world.add(
                Cylinder(radius=r, height=0.8 * r),
                position=(-7 * size, r, -3 * size),
                orientation=Quat.from_axis_angle(way, math.pi / 2),
                velocity=way * speed,
                angular_velocity=UP.cross(way) * (speed / r),
            )
            path = runner(world, 12 * size / speed).positions[:, body]
            hops.append(np.abs(path[:, 1] - r).max())
            veers.append(np.abs((path - path[0]) @ UP.cross(way)).max())
    return max(hops), max(veers)


def slow_slide(runner: Runner, size: float) -> tuple[float]:
    angle, world = math.radians(26.6), World()
    world.add(Plane(), kind="static", orientation=about_z(-angle))
    place = about_z(-angle).rotate(UP * (0.15 * size))
    block = world.add(Box(size=Vec3(1, 0.3, 1) * size), position=place, orientation=about_z(-angle))
    distance = np.linalg.norm(runner(world, 20).positions[-1, block] - place)
    return (error_of(distance, G * (math.sin(angle) - math.cos(angle) / 2) * 20**2 / 2),)


def slow_platform(runner: Runner, size: float) -> tuple[float]:
    world, velocity = World(), (0.001, 0, 0)
    slab = Box(size=Vec3(3, 0.2, 3) * size)
    world.add(slab, kind="kinematic", position=UP * (-0.1 * size), velocity=velocity)
    box = world.add(Box(size=[0.4 * size] * 3), position=UP * (0.2 * size), velocity=velocity)
    return (error_of(runner(world, 10).positions[-1, box, 0], 0.01),)


def slow_drift(runner: Runner, size: float) -> tuple[float]:
    world = World(gravity=NO_GRAVITY)
    for x in (0, size):
        world.add(Box(size=[size] * 3), position=(x, 0, 0), velocity=(0.003, 0, 0))
    return (error_of(runner(world, 5).positions[-1, 0, 0], 0.015),)


def spring_by_calls(runner: Runner, size: float) -> tuple[float]:
    world = World(gravity=NO_GRAVITY)
    ball = world.add(Sphere(radius=size / 20), position=(size / 10, 0, 0))
    run = runner(world, 30, lambda: ball.apply_force(ball.position * (-100 / size)))
    return (error_of(last_peak(run.positions[:, ball, 0]), size / 10),)


def spring_by_function(runner: Runner, size: float) -> tuple[float]:
    def spring(body: Body, position: Vec3, _: Vec3) -> Vec3:
        offset = world.bodies[1 - int(body)].position - position
        return (offset - offset.normalised() * size) * (50 / size)

    world = World(gravity=NO_GRAVITY, forces=spring)
    for x in (0, 1.1 * size):
        world.add(Sphere(radius=size / 20), position=(x, 0, 0))
    left, right = runner(world, 30).positions[:, :, 0].T
    return (error_of(last_peak(right - left - size), size / 10),)


def hovering(runner: Runner, size: float) -> tuple[float]:
    world = World()
    ball = world.add(Sphere(radius=size / 10), mass=3)
    run = runner(world, 10, lambda: ball.apply_force(UP * (3 * G)))
    return (np.abs(run.positions).max(),)


_ROUGHLY, _CLOSELY, _EXACT = (1e-2, "%"), (1e-3, "%"), (1e-4, "%")

CASES = {
    "plank": case("A plank rocks on a ball, 30 s: its swing", plank, _ROUGHLY),
    "weighted_ball": case(
        "A weighted ball rocks, 30 s: with friction; without", weighted_ball, _ROUGHLY, _ROUGHLY
    ),
    "slow_top": case("A top at 30 rad/s, 5 s: its tilt", top, _ROUGHLY, radius=0.5, rate=30),
    "fast_top": case("A top at 150 rad/s: the same", top, _ROUGHLY, radius=0.04, rate=150),
    "disc": case("A disc wobbles on its rim, 10 s: energy gained", wobbling_disc, _CLOSELY),
    "turntable": case(
        "Turntable, 20 s: a box's radius; a ball's speed", turntable, _ROUGHLY, _CLOSELY
    ),
    "free_collisions": case("160 free pairs collide: angular momentum", free_collisions, _CLOSELY),
    "hulls": case(
        "40 hulls are dropped: energy gained in a step, as lift", dropped_hulls, (1e-3, "m")
    ),
    "tall_block": case("Housner's block, 2 m: the next peak", rocking_block, (0.05, "%"), height=2),
    "small_block": case("The same, 0.2 m", rocking_block, (0.05, "%"), height=0.2),
    "stacked_balls": case("Two stacked balls are dropped, e = 1: energy", stacked_balls, _CLOSELY),
    "gas": case("27 balls in a box, e = 1, 30 s: energy", gas, _EXACT),
    "slow_impact": case(
        "Two balls meet at 0.09 m/s, e = 1", row_of_balls, _EXACT, count=2, radius=0.01, speed=0.09
    ),
    "long_cradle": case(
        "Cradle of 100: the last ball's speed", row_of_balls, _EXACT, count=100, radius=0.5, speed=3
    ),
    "galperin": case("Galperin's blocks at 16:1; 100:1; 10,000:1", galperin, *[_ROUGHLY] * 3),
    "cards": case("300 cards are thrown at a mesh: how many pass", cards, (0.5, "")),
    "wheel": case("A 5 cm wheel rolls 12 m on a mesh: hop; veer", wheel, (1e-3, "m"), (1e-2, "m")),
    "slow_slide": case("0.035° past the angle of friction, 20 s: distance", slow_slide, _ROUGHLY),
    "slow_platform": case("A platform at 1 mm/s carries a box", slow_platform, _CLOSELY),
    "slow_drift": case("Two touching cubes drift at 3 mm/s", slow_drift, _CLOSELY),
    "spring_by_calls": case(
        "A spring by `apply_force`, 30 s: amplitude", spring_by_calls, _ROUGHLY
    ),
    "spring_by_function": case(
        "A spring between two bodies by `forces`", spring_by_function, (0.02, "%")
    ),
    "hovering": case("A force that cancels gravity, 10 s", hovering, (1e-9, "m")),
}
