"""The book's own chapters. In a clone they are the committed ones, since anyone may edit a file."""

import subprocess
from pathlib import Path

from physics_book.chapters.notebook import Notebook, parse_notebook


def git(source: Path, *arguments: str) -> bytes | None:
    """What git prints, or None if `source` is not in a clone or git cannot answer."""
    if not (source.parent / ".git").exists():
        return None
    try:
        command = ["git", "-C", str(source), *arguments]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout


def original_files(source: Path) -> dict[str, bytes]:
    listing = git(source, "ls-tree", "-z", "--name-only", "HEAD")
    if not listing:
        return {path.name: path.read_bytes() for path in sorted(source.glob("*.ipynb"))}
    names = (name for name in listing.decode().split("\0") if name.endswith(".ipynb"))
    return {name: git(source, "cat-file", "blob", f"HEAD:./{name}") or b"" for name in names}


def read_originals(source: Path) -> dict[str, Notebook]:
    chapters = {}
    for name, content in original_files(source).items():
        try:
            chapters[name] = parse_notebook(content)
        except ValueError as error:
            raise OSError(f"{source / name} is damaged: {error}. Install the book again.") from None
    return chapters
