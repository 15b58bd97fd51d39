"""Runs a command, then kills every process that descends from it.

    python -m physics_book.grading.supervisor BYTES COMMAND...

It does so when the command exits, when it and its descendants use more than BYTES of memory, or
when standard input closes. Standard input closes even if the grader is killed.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading

import psutil

OUT_OF_MEMORY = 3  # the exit status
_SET_CHILD_SUBREAPER = 36  # from linux/prctl.h
_POLL_INTERVAL = 0.1  # seconds


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0


def _kill_all(descendants: set[psutil.Process]) -> None:
    """Repeats until none is left, since a process may start another as it is killed."""
    while descendants:
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                process.kill()
        gone, _ = psutil.wait_procs(descendants, timeout=5)
        descendants = set(psutil.Process().children(recursive=True)) if gone else set()


def main(max_memory: float, command: list[str]) -> int:
    if sys.platform == "linux":  # Adopt orphaned processes, so that daemons are killed too.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    stdin_watcher = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    stdin_watcher.start()
    worker = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    descendants: set[psutil.Process] = set()
    try:
        while True:
            finished = worker.poll() is not None or not stdin_watcher.is_alive()
            descendants = {each for each in descendants if each.is_running()}
            descendants.update(psutil.Process().children(recursive=True))
            if finished:
                return 0
            if sum(map(_memory, descendants)) > max_memory:
                return OUT_OF_MEMORY
            stdin_watcher.join(_POLL_INTERVAL)
    finally:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(worker.pid, signal.SIGKILL)
        _kill_all(descendants)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), sys.argv[2:]))
