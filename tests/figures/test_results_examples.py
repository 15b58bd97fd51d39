"""The examples of docs/results.md, each run as a script."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
EXPORT, SWEEP = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "results.md").read_text("utf-8"), re.DOTALL
)


def printed_by(script, folder):
    (folder / "example.py").write_text(script, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "example.py"]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def test_the_exports(tmp_path):
    printed_by(EXPORT, tmp_path)
    assert {path.suffix for path in tmp_path.glob("drop.*")} == {".csv", ".gif", ".html"}


def test_the_sweep_finds_e_squared_times_the_height_with_the_bits_of_one_process(tmp_path):
    same_bits = """
    for world, run in zip(worlds, runs):
        assert world.record(1.5).positions.tobytes() == run.positions.tobytes()
"""
    heights = re.findall(r"rises to (\S+) m", printed_by(SWEEP + same_bits, tmp_path))
    assert [*map(float, heights)] == pytest.approx([2 * e**2 for e in (0.2, 0.4, 0.6, 0.8)])
