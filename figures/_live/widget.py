"""A live view as a Jupyter widget."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from figures._live.cells import cells
from figures._live.preview import energy_figure
from figures._live.session import Request, Session
from figures._output import picture_of, png
from figures._viewer.packing import pack, packed
from figures._viewer.scripts import STYLE, bundle

_SCRIPTS = Path(__file__).parent / "js"
PREVIEW_SECONDS = 5.0


class LiveWidget(anywidget.AnyWidget):
    _esm = bundle(_SCRIPTS / "widget.js")
    _css = STYLE + (_SCRIPTS / "live.css").read_text(encoding="utf-8")

    alt = traitlets.Unicode().tag(sync=True)
    has_energy = traitlets.Bool().tag(sync=True)
    # Not `keys`, which every widget has already.
    key_labels = traitlets.List[list[str]]().tag(sync=True)
    # A count that tells a paused view to ask for a frame.
    changes = traitlets.Int(0).tag(sync=True)

    def __init__(self, session: Session, *, is_shared: bool, **traits: Any) -> None:
        """The world `is_shared` if a cell can reach it. It then stands still while a cell runs."""
        super().__init__(has_energy=session.has_energy, **traits)
        self.session, self.is_shared = session, is_shared
        self._postponed: Mapping[str, Any] | None = None
        self._has_started = False
        self.on_msg(self._reply)

    @property
    def _must_wait(self) -> bool:
        return self.is_shared and cells().is_running

    def set_values(self, values: Mapping[str, Any]) -> None:
        with self.session.lock:
            self._postponed = values if self._must_wait and self._has_started else None
            if self._postponed is None:
                self._has_started = True
                self.session.set_values(values)
        self.changes += 1

    @property
    def has_postponed_values(self) -> bool:
        return self._postponed is not None

    def _reply(self, _: object, content: dict[str, Any], buffers: object) -> None:
        with self.session.lock:
            if self._must_wait:
                reply: dict[str, Any] = {"waiting": True}
            else:
                reply = self.session.answer(Request(**content["request"]))
        self.send({"id": content["id"]}, [pack(reply)])

    def recorded(self) -> tuple[bytes, bytes]:
        """A packed scene and a PNG of the plot, if there is one, for a page that has no kernel."""
        with self.session.lock:
            scene = self.session.preview(PREVIEW_SECONDS)
        plot = png(picture_of(energy_figure(scene.panes[0].run))) if self.has_energy else b""
        return packed(scene), plot
