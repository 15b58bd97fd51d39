"""Draws the pictures of docs/joints.md. Run it as `python docs/images/make_joint_pictures.py`."""

from pathlib import Path

import figures
from physics import Box, Capsule, Sphere, World
from physics.joints import Ball, Distance, Fixed, Hinge, Slider, Spring

FOLDER = Path(__file__).parent
WIDTH = 480


def ball() -> World:
    world = World()
    limb = Capsule(radius=0.07, height=0.5)
    body = world.add(limb, position=(0, -0.6, 0), velocity=(1.6, 0, 0), angular_velocity=(0, 1, 0))
    world.join(None, body, Ball(at=(0, 0, 0), axis=(0, -1, 0), swing=0.7, twist=0.9))
    return world


def hinge() -> World:
    world = World()
    post = world.add(Box(size=(0.12, 1, 0.12)), kind="static", position=(-0.13, 0, 0))
    door = world.add(Box(size=(1, 0.8, 0.1)), position=(0.56, 0, 0), velocity=(0, 0, -0.7))
    world.join(post, door, Hinge(at=(0, 0, 0), axis=(0, 1, 0), limits=(-1.2, 1.2)))
    return world


def slider() -> World:
    world = World()
    block = world.add(Box(size=(0.4, 0.3, 0.3)), velocity=(0.6, 0, 0))
    world.join(None, block, Slider(axis=(1, 0, 0), limits=(-0.6, 0.6)))
    return world


def distance() -> World:
    world = World()
    # The rope's ball is thrown upwards, so that the rope is slack.
    for x, velocity, limits, spring in [
        (-1, (-0.5, 0, 0), None, None),
        (0, (-0.5, 2.3, 0), (0, 1), None),
        (1, (0, 0, 0), None, Spring(stiffness=2000)),
    ]:
        bob = world.add(Sphere(radius=0.15), position=(x, -1.15, 0), velocity=velocity)
        joint = Distance(on_a=(x, 0, 0), on_b=(x, -1, 0), limits=limits, spring=spring)
        world.join(None, bob, joint)
    return world


def fixed() -> World:
    world = World(gravity=(0, 0, 0))
    block = world.add(Box(size=(0.5, 0.5, 0.5)))
    world.join(block, world.add(Sphere(radius=0.22), position=(0.9, 0, 0)), Fixed())
    return world


SCENES = ball, hinge, slider, distance, fixed

if __name__ == "__main__":
    for scene in SCENES:
        run = scene().record(seconds=0.25)
        moving = [body for body, kind in enumerate(run.kinds) if kind == "dynamic"]
        figures.export(
            run,
            FOLDER / f"joint_{scene.__name__}.png",
            overwrite=True,
            overlays=["joints"],
            colours=dict.fromkeys(moving, figures.colours.SKY),  # pale, so the overlay is clear
            camera=figures.Camera(azimuth=0.3, elevation=0.5 if scene is hinge else 0.3),
            width=WIDTH,
        )
