"""Each check is shown a real fault, in folders that the test makes."""

import json
import os
import subprocess
import sys
import venv

import pytest

from physics_book import chapters, cli, doctor
from tests.browser.lab import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """A folder early on the path, here and in each fresh Python, and Jupyter's own folders."""
    (tmp_path / "site").mkdir()
    (tmp_path / "mine").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), str(ROOT)]))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "PHYSICS_CACHE_DIR":
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("PHYSICS_INTERPRET", raising=False)
    return tmp_path / "site"


@pytest.fixture
def found(tmp_path):
    return lambda check: "\n".join(map(" ".join, check(tmp_path / "mine")))


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def install(site, name, version, module=""):
    folder = site / f"{name}-{version}.dist-info"
    write(folder / "METADATA", f"Name: {name}\nVersion: {version}\n")
    write(folder / "top_level.txt", module)


def test_a_sound_set_up_passes(tmp_path, capsys):
    assert doctor.examine(tmp_path / "mine"), capsys.readouterr().out
    assert list((tmp_path / "mine").iterdir()) == []


def test_it_runs_to_the_end_with_no_dependency_at_all(tmp_path):
    command = [sys.executable, "-m", "physics_book"]
    venv.create(tmp_path / "bare")
    (command[0],) = [*tmp_path.glob("bare/bin/python"), *tmp_path.glob("bare/Scripts/python.exe")]
    done = subprocess.run([*command, "doctor"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert all(title in done.stdout for title in doctor.CHECKS)
    assert "pip install" in done.stdout
    done = subprocess.run([*command, "vectors"], cwd=tmp_path, capture_output=True, text=True)
    assert "physics-book doctor" in done.stderr


@pytest.mark.parametrize(
    ("name", "value", "named"), [("version_info", (3, 10), "too old"), ("maxsize", 2**31, "32-bit")]
)
def test_an_unfit_python(found, monkeypatch, name, value, named):
    with monkeypatch.context() as patch:
        patch.setattr(sys, name, value)
        problems = found(doctor._python)
    assert named in problems


def test_dependencies_that_are_absent_old_or_broken(found, site, monkeypatch):
    monkeypatch.setattr(doctor, "_declared", lambda: ["sympy>=1.13", "tqdm", "not-here>=1"])
    install(site, "sympy", "1.5")
    write(site / "tqdm.py", "raise OSError('bad library')")
    problems = found(doctor._dependencies)
    assert "sympy is 1.5" in problems
    assert 'pip install "sympy>=1.13"' in problems
    assert "not-here is not installed" in problems
    assert "tqdm is installed, but cannot be imported: OSError('bad library')" in problems


def test_a_dependency_for_another_machine_is_not_missed(found, site, monkeypatch):
    declared = ["numba>=0.62; sys_platform == 'other'", "not-here>=1; python_version >= '3'"]
    monkeypatch.setattr(doctor, "_declared", lambda: declared)
    problems = found(doctor._dependencies)
    assert 'pip install "not-here>=1"' in problems
    assert "numba" not in problems
    write(site / "numba.py", "raise ImportError")
    assert "Python 3.13 or earlier" in found(doctor._compiler)


def test_a_compiler_that_crashes_or_is_switched_off(found, site, monkeypatch):
    write(site / "numba.py", "import os; os._exit(9)")
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    problems = found(doctor._compiler)
    assert "numba cannot compile: Python ended with status 9" in problems
    assert "Unset NUMBA_DISABLE_JIT" in problems


def test_a_strangers_package(found, site):
    install(site, "other_physics", "2.0", module="physics")
    assert "pip uninstall other_physics" in found(doctor._names)


@pytest.mark.parametrize("file", ["mine/physics.py", "mine/figures/__init__.py", "site/figures.py"])
def test_a_file_that_hides_ours(found, tmp_path, file):
    write(tmp_path / file, "raise SystemExit('never run')")
    assert f"{tmp_path / file.removesuffix('/__init__.py')} hides" in found(doctor._names)


def test_a_folder_of_pictures_hides_nothing(found, tmp_path):
    write(tmp_path / "mine" / "figures" / "plot.png")
    assert found(doctor._names) == ""


def test_a_cache_that_cannot_be_written(found, tmp_path):
    write(tmp_path / "PHYSICS_CACHE_DIR")  # a file in the way stops even root
    assert "Set PHYSICS_CACHE_DIR" in found(doctor._cache)


@pytest.mark.parametrize("exists", [True, False])
def test_a_kernel_of_another_python(found, tmp_path, exists):
    venv.create(tmp_path / "other")
    (python,) = [*tmp_path.glob("other/bin/python"), *tmp_path.glob("other/Scripts/python.exe")]
    if not exists:
        python.unlink()
    place = tmp_path / "jupyter" / "kernels" / "python3"
    write(place / "kernel.json", {"argv": [str(python)], "display_name": "Python 3"})
    problems = found(doctor._kernel)
    assert ("runs another Python" if exists else "cannot start") in problems
    assert f"Delete or rename {place}" in problems


def test_widget_extensions_that_are_stale_or_off(found, tmp_path):
    write(tmp_path / "jupyter/labextensions/anywidget/package.json", {"version": "0.1.0"})
    off = {"disabledExtensions": {"@jupyter-widgets/jupyterlab-manager": True}}
    write(tmp_path / "JUPYTER_CONFIG_DIR/labconfig/page_config.json", off)
    problems = found(doctor._widgets)
    assert "Another version of the extension anywidget" in problems
    assert "labextension enable @jupyter-widgets/jupyterlab-manager" in problems


def test_a_missing_widget_extension(found, monkeypatch):
    monkeypatch.setitem(doctor._WIDGET_EXTENSIONS, "absent", "its_package")
    assert "lacks the extension absent" in found(doctor._widgets)


def test_outdated_chapters(found, tmp_path):
    old = {"cells": [], "metadata": {"physics_book": {"format": 1, "edition": "0" * 16}}}
    write(tmp_path / "mine" / "00_tour.ipynb", old)
    assert "00_tour.ipynb has a newer version" in found(doctor._chapters)


def test_it_examines_the_folder_that_the_book_opens(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "CHECKS", {"Folder": lambda folder: [(str(folder), "the fix")]})
    assert cli.main(["doctor"]) == 1
    printed = capsys.readouterr().out
    assert printed.count(str(ROOT / "my-chapters")) == 2
    assert "Problems to fix: 1" in printed


def test_an_install_without_chapters(found, site, monkeypatch):
    monkeypatch.setattr(chapters, "source_folder", lambda: site)
    assert "no chapters" in found(doctor._chapters)
