import math
import random

import pytest

from physics import Material, Quat, Vec3, World


class Bench:
    """Sets a scene up at a seed's own size, mass, heading and order of adding. Seed 0 is plain."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.plain = seed == 0
        self.size = 1 if self.plain else 2 ** self.chance.uniform(-1.5, 1.5)
        self.mass = 1 if self.plain else 10 ** self.chance.uniform(-2, 2)
        self.turn = Quat.from_axis_angle(
            (0, 1, 0), 0 if self.plain else self.chance.random() * math.tau
        )

    def build(self, parts, gravity=9.81, **options):
        """Each part is a shape and the options of World.add. Returns the world, then the bodies."""
        world = World(gravity=(0, -gravity, 0), **{"sleeping": False, **options})
        order = list(range(len(parts)))
        if not self.plain:
            self.chance.shuffle(order)
        bodies = {}
        for index in order:
            shape, given = parts[index]
            given = {**given, "orientation": self.turn * given.get("orientation", Quat())}
            for name in {"position", "velocity", "angular_velocity"} & given.keys():
                given[name] = self.turn.rotate(given[name])
            if given.get("kind", "dynamic") == "dynamic":
                given["mass"] = given.get("mass", 1) * self.mass
            bodies[index] = world.add(shape, **given)
        return world, *(bodies[index] for index in range(len(parts)))

    def materials(self, friction, restitution=0):
        """Two unlike materials that mix to the given coefficients."""
        factor = self.chance.uniform(1, 2)
        return (
            Material(dynamic_friction=friction * factor, restitution=restitution),
            Material(dynamic_friction=friction / factor, restitution=restitution / factor),
        )

    def seen(self, vector):
        """A vector of the world, in the scene's own frame."""
        return self.turn.conjugate().rotate(Vec3(*vector))


@pytest.fixture(params=range(6))
def bench(request):
    return Bench(request.param)
