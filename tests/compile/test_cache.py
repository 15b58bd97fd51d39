"""The disk cache is used when it is right, and never when it is stale.

Each test runs small kernels in new processes, on its own copy of the package and of the cache.
"""

import os
import random
import shutil
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import physics
from physics._compile import cache

pytestmark = pytest.mark.slow

pytest.importorskip("numba")

NOTE = "physics: compiling"
BOTH = "first(2.0) * second(2.0)"
LAWS = """
from physics._compile import formula
from physics.maths.vector import Vec3
from physics.mechanics.impulse import collision_impulse

GAIN = 1.0

@formula
def blow(speed: float) -> float:
    return GAIN * collision_impulse(-Vec3(speed, 0.0, 0.0).length(), 1.0, 0.5)
"""
LOOPS = """
from laws import blow
from physics._compile import kernel

@kernel
def first(speed: float) -> float:
    return blow(speed)

@kernel
def second(speed: float) -> float:
    return -blow(speed)
"""


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.launcher = []

    def run(self, before="", shown="first(2.0)", **settings):
        """The value shown, and what was said on the way to it."""
        program = f"import laws\nfrom loops import *\n{before}\nprint({shown})"
        settings = {"PHYSICS_CACHE_DIR": str(self.cache), "PHYSICS_INTERPRET": "0"} | settings
        result = subprocess.run(
            [*self.launcher, sys.executable, "-B", "-c", program],
            cwd=self.folder,
            env={**os.environ, **settings, "PYTHONPATH": str(self.folder)},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return float(result.stdout), result.stderr

    def edit(self, name, old, new):
        """Keeps the file's time, so that only its text can give the edit away."""
        path = self.folder / name
        text, status = path.read_text(encoding="utf-8"), path.stat()
        assert text.count(old) == 1
        path.write_text(text.replace(old, new), encoding="utf-8")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def machine_code(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*.kernel")}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cold") / "Élodie’s physics 物理")
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(physics.__file__).parent, project.folder / "physics", ignore=skipped)
    (project.folder / "laws.py").write_text(LAWS)
    (project.folder / "loops.py").write_text(LOOPS)
    return project, project.run(shown=BOTH)


@pytest.fixture
def warm(first_run, tmp_path):
    """The project as its first run left it, moved to another folder."""
    project, _ = first_run
    return Project(shutil.copytree(project.folder, tmp_path / project.folder.name))


def test_the_note_appears_once_and_not_on_a_warm_start(first_run, warm):
    value, said = first_run[1]
    assert (value, said.count(NOTE), said.count("\n")) == (-9, 1, 1)
    assert {path.relative_to(warm.folder).parts[0] for path in warm.machine_code()} == {"cache"}
    assert warm.run() == (3, "")


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("physics/mechanics/impulse.py", "-(1 + restitution)", "-(1 - restitution)", 1),
        (
            "physics/maths/vector.py",
            "return self.x * x + self.y",
            "return 4 * self.x * x + self.y",
            6,
        ),
        ("laws.py", "GAIN = 1.0", "GAIN = 2.0", 6),
    ],
    ids=["formula", "method", "constant"],
)
def test_an_edit_in_another_file_never_runs_stale_code(warm, name, old, new, expected):
    warm.edit(name, old, new)
    assert warm.run()[0] == expected


def test_an_edit_that_a_kernel_does_not_use_costs_no_compile(warm):
    warm.edit("physics/mechanics/impulse.py", "max(first, second)", "min(first, second)")
    assert warm.run() == (3, "")


@pytest.mark.parametrize(
    "patch",
    ["laws.GAIN = 2.0", "from physics.mechanics.impulse import *\nlaws.collision_impulse = twice"],
    ids=["constant", "formula"],
)
def test_a_patch_before_first_use_takes_effect_and_does_not_outlive_its_process(warm, patch):
    twice = "@laws.formula\ndef twice(u, mass, e): return -3 * u"
    assert warm.run(f"{twice}\n{patch}")[0] == 6
    assert warm.run() == (3, "")


@pytest.mark.parametrize(
    "change",
    ["laws.GAIN = 5.0", "laws.blow.__code__ = (lambda speed: 15.0).__code__"],
    ids=["constant", "formula"],
)
def test_a_change_after_compiling_warns_and_stays_out_of_the_cache(warm, change):
    shutil.rmtree(warm.cache)
    _, said = warm.run(f"first(2.0)\n{change}", "second(2.0)")
    assert "RuntimeWarning" in said
    assert "Restart" in said
    assert not [path for path in warm.machine_code() if "second" in path.name]
    assert warm.run(change, "second(2.0)")[0] == -15


def test_reloading_a_module_after_compiling_warns(warm):
    _, said = warm.run("first(2.0)\nimport importlib\nimportlib.reload(laws)")
    assert "RuntimeWarning" in said


def test_a_cache_folder_that_cannot_be_made_only_costs_a_compile(warm):
    """A file is in the way, which stops even an administrator."""
    before, warm.cache = warm.machine_code(), warm.folder / "laws.py" / "cache"
    value, said = warm.run(shown=BOTH)
    assert (value, said.count(NOTE), said.count("Set PHYSICS_CACHE_DIR")) == (-9, 1, 1)
    assert warm.machine_code() == before


def test_a_user_with_no_home_folder_only_pays_a_compile(warm):
    homeless = "import os\nos.path.expanduser = lambda path: path"
    value, said = warm.run(homeless, PHYSICS_CACHE_DIR="", XDG_CACHE_HOME="")
    if sys.platform != "win32":
        assert "no home folder" in said
    assert value == 3
    assert not (warm.folder / "~").exists()


@pytest.mark.skipif(os.name != "posix", reason="folders have no write permission to take away")
def test_a_read_only_install_uses_its_read_only_cache_and_compiles_the_rest(warm):
    next(warm.cache.glob("second-*")).unlink()
    if os.geteuid() == 0:  # Permissions do not bind an administrator who keeps the privilege.
        if shutil.which("setpriv") is None:
            pytest.skip("this user can write to a read-only folder")
        warm.launcher = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    paths = [warm.folder, *warm.folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        assert warm.run() == (3, "")
        value, said = warm.run(shown=BOTH)
        assert (value, said.count(NOTE), said.count("Permission denied")) == (-9, 1, 1)
        assert {warm.folder, *warm.folder.rglob("*")} == set(paths)
    finally:
        for path in paths:
            path.chmod(0o755)


def test_processes_that_compile_at_once_leave_one_good_cache(warm):
    shutil.rmtree(warm.cache)
    together = """
import os, time, physics._compile.backend
open(f"ready-{os.getpid()}", "w").close()
deadline = time.monotonic() + 120
while sum(name.startswith("ready-") for name in os.listdir()) < 3 and time.monotonic() < deadline:
    time.sleep(0.01)
"""
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: warm.run(together, BOTH), range(3)))
    assert [value for value, _ in results] == [-9] * 3
    assert not any("cannot be kept" in said for _, said in results)
    assert len(list(warm.cache.iterdir())) == 2
    assert warm.run(shown=BOTH) == (-9, "")


def with_another_constant(code):
    """Still good machine code, which would give a wrong answer: the kernel's 1.5 becomes 1.75."""
    for sign in 1, -1:
        old, new = struct.pack("d", 1.5 * sign), struct.pack("d", 1.75 * sign)
        code = code.replace(old, new)
    return code


@pytest.mark.parametrize(
    "damages",
    [
        (lambda code: b"", lambda code: code[: len(code) // 2]),
        (lambda code: random.Random(0).randbytes(len(code)), with_another_constant),
    ],
    ids=["empty and truncated", "garbage and altered"],
)
def test_a_damaged_cache_is_rebuilt(warm, damages):
    for (path, code), damage in zip(sorted(warm.machine_code().items()), damages, strict=True):
        assert damage(code) != code
        path.write_bytes(damage(code))
    value, said = warm.run(shown=BOTH)
    assert (value, said.count(NOTE), said.count("\n")) == (-9, 1, 1)
    assert warm.run(shown=BOTH) == (-9, "")


def test_no_flipped_bit_and_no_other_kernels_file_is_loaded(warm, monkeypatch):
    monkeypatch.setenv("PHYSICS_CACHE_DIR", str(warm.cache))
    (path, code), (_, other) = warm.machine_code().items()
    assert cache.load(path.name)
    for place in [0, len(code) - 1, *random.Random(0).sample(range(len(code)), 200)]:
        flipped = bytearray(code)
        flipped[place] ^= 1 << place % 8
        path.write_bytes(flipped)
        assert cache.load(path.name) is None
    path.write_bytes(other)
    assert cache.load(path.name) is None


def test_code_for_another_processor_is_not_used(warm):
    value, said = warm.run(NUMBA_CPU_NAME="generic")
    assert (value, said.count(NOTE)) == (3, 1)
    assert len(list(warm.cache.glob("first-*"))) == 2


def test_files_that_nobody_uses_are_pruned_and_no_others(warm):
    long_ago, (second,) = time.time() - 31 * 24 * 3600, warm.cache.glob("second-*")
    unused = [f"gone-{'0' * 20}.kernel", f".draft-{'0' * 16}"]
    recent, strangers = f"other-{'1' * 20}.kernel", ["notes.txt", "linux.kernel"]
    for name in *unused, *strangers:
        (warm.cache / name).write_text("")
    for path in warm.cache.iterdir():
        os.utime(path, (long_ago, long_ago))
    (warm.cache / recent).write_text("")
    second.unlink()
    before = {path.name for path in warm.cache.iterdir()}
    assert warm.run(shown=BOTH)[0] == -9  # It uses the old first kernel, and compiles the second.
    assert {path.name for path in warm.cache.iterdir()} == before - {*unused} | {second.name}
