"""Runs a notebook's cells in IPython.

It starts in a folder that holds `cells` to run, `work` to run them in, and `events`, to which it
adds a line of JSON for each thing that happens. Its arguments are the lecturer's exercise files.

Its output goes nowhere, so a cell that prints without end fills no memory and no disk.
"""

import contextlib
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.packaging import PackagingMagics
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import LSString, SList
from traitlets.config import Config

import figures  # noqa: F401  (so that loading it does not count against a limit)
from physics._compile.kernel import compiling
from physics_book import _answers
from physics_book._migration import ImportMigration
from physics_book.exercises import pin_course

Report = Callable[..., None]
_MAX_NOTE_LENGTH = 200  # characters


class _Shell(InteractiveShell):
    report: Report

    def system(self, cmd: str) -> None:
        """Skips `!command`, and the aliases and magics that run one, such as `%rm`."""

    system_raw = system_piped = system

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        """Skips `!!command`, `lines = !command`, `%sx` and their like."""
        return SList() if split else LSString()

    def skip_programs(self) -> None:
        """Skips `%pip`, `%conda`, `%%bash` and every other magic of their two families."""
        for family in PackagingMagics(self), ScriptMagics(self):
            for kind, magics in family.magics.items():
                for name in magics:
                    self.register_magic_function(lambda *_: None, kind, name)

    async def run_code(self, *arguments: Any, **options: Any) -> bool:
        """Go on after a statement fails: one bad import should not undo the ones below it."""
        await super().run_code(*arguments, **options)  # type: ignore[no-untyped-call]
        return False

    def showtraceback(self, *_: Any, **__: Any) -> None:
        error = sys.exception()
        self.report("error", f"{type(error).__name__}: {error}"[:_MAX_NOTE_LENGTH])

    showsyntaxerror = showindentationerror = show_usage_error = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        """Lets `%matplotlib inline` pass."""

    def _tee(self, channel: str) -> Any:
        """IPython would otherwise keep a copy of all that is printed."""
        return contextlib.nullcontext()


def _report_compiling(report: Report) -> None:
    """The engine compiles each part at first use. That does not count against a time limit."""
    from physics._compile import backend

    compile_kernel = backend.machine_code

    def reported(function: Callable[..., Any]) -> Callable[..., Any]:
        report("compiling")
        try:
            return compile_kernel(function)
        finally:
            report("compiled")

    backend.machine_code = reported


def main() -> None:
    events, me = os.open("events", os.O_WRONLY | os.O_APPEND), os.getpid()
    said: set[str] = set()

    def report(*event: Any) -> None:
        if os.getpid() == me:  # A child that a cell forks runs on through the cells too.
            os.write(events, json.dumps(event).encode() + b"\n")

    def report_once(*event: Any) -> None:
        if repr(event) not in said:
            said.add(repr(event))
            report(*event)

    if compiling():
        _report_compiling(report)
    _answers.listeners.append(
        lambda name, result: report_once("verdict", name, result.status, result.mistake)
    )
    shell = _Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.report = report_once
    shell.skip_programs()
    shell.ast_transformers.append(ImportMigration())
    pin_course(map(Path, sys.argv[1:]))
    cells = json.loads(Path("cells").read_text(encoding="ascii"))
    os.chdir("work")  # only now, so that no student's file can upset the start
    sys.path.append(os.getcwd())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    for number, source in cells:
        said.clear()
        report("cell", number)
        shell.run_cell(source)  # type: ignore[no-untyped-call]
    report("finished")
    os._exit(0)  # without waiting for any thread that a cell began


if __name__ == "__main__":
    main()
