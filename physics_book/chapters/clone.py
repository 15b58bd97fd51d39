"""Bringing over what a reader wrote in a clone's own `chapters/`, which is never changed."""

import hashlib
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from physics_book.chapters.editions import base_edition, edition_of, stamped
from physics_book.chapters.notebook import Notebook, parse_notebook, serialise, tags_of
from physics_book.chapters.originals import git, original_files
from physics_book.chapters.places import create_file, keep_file, numbered

# It has an empty file for each version that was brought over, so that none comes a second time.
_RECORD = ".brought-from-clone"
_CACHES = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}


def changed_originals(source: Path) -> bool:
    """Whether the clone's chapters have changes, which may block `git pull`."""
    return bool(git(source, "--no-optional-locks", "status", "--porcelain", "-uno", "."))


def bring_from_clone(source: Path, folder: Path) -> dict[Path, Path]:
    """Copy the edited chapters and the reader's own files. Return where each one went."""
    originals, brought = original_files(source), {}
    for path in sorted(filter(Path.is_file, source.rglob("*"))):
        relative = path.relative_to(source)
        if _CACHES.intersection(relative.parts):
            continue
        try:
            content, names = path.read_bytes(), numbered(folder / relative)
        except OSError as error:  # This must not keep the book from opening.
            print(f"Not copied to your chapters: {error}", file=sys.stderr)
            continue
        identity = content
        if original := originals.get(relative.as_posix()):
            if content == original or not (edited := _edited_chapter(path, original)):
                continue
            (content, identity), names = edited, _chapter_names(folder / relative)
        record = folder / _RECORD / hashlib.sha256(bytes(relative) + identity).hexdigest()[:16]
        if not record.exists():
            brought[path] = keep_file(content, names)
            create_file(record, b"")
    return brought


def _edited_chapter(path: Path, original: bytes) -> tuple[bytes, bytes] | None:
    """The file to copy, and what identifies its edits. None if it was only run."""
    # After `git stash pop` fails, the file has conflict markers, and git holds the stashed one.
    content = git(path.parent, "cat-file", "blob", f":3:./{path.name}") or path.read_bytes()
    try:
        notebook = parse_notebook(content)
    except ValueError:
        return content, content
    chapter = parse_notebook(original)
    if _what_was_written(notebook) == _what_was_written(chapter):
        return None
    # Git may have kept the reader's file from before a pull, so it need not be based on `latest`.
    latest = edition_of(chapter)
    base = base_edition(notebook, path.name, latest)
    base = latest if base.name == latest.name else base
    return serialise(stamped(notebook, base)), _what_was_written(notebook)


def _what_was_written(notebook: Notebook) -> bytes:
    cells = (cell for cell in notebook["cells"] if cell["source"])
    return ascii([edition_of(notebook).name, *map(tags_of, cells)]).encode()


def _chapter_names(copy: Path) -> Iterator[Path]:
    yield copy
    for number in itertools.chain([""], itertools.count(2)):
        yield copy.with_name(copy.name.replace("_", f"_clone{number}_", 1))
