"""The controls that act on a running world, by their names."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from physics import Body, Material, World

_OF_MATERIALS = ("restitution", "friction")
NAMES = (*_OF_MATERIALS, "time_step", "gravity", "solver")


class Settings:
    """Keeps a world, and each body that is added to it, at the controls' values."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._values: dict[str, Any] = {}
        self._originals: dict[Body, Material] = {}

    def apply(self, values: Mapping[str, Any]) -> None:
        """Only what has changed is set, since setting anything wakes the bodies."""
        for name in NAMES:
            if name in values and (
                name not in self._values or values[name] is not self._values[name]
            ):
                self._set(name, values[name])
                self._values[name] = values[name]
        bodies = self._world.bodies
        if bodies != tuple(self._originals):
            known = self._originals
            self._originals = {body: known.get(body) or body.material for body in bodies}
            self._set_materials([body for body in bodies if body not in known], self._values)

    def _set(self, name: str, value: Any) -> None:
        if name in _OF_MATERIALS:
            _material(Material(), {name: value})  # A bad value is refused even with no bodies.
            bodies = [body for body in self._world.bodies if body in self._originals]
            self._set_materials(bodies, self._values | {name: value})
        elif name == "gravity" and isinstance(value, Real):
            self._world.gravity = (0, -float(value), 0)
        else:
            setattr(self._world, name, value)

    def _set_materials(self, bodies: list[Body], values: Mapping[str, Any]) -> None:
        if values.keys() & _OF_MATERIALS:
            for body in bodies:
                body.material = _material(self._originals[body], values)


def _material(original: Material, values: Mapping[str, Any]) -> Material:
    """Rolling resistance and spinning friction keep their proportion to the friction."""
    material = replace(original, restitution=values.get("restitution", original.restitution))
    if "friction" not in values:
        return material
    friction = values["friction"]
    material = replace(material, static_friction=friction, dynamic_friction=friction)
    factor = friction / original.dynamic_friction if original.dynamic_friction else 1
    return replace(
        material,
        rolling_resistance=factor * original.rolling_resistance,
        spinning_friction=factor * original.spinning_friction,
    )
