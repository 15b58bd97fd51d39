"""Scenes of things that are built with joints: a chain, a bridge and a car."""

import math
from itertools import pairwise
from typing import Any

from physics._support import checks
from physics.body import Body
from physics.geometry import Box, Cylinder, Plane, Sphere
from physics.joints import Ball, Hinge, Motor, Slider, Spring
from physics.material import Material
from physics.maths import Quat, Vec3
from physics.scenes.start import start_scene
from physics.solvers import Solver
from physics.world import World

X, Y, Z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)
# m: the car's. Its front is towards +x.
WHEELBASE, TRACK, WHEEL_RADIUS, TURNING_RADIUS = 1.6, 1.3, 0.3, 4.0


def chain(
    *,
    restitution: float = 0.1,
    friction: float = 0.5,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
    count: int = 12,
) -> World:
    """A wrecking ball of 200 kg, on a chain of ``count`` links of 1 kg, swings at some crates."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    length = 4.8 / checks.count("count", count)
    top, tilt = Vec3(0, 6, 0), Quat.from_axis_angle(Z, draw(0.25, 0.35))
    along, link, last = tilt.rotate(-X), Box(size=Vec3(0.8, 0.25, 0.25) * length), None
    for index in range(count):
        middle = top + along * (length * (index + 0.5))
        body = world.add(link, position=middle, orientation=tilt, material=material)
        world.join(last, body, Ball(at=top + along * (length * index)))
        last = body
    place = top + along * 5.3
    ball = world.add(Sphere(radius=0.5), mass=200, position=place, material=material, name="ball")
    world.join(last, ball, Ball(at=top + along * 4.8))
    for level in range(3):
        for place_in_row in range(3 - level):
            middle = Vec3(1, 0.4 + 0.8 * level, 0.85 * (place_in_row - (2 - level) / 2))
            world.add(Box(size=(0.8, 0.8, 0.8)), mass=15, position=middle, material=material)
    return world


def bridge(
    *,
    restitution: float = 0.1,
    friction: float = 0.6,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """Three crates fall on a bridge of 14 planks, which hangs between two cliffs."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    cliff = Box(size=(2, 3, 3))
    cliffs = [
        world.add(cliff, kind="static", position=(5 * side, 1.5, 0), material=material)
        for side in (-1, 1)
    ]
    # A parabola, which is nearly the curve that the planks hang in.
    hinges = [Vec3(4 * x / 7, 2.95 - 0.8 * (1 - (x / 7) ** 2), 0) for x in range(-7, 8)]
    last = cliffs[0]
    for start, end in pairwise(hinges):
        span = end - start
        plank = world.add(
            Box(size=(0.9 * span.length(), 0.1, 2)),
            density=200,
            position=(start + end) / 2,
            orientation=Quat.from_axis_angle(Z, math.atan2(span.y, span.x)),
            material=material,
        )
        world.join(last, plank, _rubbing_hinge(start))
        last = plank
    world.join(last, cliffs[1], _rubbing_hinge(hinges[-1]))
    for index in range(3):
        place = Vec3(1.7 * (index - 1) + draw(-0.2, 0.2), 3.6 + 0.7 * index, draw(-0.2, 0.2))
        turned = Quat.from_axis_angle(Y, draw(-1, 1))
        crate = Box(size=(0.7, 0.6, 0.7))
        world.add(crate, mass=40, position=place, orientation=turned, material=material)
    return world


def _rubbing_hinge(at: Vec3) -> Hinge:
    """With no friction in its joints, the bridge would swing for ever."""
    return Hinge(at=at, axis=Z, motor=Motor(speed=0, max_force=8))


def car(
    *,
    restitution: float = 0.0,
    friction: float = 0.9,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """A car with springs, steering and two driven wheels goes round a circle, over a ramp.

    To drive it, set the motors of the joints whose names start with "drive" and "steer".
    """
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    slope = Quat.from_axis_angle(X, 0.15)
    ramp = Box(size=(3, 0.2, 2))
    world.add(ramp, kind="static", position=(4, 0.04, 0), orientation=slope, material=material)
    ground = Vec3(draw(-0.1, 0.1) + WHEELBASE / 2, 0, TURNING_RADIUS)
    chassis = world.add(
        Box(size=(2.2, 0.35, 1)),
        mass=200,
        position=ground + Y * 0.55,
        name="chassis",
        **_car_part(material),
    )
    for end in (1, -1):
        for side in (-1, 1):
            centre = ground + Vec3(end * WHEELBASE / 2, WHEEL_RADIUS, side * TRACK / 2)
            _add_wheel(world, chassis, centre, end > 0, side, material)
    return world


def _car_part(material: Material) -> dict[str, Any]:
    """The parts of a car overlap, so they ignore each other."""
    return {"material": material, "layer": "car", "ignores": "car"}


def _add_wheel(
    world: World, chassis: Body, centre: Vec3, is_front: bool, side: int, material: Material
) -> None:
    """A hub slides up and down on a spring. At the front, a second hub steers."""
    name, part = "left" if side < 0 else "right", _car_part(material)
    hub = world.add(Sphere(radius=0.1), mass=5, position=centre, **part)
    # At this rest, the spring carries its quarter of the chassis from the start.
    spring = Spring(stiffness=8000, damping=600, rest=-50 * 9.81 / 8000)
    world.join(chassis, hub, Slider(axis=Y, limits=(-0.12, 0.12), spring=spring))
    if is_front:
        # Ackermann's rule: in a full turn, all four axles point at one centre.
        left, right = (
            math.atan(WHEELBASE / (TURNING_RADIUS + k * TRACK / 2)) for k in (side, -side)
        )
        steering = Hinge(
            at=centre, axis=Y, limits=(-right, left), motor=Motor(speed=1, max_force=300)
        )
        knuckle = world.add(Sphere(radius=0.1), mass=5, position=centre, **part)
        world.join(hub, knuckle, steering, name=f"steer {name}")
        hub = knuckle
    upright = Quat.from_axis_angle(X, math.pi / 2)
    tyre = Cylinder(radius=WHEEL_RADIUS, height=0.2)
    wheel = world.add(tyre, mass=12, position=centre, orientation=upright, **part)
    motor = None if is_front else Motor(speed=10, max_force=90)
    world.join(
        hub,
        wheel,
        Hinge(at=centre, axis=-Z, motor=motor),
        name=None if is_front else f"drive {name}",
    )
