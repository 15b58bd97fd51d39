"""Putting a world back as it was, so that a program's bodies and joints stay valid."""

from copy import deepcopy
from typing import Any

from physics.body import Body
from physics.joints import Joint
from physics.world import World


class Checkpoint:
    """A copy of a world has new handles. This keeps the handles, and copies what they hold."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._owners: list[World | Body | Joint] = [world, *world.bodies, *world.joints]
        self._kept = (*self._owners, *world._shared_with_copies())
        self._saved = self._copied(
            [{slot: getattr(owner, slot) for slot in owner.__slots__} for owner in self._owners]
        )

    def _copied(self, contents: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return deepcopy(contents, {id(each): each for each in self._kept})

    def restore(self) -> None:
        """Whatever was added since then counts as removed."""
        handles: tuple[Body | Joint, ...] = (*self._world.bodies, *self._world.joints)
        for handle in handles:
            handle._state = None
        for owner, contents in zip(self._owners, self._copied(self._saved), strict=True):
            for slot, value in contents.items():
                setattr(owner, slot, value)
