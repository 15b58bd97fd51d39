"""Tells live views when a notebook's cells run.

JupyterLab serves widgets in a thread of their own, so a frame and a cell can run at the same time.
"""

from functools import cache
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from IPython.core.getipython import get_ipython


class Listener(Protocol):
    def _finish_frame(self) -> None: ...
    def _after_cell(self) -> None: ...
    def close(self) -> None: ...


class Cells:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._cell_ids: WeakKeyDictionary[Listener, str | None] = WeakKeyDictionary()
        self.is_running = self._request().get("msg_type") == "execute_request"
        if shell:
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)

    def _request(self) -> dict[str, Any]:
        """The message that the kernel is answering, if there is a kernel."""
        return dict(self._shell.get_parent()) if hasattr(self._shell, "get_parent") else {}

    def add(self, listener: Listener) -> None:
        """The listener is closed when the cell that is running now runs again."""
        self._cell_ids[listener] = self._request().get("metadata", {}).get("cellId")

    def _before(self, cell: Any) -> None:
        self.is_running = True
        for listener, cell_id in list(self._cell_ids.items()):
            if cell_id is not None and cell_id == cell.cell_id:
                del self._cell_ids[listener]
                listener.close()
            else:
                listener._finish_frame()

    def _after(self, result: Any) -> None:
        self.is_running = False
        for listener in list(self._cell_ids):
            listener._after_cell()


@cache
def cells() -> Cells:
    return Cells(get_ipython())
