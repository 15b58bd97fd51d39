"""A progress bar that appears only when work has gone on for a while and somebody is watching."""

import math
import sys
import threading
from time import monotonic
from typing import Any, Self

DELAY = 2.0  # s

_last_compile = -math.inf


def note_compile() -> None:
    """Start every delay afresh: work that is quick but for a compile needs no bar."""
    global _last_compile
    _last_compile = monotonic()


def _is_watched() -> bool:
    # The workers of a pool would draw over each other.
    processes = sys.modules.get("multiprocessing")
    if threading.current_thread() is not threading.main_thread() or (
        processes and processes.parent_process()
    ):
        return False
    if getattr(_shell(), "kernel", None):
        return watched_shell() is not None
    return sys.stderr is not None and sys.stderr.isatty()


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def watched_shell() -> Any:
    """IPython's shell, if a person is running a cell of a notebook. Otherwise None."""
    kernel = getattr(_shell(), "kernel", None)
    request = kernel.get_parent() if hasattr(kernel, "get_parent") else {}  # type: ignore[union-attr]
    # Only such a cell may ask for input: not a slider's move, nor a batch run.
    return _shell() if request.get("content", {}).get("allow_stdin") else None


class Progress:
    """Within ``with Progress(...) as progress``, call ``progress.tick()`` after each unit."""

    def __init__(self, label: str, total: int, unit: str) -> None:
        self._label, self._total, self._unit = label, total, unit
        self._done, self._due = 0, monotonic() + DELAY
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def tick(self) -> None:
        self._done += 1
        if monotonic() >= self._due:
            self._show()

    def _show(self) -> None:
        if self._bar is not None:
            self._bar.update()
        elif monotonic() < _last_compile + DELAY:
            self._due = _last_compile + DELAY
        elif self._done < self._total and _is_watched():
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._label, total=self._total, initial=self._done, unit=self._unit
            )
        else:
            self._due = math.inf
