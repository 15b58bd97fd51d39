"""The folders of the book's chapters and of the reader's, and the names of the files in them."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = _PACKAGE / "_chapters"

WORKING_FOLDER = Path("physics-book-chapters")  # in the current folder
CLONE_FOLDER = Path("my-chapters")  # in a clone, where git ignores it
BACKUP_FOLDER = Path("backups")  # in the reader's folder


def in_checkout() -> bool:
    """Whether the project runs from its repository, as opposed to an installed wheel."""
    return not _IN_WHEEL.is_dir()


def source_folder() -> Path:
    """The folder of the chapters that came with this copy of the project."""
    return _PACKAGE.parent / "chapters" if in_checkout() else _IN_WHEEL


def readers_folder(chosen: Path | None) -> Path:
    default = _PACKAGE.parent / CLONE_FOLDER if in_checkout() else WORKING_FOLDER
    return (chosen or default).resolve()


def versions_of(copy: Path) -> list[Path]:
    """The reader's chapter, then files like `02_new_quaternions.ipynb` that wait to be merged."""
    number, _, topic = map(re.escape, copy.name.partition("_"))
    pattern = re.compile(rf"{number}_(?:(?:new|clone)\d*_)?{topic}")
    found = (path for path in copy.parent.glob("*.ipynb") if pattern.fullmatch(path.name))
    return sorted(filter(Path.exists, found), key=lambda path: (len(path.name), path.name))


def keep_file(content: bytes, names: Iterator[Path]) -> Path:
    """Write under the first of the `names` that is free, unless one before it has this content."""
    while True:
        path = next(names)
        if create_file(path, content) or (path.is_file() and path.read_bytes() == content):
            return path


def numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


def create_file(path: Path, content: bytes) -> bool:
    """False, with nothing written, if the name is taken."""
    from physics._support.files import whole_file

    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with whole_file(path, overwrite=False) as file:
            file.write(content)
    except FileExistsError:
        if not os.path.lexists(path):
            raise
        return False  # Another start has just made it.
    return True
