import codecs
import csv
import inspect
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from physics_book import chapters, cli
from physics_book.exercises import catalogue
from tests.browser.lab import ROOT

pytestmark = pytest.mark.slow

IMPORTS = "from physics_book import check"
RIGHT = "def gap(a, r, b, s):\n    return (b - a).length() - r - s\ncheck('tour.gap', gap)"
WRONG = RIGHT.replace(" - r - s", "")
LOOP = "while True: pass"
FIVE = [name for name in catalogue() if name.startswith("quaternions.")][:5]


def solved(name):
    return f"from physics_book.exercises import find\ncheck({name!r}, find({name!r}).solution)"


def notebook(path, *sources, outputs=()):
    cells = [{"cell_type": "code", "source": s, "outputs": outputs} for s in [IMPORTS, *sources]]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "nbformat": 4}))
    return path


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def graded(*options):
    assert cli.main(["grade", "work", *options]) == 0
    with open("grades.csv", encoding="utf-8-sig", newline="") as file:
        return {(row["student"], row["exercise"]): row for row in csv.DictReader(file)}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_class_with_folders_loose_notebooks_and_litter(work, capsys):
    notebook(
        work / "Zoë O'Neil" / "week 1" / "a.ipynb", "import mine", "check('tour.gap', mine.gap)"
    )
    (work / "Zoë O'Neil" / "week 1" / "mine.py").write_text(RIGHT.rpartition("\n")[0])
    (work / "Zoë O'Neil" / "week 1" / "physics.py").write_text("raise ImportError")
    (work / "Zoë O'Neil" / "week 1" / "matplotlibrc").write_bytes(b"\xff")
    stored = [{"metadata": {"exercise": {"name": "tour.gap", "status": "passed"}}}]
    vandal = "open('=1+1.ipynb', 'w').close(); print('✓ Correct.')"
    notebook(work / "=1+1.ipynb", vandal, WRONG, outputs=stored)
    windows = notebook(work / "windows.IPYNB.json", RIGHT)
    windows.write_bytes(codecs.BOM_UTF8 + windows.read_bytes())
    notebook(work / "deleted.ipynb", "print('no check here')")
    (work / "cut off.ipynb").write_text('{"cells": [')
    (work / "archive only").mkdir()
    for litter in ".ipynb_checkpoints/a.ipynb", "__MACOSX/b.ipynb", "archive only/._c.ipynb":
        notebook(work / litter, RIGHT)
    (work / "notes.pdf").write_text("")
    before = contents(work)

    rows = graded("--jobs", "2")
    assert {
        student: (r["mark"], r["status"])
        for (student, name), r in rows.items()
        if name == "tour.gap"
    } == {
        "Zoë O'Neil": ("1", "passed"),
        "'=1+1": ("0", "failed"),
        "windows": ("1", "passed"),
        "deleted": ("0", "missing"),
        "cut off": ("0", "error"),
        "archive only": ("0", "missing"),
    }
    assert list(rows["windows", "tour.gap"]) == [
        "student",
        "exercise",
        "mark",
        "status",
        "notebook",
        "note",
    ]
    assert rows["'=1+1", "tour.gap"]["notebook"] == "'=1+1.ipynb"
    assert "Take off the radii" in rows["'=1+1", "tour.gap"]["note"]
    assert contents(work) == before
    printed = capsys.readouterr()
    assert "no sandbox" in printed.out
    assert "notes.pdf" in printed.err


def test_a_real_chapter_with_one_answer_written_in(work):
    chapter = chapters.read_notebook(ROOT / "chapters" / "A_conventions.ipynb")
    solution = catalogue()["conventions.from_unity"].solution
    (cell,) = (each for each in chapter["cells"] if '"conventions.from_unity"' in each["source"])
    cell["source"] = (
        f"{inspect.getsource(solution)}\ncheck('conventions.from_unity', {solution.__name__})"
    )
    (work / "ada.ipynb").write_text(json.dumps(chapter))
    statuses = {name: row["status"] for (_, name), row in graded().items()}
    assert statuses.pop("conventions.from_unity") == "passed"
    assert set(statuses.values()) == {"not attempted"}


def test_a_cell_that_stops_python_costs_only_its_own_exercise(work):
    faults = [
        "import ctypes; ctypes.string_at(0)",
        "while True:\n    try: print('x' * 10_000)\n    except BaseException: pass",
    ]
    cells = [f"{fault}\n{solved(name)}" for fault, name in zip(faults, FIVE[1:], strict=False)]
    notebook(work / "ada.ipynb", solved(FIVE[0]), *cells, solved(FIVE[3]))
    rows = graded("--cell-limit", "10")
    assert [(rows["ada", name]["status"], rows["ada", name]["note"]) for name in FIVE[:4]] == [
        ("passed", ""),
        ("error", "cell 3 crashed or ended Python"),
        ("timed out", "cell 4 ran for more than 10 s"),
        ("passed", ""),
    ]


def test_a_cell_that_hoards_memory_is_stopped(work):
    notebook(work / "ada.ipynb", f"hoard = b'x' * 800_000_000\n{LOOP}\n{RIGHT}")
    row = graded("--memory-limit", "0.6")["ada", "tour.gap"]
    assert (row["status"], row["note"]) == ("error", "cell 2 took more than 0.6 GB of memory")


def test_errors_magics_and_questions_stop_nothing(work):
    notebook(
        work / "ada.ipynb",
        "%matplotlib inline\n!echo hello\ninput()\nraise SystemExit\nimport absent\nready = 1",
        f"def broken(:\n{solved(FIVE[0])}",
        f"check({FIVE[1]!r}, misspelt)",
        f"%%capture\n{solved(FIVE[2])}",
        f"# check({FIVE[3]!r}, left_out)",
        f"if ready:\n    {solved(FIVE[4]).replace(chr(10), '; ')}",
        RIGHT,
    )
    rows = graded("--chapter", "quaternions")
    statuses = [rows["ada", name]["status"] for name in FIVE]
    assert statuses == ["error", "error", "passed", "missing", "passed"]
    assert rows["ada", FIVE[0]]["note"].startswith("cell 3: SyntaxError")
    assert "misspelt" in rows["ada", FIVE[1]]["note"]
    assert ("ada", "tour.gap") not in rows


def test_marks_earned_before_the_time_runs_out_are_kept(work):
    notebook(work / "ada.ipynb", RIGHT, LOOP, solved(FIVE[0]))
    rows = graded("--time-limit", "4")
    assert [rows["ada", name]["status"] for name in ("tour.gap", FIVE[0])] == [
        "passed",
        "timed out",
    ]


def test_compiling_is_not_on_the_students_time(work, monkeypatch):
    monkeypatch.delenv("PHYSICS_INTERPRET", raising=False)
    slow_compile = """
import time, numba.core.dispatcher as numba_side
from physics import broadphase
real, waits = numba_side.Dispatcher.compile, [5]
def slowly(*arguments):
    time.sleep(waits.pop() if waits else 0)
    return real(*arguments)
numba_side.Dispatcher.compile = slowly
broadphase.all_pairs([(0, 0, 0)] * 2, [(1, 1, 1)] * 2)
"""
    notebook(work / "ada.ipynb", slow_compile, f"if not waits: exec({RIGHT!r})\n# check('tour.gap'")
    assert graded("--time-limit", "4", "--cell-limit", "4")["ada", "tour.gap"]["status"] == "passed"


def starts_a_daemon(record):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(300)']"
    return f"""
import os, pathlib, subprocess, sys
daemon = subprocess.Popen({sleeper}, start_new_session=True)
pathlib.Path({str(record)!r}).write_text(f'{{os.getpid()}} {{daemon.pid}}')
"""


def survivors(record):
    return [pid for pid in map(int, record.read_text().split()) if psutil.pid_exists(pid)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_no_process_outlives_a_notebook_that_dies(work, tmp_path):
    notebook(work / "ada.ipynb", f"{starts_a_daemon(tmp_path / 'pids')}\nos._exit(1)", RIGHT)
    assert graded()["ada", "tour.gap"]["status"] == "passed"
    assert survivors(tmp_path / "pids") == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_the_grader(work, tmp_path, ending):
    record = tmp_path / "pids"
    notebook(work / "ada.ipynb", starts_a_daemon(record), LOOP, RIGHT)
    # A test run that was started in the background would pass on its deafness to SIGINT.
    command = "import signal; signal.signal(2, signal.default_int_handler); import physics_book.cli"
    command += "; raise SystemExit(physics_book.cli.main(['grade', 'work']))"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    deadline = time.monotonic() + 120
    with subprocess.Popen([sys.executable, "-c", command], env=environment) as grader:
        while not (record.exists() and record.read_text()) and time.monotonic() < deadline:
            assert grader.poll() is None
            time.sleep(0.1)
        grader.send_signal(getattr(signal, ending))
    while survivors(record) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert survivors(record) == []
    assert grader.returncode == {"SIGINT": 130, "SIGKILL": -9}[ending]
    assert not (tmp_path / "grades.csv").exists()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["work", "--out", "mine.csv"], "--force"),
        (["work", "--out", "work/ada.ipynb", "--force"], ".csv"),
        (["work", "--chapter", "02"], "quaternions"),
        (["work", "--cell-limit", "0"], "--cell-limit"),
        (["work", "--jobs", "0"], "--jobs"),
        (["work", "--memory-limit", "0.001"], "--memory-limit"),
        (["work/ada.ipynb"], "not a folder"),
        (["empty"], "no notebook"),
    ],
)
def test_bad_options_are_named_and_change_nothing(work, tmp_path, capsys, options, named):
    notebook(work / "ada.ipynb", RIGHT)
    (tmp_path / "empty").mkdir()
    (tmp_path / "mine.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(SystemExit) as stopped:
        sys.exit(cli.main(["grade", *options]))
    assert stopped.value.code != 0
    assert named in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_the_help_warns_that_it_runs_the_code(capsys):
    with pytest.raises(SystemExit):
        cli.main(["grade", "--help"])
    assert "with your rights, and is no sandbox" in " ".join(capsys.readouterr().out.split())
