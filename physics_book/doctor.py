"""`physics-book doctor`: what is wrong with the set-up, and how to fix it.

It must run when things are broken. So it imports only the standard library at the top, and tries
all else in a fresh Python, where a crash fails only one check.
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import tomllib
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from physics_book import chapters

if TYPE_CHECKING:
    from packaging.requirements import Requirement

_ROOT = Path(__file__).resolve().parents[1]  # the folder that holds our three packages
_MIN_PYTHON = (3, 11)
_PROBE_TIMEOUT = 300  # seconds for one probe
_WIDGET_EXTENSIONS = {
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
    "anywidget": "anywidget",
}
_REINSTALL = "Install the book again from its wheel or its repository, in a new environment."


class Problem(NamedTuple):
    what: str
    fix: str


class ProbeError(Exception):
    """A trial in a fresh Python failed. The message is the last line that it printed."""


def examine(folder: Path) -> bool:
    """Print the result of each check, and return whether all of them passed."""
    print(f"Python {sys.version.split()[0]} at {sys.executable}\nThe book is in {_ROOT}")
    print(f"Your chapters {'are in' if folder.is_dir() else 'will be copied to'} {folder}\n")
    count = 0
    for title, check in CHECKS.items():
        try:
            problems = list(check(folder))
        except Exception as error:
            fix = f"Fix any problem above first. If this one remains: {_REINSTALL}"
            problems = [Problem(f"It could not be checked: {error}", fix)]
        print(f"{'PROBLEM' if problems else 'ok':8} {title}", flush=True)
        for what, fix in problems:
            print(textwrap.indent(what, " " * 9), textwrap.indent(fix, " " * 11), sep="\n")
        count += len(problems)
    print(f"\nProblems to fix: {count}" if count else "\nNo problems were found.")
    return not count


def _probe(code: str, *, folder: Path | None = None, python: str = sys.executable) -> Any:
    """The `result` that the code leaves. As in a notebook, files in `folder` can be imported."""
    script = f"{textwrap.dedent(code)}\nimport json; print(); print(json.dumps(result))"
    with tempfile.TemporaryDirectory() as empty:
        try:
            done = subprocess.run(
                [python, "-B", "-c", script],
                cwd=folder or empty,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_PROBE_TIMEOUT,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise ProbeError(f"{python} did not answer ({type(error).__name__})") from None
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        raise ProbeError(lines[-1] if lines else f"Python ended with status {done.returncode}")
    return json.loads(done.stdout.splitlines()[-1])


def _run(arguments: str) -> str:
    return f'Run: "{sys.executable}" -m {arguments}'


def _python(_: Path) -> Iterator[Problem]:
    fix = "Make a new environment with a 64-bit Python {}.{} or newer.".format(*_MIN_PYTHON)
    if sys.version_info < _MIN_PYTHON:
        yield Problem("This Python is too old.", fix)
    if sys.maxsize < 2**32:
        yield Problem("This Python is 32-bit, and numba has no build for that.", fix)


def _declared() -> list[str]:
    """A checkout's own list is newer than the one that was recorded when it was installed."""
    if chapters.in_checkout():
        project = tomllib.loads((_ROOT / "pyproject.toml").read_text(encoding="utf-8"))
        return list(project["project"]["dependencies"])
    return [each for each in metadata.requires("physics-book") or [] if "extra ==" not in each]


def _required() -> list["Requirement"]:
    """The dependencies that apply to this machine. Raises ImportError if packaging is missing."""
    from packaging.requirements import Requirement

    declared = map(Requirement, _declared())
    return [each for each in declared if each.marker is None or each.marker.evaluate()]


def _dependencies(_: Path) -> Iterator[Problem]:
    try:
        required = _required()
    except ImportError:
        yield Problem(
            "packaging is missing, so no version is known.", _run("pip install packaging")
        )
        return
    modules = {}
    for wanted in required:
        wanted.marker = None  # It has been checked, and would only lengthen the messages.
        fix = _run(f'pip install "{wanted}"')
        try:
            version = metadata.version(wanted.name)
        except metadata.PackageNotFoundError:
            yield Problem(f"{wanted.name} is not installed.", fix)
            continue
        if wanted.specifier.contains(version, prereleases=True):
            modules["PIL" if wanted.name == "pillow" else wanted.name] = wanted
        else:
            yield Problem(f"{wanted.name} is {version}, and the book needs {wanted}.", fix)
    failures = _probe(f"""
        result = {{}}
        for name in {list(modules)}:
            try:
                __import__(name)
            except Exception as error:
                result[name] = repr(error)
    """)
    for name, error in failures.items():
        fix = _run(f'pip install --force-reinstall "{modules[name]}"')
        yield Problem(f"{name} is installed, but cannot be imported: {error}", fix)


def _compiler(_: Path) -> Iterator[Problem]:
    for name in "PHYSICS_INTERPRET", "NUMBA_DISABLE_JIT":
        if os.environ.get(name, "0") not in ("", "0"):
            yield Problem(f"{name} is set, so the engine is not compiled.", f"Unset {name}.")
    try:
        _probe("import numba; result = numba.njit(lambda x: x + 1)(1)")
    except ProbeError as error:
        workaround = "Until then, PHYSICS_INTERPRET=1 runs the engine slowly without it."
        yield Problem(f"numba cannot compile: {error}", f"{_numba_fix()}\n{workaround}")


def _numba_fix() -> str:
    try:
        versions = [each.specifier for each in _required() if each.name == "numba"]
    except ImportError:
        return _REINSTALL
    if not versions:
        return "On an Intel Mac, numba needs Python 3.13 or earlier. Use that in a new environment."
    return _run(f'pip install --force-reinstall "numba{versions[0]}"')


def _names(folder: Path) -> Iterator[Problem]:
    ours = ["physics", "figures", "physics_book"]
    providers = metadata.packages_distributions()
    for name in ours:
        for other_package in sorted(set(providers.get(name, [])) - {"physics-book"}):
            yield Problem(
                f"The package {other_package} is not ours, and also has a module called {name}.",
                f"{_run(f'pip uninstall {other_package}')}\n"
                "Then install the book again, as the two may have shared files.",
            )
    code = f"""
        from importlib.util import find_spec
        specs = {{name: find_spec(name) for name in {ours}}}
        result = {{
            name: spec and (spec.origin or spec.submodule_search_locations[0])
            for name, spec in specs.items()
        }}
    """
    for name, origin in _probe(code, folder=folder if folder.is_dir() else None).items():
        if origin is None:
            yield Problem(f"A notebook would not find {name}.", _REINSTALL)
        elif (found := Path(origin).resolve()) != _ROOT / name / "__init__.py":
            found = found.parent if found.name == "__init__.py" else found
            yield Problem(
                f"In a notebook, {found} hides the book's {name}.",
                "Rename it, or take its folder out of PYTHONPATH.",
            )


def _cache(_: Path) -> Iterator[Problem]:
    fix = "Set PHYSICS_CACHE_DIR to a folder of your own with some free space."
    place = _probe("""
        from physics._compile.cache import folder
        try:
            result = str(folder())
        except OSError:
            result = None
    """)
    if place is None:
        yield Problem("You have no home folder to keep it in, so each start compiles.", fix)
        return
    root = Path(place)
    try:
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=root, buffering=0) as file:
            file.write(b"room")
    except OSError as error:
        yield Problem(
            f"{root} cannot be written ({error.strerror}), so each start may compile the engine.",
            fix,
        )


def _kernel(_: Path) -> Iterator[Problem]:
    place, python = _probe("""
        from jupyter_client import KernelManager
        kernel = KernelManager(kernel_name="python3")
        result = kernel.kernel_spec.resource_dir, kernel.format_kernel_cmd()[0]
    """)
    fix = f"Delete or rename {place}, and start the book again."
    if Path(place).is_relative_to(sys.prefix):
        fix = _run("ipykernel install --sys-prefix")
    try:
        prefix = _probe("import sys; result = sys.prefix", python=python)
    except ProbeError as error:
        yield Problem(f"The chapters' kernel, python3, cannot start: {error}", fix)
        return
    if Path(prefix).resolve() != Path(sys.prefix).resolve():
        yield Problem(f"The chapters' kernel, python3, runs another Python: {python}", fix)


def _widgets(_: Path) -> Iterator[Problem]:
    places, disabled = _probe("""
        from jupyter_core.paths import jupyter_path
        from jupyterlab_server.config import get_static_page_config
        result = jupyter_path("labextensions"), get_static_page_config().get("disabledExtensions")
    """)
    for name, package in _WIDGET_EXTENSIONS.items():
        own = Path(sys.prefix, "share", "jupyter", "labextensions", name, "package.json")
        files = (Path(place, name, "package.json") for place in places)
        used = next(filter(Path.is_file, files), None)
        if used is None:
            fix = _run(f"pip install --force-reinstall --no-deps {package}")
            yield Problem(f"JupyterLab lacks the extension {name}, so widgets will not show.", fix)
        elif own.is_file() and used.read_bytes() != own.read_bytes():
            what = (
                f"Another version of the extension {name} hides the one that came with {package}."
            )
            yield Problem(what, f"Delete or move {used.parent}.")
        if disabled and name in disabled and (isinstance(disabled, list) or disabled[name]):
            fix = _run(f"jupyter labextension enable {name}")
            yield Problem(f"The extension {name} is switched off, so widgets will not show.", fix)


def _chapters(folder: Path) -> Iterator[Problem]:
    source = chapters.source_folder()
    if not any(source.glob("*.ipynb")):
        yield Problem(f"The book has no chapters in {source}.", _REINSTALL)
    if outdated := chapters.find_outdated(source, folder):
        yield Problem("\n".join(map(str, outdated)), chapters.how_to_update(folder))


CHECKS: dict[str, Callable[[Path], Iterator[Problem]]] = {
    "Python": _python,
    "Dependencies": _dependencies,
    "The compiler, numba": _compiler,
    "The names physics and figures": _names,
    "The cache of compiled code": _cache,
    "Jupyter's kernel": _kernel,
    "Widget extensions": _widgets,
    "Your chapters": _chapters,
}
