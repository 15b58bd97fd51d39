"""Where the chapters are, and the reader's own copy of them.

Each copy notes in its metadata which edition it began as. That tells the reader's edits from the
book's, and follows the file through renaming and backups. docs/command.md fixes the format.
Importing this needs only the standard library, so that `physics-book doctor` always can.
"""

import hashlib
import itertools
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

_PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = _PACKAGE / "_chapters"

WORKING_FOLDER = Path("physics-book-chapters")

CopyStatus = Literal["unedited", "edited", "unknown", "unreadable"]
_STATUS_MESSAGES: dict[CopyStatus, str] = {
    "unedited": "has a newer version; you have not edited yours",
    "edited": "has a newer version; you have edited yours",
    "unknown": "may have a newer version; yours differs, and does not say which it began as",
    "unreadable": "cannot be read as a notebook",
}


@dataclass(frozen=True)
class OutdatedCopy:
    """A reader's `copy` that was not, or may not have been, made from the current `chapter`."""

    chapter: Path
    copy: Path
    status: CopyStatus

    def __str__(self) -> str:
        return f"{self.copy.name} {_STATUS_MESSAGES[self.status]}"


def in_checkout() -> bool:
    """Whether the project runs from its repository, as opposed to an installed wheel."""
    return not _IN_WHEEL.is_dir()


def source_folder() -> Path:
    """The folder of the chapters that came with this copy of the project."""
    return _PACKAGE.parent / "chapters" if in_checkout() else _IN_WHEEL


def readers_folder(chosen: Path | None) -> Path:
    return (chosen or (source_folder() if in_checkout() else WORKING_FOLDER)).resolve()


def read_notebook(path: Path) -> dict[str, Any]:
    """A notebook with each cell's source as one string. ValueError says what is wrong with it."""
    try:
        notebook = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON in UTF-8, as a notebook is ({error})") from None
    try:
        cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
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


def edition_of(notebook: dict[str, Any]) -> str:
    """A hash of the text and code. Running a notebook, which adds an empty cell, keeps the hash."""
    cells = [[cell["cell_type"], cell["source"]] for cell in notebook["cells"] if cell["source"]]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]


def _original_edition(notebook: dict[str, Any]) -> str | None:
    match notebook:
        case {"metadata": {"physics_book": {"format": 1, "edition": str(edition)}}}:
            return edition if re.fullmatch("[0-9a-f]{16}", edition) else None
    return None


def _copy(chapter: Path, target: Path, *, overwrite: bool) -> None:
    from physics._support.files import whole_file

    notebook = json.loads(chapter.read_bytes())
    notebook["metadata"]["physics_book"] = {
        "format": 1,
        "edition": edition_of(read_notebook(chapter)),
    }
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)  # as Jupyter saves
    with whole_file(target, overwrite=overwrite) as file:
        file.write(f"{text}\n".encode())


def _copy_if_absent(chapter: Path, target: Path) -> bool:
    if os.path.lexists(target):
        return False
    try:
        _copy(chapter, target, overwrite=False)
    except FileExistsError:  # Another start has just made it.
        return False
    return True


def copy_missing(source: Path, destination: Path) -> list[Path]:
    """Copy each chapter that `destination` lacks, and return the new files."""
    destination.mkdir(parents=True, exist_ok=True)
    targets = {chapter: destination / chapter.name for chapter in sorted(source.glob("*.ipynb"))}
    return [target for chapter, target in targets.items() if _copy_if_absent(chapter, target)]


def _status_of(copy: Path, latest: str) -> CopyStatus | None:
    """None if the copy is, or began as, the `latest` edition."""
    try:
        notebook = read_notebook(copy)
    except (OSError, ValueError):
        return "unreadable"
    original, current = _original_edition(notebook), edition_of(notebook)
    if latest in (original, current):
        return None
    if original is None:
        return "unknown"
    return "unedited" if original == current else "edited"


def _sibling_path(copy: Path, tag: str) -> Path:
    """A name that sorts next to the copy's, and that `answer_to` still knows by its ending."""
    return copy.with_name(copy.name.replace("_", f"_{tag}_", 1))


def find_outdated(source: Path, folder: Path) -> list[OutdatedCopy]:
    """The reader's chapters whose latest edition is neither in their place nor beside them."""
    if source.resolve() == folder.resolve():  # a checkout, which git keeps up to date
        return []
    found = []
    for chapter in sorted(source.glob("*.ipynb")):
        copy, latest = folder / chapter.name, edition_of(read_notebook(chapter))
        if copy.exists() and (status := _status_of(copy, latest)):
            newer = folder.glob(_sibling_path(copy, "new*").name)
            if all(_status_of(each, latest) for each in newer):
                found.append(OutdatedCopy(chapter, copy, status))
    return found


def update(old: OutdatedCopy) -> Path:
    """Write the latest edition: in place of an unedited copy, and beside any other."""
    if old.status == "unedited":
        _copy(old.chapter, old.copy, overwrite=True)
        return old.copy
    tags = itertools.chain(["new"], (f"new{number}" for number in itertools.count(2)))
    targets = (_sibling_path(old.copy, tag) for tag in tags)
    return next(target for target in targets if _copy_if_absent(old.chapter, target))


def how_to_update(folder: Path) -> str:
    return (
        f'Run: physics-book chapters --update --folder "{folder}"\n'
        "That replaces the chapters you have not edited, and puts new copies beside the others."
    )
