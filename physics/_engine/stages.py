"""Named stages. A step is a sequence of them, and a listener can be told when each one ends."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from physics._engine.state.state import State

Stage = TypeVar("Stage", bound=Callable[..., Any])


def stage(function: Stage) -> Stage:
    """Mark a function that a solver calls. Its first argument is the state."""

    @wraps(function)
    def run(*arguments: Any) -> Any:
        state: State = arguments[0]
        listener = state.stage_listener
        if listener is None:
            return function(*arguments)
        state.stage_listener = None  # A stage that this one calls counts as a part of this one.
        try:
            result = function(*arguments)
        finally:
            state.stage_listener = listener
        listener(function.__name__)
        return result

    return cast(Stage, run)
