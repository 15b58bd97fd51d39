"""Shapes and floors for the tests of simulation. The modelled shapes lie well off their origins."""

import itertools
import math

import numpy as np

from physics import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Plane,
    Pose,
    Quat,
    Sphere,
    TriangleMesh,
    geometry,
)

CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
LYING = Quat.from_axis_angle((1, 0, 0), math.pi / 2)
UPRIGHT = Quat()
LEG = Cylinder(radius=0.08, height=0.5)
TABLE = Compound(
    [(Box(size=(1.2, 0.1, 1)), Pose(position=(1, 0.55, 0)))]
    + [(LEG, Pose(position=(1 + x, 0.25, z))) for x in (-0.5, 0.5) for z in (-0.4, 0.4)]
)

# Each with an orientation in which it can rest.
BODIES = {
    "ball": (Sphere(radius=0.4), UPRIGHT),
    "box": (Box(size=(0.8, 0.6, 0.7)), UPRIGHT),
    "capsule": (Capsule(radius=0.25, height=0.8), LYING),
    "drum": (Cylinder(radius=0.4, height=0.7), UPRIGHT),
    "log": (Cylinder(radius=0.3, height=0.9), LYING),
    "hull": (ConvexHull(np.array([*CUBE, (0, 0.9, 0.1)]) * 0.7 + (2, 1, 0)), UPRIGHT),
    "table": (TABLE, UPRIGHT),
}


def terrain(height=lambda x, z: 0 * x, size=8.0, cells=16):
    """A square grid of triangles."""
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2, indexing="ij")
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return TriangleMesh(np.stack([x, height(x, z), z], axis=-1).reshape(-1, 3), faces)


# Each with the position that puts its top at y = 0.
FLOORS = {
    "plane": (Plane(), (0, 0, 0)),
    "box": (Box(size=(8, 1, 8)), (0, -0.5, 0)),
    "cylinder": (Cylinder(radius=4, height=1), (0, -0.5, 0)),
    "hull": (ConvexHull(CUBE * (8, 1, 8) + (0, 2, 0)), (0, -2.5, 0)),
    "compound": (
        Compound([(Box(size=(4, 1, 8)), Pose(position=(x, 0, 0))) for x in (-2, 2)]),
        (0, -0.5, 0),
    ),
    "mesh": (terrain(), (0, 0, 0)),
}


def lowest(body):
    return geometry.support(body.shape, body.pose, (0, -1, 0)).y


def stand(world, name, at=(0, 0, 0), **options):
    """Add a body with its lowest point level with ``at``, and its centre of mass straight above."""
    shape, orientation = BODIES[name]
    pose = Pose(orientation=orientation)
    x, _, z = pose.to_world(shape.centre_of_mass)
    offset = (x, geometry.support(shape, pose, (0, -1, 0)).y, z)
    return world.add(shape, position=np.subtract(at, offset), orientation=orientation, **options)
