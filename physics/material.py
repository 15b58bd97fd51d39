"""What a body's surface is like."""

from dataclasses import dataclass

from physics._support import checks

# Far beyond any real surface, whose friction is about 1, and far from overflow in the solver.
MAX_FRICTION = 1e12


@dataclass(frozen=True, init=False)
class Material:
    """At a contact, friction mixes by the geometric mean, and all else by the maximum.

    One friction given alone serves as both. With neither, both are 0.5. Rolling resistance and
    spinning friction are lengths: the greatest torque is the length times the normal force.

    >>> Material(dynamic_friction=0.8).static_friction
    0.8
    """

    static_friction: float
    dynamic_friction: float
    restitution: float
    rolling_resistance: float
    spinning_friction: float

    def __init__(
        self,
        *,
        static_friction: float | None = None,
        dynamic_friction: float | None = None,
        restitution: float = 0.0,
        rolling_resistance: float = 0.0,
        spinning_friction: float = 0.0,
    ) -> None:
        given = {"static_friction": static_friction, "dynamic_friction": dynamic_friction}
        values = [_as_friction(k, v) for k, v in given.items() if v is not None] or [0.5]
        static, dynamic = values[0], values[-1]
        if dynamic > static:
            raise ValueError(
                f"dynamic_friction ({dynamic}) must not exceed static_friction ({static}); "
                "raise static_friction, or give only one of them"
            )
        object.__setattr__(self, "static_friction", static)
        object.__setattr__(self, "dynamic_friction", dynamic)
        object.__setattr__(self, "restitution", checks.between("restitution", restitution, 0, 1))
        lengths = {"rolling_resistance": rolling_resistance, "spinning_friction": spinning_friction}
        for name, length in lengths.items():
            length = checks.between(name, checks.not_negative(name, length), 0, MAX_FRICTION)
            object.__setattr__(self, name, length)


def _as_friction(name: str, value: float) -> float:
    if (friction := checks.not_negative(name, value)) > MAX_FRICTION:
        raise ValueError(
            f"{name} must be at most {MAX_FRICTION:g}, not {value}; rubber's is about 1, "
            "and 1000 hardly ever slips"
        )
    return friction
