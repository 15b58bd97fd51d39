"""Observing the engine's own functions while they run.

Formulas are plain Python, so the interpreter can report each call and return. The algorithms
contain no tracing code, and their compiled form is unchanged.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType, SimpleNamespace
from typing import Any, Generic, TypeAlias, TypeVar

from physics._compile.kernel import watched
from physics.maths.vector import Vec3

Step = TypeVar("Step")
Result = TypeVar("Result")

# Given a call's arguments as it begins. It may return a function, to be given the call's result.
Reader: TypeAlias = Callable[[Any], Callable[[Any], None] | None]

ARITHMETIC = {Vec3.dot.__code__: "dot products", Vec3.cross.__code__: "cross products"}


@dataclass(frozen=True, repr=False)
class Trace(Generic[Step, Result]):
    """What an algorithm did, in order; what it found; and how often it did each kind of work."""

    steps: tuple[Step, ...]
    result: Result
    operations: dict[str, int]

    def __repr__(self) -> str:
        work = "".join(f", {count} {name}" for name, count in self.operations.items())
        return f"<Trace of {len(self.steps)} steps{work}>"


def on_return(read: Callable[[Any, Any], None]) -> Reader:
    """A reader from a function of the arguments and the result."""
    return lambda arguments: lambda result: read(arguments, result)


@contextmanager
def observing(readers: Mapping[Any, Reader]) -> Iterator[Counter[str]]:
    """Within this, kernels are interpreted and readers are called. Counts the vector products."""
    by_code = {function.__code__: reader for function, reader in readers.items()}
    counts = Counter(dict.fromkeys(ARITHMETIC.values(), 0))
    unfinished: dict[FrameType, Callable[[Any], None] | None] = {}

    def on_event(frame: FrameType, event: str, result: Any) -> None:
        if event == "call" and frame.f_code in by_code:
            unfinished[frame] = by_code[frame.f_code](SimpleNamespace(**frame.f_locals))
        elif event == "call" and frame.f_code in ARITHMETIC:
            counts[ARITHMETIC[frame.f_code]] += 1
        elif event == "return" and (finish := unfinished.pop(frame, None)) and result is not None:
            finish(result)  # A call that an exception ends gives None.

    before: Any = sys.getprofile()
    token = watched.set(True)
    sys.setprofile(on_event)
    try:
        yield counts
    finally:
        sys.setprofile(before if callable(before) else None)
        watched.reset(token)
        if hasattr(before, "enable"):  # cProfile is not a function, and installs itself.
            before.enable()
