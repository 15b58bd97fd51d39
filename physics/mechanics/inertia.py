"""Inertia tensors: about the centre of mass and in the body's frame, unless stated otherwise."""

from physics._compile import formula
from physics.maths.matrix import Mat3, diagonal, outer
from physics.maths.rotation import rotate_tensor
from physics.maths.vector import Vec3


def sphere_inertia(mass: float, radius: float) -> Mat3:
    moment = 2 * mass * radius * radius / 5
    return diagonal(moment, moment, moment)


def box_inertia(mass: float, size: Vec3) -> Mat3:
    """``size`` holds the full lengths of the sides."""
    x, y, z = size
    return diagonal(y * y + z * z, x * x + z * z, x * x + y * y) * mass / 12


def cylinder_inertia(mass: float, radius: float, height: float) -> Mat3:
    """Its axis is y."""
    transverse = mass * (3 * radius * radius + height * height) / 12
    return diagonal(transverse, mass * radius * radius / 2, transverse)


def capsule_inertia(mass: float, radius: float, height: float) -> Mat3:
    """A cylinder of this ``height`` along y, with a hemisphere on each end."""
    caps_mass = mass * 4 * radius / (4 * radius + 3 * height)
    # The parallel axis term. Each hemisphere's centre of mass is 3r/8 beyond the cylinder's end.
    offset_term = caps_mass * height * (2 * height + 3 * radius) / 8
    cylinder = cylinder_inertia(mass - caps_mass, radius, height)
    caps = sphere_inertia(caps_mass, radius)
    return cylinder + caps + diagonal(offset_term, offset_term - offset_term, offset_term)


@formula
def parallel_axis(inertia: Mat3, mass: float, offset: Vec3) -> Mat3:
    """The parallel axis theorem: the inertia about a point ``offset`` from the centre of mass."""
    square = offset.dot(offset)
    return inertia + (diagonal(square, square, square) - outer(offset, offset)) * mass


@formula
def world_inertia(rotation: Mat3, inertia: Mat3) -> Mat3:
    """A body's inertia, or its inverse inertia, in the world's frame."""
    return rotate_tensor(rotation, inertia)
