"""Small experiments, each of which takes a solver and returns what was measured."""

import math
from dataclasses import replace

import numpy as np

from physics import Box, Material, Plane, Sphere, World
from physics.solvers import Simple

G, DT = 9.81, 1 / 60
BALL, CUBE = Sphere(radius=0.5), Box(size=(1, 1, 1))
WARM = Simple(accumulate=True, warm_start=True, move_first=False, correction="baumgarte")
SOFT = replace(WARM, correction="soft", substeps=4, iterations=2)


def on_a_floor(solver, material=None, shape=CUBE, gravity=(0, -G, 0), **options):
    world = World(gravity=gravity, solver=solver, sleeping=False)
    world.add(Plane(), kind="static", material=material)
    return world, world.add(shape, material=material, **{"position": (0, 0.5, 0), **options})


def stack(solver, masses, seed=0):
    world, chance = World(solver=solver, sleeping=False), np.random.default_rng(seed)
    world.add(Plane(), kind="static")
    for level, mass in enumerate(masses):
        x, z = chance.uniform(-0.01, 0.01, 2)
        world.add(CUBE, position=(x, level + 0.5, z), mass=mass)
    return world


def farthest_move(world, seconds):
    positions = world.record(seconds, every=6).positions
    return np.linalg.norm(positions - positions[0], axis=2).max()


def momentum_drift(solver):
    """How far the angular momentum of a free brick strays in 1 s, as a fraction of itself."""
    world = World(solver=solver)
    brick = world.add(Box(size=(1, 2, 3)), angular_velocity=(1, 5, 1))
    before = brick.inertia @ brick.angular_velocity
    world.record(1)
    return math.dist(brick.inertia @ brick.angular_velocity, before) / before.length()


def rebound(solver, restitution, speed):
    material = Material(restitution=restitution)
    world, ball = on_a_floor(solver, material, BALL, (0, 0, 0), velocity=(0, -speed, 0))
    world.record(0.1)
    return ball.velocity.y
