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
    ipython = sys.modules.get("IPython")
    if kernel := getattr(ipython and ipython.get_ipython(), "kernel", None):
        # Only a cell that a person runs may ask for input: not a slider's move, nor a batch run.
        request = kernel.get_parent() if hasattr(kernel, "get_parent") else {}
        return bool(request.get("content", {}).get("allow_stdin"))
    return sys.stderr is not None and sys.stderr.isatty()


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
