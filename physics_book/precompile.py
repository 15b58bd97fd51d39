"""Compiles the whole engine into the cache, so that a reader's first simulation need not wait.

python -m physics_book.precompile
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


@contextmanager
def in_background() -> Iterator[None]:
    """Compile in another process until the block ends. A notebook that needs a core comes first."""
    # With -P, a file called physics.py in the current folder is not taken for the engine.
    command = [sys.executable, "-P", "-m", "physics_book.precompile"]
    nowhere = subprocess.DEVNULL
    with psutil.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        with suppress(psutil.Error):
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10)
        try:
            yield
        finally:
            with suppress(psutil.Error):
                process.kill()


def main() -> None:
    from physics import scenes, solvers
    from physics._compile.cache import prune
    from physics._compile.kernel import compile_all, compiling

    if compiling():
        for solver in solvers.Accurate(), solvers.Simple():  # First, all that the tour needs
            scenes.mixed_rain(solver=solver).record(seconds=1)
        compile_all()
        prune()


if __name__ == "__main__":
    main()
