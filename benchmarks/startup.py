"""Seconds from starting Python to the end of 2 s of a scene, cold and warm."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.report import print_table

PROGRAM = "import physics; physics.scenes.{scene}.record(seconds=2)"


def seconds_to_run(cache: str, scene: str = "mixed_rain()") -> float:
    environment = {**os.environ, "PHYSICS_CACHE_DIR": cache}
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", PROGRAM.format(scene=scene)],
        env=environment,
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold = seconds_to_run(cache)
        warm = statistics.median(seconds_to_run(cache) for _ in range(5))
        general = seconds_to_run(cache, "mesh_bowl(count=6)")
    times = {"First compile": cold, "Then the first general shape": general, "Warm start": warm}
    print_table(["", "Time"], ([name, f"{seconds:.1f} s"] for name, seconds in times.items()))


if __name__ == "__main__":
    main()
