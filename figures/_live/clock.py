"""How much real time a frame stands for, and whether the simulation keeps up with it."""

import math
import time

_MAX_ELAPSED = 0.25  # s; after a longer stall, the run resumes where it was
_AVERAGING_TIME = 1.0  # s


class Clock:
    def __init__(self) -> None:
        self._last_request = -math.inf
        self._unspent = 0.0  # s that have passed here, and that no browser has yet asked for
        self._was_stalled = False
        self.pace = 1.0  # the share of the time asked for that was simulated, lately

    def granted(self, elapsed: float) -> float:
        """The browser's clock is the steadier, but two views of one world must share the time."""
        now = time.perf_counter()
        self._unspent = min(self._unspent + now - self._last_request, _MAX_ELAPSED)
        self._last_request = now
        seconds = min(elapsed, self._unspent)
        self._unspent -= seconds
        return seconds

    def note(self, elapsed: float, lost: float) -> None:
        """Of the `elapsed` seconds of real time, `lost` were not simulated."""
        # One long wait is a cell or a compile. It takes two in a row to show a heavy scene.
        is_first_stall = elapsed > _MAX_ELAPSED and not self._was_stalled
        self._was_stalled = elapsed > _MAX_ELAPSED
        if elapsed > 0 and not is_first_stall:
            share = max(0.0, min(elapsed, _MAX_ELAPSED) - lost) / elapsed
            self.pace += (share - self.pace) * -math.expm1(-elapsed / _AVERAGING_TIME)
