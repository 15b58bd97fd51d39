"""Checking a reader's answer, and fetching it again from another chapter."""

import ast
import functools
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from physics_book._migration import ImportMigration
from physics_book._page import folded, publish
from physics_book.chapters import code_cells
from physics_book.exercises import Result, find

_VERDICTS = {
    "passed": "✓ **Correct.**",
    "failed": "✗ **Not yet.**",
    "not attempted": "○ **Not attempted.** Write your answer above, then run the cell again.",
}
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)

# The grader hears each verdict here, so hiding or imitating the output changes no mark.
listeners: list[Callable[[str, Result], None]] = []


def check(name: str, answer: Any, *, show_solution: bool = True) -> None:
    """Judge an answer to the exercise `name`, and offer its hints and worked solution, folded.

    A wrong answer never raises. The output's metadata holds the result, for a grader to read.
    """
    exercise = find(name)
    if answer is exercise.solution and inspect.isroutine(answer):
        answer = functools.partial(answer)  # `judge` would take it for an author's own test.
    result = exercise.judge(answer)
    for listener in listeners:
        listener(name, result)
    verdict = f"{_VERDICTS[result.status]} {result.mistake}".strip()
    if result.detail:
        verdict += f"\n\n````text\n{result.detail}\n````"
    folds = [folded(f"Hint {number}", hint) for number, hint in enumerate(exercise.hints, start=1)]
    if show_solution:
        folds.append(folded("Worked solution", exercise.worked()))
    record = {"name": name, "status": result.status, "mistake": result.mistake}
    publish("\n\n".join([verdict, *folds]), plain=verdict, exercise=record)


def answer_to(name: str, *, folder: str | os.PathLike[str] = ".") -> Any:
    """The reader's answer from their saved chapter in `folder` if it passes, else the solution.

    It says which. This runs the chapter's imports and definitions, and the exercise's own cell.
    """
    exercise = find(name)
    why = "you have not written it yet"
    for path in sorted(Path(folder).glob(f"*_{name.partition('.')[0]}.ipynb")):
        try:
            answer = _saved_answer(path, name)
            result = Result("not attempted") if answer is ... else exercise.judge(answer)
        except Exception as error:
            why = (
                f"yours could not be loaded from `{path.name}` (`{type(error).__name__}: {error}`)"
            )
            continue
        if result.status == "passed":
            publish(f"✓ `{name}`: **your own**, from `{path.name}`.")
            return answer
        if result.status == "failed":
            why = f"yours, as saved in `{path.name}`, does not pass on its own"
    publish(f"○ `{name}`: the worked solution, as {why}.")
    return exercise.solution


def _saved_answer(path: Path, name: str) -> Any:
    """What the notebook passes to `check(name, ...)`, found without running its experiments."""
    scope: dict[str, Any] = {"__name__": "__main__"}
    for source in code_cells(path).values():
        try:
            statements = ImportMigration().visit(ast.parse(source)).body
        except SyntaxError:
            if name in source:
                raise
            continue  # an IPython command, or unfinished work on something else
        whole = any(_checked_answer(statement, name) for statement in statements)
        for statement in statements:
            if answer := _checked_answer(statement, name):
                return eval(compile(ast.Expression(answer), path.name, "eval"), scope)
            if isinstance(statement, _DEFINITIONS) or (
                whole and not isinstance(statement, ast.Expr)
            ):
                _run(statement, scope, path.name, needed=whole)
    return ...


def _run(statement: ast.stmt, scope: dict[str, Any], file: str, *, needed: bool) -> None:
    try:
        exec(compile(ast.Module([statement], []), file, "exec"), scope)
    except (NameError, ImportError):
        # A definition may use one of the experiments that were skipped, and a chapter from an
        # earlier release may import a part of the engine that has gone.
        if needed:
            raise


def _checked_answer(statement: ast.stmt, name: str) -> ast.expr | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(value), answer])) if value == name:
            return answer
    return None
