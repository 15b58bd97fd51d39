"""Who handed in what."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from physics_book.chapters import code_cells

# A browser or a course's web site may add the second ending.
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_CHECK = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+\.\w+)["']""")
_MAX_FILE_SIZE = 50e6  # bytes in one of a student's other files


@dataclass(frozen=True)
class Submission:
    """One notebook. It has a `problem`, and no cells, if it cannot be read."""

    student: str
    path: Path
    has_own_folder: bool
    cells: dict[int, str] = field(default_factory=dict)
    problem: str = ""

    def topics(self, known: Collection[str]) -> set[str]:
        """The chapters that its code is from, or failing that, those that its name mentions."""
        names = (name for source in self.cells.values() for name in checked_in(source))
        in_code = {name.partition(".")[0] for name in names}.intersection(known)
        return in_code or {
            topic
            for topic in known
            if re.search(rf"(?<![a-z]){topic}(?![a-z])", self.path.name.lower())
        }

    def copy_to(self, folder: Path) -> None:
        """Give the code a place to run, with the student's own modules and data at hand."""
        folder.mkdir()
        for path in _files_under(self.path.parent) if self.has_own_folder else [self.path]:
            target = folder / path.relative_to(self.path.parent)
            try:
                if path.stat().st_size <= _MAX_FILE_SIZE:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)
            except OSError as error:
                print(f"Not copied: {error}", file=sys.stderr)


def checked_in(source: str) -> list[str]:
    """The exercises that a cell asks to have checked. It need not be valid Python."""
    return _CHECK.findall(source)


def students_in(folder: Path) -> dict[str, list[Submission]]:
    """Each folder is a student, even with no notebook in it. So is each notebook beside them."""
    students: dict[str, list[Submission]] = {}
    for entry in sorted(filter(_is_student_work, folder.iterdir())):
        if entry.is_dir():
            notebooks = (path for path in _files_under(entry) if _NOTEBOOK.search(path.name))
            found = [_read(entry.name, path, has_own_folder=True) for path in notebooks]
            students.setdefault(entry.name, []).extend(found)
        elif entry.is_file() and _NOTEBOOK.search(entry.name):
            student = _NOTEBOOK.sub("", entry.name)
            students.setdefault(student, []).append(_read(student, entry, has_own_folder=False))
        else:
            print(f"Skipped {entry.name!r}, which is not a notebook or a folder.", file=sys.stderr)
    return students


def _read(student: str, path: Path, *, has_own_folder: bool) -> Submission:
    try:
        return Submission(student, path, has_own_folder, code_cells(path))
    except (OSError, ValueError) as error:
        return Submission(student, path, has_own_folder, problem=f"cannot be read: {error}")


def _is_student_work(path: Path) -> bool:
    """False for checkpoints, virtual environments, and the files that archivers and Python add."""
    ignored = path.name.startswith(".") or path.name in ("__MACOSX", "__pycache__")
    return not ignored and not os.path.exists(path / "pyvenv.cfg")


def _files_under(folder: Path) -> Iterator[Path]:
    """Links are left out: one could lead to another student's work, or form a cycle."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_student_work(Path(parent, name)))
        paths = (Path(parent, name) for name in sorted(files))
        yield from (p for p in paths if _is_student_work(p) and p.is_file() and not p.is_symlink())
