"""Copies of chapters for a class, in which `check` neither stores nor shows a worked solution."""

import io
import re
import tempfile
import tokenize
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from physics._support.files import whole_file
from physics_book import chapters
from physics_book._statements import CHECK_CALL, exercises_in
from physics_book.chapters.notebook import serialise
from physics_book.exercises._course import FILE_ENDING

_WORKED_SOLUTION = re.compile(r"\s*<details><summary>Worked solution</summary>.*", re.DOTALL)
_NOT_CODE = (tokenize.NL, tokenize.COMMENT)


def write_handout(source: Path, folder: Path, topics: Sequence[str]) -> list[Path]:
    """Write the notebooks in `source` on `topics`, or all, and the lecturer's files of exercises.

    Nothing is written unless everything can be.
    """
    notebooks = sorted(source.glob("*.ipynb"))
    known = {path: path.stem.partition("_")[2] or path.stem for path in notebooks}
    if not notebooks:
        raise ValueError(f"--from must be a folder of notebooks, and {source} has none")
    if unknown := [topic for topic in topics if topic not in known.values()]:
        raise ValueError(
            f"--chapter must be one of {', '.join(known.values())}, not {unknown[0]!r}"
        )
    contents: dict[Path, bytes] = {}
    checked: set[str] = set()
    with tempfile.TemporaryDirectory() as stamped:
        chapters.copy_missing(chapters.source_folder(), Path(stamped))
        for path in notebooks:
            if not topics or known[path] in topics:
                notebook = _without_solutions(path, Path(stamped, path.name))
                checked.update(*(exercises_in(cell["source"]) for cell in notebook["cells"]))
                contents[folder / path.name] = serialise(notebook)
    for name in sorted(checked):
        if (file := source / f"{name.partition('.')[0]}{FILE_ENDING}").is_file():
            contents[folder / file.name] = file.read_bytes()
    if taken := [path for path in contents if path.exists()]:
        raise ValueError(f"{taken[0]} exists; choose another folder for the handout")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        with whole_file(path, overwrite=False) as target:
            target.write(content)
    return list(contents)


def _without_solutions(path: Path, stamped: Path) -> dict[str, Any]:
    """The edition stamp stays the book's, so that an update counts the changes here as edits."""
    try:
        notebook = chapters.read_notebook(path)
    except ValueError as error:
        raise ValueError(f"{path} cannot be read: {error}") from None
    if stamped.exists():
        original = chapters.read_notebook(stamped)
        if _sources(original) == _sources(notebook):
            notebook["metadata"] = notebook.get("metadata", {}) | original["metadata"]
    for number, cell in enumerate(notebook["cells"], start=1):
        if cell["cell_type"] != "code":
            continue
        for match in reversed(list(CHECK_CALL.finditer(cell["source"]))):
            before, call = cell["source"][: match.start()], cell["source"][match.start() :]
            if not before.rpartition("\n")[2].lstrip().startswith("#"):
                cell["source"] = before + _with_solution_hidden(call, f"{path}, cell {number}")
        for output in cell.get("outputs", []):
            if verdict := output.get("metadata", {}).get("exercise"):
                if verdict["status"] != "not attempted":
                    raise ValueError(
                        f"{path}, cell {number} holds an answer to {verdict['name']}; "
                        "put the stub back, run the cell and save"
                    )
                markdown = "".join(output["data"]["text/markdown"])
                output["data"]["text/markdown"] = _WORKED_SOLUTION.sub("", markdown)
    return notebook


def _sources(notebook: dict[str, Any]) -> list[str]:
    return [cell["source"] for cell in notebook["cells"]]


def _with_solution_hidden(source: str, place: str) -> str:
    """`source` starts with a call of `check`. The rest of it may be IPython, so is not parsed."""
    lines, depth, end = source.split("\n"), 0, (1, 0)
    try:
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            if token.string == "show_solution" and depth == 1:
                return re.sub(r"show_solution\s*=\s*\w+", "show_solution=False", source, count=1)
            if token.string == ")" and depth == 0:
                break
            if token.type not in _NOT_CODE and token.string != ",":
                end = token.end
    except tokenize.TokenError:
        raise ValueError(f"{place} has a call of `check` that is not closed") from None
    row, column = end[0] - 1, end[1]
    lines[row] = f"{lines[row][:column]}, show_solution=False{lines[row][column:]}"
    return "\n".join(lines)
