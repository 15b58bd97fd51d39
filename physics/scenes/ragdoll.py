"""Ragdolls: figures of eleven parts, with the joints and the limits of a human body."""

import math

from physics._support import checks
from physics.body import Body
from physics.geometry import Box, Capsule, Plane, Sphere
from physics.geometry.shapes.basic import Shape
from physics.joints import Ball, Hinge, Motor
from physics.material import Material
from physics.maths import Pose, Quat, Vec3
from physics.scenes.start import start_scene
from physics.solvers import Solver
from physics.world import World

# A ragdoll is built upright, facing +z, with its arms out and the middle of its hips at the origin.
X, Y, Z = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)
UPRIGHT, SIDEWAYS = Quat(1.0, 0.0, 0.0, 0.0), Quat.from_axis_angle(Z, math.pi / 2)
FRICTION_OF_HINGES = Motor(speed=0, max_force=0.5)


def ragdolls(
    *,
    restitution: float = 0.0,
    friction: float = 0.7,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
    count: int = 4,
) -> World:
    """``count`` ragdolls of 1.75 m fall on the floor, side by side."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed, 0.03)
    world.add(Plane(), kind="static", material=material, name="floor")
    columns = math.ceil(math.sqrt(checks.count("count", count, least=0)))
    for index in range(count):
        x, z = (2.4 * (each - (columns - 1) / 2) for each in divmod(index, columns))
        tilt = Quat.from_axis_angle((draw(-1, 1), draw(-1, 1), draw(-1, 1)), draw(0.3, 2))
        _add_ragdoll(world, Pose((x, draw(1.3, 2.5), z), tilt), material, f" {index}")
    return world


def _add_ragdoll(world: World, pose: Pose, material: Material, label: str) -> None:
    point, direction = pose.to_world, pose.orientation.rotate

    def add(name: str, shape: Shape, middle: Vec3, turned: Quat = UPRIGHT) -> Body:
        return world.add(
            shape,
            density=1000,
            position=point(middle),
            orientation=pose.orientation * turned,
            material=material,
            name=name + label,
        )

    def ball(a: Body, b: Body, at: Vec3, axis: Vec3, swing: float, twist: float) -> None:
        world.join(a, b, Ball(at=point(at), axis=direction(axis), swing=swing, twist=twist))

    def hinge(a: Body, b: Body, at: Vec3, axis: Vec3, limits: tuple[float, float]) -> None:
        at, axis = point(at), direction(axis)
        world.join(a, b, Hinge(at=at, axis=axis, limits=limits, motor=FRICTION_OF_HINGES))

    hips = add("hips", Box(size=(0.32, 0.18, 0.2)), Y * 0.0)
    chest = add("chest", Box(size=(0.34, 0.4, 0.2)), Y * 0.32)
    hinge(hips, chest, Y * 0.1, X, (-0.3, 0.9))
    # On a ball joint, which has no friction, a head that does not reach the floor would never stop.
    hinge(chest, add("head", Sphere(radius=0.11), Y * 0.67), Y * 0.54, X, (-0.6, 0.7))
    arm, leg = Capsule(radius=0.05, height=0.19), Capsule(radius=0.07, height=0.28)
    for name, out in (("left", X), ("right", -X)):
        shoulder, hip = out * 0.19 + Y * 0.46, out * 0.09 - Y * 0.08
        upper_arm = add(f"{name} upper arm", arm, shoulder + out * 0.15, SIDEWAYS)
        forearm = add(f"{name} forearm", arm, shoulder + out * 0.45, SIDEWAYS)
        ball(chest, upper_arm, shoulder, out, 1.5, 0.8)
        hinge(upper_arm, forearm, shoulder + out * 0.3, out.cross(Z), (0, 2.4))
        thigh, shin = (
            add(f"{name} thigh", leg, hip - Y * 0.22),
            add(f"{name} shin", leg, hip - Y * 0.66),
        )
        ball(hips, thigh, hip, -Y, 1.1, 0.4)
        hinge(thigh, shin, hip - Y * 0.44, X, (0, 2.3))
