"""The engine compiles as the book opens. A cell that gets there first shows its progress."""

import contextlib
import re
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.lab import ROOT, TIMEOUT, book_server

pytestmark = pytest.mark.slow

# It stays in its cell until the test has looked at the bar.
COLD_CELL = """
import os, pathlib, time
os.environ["PHYSICS_CACHE_DIR"] = {cache!r}
from physics import broadphase
pairs = broadphase.aabb_tree([(0, 0, 0)] * 2, [(1, 1, 1)] * 2)
while not pathlib.Path({seen!r}).exists():
    time.sleep(0.1)
print(pairs.tolist())
"""


def test_a_cell_that_has_to_wait_shows_progress_and_no_red_box(lab, tmp_path):
    lab.run(["pass"])
    source = COLD_CELL.format(cache=str(tmp_path / "cache"), seen=str(tmp_path / "seen"))
    lab.page.locator(".jp-CodeCell .cm-content").first.fill(source)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    bar, output = lab.page.locator(".jp-OutputArea progress"), lab.page.locator(".jp-OutputArea")
    expect(bar).to_have_attribute("value", re.compile("^[1-9]"), timeout=TIMEOUT * 1000)
    expect(output.first).to_contain_text("Compiling the engine")
    (tmp_path / "seen").touch()
    expect(output.first).to_have_text("[[0, 1]]", timeout=TIMEOUT * 1000)
    assert lab.page.locator("[data-mime-type$=stderr]").count() == 0


def precompilers():
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [process] * ("physics_book.precompile" in process.cmdline())
    return found


def test_opening_the_book_starts_to_compile_and_closing_it_stops_that(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSICS_CACHE_DIR", str(cache := tmp_path / "cache"))
    before = set(precompilers())
    with book_server(tmp_path):
        deadline = time.monotonic() + TIMEOUT
        while not any(cache.glob("*.kernel")) and time.monotonic() < deadline:
            time.sleep(0.1)
        (process,) = set(precompilers()) - before
        assert any(cache.glob("*.kernel"))
    assert not process.is_running()


def test_every_kernel_is_compiled_in_advance():
    """They are counted in the source, so this notices one whose module is not imported."""
    program = """
from physics._compile import backend
from physics_book import precompile
compile_kernel = backend.machine_code
backend.machine_code = lambda kernel: print(kernel.__name__) or compile_kernel(kernel)
precompile.main()
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    source = "".join(path.read_text("utf-8") for path in (ROOT / "physics").rglob("*.py"))
    assert sorted(done.stdout.split()) == sorted(re.findall(r"^@kernel\ndef (\w+)", source, re.M))
