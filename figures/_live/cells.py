"""Tells live views when a notebook's cells run.

JupyterLab can serve widgets in a thread of their own (a subshell). A cell could then change a world
in the middle of a step, so a view makes no frame while a cell runs.
"""

import threading
from functools import cache
from typing import Any, Protocol

from IPython.core.getipython import get_ipython


class Listener(Protocol):
    def _after_cell(self) -> None: ...
    def close(self) -> None: ...


class Cells:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._cell_ids: dict[Listener, str | None] = {}
        self.lock = threading.RLock()  # A cell does not start while a view holds this.
        is_in_cell = self._request().get("msg_type") == "execute_request"
        self._cell_thread = threading.get_ident() if is_in_cell else None
        if shell:
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)

    @property
    def is_one_running(self) -> bool:
        """In another thread. A cell may work a view's controls itself."""
        return self._cell_thread not in (None, threading.get_ident())

    def _request(self) -> dict[str, Any]:
        """The message that the kernel is answering, if there is a kernel."""
        return dict(self._shell.get_parent()) if hasattr(self._shell, "get_parent") else {}

    def add(self, listener: Listener) -> None:
        """The listener is closed when the cell that is running now runs again."""
        self._cell_ids[listener] = self._request().get("metadata", {}).get("cellId")

    def remove(self, listener: Listener) -> None:
        self._cell_ids.pop(listener, None)

    def _before(self, cell: Any) -> None:
        with self.lock:
            self._cell_thread = threading.get_ident()
        for listener, cell_id in list(self._cell_ids.items()):
            if cell_id is not None and cell_id == cell.cell_id:
                listener.close()

    def _after(self, result: Any) -> None:
        self._cell_thread = None
        for listener in list(self._cell_ids):
            listener._after_cell()


@cache
def cells() -> Cells:
    return Cells(get_ipython())
