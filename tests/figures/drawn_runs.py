"""Small runs with joints, for the tests of stills and of the player."""

from physics import Box, Sphere, World
from physics.joints import Ball, Distance, Fixed, Hinge, Slider, Spring

TOP, BOB = (0, 1, 0), (0, -1, 0)
JOINTS = {
    "ball": Ball(at=TOP, axis=(0, -1, 0), swing=0.6, twist=0.5),
    "hinge": Hinge(at=TOP, axis=(0, 0, 1), limits=(-0.3, 0.9)),
    "slider": Slider(axis=(1, 0, 0), limits=(-0.5, 1), spring=Spring(stiffness=10)),
    "rod": Distance(on_a=TOP, on_b=BOB),
    "rope": Distance(on_a=TOP, on_b=BOB, limits=(0, 2.5)),
    "spring": Distance(on_a=TOP, on_b=BOB, spring=Spring(stiffness=10)),
    "fixed": Fixed(),
}


def joined(joint, *, velocity=(0, 0, 0), spin=(0, 0, 0), gravity=(0, 0, 0)):
    """A ball at BOB, joined to the world."""
    world = World(gravity=gravity, time_step=0.02)
    bob = world.add(Sphere(radius=0.4), position=BOB, velocity=velocity, angular_velocity=spin)
    world.join(None, bob, joint)
    return world


def changing_run():
    """Frames 0 to 5 have "early", on a rod. Frames 6 to 10 have "late" instead."""
    world = World(gravity=(0, 0, 0), time_step=0.02)
    early = world.add(Box(size=(1, 1, 1)), position=(-2, -1, 0), name="early")
    world.join(None, early, Distance(on_a=(-2, 2, 0), on_b=(-2, -1, 0)))

    def swap(world):
        if round(world.time / 0.02) == 5:
            world.remove(early)
            world.add(Box(size=(1, 1, 1)), position=(2, 0, 0), name="late")

    return world.record(0.2, each_step=swap)
