"""A bar appears for long work that somebody is watching, and for no other."""

import io
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr

import pytest
from jupyter_client.manager import run_kernel

import figures
from physics import Sphere, World
from physics._support import progress as _progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(work, stream=Terminal):
    with redirect_stderr(stream()) as screen:
        work()
    return screen.getvalue()


@pytest.fixture
def world(monkeypatch):
    """Each look at the clock takes a tenth of a second."""
    world = World()
    world.add(Sphere(radius=1))
    world.record(0.1)
    monkeypatch.setattr(_progress, "monotonic", itertools.count(0, 0.1).__next__)
    monkeypatch.setattr(_progress, "_last_compile", -100)
    return world


def test_only_long_work_shows_a_bar_and_it_counts_every_step(world):
    assert shown(lambda: world.record(0.2)) == ""
    last = shown(lambda: world.record(1, every=20)).split("\r")[-1]
    assert last.startswith("Recording: 100%")
    assert "60/60" in last


@pytest.mark.parametrize(("name", "options"), [("a.csv", {}), ("a.gif", {"width": 100})])
def test_exports_show_a_bar(world, tmp_path, name, options):
    run = world.record(1.2, every=3)
    assert "25/25" in shown(lambda: figures.export(run, tmp_path / name, **options))


def test_a_log_and_a_worker_get_none(world, monkeypatch):
    assert shown(lambda: world.record(1), io.StringIO) == ""
    with ThreadPoolExecutor(1) as pool:
        assert shown(lambda: pool.submit(world.record, 1).result()) == ""
    monkeypatch.setattr("multiprocessing.parent_process", object)
    assert shown(lambda: world.record(1)) == ""


def test_a_compile_does_not_count(world):
    def work(compiles):
        with _progress.Progress("Work", 5, "step") as progress:
            for _ in range(50):
                _progress.monotonic()
            if compiles:
                _progress.note_compile()
            for _ in range(5):
                progress.tick()

    assert "5/5" in shown(lambda: work(compiles=False))
    assert shown(lambda: work(compiles=True)) == ""


def test_a_cell_shows_a_bar_but_not_a_slider_nor_a_batch_run():
    set_up = """
import ipywidgets, physics
physics._support.progress.DELAY = 0
def work(*_):
    print(len(physics.World().record(1).times))
slider = ipywidgets.IntSlider()
slider.observe(work, "value")
print(slider.model_id)
"""
    with run_kernel() as kernel:

        def printed(request):
            text = ""
            while True:
                message = kernel.get_iopub_msg(timeout=900)
                if message["parent_header"].get("msg_id") == request:
                    text += message["content"].get("text", "")
                    if message["content"].get("execution_state") == "idle":
                        return text

        slider = printed(kernel.execute(set_up)).strip()
        assert "60/60" in printed(kernel.execute("work()", allow_stdin=True))
        assert printed(kernel.execute("work()", allow_stdin=False)) == "61\n"
        data = {"method": "update", "state": {"value": 3}, "buffer_paths": []}
        move = kernel.session.msg("comm_msg", {"comm_id": slider, "data": data})
        kernel.shell_channel.send(move)
        assert printed(move["header"]["msg_id"]) == "61\n"
