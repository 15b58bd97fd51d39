"""A handle on one joint of a world."""

import math
from dataclasses import fields, replace
from numbers import Real
from typing import Any

from physics._engine.constraints.joint import position_and_speed
from physics._engine.state import joints as rows
from physics._engine.state.joint_editing import X_AXIS, append_joint, change_joint
from physics._engine.state.state import State
from physics._support import checks
from physics.body import Body
from physics.joints.kinds import Ball, Distance, Fixed, Hinge, Kind, Limits, Motor, Slider, Spring
from physics.maths.vector import Vec3

_KINDS = {
    Ball: rows.BALL,
    Hinge: rows.HINGE,
    Slider: rows.SLIDER,
    Distance: rows.DISTANCE,
    Fixed: rows.FIXED,
}


class Joint:
    """Made by ``World.join``. It serves as its own index, in ``run.joints.forces[:, joint]``."""

    # A misspelt attribute then raises, and is not silently stored.
    __slots__ = ("_bodies", "_description", "_index", "_name", "_state")

    def __init__(
        self, state: State, a: Body | None, b: Body, description: Kind, name: str | None
    ) -> None:
        self._state: State | None = state
        self._index, self._bodies, self._name = len(state.joints), (a, b), name
        first = rows.WORLD if a is None else a._index
        kind = _KINDS[type(description)]
        append_joint(state, kind, first, b._index, *_geometry(description, a, b))
        self._describe(description)

    def __repr__(self) -> str:
        label = self._index if self._name is None else repr(self._name)
        if self._state is None:
            return f"<removed joint {label}>"
        return f"<{'broken ' * self.broken}{self.kind} joint {label}>"

    def __index__(self) -> int:
        self._live_state()
        return self._index

    def _live_state(self) -> State:
        if self._state is None:
            raise ValueError(f"{self!r} is in no world any more; make a new joint with world.join")
        return self._state

    @property
    def _row(self) -> rows.Joint:
        return self._live_state().joints[self._index]

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def kind(self) -> str:
        """One of "ball", "hinge", "slider", "distance" and "fixed"."""
        return type(self._description).__name__.lower()

    @property
    def bodies(self) -> tuple[Body | None, Body]:
        """a and b. None stands for the world."""
        return self._bodies

    @property
    def position(self) -> float:
        """b's angle or travel relative to a, which is 0 when they are joined, or else the length.

        A hinge's angle counts whole turns. A ball joint's is that of the whole relative rotation.
        """
        return position_and_speed(self._row, self._live_state().bodies)[0]

    @property
    def speed(self) -> float:
        return position_and_speed(self._row, self._live_state().bodies)[1]

    @property
    def force(self) -> Vec3:
        """N on b, as a mean over the last step."""
        return self._row.force

    @property
    def torque(self) -> Vec3:
        """N·m on b, about its anchor, as a mean over the last step."""
        return self._row.torque

    @property
    def broken(self) -> bool:
        return self._row.broken

    @property
    def breaks_at(self) -> float:
        """N. The joint breaks in the first step whose mean force would be greater."""
        return self._row.breaks_at

    @breaks_at.setter
    def breaks_at(self, value: float) -> None:
        change_joint(self._live_state(), self._row, breaks_at=as_rating(value))

    @property
    def limits(self) -> Limits | None:
        return getattr(self._description, "limits", None)

    @limits.setter
    def limits(self, value: Limits | None) -> None:
        self._change("limits", value)

    @property
    def motor(self) -> Motor | None:
        return getattr(self._description, "motor", None)

    @motor.setter
    def motor(self, value: Motor | None) -> None:
        self._change("motor", value)

    @property
    def spring(self) -> Spring | None:
        return getattr(self._description, "spring", None)

    @spring.setter
    def spring(self, value: Spring | None) -> None:
        self._change("spring", value)

    def _change(self, name: str, value: Any) -> None:
        if name not in {field.name for field in fields(self._description)}:
            owners = "a Hinge or a Slider" if name == "motor" else "a Hinge, a Slider or a Distance"
            raise ValueError(f"{name} needs {owners}, and this is a {self.kind} joint")
        self._describe(replace(self._description, **{name: value}))

    def _describe(self, description: Kind) -> None:
        change_joint(self._live_state(), self._row, **_settings(description))
        self._description = description


def as_description(value: Any) -> Kind:
    if type(value) not in _KINDS:
        example = "joints.Hinge(at=(0, 1, 0), axis=(0, 1, 0))"
        raise TypeError(f"joint must be something like {example}, not {value!r}")
    description: Kind = value
    return description


def as_rating(value: float) -> float:
    is_unbreakable = isinstance(value, Real) and value == math.inf
    return math.inf if is_unbreakable else checks.positive("breaks_at", value)


def _geometry(description: Kind, a: Body | None, b: Body) -> tuple[Vec3, Vec3, Vec3]:
    """The two anchors and the axis. A kind that has no point acts at a centre of mass."""
    axis = Vec3(*(getattr(description, "axis", None) or X_AXIS))
    if isinstance(description, Distance):
        return Vec3(*description.on_a), Vec3(*description.on_b), axis
    if isinstance(description, Ball | Hinge):
        return Vec3(*description.at), Vec3(*description.at), axis
    centre = (b if a is None or b.kind == "dynamic" else a).centre_of_mass
    return centre, centre, axis


def _settings(description: Kind) -> dict[str, float]:
    """The fields of a joint's row that can change."""
    motor: Motor | None = getattr(description, "motor", None)
    spring: Spring | None = getattr(description, "spring", None)
    limits = getattr(description, "twist" if isinstance(description, Ball) else "limits", None)
    start = description._length if isinstance(description, Distance) else 0.0
    if isinstance(description, Distance) and limits is None and spring is None:
        limits = start, start
    lower, upper = limits or (-math.inf, math.inf)
    if isinstance(description, Distance) and lower == 0:  # A length cannot be less anyway.
        lower = -math.inf
    return {
        "lower": lower,
        "upper": upper,
        "swing": getattr(description, "swing", None) or math.inf,
        "motor_speed": motor.speed if motor else 0.0,
        "max_force": motor.max_force if motor else 0.0,
        "stiffness": spring.stiffness if spring else 0.0,
        "damping": spring.damping if spring else 0.0,
        "rest": start if spring is None or spring.rest is None else spring.rest,
    }
