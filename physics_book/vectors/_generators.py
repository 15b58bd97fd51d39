"""Random inputs. All come from `Random.random`, whose sequence Python keeps between releases."""

import math
from collections.abc import Callable
from random import Random

from physics import Box, Capsule, Compound, ConvexHull, Cylinder, Plane, Sphere, TriangleMesh
from physics.geometry import AABB, Shape
from physics.maths import EulerAngles, Mat3, Pose, Quat, Vec3, diagonal, rotate_tensor


def between(low: float, high: float) -> Callable[[Random], float]:
    """To three decimals, so that a failing case can be worked by hand."""
    return lambda random: round(low + (high - low) * random.random(), 3)


def within(low: float, high: float) -> Callable[[Random], Vec3]:
    return lambda random: Vec3(*(between(low, high)(random) for _ in range(3)))


number, positive, fraction, angle = between(-3, 3), between(0.2, 3), between(0, 1), between(-7, 7)
vector, size, near = within(-3, 3), within(0.5, 2), within(-1, 1)


def unit(random: Random) -> Vec3:
    return vector(random).normalised()


def quaternion(random: Random) -> Quat:
    return Quat(number(random) or 1.0, *vector(random))  # w = 0 is a half turn, with two axes.


def orientation(random: Random) -> Quat:
    return quaternion(random).normalised()


def angles(random: Random) -> EulerAngles:
    return EulerAngles(*vector(random))


def rotation(random: Random) -> Mat3:
    return orientation(random).to_matrix()


def matrix(random: Random) -> Mat3:
    """Far from singular."""
    return rotation(random) @ diagonal(*size(random)) @ rotation(random)


def inertia(random: Random) -> Mat3:
    """No principal moment exceeds the other two together, as in any real body."""
    return rotate_tensor(rotation(random), diagonal(*within(1, 2)(random)))


def pose(random: Random) -> Pose:
    return Pose(near(random), orientation(random))


def points(random: Random) -> list[Vec3]:
    centre = near(random)
    return [Vec3(*(round(x, 3) for x in centre + near(random))) for _ in range(9)]


def aabb(random: Random) -> AABB:
    return AABB.around([within(-2, 1)(random), within(-1, 2)(random)])


def star(random: Random) -> TriangleMesh:
    """Closed, and not convex: a ring of long and short spokes, joined to a tip on each side."""
    spokes = [between(0.2, 0.4)(random) + (i % 2) for i in range(6)]
    turns = [i * math.pi / 3 for i in range(6)]
    ring = [(r * math.sin(a), 0, r * math.cos(a)) for r, a in zip(spokes, turns, strict=True)]
    tips = [(0, side * between(0.6, 1.2)(random), 0) for side in (1, -1)]
    faces = [face for i in range(6) for face in ((i, (i + 1) % 6, 6), ((i + 1) % 6, i, 7))]
    return TriangleMesh([[round(x, 3) for x in point] for point in ring + tips], faces)


_radius = between(0.3, 0.9)
Shapes = dict[str, Callable[[Random], Shape]]
POLYTOPES: Shapes = {
    "box": lambda random: Box(size(random)),
    "hull": lambda random: ConvexHull([near(random) for _ in range(9)]),
}
CONVEX: Shapes = {
    "sphere": lambda random: Sphere(_radius(random)),
    "capsule": lambda random: Capsule(_radius(random), between(0.5, 2)(random)),
    "cylinder": lambda random: Cylinder(_radius(random), between(0.5, 2)(random)),
    **POLYTOPES,
}
BOUNDED: Shapes = {
    **CONVEX,
    "compound": lambda random: Compound(
        [(CONVEX[kind](random), pose(random)) for kind in ("box", "sphere")]
    ),
    "mesh": star,
}
SHAPES: Shapes = {**BOUNDED, "plane": lambda _: Plane()}
