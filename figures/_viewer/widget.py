"""The player as a Jupyter widget."""

import math
import sys
from collections.abc import Sequence

import anywidget
import traitlets

from figures._viewer.meshes import Array
from figures._viewer.packing import packed
from figures._viewer.scene import Scene
from figures._viewer.scripts import STYLE, bundle

_PREBUFFER = 1.0  # s of a new run that play while the rest is simulated


class PlayerWidget(anywidget.AnyWidget):
    _esm = bundle("widget.js")
    _css = STYLE

    scene = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    # Whether to send what only the overlays draw, which is two thirds of the demo's bytes. The
    # browser sets it when the reader first switches one on.
    with_overlays = traitlets.Bool(False).tag(sync=True)
    # A count, by which the browser tells a new run from more of the same one.
    runs = traitlets.Int(0).tag(sync=True)
    # If runs may be shown before they are finished, the browser says where the reader has paused.
    progressive = traitlets.Bool(False).tag(sync=True)
    paused_at = traitlets.Float(None, allow_none=True, min=0).tag(sync=True)

    @property
    def needed_to_open(self) -> float:
        """Seconds of a new run. All of the first is needed, since the camera is fitted to it."""
        if not self.runs:
            return math.inf
        return _PREBUFFER if self.paused_at is None else float(self.paused_at)

    def show(self, scene: Scene) -> None:
        block = packed(scene, with_overlays=self.with_overlays)
        self._shown = scene
        if block != self.scene:
            self._send_scene(block, self.runs + 1)

    def show_start(self, scene: Scene, planned_times: Sequence[Array]) -> None:
        block = packed(scene, with_overlays=self.with_overlays, planned_times=planned_times)
        self._send_scene(block, self.runs + 1)

    def show_rest(self, whole: Scene) -> None:
        self._shown = whole
        self._send_scene(packed(whole, with_overlays=self.with_overlays), self.runs)

    def _send_scene(self, block: bytes, run: int) -> None:
        with self.hold_sync():
            self.scene, self.runs = block, run
        # This waits for the thread that sends messages. Were it to share the interpreter with
        # whatever runs next, it would get a turn only every 5 ms, and it needs about eight.
        sys.stdout.flush()

    def whole_scene(self) -> bytes:
        """For a page that has no kernel to ask for the overlays."""
        return packed(self._shown)

    @traitlets.observe("with_overlays")
    def _send_overlays(self, change: object) -> None:
        if self.runs:
            self.scene = self.whole_scene()
