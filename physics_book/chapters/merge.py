"""Carrying a reader's work into the latest edition of a chapter.

The result has every cell of that edition, in its order. An edit is merged into its cell, or follows
it if the two conflict. An added cell follows the same cell of the book as it did before.
"""

import ast
import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from physics_book._migration import REMOVED_IMPORT, ImportMigration
from physics_book._statements import bound_by, needed_for, read_by, statements_in, words_in
from physics_book.chapters.editions import Edition, base_edition, edition_of, fingerprint, stamped
from physics_book.chapters.matching import exercises_of, match_cells, merge_lines
from physics_book.chapters.notebook import Cell, Notebook, metadata_of, tags_of

_NOTE = (
    "> **Note from the update.** {text} Your old chapter is `{backup}`. You may delete this note."
)
_CHANGED = "This exercise has changed since you wrote the answer below. Read it again."
_WITHDRAWN = "The answer below is to an exercise that is no longer in this chapter."
_CONFLICT = "Your version of the cell above could not be merged with it, and is below."
_SECOND = "You had two copies of this chapter. The cell below is from the other one."
_REMOVED = "The cell below uses {names}, which the engine no longer has."
_DEFINITIONS = "# Added by the update: your code below uses these names from the earlier edition."
# With this tag, Run All Cells continues after an error in the cell.
_MAY_FAIL = "raises-exception"
_BOOKS_METADATA = {"slideshow", "jupyter", "tags", "web_controls", "expected_problem"}
_SUMMARIES = {
    "answers": "Answers carried over: {}",
    "cells": "Other cells of yours carried over: {}",
    "notes": 'Cells for you to check, each under a "Note from the update": {}',
    "deleted": "Cells of the book that your copy lacked, and that are back: {}",
    "moved": "The cells that you moved are back in the book's order.",
}


@dataclass
class _Carried:
    """A cell that the reader added or edited."""

    cell: Cell
    backup: str
    earlier: list[ast.stmt]  # the code that was above it, translated
    later: list[ast.stmt]
    removed: set[str]  # the imported names that the engine no longer has
    notes: list[str] = field(default_factory=list)


class Merge:
    def __init__(self, chapter: Notebook, name: str) -> None:
        self._chapter, self._name, self._latest = chapter, name, edition_of(chapter)
        self._book: dict[str, Cell] = {cell["id"]: dict(cell) for cell in chapter["cells"]}
        self._metadata = metadata_of(chapter)
        self._edits: dict[str, _Carried] = {}
        self._following: defaultdict[str | None, list[_Carried]] = defaultdict(list)
        self._seen: set[str] = set()
        self._counts: Counter[str] = Counter()

    def add(self, copy: Notebook, backup: str) -> None:
        """Take the reader's work from one copy of the chapter, whose old file is `backup`."""
        base = base_edition(copy, self._name, self._latest)
        cells = [cell for cell in copy["cells"] if cell["source"] or cell.get("attachments")]
        matches = match_cells(cells, base, self._book)
        self._note_layout(base, [matches[index] for index in sorted(matches)])
        # The saved widgets belong to the old outputs.
        settings = metadata_of(copy).items()
        self._metadata = self._metadata | {key: each for key, each in settings if key != "widgets"}

        migration, anchor = ImportMigration(), None
        translated = [_translated(cell, migration) for cell in cells]
        code = [_code_of(cell) for cell in translated]
        removed = _removed_names(translated)
        books = {*base.cells.values(), *self._latest.cells.values()}
        for index, cell in enumerate(cells):
            key = matches.get(index)
            if key in self._book:
                anchor = key
                self._book[key] = _with_readers_metadata(self._book[key], cell)
            if key and not cell.get("attachments"):
                if fingerprint(cell) in (base.cells[key], self._latest.cells.get(key)):
                    continue
            elif not key and fingerprint(cell) in books - {*base.cells.values()}:
                continue  # The copy is a mixture of editions, and this cell is the latest's.
            earlier = [each for statements in code[: index + 1] for each in statements]
            later = [each for statements in code[index + 1 :] for each in statements]
            carried = _Carried(translated[index], backup, earlier, later, removed)
            in_place = False
            if key in self._book:
                merged = merge_lines(base.cells[key], cell, self._book[key])
                if merged is None:
                    carried.notes.append(_CONFLICT)
                else:
                    carried.cell = _translated(cell | {"source": merged}, migration)
                    in_place = key not in self._edits
                    carried.notes += [] if in_place else [_SECOND]
            if carried.cell["source"] in self._seen and not in_place:
                continue  # An earlier copy had it too.
            above = cells[index - 1]["source"] if index else ""
            carried.notes += [x for x in self._exercise_notes(cell, base) if x not in above]
            self._counts["answers" if exercises_of(cell) else "cells"] += 1
            if key and in_place:
                self._edits[key] = carried
            else:
                self._following[anchor].append(carried)
        self._seen = {each.cell["source"] for each in self._all_carried()}

    def _all_carried(self) -> list[_Carried]:
        return [*self._edits.values(), *(x for each in self._following.values() for x in each)]

    def _note_layout(self, base: Edition, present: list[str]) -> None:
        self._counts["deleted"] += len((base.cells.keys() & self._book.keys()) - {*present})
        self._counts["moved"] += present != [key for key in base.cells if key in present]

    def _exercise_notes(self, cell: Cell, base: Edition) -> list[str]:
        """An exercise is its code cell and the text above that."""
        if not (names := exercises_of(cell)):
            return []
        text = None
        for key, each in self._book.items():
            if each["cell_type"] == "markdown":
                text = key
            elif names & exercises_of(each):
                parts = filter(None, [text, key])
                same = all(base.cells.get(part) == self._latest.cells[part] for part in parts)
                return [] if same else [_CHANGED]
        topic = self._name.removesuffix(".ipynb").partition("_")[2]
        return [_WITHDRAWN] if any(name.startswith(f"{topic}.") for name in names) else []

    def result(self) -> Notebook:
        cells: list[Cell] = []
        bound: set[str] = set()
        taken = set(self._book)
        for key in [None, *self._book]:
            if key in self._edits:
                *above, edited = self._cells_for(self._edits[key], bound)
                cells += [*(_with_own_id(cell, taken) for cell in above), edited | {"id": key}]
            elif key:
                cells.append(self._book[key])
                bound |= bound_by(*_code_of(self._book[key]))
            for carried in self._following[key]:
                cells += [_with_own_id(cell, taken) for cell in self._cells_for(carried, bound)]
        return stamped(self._chapter | {"cells": cells, "metadata": self._metadata}, self._latest)

    def _cells_for(self, carried: _Carried, bound: set[str]) -> list[Cell]:
        """The cell, after any code that it needs and any note. Adds what they bind to `bound`."""
        cell, cells, notes = _complete(carried.cell), [], list(carried.notes)
        may_fail = _CONFLICT in notes or _WITHDRAWN in notes
        if cell["cell_type"] == "code":
            definitions, missing = _definitions_for(carried, bound)
            if definitions:
                source = "\n".join([_DEFINITIONS, *map(ast.unparse, definitions)])
                new = {"cell_type": "code", "source": source, "metadata": {"tags": [_MAY_FAIL]}}
                cells.append(_complete(new))
            if removed := sorted(missing & carried.removed):
                notes.append(_REMOVED.format(names=", ".join(f"`{name}`" for name in removed)))
            if may_fail or removed:
                tags = [*dict.fromkeys([*tags_of(cell), _MAY_FAIL])]
                cell["metadata"] = cell["metadata"] | {"tags": tags}
            bound |= bound_by(*definitions, *_code_of(cell))
        if notes:
            self._counts["notes"] += 1
            text = _NOTE.format(text=" ".join(notes), backup=carried.backup)
            cells.append(_complete({"cell_type": "markdown", "source": text}))
        return [*cells, cell]

    def summary(self) -> list[str]:
        counts = self._counts
        return [text.format(counts[kind]) for kind, text in _SUMMARIES.items() if counts[kind]]


def _definitions_for(carried: _Carried, bound: set[str]) -> tuple[list[ast.stmt], set[str]]:
    """The old statements that define what the cell uses and the cells above it do not define.

    Also returns all the names that the cell and those statements lack.
    """
    own, known = _code_of(carried.cell), set(bound)
    missing = set() if own else words_in(carried.cell["source"]) - known
    for statement in own:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            missing |= read_by(statement) - known - bound_by(*own)
        else:
            missing |= read_by(statement) - known
        known |= bound_by(statement)
    # A function may use a name that was imported below it.
    imports = [each for each in carried.later if isinstance(each, ast.Import | ast.ImportFrom)]
    definitions = needed_for(missing, imports + carried.earlier, known=bound)
    return definitions, (missing | read_by(*definitions)) - bound


def _translated(cell: Cell, migration: ImportMigration) -> Cell:
    is_code = cell["cell_type"] == "code"
    return cell | {"source": migration.rewrite(cell["source"])} if is_code else cell


def _code_of(cell: Cell) -> list[ast.stmt]:
    """With one name in each import, so that a name can be taken without the others."""
    statements = statements_in(cell["source"]) if cell["cell_type"] == "code" else []
    return list(ImportMigration().visit(ast.Module(statements, [])).body)


def _removed_names(cells: list[Cell]) -> set[str]:
    pattern = re.compile(rf"{REMOVED_IMPORT} .* (\w+)")
    return {name for cell in cells for name in pattern.findall(cell["source"])}


def _with_readers_metadata(books: Cell, readers: Cell) -> Cell:
    own = {key: each for key, each in metadata_of(readers).items() if key not in _BOOKS_METADATA}
    if tags := [tag for tag in tags_of(readers) if tag not in ("hide-input", *tags_of(books))]:
        own["tags"] = tags_of(books) + tags
    return books | {"metadata": metadata_of(books) | own}


def _complete(cell: Cell) -> Cell:
    """With the fields that the notebook format requires."""
    required: Cell = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
    return required | cell | {"metadata": metadata_of(cell)}


def _with_own_id(cell: Cell, taken: set[str]) -> Cell:
    key = str(cell.get("id", ""))
    while key in taken or not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        key = hashlib.sha256(ascii([key, cell["source"]]).encode()).hexdigest()[:8]
    taken.add(key)
    return cell | {"id": key}
