"""Real interrupts stop a world between steps, and it goes on with the bits of a twin."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from physics import broadphase
from tests.support.interrupted import goes_on_like_a_twin, pile

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends SIGINT to another process")


@contextmanager
def python(*arguments, **settings):
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def handler(function):
    before = signal.signal(signal.SIGINT, function)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def interrupting_pile(interrupts):
    """Its broad phase, which runs in the middle of a step, raises the signal once for each item."""

    def pairs(lower, upper):
        while interrupts:
            signal.raise_signal(interrupts.pop())
        return broadphase.aabb_tree(lower, upper)

    return pile(broad_phase=pairs)


@pytest.mark.parametrize("presses", [1, 3])
@pytest.mark.parametrize("call", [("step",), ("advance", 0.2), ("record", 1)], ids=str)
def test_an_interrupt_inside_a_step_waits_for_its_end(call, presses, monkeypatch):
    monkeypatch.setattr("physics._support.interrupts.GRACE_PERIOD", 600)
    world = interrupting_pile([signal.SIGINT] * presses)
    with handler(signal.default_int_handler):
        with pytest.raises(KeyboardInterrupt):
            getattr(world, call[0])(*call[1:])
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert world.time == world.time_step
    assert goes_on_like_a_twin(world)


def test_a_programs_own_handler_runs_between_steps_and_need_not_stop_the_run():
    world, seen = interrupting_pile([signal.SIGINT]), []
    with handler(lambda *_: seen.append(world.time)):
        assert len(world.record(0.5).times) == 31
    assert seen == [world.time_step]


def test_an_ignored_interrupt_stays_ignored():
    with handler(signal.SIG_IGN):
        assert len(interrupting_pile([signal.SIGINT]).record(0.5).times) == 31


def test_a_step_within_a_step_does_not_let_the_interrupt_out():
    inner = interrupting_pile([signal.SIGINT])
    world = pile(forces=lambda *_: inner.step() or (0, 0, 0))
    with handler(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        world.record(1)
    assert world.time == world.time_step


def test_worlds_run_in_threads():
    def work(world):
        world.step()
        world.advance(0.1)
        world.record(0.2)
        return goes_on_like_a_twin(world)

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(work, [pile(), pile()]))


@posix_only
def test_ctrl_c_at_random_moments_and_in_a_stuck_function():
    moments, said = random.Random(0), []
    with python("-m", "tests.support.interrupted") as process:
        for line in process.stdout:
            said.append(line)
            if line in ("working\n", "stuck\n") or said[-2:-1] == ["stuck\n"]:
                time.sleep(moments.uniform(0.01, 0.04))
                process.send_signal(signal.SIGINT)
        assert process.wait() == 0, "".join(said)
    assert said.count("working\n") == 24
    assert "Interrupt again" in said[-2]
    assert "part-way" in said[-1]


@posix_only
def test_a_second_interrupt_stops_a_compile(tmp_path):
    program = """
import signal
from tests.support.interrupted import pile

def interrupt_only_a_step(number, frame):
    if signal.getsignal(signal.SIGINT) is not interrupt_only_a_step:
        raise KeyboardInterrupt

signal.signal(signal.SIGINT, interrupt_only_a_step)
world = pile()
try:
    world.step()
except KeyboardInterrupt as stop:
    print("result:", world.time, stop, flush=True)
"""

    def keep_interrupting():
        """Python drops an interrupt that lands in a finaliser, or in some of the compiler's C."""
        while not answered.wait(0.3):
            process.send_signal(signal.SIGINT)

    answered = threading.Event()
    with python("-c", program, PHYSICS_CACHE_DIR=str(tmp_path), PHYSICS_INTERPRET="0") as process:
        next(line for line in process.stdout if "compiling" in line)
        threading.Thread(target=keep_interrupting, daemon=True).start()
        result = next((line for line in process.stdout if line.startswith("result:")), "")
        answered.set()
    assert result.startswith("result: 0.0 Stopped without waiting")


def test_jupyters_stop_button():
    cells = [
        "from tests.support.interrupted import *\npile().record(3)\nworld = pile()",
        "world.record(1e5, every=100)",
        "print(world.time > 0, goes_on_like_a_twin(world))",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(
        notebook,
        timeout_func=lambda cell: 3 if cell.source == cells[1] else 900,
        interrupt_on_timeout=True,
        allow_errors=True,
        resources={"metadata": {"path": str(ROOT)}},
    ).execute()
    _, stopped, after = (cell.outputs for cell in notebook.cells)
    assert [output.ename for output in stopped if "ename" in output] == ["KeyboardInterrupt"]
    assert not [output for output in stopped if "Recording" in output.get("text", "")]
    assert after[0].text == "True True\n"
