"""The notebooks among the files that were handed in."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from physics_book._statements import exercises_in
from physics_book.chapters import code_cells
from physics_book.grading.files import NOTEBOOK, Entry


@dataclass(frozen=True)
class Submission:
    """One notebook. It has a `problem`, and no cells, if it or its archive cannot be read."""

    file: Entry
    beside: Sequence[Entry]  # the student's own modules and data
    cells: dict[int, str] = field(default_factory=dict)
    problem: str = ""

    def checked(self) -> set[str]:
        return {name for source in self.cells.values() for name in exercises_in(source)}

    def topics(self, known: Collection[str]) -> set[str]:
        """The chapters that its code is from, or failing that, those that its name mentions."""
        in_code = {name.partition(".")[0] for name in self.checked()}.intersection(known)
        return in_code or {
            topic
            for topic in known
            if re.search(rf"(?<![a-z]){topic}(?![a-z])", self.file.name.lower())
        }

    def copy_to(self, folder: Path) -> None:
        """Give the code a place to run."""
        folder.mkdir()
        for entry in *self.beside, self.file:
            entry.copy_into(folder)


def submissions_in(entry: Entry, beside: Sequence[Entry] = ()) -> Iterator[Submission]:
    if entry.problem:
        yield Submission(entry, beside, problem=entry.problem)
    elif entry.children is not None:
        for child in entry.children:
            yield from submissions_in(child, entry.children)
    elif entry.content and NOTEBOOK.search(entry.name):
        try:
            yield Submission(entry, beside, code_cells(entry.content))
        except (OSError, ValueError) as error:
            yield Submission(entry, beside, problem=f"cannot be read: {error}")
