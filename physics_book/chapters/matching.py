"""Finding the book's cells in a reader's copy, and merging two sets of changes to one cell."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from physics_book._statements import exercises_in, read_by, statements_in
from physics_book.chapters.editions import Edition, Fingerprint, fingerprint, lines_of
from physics_book.chapters.notebook import Cell


def match_cells(cells: Sequence[Cell], base: Edition, book: dict[str, Cell]) -> dict[int, str]:
    """The id in `base` of each of the book's cells, by its index. Some editors change the ids."""
    prints = [fingerprint(cell) for cell in cells]
    exercises = [exercises_of(cell) for cell in cells]
    book_exercises = {key: exercises_of(cell) for key, cell in book.items()}
    rules: list[Callable[[int, str], object]] = [
        lambda index, key: cells[index].get("id") == key and prints[index] == base.cells[key],
        lambda index, key: cells[index].get("id") == key,
        lambda index, key: prints[index] == base.cells[key],
        lambda index, key: exercises[index] & book_exercises.get(key, set()),
    ]
    matches: dict[int, str] = {}
    for rule in rules:
        for key in [key for key in base.cells if key not in matches.values()]:
            free = (index for index in range(len(cells)) if index not in matches)
            if (index := next((each for each in free if rule(each, key)), None)) is not None:
                matches[index] = key
    return matches


def exercises_of(cell: Cell) -> set[str]:
    return exercises_in(cell["source"]) if cell["cell_type"] == "code" else set()


def merge_lines(base: Fingerprint, readers: Cell, books: Cell) -> str | None:
    """The source with the changes of both, or None if the changes conflict."""
    if fingerprint(books) in (base, fingerprint(readers)):
        return str(readers["source"])
    if not base.cell_type == readers["cell_type"] == books["cell_type"]:
        return None
    changes = set()
    for cell in readers, books:
        matcher = SequenceMatcher(None, base.lines, fingerprint(cell).lines, autojunk=False)
        changes |= {
            (start, end, tuple(lines_of(cell)[first:last]))
            for kind, start, end, first, last in matcher.get_opcodes()
            if kind != "equal"
        }
    # The base has only hashes. Each line that neither side changed is in the reader's cell.
    text_of = dict(zip(fingerprint(readers).lines, lines_of(readers), strict=True))
    lines, position = [], 0
    for number, (start, end, replacement) in enumerate(sorted(changes)):
        if number and start <= position:  # As in git, changes that touch are a conflict.
            return None
        lines += [*(text_of[line] for line in base.lines[position:start]), *replacement]
        position = end
    merged = "\n".join(lines + [text_of[line] for line in base.lines[position:]])
    if base.cell_type == "code" and not _is_consistent(merged, readers["source"], books["source"]):
        return None
    return merged


def _is_consistent(merged: str, *sources: str) -> bool:
    """False if it does not parse, or if one side uses a local name that the other has renamed."""
    statements = statements_in(merged)
    before = read_by(*(each for source in sources for each in statements_in(source)))
    return bool(statements) and read_by(*statements) <= before
