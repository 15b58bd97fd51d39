"""What a game reacts to: bodies that begin or cease to touch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from physics.body import Body
from physics.maths.vector import ZERO, Vec3

# From seconds into a step to seconds on the world's clock
WorldTime: TypeAlias = Callable[[float], float]


@dataclass(frozen=True)
class Event:
    """For any two bodies, a begin and an end always take turns."""

    kind: str
    """One of contact_begin, contact_end, trigger_begin and trigger_end."""
    time: float
    """s on the world's clock."""
    bodies: tuple[Body, Body]
    """The trigger first, or else the one that was added first. An end may name a removed body."""
    point: Vec3 | None = None
    """Where a contact began, or where a body's centre was as it entered or left a trigger."""
    normal: Vec3 | None = None
    """Of a contact that began, from the first body towards the second."""
    impulse: Vec3 = ZERO
    """N·s that the second body received as a contact began, friction included."""
