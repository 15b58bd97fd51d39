"""Random scenes of every kind of shape, at sizes from 0.1 to 2 m. The default settings apply."""

import numpy as np

from physics import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Material,
    Plane,
    Pose,
    Sphere,
    World,
)
from tests.engine.collision.samples import terrain

ELASTIC = Material(static_friction=0, restitution=1)


class Dice:
    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.size = 10 ** self.chance.uniform(-1, 0.3)

    def lengths(self, low, high, count=None):
        return self.size * self.chance.uniform(low, high, count)

    def material(self):
        friction, restitution = (
            self.chance.choice([0, 0.3, 1]),
            self.chance.choice([0, 0, 0.3, 0.8]),
        )
        return Material(static_friction=friction, restitution=restitution)

    def shape(self):
        lengths = self.lengths
        box, ball = Box(size=lengths(0.15, 0.6, 3)), Sphere(radius=lengths(0.1, 0.3))
        poses = [Pose(lengths(-0.1, 0.1, 3), self.chance.normal(size=4)) for _ in range(2)]
        return [
            box,
            ball,
            Cylinder(radius=lengths(0.1, 0.35), height=lengths(0.1, 0.6)),
            Capsule(radius=lengths(0.08, 0.2), height=lengths(0.1, 0.5)),
            ConvexHull(lengths(-0.35, 0.35, (12, 3))),
            Compound(list(zip([box, ball], poses, strict=True))),
        ][self.chance.integers(6)]

    def tumbling(self):
        return {
            "orientation": self.chance.normal(size=4),
            "angular_velocity": 3 * self.chance.normal(size=3),
        }

    def add_floor(self, world, material, drift=0.0):
        """Its top is y = 0. With a ``drift`` it is kinematic, and slides along x."""
        wide, moving = 2000 * self.size, {"kind": "kinematic", "velocity": (drift, 0, 0)}
        floors = [
            (Box(size=(wide, self.size, wide)), {"position": (0, -self.size / 2, 0), **moving}),
            (terrain(size=wide, cells=40), moving),
            (terrain(size=wide, cells=2), {"kind": "static"}),
            (Plane(), {"kind": "static"}),
        ]
        shape, options = floors[self.chance.integers(2 if drift else 4)]
        world.add(shape, material=material, **options)


def dropped(seed, material=None, speed=2, masses=(1, 3, 10), drift=0.0, **options):
    """One to five bodies fall on each other. All of it moves along x at the speed ``drift``."""
    dice, world = Dice(seed), World(**options)
    material = material or dice.material()
    dice.add_floor(world, material, drift)
    for level in range(dice.chance.integers(1, 6)):
        world.add(
            dice.shape(),
            mass=dice.chance.choice(masses),
            position=dice.lengths(-0.2, 0.2, 3) + np.array((0, 1 + 1.5 * level, 0)) * dice.size,
            velocity=(drift, -speed * dice.size**0.5, 0),
            material=material,
            **dice.tumbling(),
        )
    return world


def thrown_together(seed, material=None):
    """Two to six bodies meet in empty space."""
    dice, world = Dice(seed), World(gravity=(0, 0, 0))
    material = material or dice.material()
    for direction in [*np.eye(3), *-np.eye(3)][: dice.chance.integers(2, 7)]:
        place = 1.3 * dice.size * direction + dice.lengths(-0.1, 0.1, 3)
        thrown = {"position": place, "velocity": -3 * place, "mass": dice.chance.uniform(1, 10)}
        world.add(dice.shape(), material=material, **thrown, **dice.tumbling())
    return world
