"""Telling whoever is waiting that the engine is being compiled.

A notebook shows standard error as a red box, which looks like a failure. So a cell gets a progress
bar, which goes away when the cell ends. Anywhere else there is one line of text.
"""

import sys
from functools import cache
from typing import Any

from physics._support.progress import watched_shell

_TEXT = (
    "Compiling the engine: {percent}%. This cell goes on as soon as it has the parts that it "
    "needs, and they are kept for next time."
)


class _Bar:
    def __init__(self, shell: Any) -> None:
        self._shell, self._percent = shell, 0
        self._output = sys.modules["IPython"].display.DisplayHandle()
        self._output.display(self._content(), raw=True)
        shell.events.register("post_run_cell", self._remove)

    def show(self, fraction: float) -> None:
        if (percent := int(100 * fraction)) != self._percent:
            self._percent = percent
            self._output.update(self._content(), raw=True)

    def _content(self) -> dict[str, str]:
        text = _TEXT.format(percent=self._percent)
        bar = f'<progress max="100" value="{self._percent}"></progress>'
        return {"text/plain": text, "text/html": f"<label>{bar} {text}</label>"}

    def _remove(self, result: object) -> None:
        global _bar
        self._shell.events.unregister("post_run_cell", self._remove)
        self._output.update({"text/plain": ""}, raw=True)
        _bar = None


_bar: _Bar | None = None


def announce_compile() -> None:
    global _bar
    if (shell := watched_shell()) is None:
        _print_once()
    elif _bar is None:
        _bar = _Bar(shell)


def show_compile_progress(fraction: float) -> None:
    """``fraction`` is of the whole engine."""
    if _bar is not None:
        _bar.show(fraction)


@cache
def _print_once() -> None:
    print(
        "physics: compiling the engine. This takes some seconds, and the result is kept.",
        file=sys.stderr,
        flush=True,
    )
