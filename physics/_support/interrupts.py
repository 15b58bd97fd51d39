"""Holding Ctrl-C back until a step is over, since half a step is no state for a world."""

# signal's own wrappers convert to and from enums, which takes longer than a small kernel.
import _signal  # type: ignore[import-not-found]
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Self

# s. Sooner than this a second interrupt is a double click, or one key passed on by two programs.
GRACE_PERIOD = 1.0

_WAITING = "physics: finishing this step. Interrupt again to stop part-way through it."
_FORCED = (
    "Stopped without waiting for the end of the step, so the world may be part-way through it. "
    "Build the world again, or go on from a copy."
)


class HeldInterrupts:
    """Within ``with HeldInterrupts() as held``, an interrupt waits for ``release`` or the end.

    If the wait outlasts GRACE_PERIOD, a note says so and a further interrupt acts at once.
    """

    waiting: threading.Timer | None = None
    _usual: Callable[[int, FrameType | None], Any] | None = None
    _overdue = False

    def __enter__(self) -> Self:
        usual = _signal.getsignal(_signal.SIGINT)
        # A step within a step, as when a reader's force predicts, leaves this to the outer one.
        if callable(usual) and type(usual) is not HeldInterrupts:
            self._usual = usual
            try:
                _signal.signal(_signal.SIGINT, self)
            except ValueError:  # Only the main thread may set a handler, or is interrupted.
                self._usual = None
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        if self._usual is not None:
            _signal.signal(_signal.SIGINT, self._usual)
            if self.waiting and kind is not KeyboardInterrupt:
                self.release()
            elif self.waiting:
                self.waiting.cancel()

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.waiting is None:
            self._overdue = False
            self.waiting = threading.Timer(GRACE_PERIOD, self._end_grace_period)
            self.waiting.daemon = True
            self.waiting.start()
        elif self._overdue:
            assert self._usual is not None
            try:
                self._usual(number, frame)
            except KeyboardInterrupt:
                # `waiting` stays set, as Python drops an exception that lands in a finaliser.
                raise KeyboardInterrupt(_FORCED) from None

    def _end_grace_period(self) -> None:
        self._overdue = True
        print(_WAITING, file=sys.stderr, flush=True)

    def release(self) -> None:
        """Do what the interrupt that is ``waiting`` would have done: as a rule, raise."""
        assert self.waiting is not None
        assert self._usual is not None
        self.waiting.cancel()
        self.waiting = None
        self._usual(_signal.SIGINT, None)
