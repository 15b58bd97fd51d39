"""The player as a Jupyter widget."""

import sys

import anywidget
import traitlets

from figures._viewer.packing import packed
from figures._viewer.scene import Scene
from figures._viewer.scripts import STYLE, bundle


class PlayerWidget(anywidget.AnyWidget):
    _esm = bundle("widget.js")
    _css = STYLE

    scene = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    # Whether to send what only the overlays draw, which is two thirds of the demo's bytes. The
    # browser sets it when the reader first switches one on.
    overlaid = traitlets.Bool(False).tag(sync=True)
    # A count, by which the browser tells a new run from the same one sent again with its overlays.
    runs = traitlets.Int(0).tag(sync=True)

    def show(self, scene: Scene) -> None:
        block = packed(scene, overlaid=self.overlaid)
        self._shown = scene
        if block != self.scene:
            with self.hold_sync():
                self.scene, self.runs = block, self.runs + 1
            # This waits for the thread that sends messages. Were it to share the interpreter with
            # whatever runs next, it would get a turn only every 5 ms, and it needs about eight.
            sys.stdout.flush()

    def whole_scene(self) -> bytes:
        """For a page that has no kernel to ask for the overlays."""
        return packed(self._shown)

    @traitlets.observe("overlaid")
    def _send_overlays(self, change: object) -> None:
        if self.runs:
            self.scene = self.whole_scene()
