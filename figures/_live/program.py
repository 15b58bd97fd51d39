"""The reader's functions, each called with those of the controls that it names."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from figures._live import settings
from figures._live.marks import Mark, checked_marks
from physics import World
from physics._support import checks

Function = Callable[..., Any]


class Program:
    def __init__(
        self,
        source: World | Function,
        each_step: Function | None,
        marks: Function | None,
        controls: Collection[str],
    ) -> None:
        if not isinstance(source, World) and not callable(source):
            raise TypeError(
                "world must be a World, or a function that returns one, "
                f"not {type(source).__name__}; to show a Recording, use figures.play"
            )
        for name, function in ("each_step", each_step), ("marks", marks):
            if function is not None:
                checks.function(name, function)
        self._source, self._each_step, self._marks = source, each_step, marks
        self._of_source = _arguments(source, controls)
        self._of_step = _arguments(each_step, [*controls, "keys"])
        self._of_marks = _arguments(marks, controls)
        _check_call("world", source, [], self._of_source)
        _check_call("each_step", each_step, ["world"], self._of_step)
        _check_call("marks", marks, ["world"], self._of_marks)
        used = {*settings.NAMES, *self._of_source, *self._of_step, *self._of_marks} - {"keys"}
        for name in controls:
            if name not in used:
                raise ValueError(
                    f"the control {name!r} would change nothing; make it an argument of one of the "
                    f"functions, or give it one of the names {', '.join(settings.NAMES)}"
                )

    @property
    def reads_keys(self) -> bool:
        return "keys" in self._of_step

    @property
    def is_only_a_world(self) -> bool:
        return self._each_step is None and self._marks is None

    def needs_new_world(self, changed: str) -> bool:
        return changed in self._of_source and changed not in settings.NAMES

    def make_world(self, values: Mapping[str, Any]) -> World:
        if isinstance(self._source, World):
            return self._source
        world = self._source(**{name: values[name] for name in self._of_source})
        if not isinstance(world, World):
            raise TypeError(
                f"the function must return a World, not {type(world).__name__}; "
                "return the world without recording it"
            )
        return world

    def before_step(self, world: World, values: Mapping[str, Any], keys: frozenset[str]) -> None:
        if self._each_step:
            known = {**values, "keys": keys}
            self._each_step(world, **{name: known[name] for name in self._of_step})

    def marks(self, world: World, values: Mapping[str, Any]) -> list[Mark]:
        if self._marks is None:
            return []
        return checked_marks(self._marks(world, **{name: values[name] for name in self._of_marks}))


def _check_call(name: str, function: object, first: list[str], named: list[str]) -> None:
    if not callable(function):
        return
    try:
        inspect.signature(function).bind(*first, **dict.fromkeys(named))
    except TypeError as error:
        raise TypeError(
            f"the function given as {name} cannot be called with ({', '.join(first + named)}): "
            f"{error}; change its arguments, or add a control for each"
        ) from None


def _arguments(function: object, offered: Collection[str]) -> list[str]:
    if not callable(function):
        return []
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return [name for name in offered if takes_all or name in parameters]
