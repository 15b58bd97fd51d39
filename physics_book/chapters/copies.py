"""Making the reader's copies of the chapters, and bringing them up to date."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from physics_book.chapters.editions import base_edition, edition_of, stamped, stamped_edition
from physics_book.chapters.merge import Merge
from physics_book.chapters.notebook import Notebook, parse_notebook, read_notebook, serialise
from physics_book.chapters.originals import read_originals
from physics_book.chapters.places import (
    BACKUP_FOLDER,
    create_file,
    keep_file,
    numbered,
    versions_of,
)

CopyStatus = Literal["unedited", "edited", "unknown", "unreadable", "several"]
_STATUS_MESSAGES: dict[CopyStatus, str] = {
    "unedited": "has a newer version; you have not edited yours",
    "edited": "has a newer version; you have edited yours",
    "unknown": "may have a newer version; yours differs, and does not say which it began as",
    "unreadable": "cannot be read as a notebook",
    "several": "has another copy beside it, which an update merges into it",
}


@dataclass(frozen=True)
class OutdatedCopy:
    """A reader's `copy` that was not, or may not have been, made from the current `chapter`."""

    chapter: Notebook
    copy: Path
    status: CopyStatus

    def __str__(self) -> str:
        return f"{self.copy.name} {_STATUS_MESSAGES[self.status]}"


def copy_missing(source: Path, destination: Path) -> list[Path]:
    """Copy each chapter that `destination` lacks, and return the new files."""
    destination.mkdir(parents=True, exist_ok=True)
    return [
        destination / name
        for name, chapter in read_originals(source).items()
        if not os.path.lexists(destination / name)
        and create_file(destination / name, serialise(stamped(chapter, edition_of(chapter))))
    ]


def _status_of(copy: Path, chapter: Notebook) -> CopyStatus | None:
    """None if the copy is, or began as, the latest edition."""
    try:
        notebook = read_notebook(copy)
    except (OSError, ValueError):
        return "unreadable"
    latest, now, stamp = edition_of(chapter), edition_of(notebook), stamped_edition(notebook)
    if now.name == latest.name or (stamp and stamp.name == latest.name):
        return None
    began_as = stamp or base_edition(notebook, copy.name, latest)
    if began_as.name == latest.name:
        return "unknown"
    return "unedited" if began_as.name == now.name else "edited"


def find_outdated(source: Path, folder: Path) -> list[OutdatedCopy]:
    if source.resolve() == folder.resolve():  # the originals, which git keeps up to date
        return []
    found = []
    for name, chapter in read_originals(source).items():
        if (copy := folder / name).exists():
            status = _status_of(copy, chapter)
            if status := status or ("several" if len(versions_of(copy)) > 1 else None):
                found.append(OutdatedCopy(chapter, copy, status))
    return found


def update(old: OutdatedCopy) -> list[str]:
    """Put the latest edition, with the reader's work, in the copy's place. Return what to tell.

    The backups are written first, and the chapter in one step, so this may stop at any point.
    """
    from physics._support.files import whole_file

    folder, merge, kept = old.copy.parent, Merge(old.chapter, old.copy.name), []
    contents = {path: path.read_bytes() for path in versions_of(old.copy)}
    for path, content in contents.items():
        backup = keep_file(content, numbered(folder / BACKUP_FOLDER / path.name))
        place = backup.relative_to(folder).as_posix()
        try:
            notebook = parse_notebook(content)
        except ValueError as error:
            kept.append(f"Nothing was carried over from {path.name}: {error}.")
        else:
            merge.add(notebook, place)
        kept.append(f"Your old {path.name} is kept as {place}")
    merged = serialise(merge.result())
    if any(path.read_bytes() != content for path, content in contents.items()):
        raise OSError("it was saved during the update; close it in JupyterLab, and update again")
    with whole_file(old.copy.resolve(), overwrite=True) as file:
        file.write(merged)
    for path in contents.keys() - {old.copy}:
        path.unlink()
    return merge.summary() + kept


def how_to_update(folder: Path) -> str:
    return (
        f'Run: physics-book chapters --update --folder "{folder}"\n'
        "That carries your work into the new chapters, and keeps your old files as backups."
    )
