"""Runs one notebook within its limits. A cell that stops the run is skipped in the next attempt."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from physics_book._statements import exercises_in
from physics_book.grading.submissions import Submission
from physics_book.grading.supervisor import OUT_OF_MEMORY

# From best to worst. The first three are the checker's own verdicts.
Status = Literal["passed", "failed", "not attempted", "error", "timed out", "missing"]

_POLL_INTERVAL = 0.05  # seconds
_MAX_STARTUP_TIME = 900  # seconds in one attempt, for starting Python and compiling the engine


@dataclass(frozen=True)
class Limits:
    cell: float  # seconds
    notebook: float  # seconds
    memory: float  # gigabytes


@dataclass(frozen=True)
class Outcome:
    status: Status
    note: str = ""


@dataclass
class _Run:
    """What is known of a notebook so far, over all attempts."""

    verdicts: dict[str, Outcome] = field(default_factory=dict)
    errors: dict[int, Outcome] = field(default_factory=dict)  # the first in each cell
    seconds: float = 0.0
    cell: int | None = None
    cell_seconds: float = 0.0
    compiling: bool = False
    finished: bool = False

    def handle_event(self, event: Any) -> None:
        match event:
            case ["cell", int(number)]:
                self.cell, self.cell_seconds = number, 0.0
            case ["compiling" | "compiled" as kind]:
                self.compiling = kind == "compiling"
            case ["error", str(text)] if self.cell is not None:
                self.errors.setdefault(self.cell, Outcome("error", f"cell {self.cell}: {text}"))
            case ["verdict", str(name), status, str(mistake)]:
                if name not in self.verdicts or self.verdicts[name].status != "passed":
                    self.verdicts[name] = Outcome(status, mistake)
            case ["finished"]:
                self.finished = True


def outcomes_of(
    submission: Submission,
    exercises: Collection[str],
    course: Sequence[Path],
    limits: Limits,
    stop: threading.Event,
) -> dict[str, Outcome]:
    """The outcome of each of the `exercises` that the notebook checks."""
    places = {
        name: number
        for number, source in submission.cells.items()
        for name in exercises_in(source)
        if name in exercises
    }
    if not places:
        return {}
    last, run = max(places.values()), _Run()
    cells = {number: source for number, source in submission.cells.items() if number <= last}
    while (error := _attempt(submission, cells, course, limits, run, stop)) and run.cell in cells:
        run.errors[run.cell] = error
        del cells[run.cell]
        if run.seconds > limits.notebook:
            run.errors = {later: error for later in cells if later > run.cell} | run.errors
        if run.seconds > limits.notebook or run.cell == last:
            break
    absent = Outcome("missing", "its check never ran")
    return {name: run.errors.get(number, absent) for name, number in places.items()} | {
        name: verdict for name, verdict in run.verdicts.items() if name in exercises
    }


def _attempt(
    submission: Submission,
    cells: dict[int, str],
    course: Sequence[Path],
    limits: Limits,
    run: _Run,
    stop: threading.Event,
) -> Outcome | None:
    """Run the cells from the top, on a fresh copy. Return what stopped them, if anything did."""
    run.cell, run.cell_seconds, run.compiling = None, 0.0, False
    with tempfile.TemporaryDirectory(prefix="physics-book-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        submission.copy_to(scratch / "work")
        (scratch / "cells").write_text(json.dumps([*cells.items()]), encoding="ascii")
        (scratch / "events").touch()
        with (
            (scratch / "events").open("rb") as events,
            _start(scratch, course, limits) as supervisor,
        ):
            error = _watch(supervisor, events, limits, run, stop)
        if error and run.cell is None:
            log = (scratch / "log").read_text(encoding="utf-8", errors="replace")
            raise OSError(
                f"Python did not get as far as the first cell: it {error.note}\n{log}"
                "Raise --memory-limit if that is the cause, or run `physics-book doctor`."
            )
    return error and Outcome(error.status, f"cell {run.cell} {error.note}")


def _start(scratch: Path, course: Sequence[Path], limits: Limits) -> "subprocess.Popen[bytes]":
    """Leaving the process's `with` block closes its input, and waits while it kills the rest."""
    supervisor = [sys.executable, "-m", "physics_book.grading.supervisor", str(limits.memory * 1e9)]
    worker = [sys.executable, "-m", "physics_book.grading.worker"]
    worker += [str(file.resolve()) for file in course]
    places = dict.fromkeys(["IPYTHONDIR", "TMPDIR"], str(scratch))
    # Python code can start pip too. It finds this empty module in its place, and installs nothing.
    (scratch / "modules").mkdir()
    (scratch / "modules" / "pip.py").touch()
    search_path = [str(scratch / "modules"), os.environ.get("PYTHONPATH")]
    places["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
    with (scratch / "log").open("wb") as log:
        return subprocess.Popen(
            [*supervisor, *worker],
            cwd=scratch,
            env=os.environ | places | {"MPLBACKEND": "agg", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,  # Ctrl+C must not stop the supervisor before it cleans up.
        )


def _watch(
    supervisor: "subprocess.Popen[bytes]",
    events: Any,
    limits: Limits,
    run: _Run,
    stop: threading.Event,
) -> Outcome | None:
    unread, startup_time, last_poll = b"", 0.0, time.monotonic()
    while not stop.wait(_POLL_INTERVAL):
        now = time.monotonic()
        if run.cell is None or run.compiling:
            startup_time += now - last_poll
        else:
            run.seconds += now - last_poll
            run.cell_seconds += now - last_poll
        last_poll, status = now, supervisor.poll()
        *lines, unread = (unread + events.read()).split(b"\n")
        for line in lines:
            with contextlib.suppress(ValueError):  # A cell may write to any open file.
                run.handle_event(json.loads(line))
        if run.finished:
            return None
        if status == OUT_OF_MEMORY:
            return Outcome("error", f"took more than {limits.memory:g} GB of memory")
        if status is not None:
            return Outcome("error", "crashed or ended Python")
        if run.seconds > limits.notebook:
            return Outcome("timed out", f"was running when the {limits.notebook:g} s ran out")
        if run.cell_seconds > limits.cell:
            return Outcome("timed out", f"ran for more than {limits.cell:g} s")
        if startup_time > _MAX_STARTUP_TIME:
            return Outcome("timed out", f"was starting or compiling for {_MAX_STARTUP_TIME} s")
    return None
