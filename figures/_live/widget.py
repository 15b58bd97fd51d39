"""A live view as a Jupyter widget."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from figures._live.cells import cells
from figures._live.session import Request, Session
from figures._viewer.packing import pack
from figures._viewer.scripts import STYLE, bundle

_SCRIPTS = Path(__file__).parent / "js"


class LiveWidget(anywidget.AnyWidget):
    _esm = bundle(_SCRIPTS / "widget.js")
    _css = STYLE + (_SCRIPTS / "live.css").read_text(encoding="utf-8")

    alt = traitlets.Unicode().tag(sync=True)
    has_energy = traitlets.Bool().tag(sync=True)
    # Not `keys`, which every widget has already.
    key_labels = traitlets.List[list[str]]().tag(sync=True)
    # It is drawn at once. A request has to wait for all the cells of "Run All".
    first_frame = traitlets.Bytes().tag(sync=True)
    # A count that tells a paused view to ask for a frame.
    changes = traitlets.Int(0).tag(sync=True)

    def __init__(self, session: Session, **traits: Any) -> None:
        super().__init__(has_energy=session.has_energy, **traits)
        self.session = session
        self.has_missed_values = False
        self.on_msg(self._reply)

    def set_values(self, values: Mapping[str, Any]) -> None:
        with cells().lock:
            self.has_missed_values = cells().is_one_running
            if self.has_missed_values:
                return
            self.session.set_values(values)
            if not self.first_frame:
                self.first_frame = pack(self.session.answer(Request()))
        self.changes += 1

    def _reply(self, _: object, content: dict[str, Any], buffers: object) -> None:
        with cells().lock:
            reply = self._answer(Request(**content["request"]))
        self.send({"id": content["id"]}, [reply])

    def _answer(self, request: Request) -> bytes:
        if cells().is_one_running:
            return pack({"waiting": True})
        try:
            return pack(self.session.answer(request))
        except Exception as error:  # With no reply, the view would only say that it is waiting.
            return pack({"problem": f"{type(error).__name__}: {error}"})
