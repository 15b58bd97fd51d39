"""Reading and writing notebook files."""

import json
import re
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(path.read_bytes())


def parse_notebook(content: bytes) -> Notebook:
    """Each cell's source is one string, with Unix line endings. ValueError says what is wrong."""
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON in UTF-8, as a notebook is ({error})") from None
    try:
        cells = [
            cell | {"source": re.sub(r"\r\n?", "\n", "".join(cell["source"]))}
            for cell in notebook["cells"]
        ]
        unknown = {cell["cell_type"] for cell in cells} - {"code", "markdown", "raw"}
    except (TypeError, KeyError):
        raise ValueError("it has no cells in notebook format 4; save it from JupyterLab") from None
    if unknown:
        raise ValueError(f"a cell's type is {unknown.pop()!r}, and not code, markdown or raw")
    return {**notebook, "cells": cells}


def code_cells(path: Path) -> dict[int, str]:
    """The source of each code cell, by its place among all the notebook's cells, from 1."""
    cells = enumerate(read_notebook(path)["cells"], start=1)
    return {number: cell["source"] for number, cell in cells if cell["cell_type"] == "code"}


def metadata_of(owner: Notebook | Cell) -> dict[str, Any]:
    return metadata if isinstance(metadata := owner.get("metadata"), dict) else {}


def tags_of(cell: Cell) -> list[str]:
    tags = metadata_of(cell).get("tags")
    return list(map(str, tags)) if isinstance(tags, list) else []


def serialise(notebook: Notebook) -> bytes:
    """As Jupyter saves it."""
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    text = json.dumps(notebook | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")
