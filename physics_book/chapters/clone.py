"""Bringing over what a reader wrote in a clone's own `chapters/`, which is never changed."""

import hashlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from physics_book.chapters.editions import base_edition, edition_of, stamped
from physics_book.chapters.notebook import parse_notebook, serialise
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
        content, names = path.read_bytes(), numbered(folder / relative)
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
    latest, now = edition_of(parse_notebook(original)), edition_of(notebook)
    if now.name == latest.name:
        return None
    return serialise(
        stamped(notebook, base_edition(notebook, path.name, latest))
    ), now.name.encode()


def _chapter_names(copy: Path) -> Iterator[Path]:
    yield copy
    for number in itertools.chain([""], itertools.count(2)):
        yield copy.with_name(copy.name.replace("_", f"_clone{number}_", 1))
