"""What a copy began as, which tells the reader's edits from the book's.

Each copy has a stamp in its metadata, so this follows the file through renaming and backups.
docs/command.md defines the stamp's formats.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from physics_book.chapters.notebook import Cell, Notebook, metadata_of


class Fingerprint(NamedTuple):
    """A cell's type, and a hash of each of its lines."""

    cell_type: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Edition:
    name: str
    cells: dict[str, Fingerprint]  # by id, in the chapter's order


def lines_of(cell: Cell) -> list[str]:
    source: str = cell["source"]
    return source.rstrip("\n").split("\n")


def fingerprint(cell: Cell) -> Fingerprint:
    lines = (line.encode(errors="surrogatepass") for line in lines_of(cell))
    return Fingerprint(cell["cell_type"], tuple(hashlib.sha256(x).hexdigest()[:8] for x in lines))


def edition_of(notebook: Notebook) -> Edition:
    """Running a notebook, which adds outputs and an empty cell, does not change its edition."""
    cells = [cell for cell in notebook["cells"] if cell["source"]]
    text = json.dumps([[cell["cell_type"], cell["source"]] for cell in cells])
    name = hashlib.sha256(text.encode()).hexdigest()[:16]
    ids = (str(cell.get("id", number)) for number, cell in enumerate(cells))
    return Edition(name, dict(zip(ids, map(fingerprint, cells), strict=True)))


def stamp_of(edition: Edition) -> dict[str, Any]:
    cells = [" ".join([key, cell.cell_type, *cell.lines]) for key, cell in edition.cells.items()]
    return {"format": 2, "edition": edition.name, "cells": cells}


def stamped(notebook: Notebook, edition: Edition) -> Notebook:
    return notebook | {"metadata": metadata_of(notebook) | {"physics_book": stamp_of(edition)}}


def _read_stamp(stamp: Any) -> Edition | None:
    """Format 1 gives an edition with no cells."""
    match stamp:
        case {"format": 1 | 2, "edition": str(name)} if re.fullmatch("[0-9a-f]{16}", name):
            if stamp["format"] == 1:
                return Edition(name, {})
            try:
                rows = [row.split() for row in stamp["cells"]]
                return Edition(name, {k: Fingerprint(kind, tuple(x)) for k, kind, *x in rows})
            except (AttributeError, KeyError, TypeError, ValueError):
                return None
    return None


def stamped_edition(notebook: Notebook) -> Edition | None:
    return _read_stamp(metadata_of(notebook).get("physics_book"))


@cache
def _first_release() -> dict[str, Any]:
    """Its copies have a stamp of format 1 or none, so the cells of its chapters are listed here."""
    return dict(json.loads(Path(__file__).with_name("first_release.json").read_bytes()))


def base_edition(copy: Notebook, chapter: str, latest: Edition) -> Edition:
    """The edition that the copy began as, or if it does not say, the known one most like it."""
    stamp, now = stamped_edition(copy), edition_of(copy)
    if stamp and stamp.cells:
        return stamp
    if stamp and stamp.name == now.name:
        return now
    known = [each for each in (_read_stamp(_first_release().get(chapter)), latest) if each]
    named = [each for each in known if stamp and each.name == stamp.name]
    present = {fingerprint(cell) for cell in copy["cells"]}
    base = max(named or known, key=lambda each: len(present.intersection(each.cells.values())))
    if named or base is not latest:
        return base
    # A cell that differs may be an edit, or the text of an unknown edition. With no lines in the
    # base, the two versions conflict, and so both are kept.
    cells = {
        key: cell if cell in present else cell._replace(lines=())
        for key, cell in base.cells.items()
    }
    return Edition(base.name, cells)
