"""What a game reacts to: bodies that begin or cease to touch, and joints that break."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from physics.body import Body
from physics.joints import Joint
from physics.maths.vector import ZERO, Vec3

# From seconds into a step to seconds on the world's clock
WorldTime: TypeAlias = Callable[[float], float]


@dataclass(frozen=True)
class Event:
    """For any two bodies, a begin and an end always take turns."""

    kind: str
    """One of contact_begin, contact_end, trigger_begin, trigger_end and joint_break."""
    time: float
    """s on the world's clock."""
    bodies: tuple[Body | None, Body]
    """The trigger first, or else the one that was added first. An end may name a removed body.

    For a joint they are its a and b, and None stands for the world.
    """
    point: Vec3 | None = None
    """Where a contact began or a joint broke, or a body's centre as it crossed a trigger's side."""
    normal: Vec3 | None = None
    """Of a contact that began, from the first body towards the second."""
    impulse: Vec3 = ZERO
    """N·s that the second body received as a contact began, or in the step when a joint broke."""
    joint: Joint | None = None
    """The one that broke."""
