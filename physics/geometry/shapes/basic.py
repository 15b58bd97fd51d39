"""The shapes that bodies have. Each is immutable, and is described in its own frame."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from physics._compile import Table
from physics._support import checks
from physics.geometry.shapes.convex import Convex, Feature
from physics.geometry.shapes.polytopes import box_features
from physics.geometry.shapes.primitive import BOX, CAPSULE, CYLINDER, PLANE, SPHERE, Primitive
from physics.geometry.shapes.table import PosedShape, ShapeTable, part_at, single_part
from physics.maths.matrix import IDENTITY, Mat3
from physics.maths.pose import Pose
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector
from physics.mechanics.inertia import box_inertia, capsule_inertia, cylinder_inertia, sphere_inertia

# m. Within these limits, an inertia (a length squared) and its determinant cannot overflow.
MIN_LENGTH, MAX_LENGTH = 1e-9, 1e9


class Shape(ABC):
    """The base class of all shapes. Do not subclass it outside the engine."""

    @property
    @abstractmethod
    def volume(self) -> float:
        """In m³."""

    @property
    def centre_of_mass(self) -> Vec3:
        """The centre of mass of a uniform body, in its own frame."""
        return ZERO

    @abstractmethod
    def inertia(self, mass: float) -> Mat3:
        """The inertia tensor of a uniform body, about its centre of mass, in its own frame."""

    @abstractmethod
    def _primitive(self) -> Primitive:
        """This shape as a primitive at the origin."""

    @property
    def _inner_radius(self) -> float:
        """The distance in m from the centre to the closest surface, in the thinnest part."""
        primitive = self._primitive()
        return min(primitive.half_size) + primitive.radius

    @cached_property
    def _table(self) -> ShapeTable:
        """The shape's convex parts, with their BVH."""
        return single_part(self._primitive(), Table(Feature))

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the shape table, which is large and is rebuilt when it is needed."""
        return {name: value for name, value in vars(self).items() if name != "_table"}


def place(shape: Shape, pose: Pose) -> Primitive:
    """The shape's primitive at a pose."""
    axes = pose.orientation.to_matrix().transposed()
    primitive = shape._primitive()
    return primitive._replace(position=pose.position + axes.undo(primitive.position), axes=axes)


def posed_shape(shape: Shape, pose: Pose) -> PosedShape:
    return PosedShape(shape._table, 0, pose.position, pose.orientation.to_matrix().transposed())


def only_part(shape: Shape, pose: Pose) -> Convex:
    """A convex shape at a pose. Not for a compound or a mesh, which have many parts."""
    return part_at(posed_shape(shape, pose), 0)


def as_shape(name: str, value: Shape) -> Shape:
    return checks.instance(name, value, Shape, "Box(size=(1, 1, 1)) or Sphere(radius=0.5)")  # type: ignore[type-abstract]


def _length(name: str, value: float) -> float:
    return checks.between(name, checks.positive(name, value), MIN_LENGTH, MAX_LENGTH)


@dataclass(frozen=True)
class Sphere(Shape):
    """A solid sphere centred on the origin."""

    radius: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", _length("radius", self.radius))

    @property
    def volume(self) -> float:
        return 4 * math.pi * self.radius**3 / 3

    def inertia(self, mass: float) -> Mat3:
        return sphere_inertia(checks.positive("mass", mass), self.radius)

    def _primitive(self) -> Primitive:
        return Primitive(SPHERE, ZERO, self.radius, ZERO, IDENTITY)


@dataclass(frozen=True, init=False)
class Box(Shape):
    """A box centred on the origin. ``size`` holds the full lengths of its sides."""

    size: Vec3

    def __init__(self, size: VectorLike) -> None:
        sides = as_vector("size", size)._asdict()
        object.__setattr__(self, "size", Vec3(*(_length(f"size.{k}", sides[k]) for k in sides)))

    @property
    def volume(self) -> float:
        return math.prod(self.size)

    def inertia(self, mass: float) -> Mat3:
        return box_inertia(checks.positive("mass", mass), self.size)

    def _primitive(self) -> Primitive:
        return Primitive(BOX, self.size / 2, 0.0, ZERO, IDENTITY)

    @cached_property
    def _table(self) -> ShapeTable:
        return single_part(self._primitive(), *box_features(self.size / 2))


@dataclass(frozen=True)
class Cylinder(Shape):
    """A round cylinder centred on the origin, with its axis along y."""

    radius: float
    height: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", _length("radius", self.radius))
        object.__setattr__(self, "height", _length("height", self.height))

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.height

    def inertia(self, mass: float) -> Mat3:
        return cylinder_inertia(checks.positive("mass", mass), self.radius, self.height)

    def _primitive(self) -> Primitive:
        return Primitive(
            CYLINDER, Vec3(self.radius, self.height / 2, self.radius), 0.0, ZERO, IDENTITY
        )


@dataclass(frozen=True)
class Capsule(Shape):
    """A cylinder along y with a hemisphere on each end. Its length is ``height + 2 * radius``."""

    radius: float
    height: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", _length("radius", self.radius))
        object.__setattr__(self, "height", _length("height", self.height))

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * (self.height + 4 * self.radius / 3)

    def inertia(self, mass: float) -> Mat3:
        return capsule_inertia(checks.positive("mass", mass), self.radius, self.height)

    def _primitive(self) -> Primitive:
        return Primitive(CAPSULE, Vec3(0.0, self.height / 2, 0.0), self.radius, ZERO, IDENTITY)


@dataclass(frozen=True)
class Plane(Shape):
    """The half-space y ≤ 0: an infinite floor. Rotate it to make a slope or a wall."""

    @property
    def volume(self) -> float:
        return math.inf

    def inertia(self, mass: float) -> Mat3:
        raise ValueError("a Plane is endless and has no inertia; use a large flat Box instead")

    def _primitive(self) -> Primitive:
        return Primitive(PLANE, ZERO, 0.0, ZERO, IDENTITY)
