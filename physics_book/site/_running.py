"""Runs each chapter in a fresh kernel, then has that kernel save what its widgets show."""

import json
import os
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from physics_book.site import SiteError
from physics_book.site._contents import Page, read

_WIDGET = "application/vnd.jupyter.widget-view+json"
_TIME_LIMIT = 1800  # seconds, for one cell or one widget's grid, on a slow and busy machine
_MAX_KERNELS = 4  # at once; each takes some hundreds of megabytes


def run_all(pages: Sequence[Page], site: Path) -> dict[Page, Any]:
    """Each notebook after a run. A widget's output has its `capture` as the metadata "web"."""
    stopped = threading.Event()
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_KERNELS))
    try:
        runs = {pool.submit(_run, page.source, site, stopped): page for page in pages}
        for count, run in enumerate(as_completed(runs), start=1):
            run.result()
            print(f"Ran {runs[run].source.name} ({count} of {len(runs)})", flush=True)
        return {page: run.result() for run, page in runs.items()}
    finally:  # After an error or Ctrl-C, the other chapters stop at their next cell.
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _run(chapter: Path, site: Path, stopped: threading.Event) -> Any:
    def check(**_: Any) -> None:
        if stopped.is_set():
            raise CancelledError

    notebook = read(chapter)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=_TIME_LIMIT,
        store_widget_state=False,
        on_cell_start=check,
    )
    client.reset_execution_trackers()
    # An empty folder, so that nobody's saved answers are published and no file is left behind.
    with tempfile.TemporaryDirectory() as folder, client.setup_kernel(cwd=folder):
        number = 0
        try:
            for number, cell in enumerate(notebook.cells):
                client.execute_cell(cell, number)
            # Only now, since moving a control might change what a later cell finds.
            for number, cell in enumerate(list(notebook.cells)):  # noqa: B007
                for output in cell.get("outputs", []):
                    if widget := output.get("data", {}).get(_WIDGET):
                        varied = cell.metadata.get("web_controls")
                        output.metadata["web"] = _captured(client, widget["model_id"], varied, site)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise SiteError(f"{chapter.name}, cell {number + 1}: {error}") from error
    return notebook


def _captured(client: NotebookClient, model_id: str, varied: Any, site: Path) -> Any:
    cells = client.nb.cells
    code = (
        "from physics_book.site._capture import publish as _publish\n"
        f"_publish({model_id!r}, {varied!r}, {str(site)!r})"
    )
    cells.append(nbformat.v4.new_code_cell(code))
    try:
        return json.loads(
            client.execute_cell(cells[-1], len(cells) - 1).outputs[-1].data["text/plain"]
        )
    finally:
        cells.pop()
