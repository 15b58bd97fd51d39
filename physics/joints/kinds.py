"""The descriptions of joints. Points and axes are in the world's frame at the moment of joining."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

from physics._support import checks
from physics.maths.vector import Vec3, VectorLike, as_direction, as_vector

Limits: TypeAlias = Sequence[float]

# Far beyond any real machine, and far from overflow in the solver.
MAX_STRENGTH = 1e30


class _Description:
    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)


def _strength(name: str, value: float) -> float:
    return checks.between(name, checks.not_negative(name, value), 0, MAX_STRENGTH)


@dataclass(frozen=True, kw_only=True)
class Motor(_Description):
    """Drives a joint at a ``speed``, with at most ``max_force``. On a hinge, that is a torque.

    With a speed of 0 it is a brake, or the friction of the joint.
    """

    speed: float
    max_force: float

    def __post_init__(self) -> None:
        self._set("speed", checks.number("speed", self.speed))
        self._set("max_force", _strength("max_force", self.max_force))


@dataclass(frozen=True, kw_only=True)
class Spring(_Description):
    """Gives -stiffness · (position - rest) - damping · speed.

    Without a ``rest``, the spring is at rest in the pose in which the bodies were joined.
    """

    stiffness: float
    damping: float = 0.0
    rest: float | None = None

    def __post_init__(self) -> None:
        self._set("stiffness", _strength("stiffness", self.stiffness))
        self._set("damping", _strength("damping", self.damping))
        if self.rest is not None:
            self._set("rest", checks.number("rest", self.rest))


def _as_limits(name: str, value: Any) -> tuple[float, float]:
    """The lower one may be -inf, and the upper one inf."""
    lower, upper = (
        float(limit)
        if isinstance(limit, Real) and limit == open_end
        else checks.number(name, limit)
        for limit, open_end in zip(
            checks.items(name, value, 2, "numbers (lower, upper)"),
            (-math.inf, math.inf),
            strict=True,
        )
    )
    if lower > upper:
        raise ValueError(f"{name} must have the lower one first, as in ({upper:g}, {lower:g})")
    return lower, upper


def _check_options(joint: "Hinge | Slider | Distance") -> None:
    if joint.limits is not None:
        joint._set("limits", _as_limits("limits", joint.limits))
    if joint.spring is not None:
        checks.instance("spring", joint.spring, Spring, "joints.Spring(stiffness=100)")
    if not isinstance(joint, Distance) and joint.motor is not None:
        checks.instance("motor", joint.motor, Motor, "joints.Motor(speed=1, max_force=20)")


@dataclass(frozen=True, kw_only=True)
class Ball(_Description):
    """Keeps one point together, and allows any rotation about it.

    The ``axis`` of b may tilt from that of a by up to ``swing``. ``twist`` limits the rotation
    about the axis: give (lower, upper), or one angle for both directions.
    """

    at: VectorLike
    axis: VectorLike | None = None
    swing: float | None = None
    twist: Limits | float | None = None

    def __post_init__(self) -> None:
        self._set("at", as_vector("at", self.at))
        if self.axis is not None:
            self._set("axis", as_direction("axis", self.axis))
        elif self.swing is not None or self.twist is not None:
            raise ValueError("axis is needed with swing or twist; give the direction of the limb")
        if self.swing is not None:
            if checks.number("swing", self.swing) == 0:
                raise ValueError("swing must be greater than 0; a joint with no swing is a Hinge")
            self._set("swing", checks.between("swing", self.swing, 0, math.pi))
        if isinstance(self.twist, Real):
            angle = checks.not_negative("twist", self.twist)
            self._set("twist", (-angle, angle))
        if self.twist is not None:
            limits = _as_limits("twist", self.twist)
            self._set("twist", tuple(checks.between("twist", x, -math.pi, math.pi) for x in limits))


@dataclass(frozen=True, kw_only=True)
class Hinge(_Description):
    """Allows only a rotation about an ``axis`` through a point."""

    at: VectorLike
    axis: VectorLike
    limits: Limits | None = None
    motor: Motor | None = None
    spring: Spring | None = None

    def __post_init__(self) -> None:
        self._set("at", as_vector("at", self.at))
        self._set("axis", as_direction("axis", self.axis))
        _check_options(self)


@dataclass(frozen=True, kw_only=True)
class Slider(_Description):
    """Allows only a translation along an ``axis``, which rotates with a."""

    axis: VectorLike
    limits: Limits | None = None
    motor: Motor | None = None
    spring: Spring | None = None

    def __post_init__(self) -> None:
        self._set("axis", as_direction("axis", self.axis))
        _check_options(self)


@dataclass(frozen=True, kw_only=True)
class Distance(_Description):
    """A rod between two points. With ``limits=(0, length)`` it is a rope. It may be a spring."""

    on_a: VectorLike
    on_b: VectorLike
    limits: Limits | None = None
    spring: Spring | None = None

    def __post_init__(self) -> None:
        self._set("on_a", as_vector("on_a", self.on_a))
        self._set("on_b", as_vector("on_b", self.on_b))
        _check_options(self)
        if self.limits is not None and (self.limits[0] < 0 or self.limits[1] == 0):
            raise ValueError(f"limits must be lengths, as in (0, 2), not {self.limits}")
        if self.spring is not None and self.spring.rest is not None:
            checks.not_negative("spring.rest", self.spring.rest)
        if self.limits is None and self.spring is None and self._length == 0:
            raise ValueError("on_a and on_b are one point; for a rod of no length, use a Ball")

    @property
    def _length(self) -> float:
        return (Vec3(*self.on_b) - self.on_a).length()


@dataclass(frozen=True, kw_only=True)
class Fixed(_Description):
    """Allows no motion at all."""


Kind: TypeAlias = Ball | Hinge | Slider | Distance | Fixed
