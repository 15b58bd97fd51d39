"""Answers in the notebooks of an earlier release still count, although the engine has moved."""

import ast
import csv
import json
import tomllib
from pathlib import Path

import pytest

from physics_book import answer_to, cli
from physics_book._migration import ImportMigration
from physics_book._page import source_of
from physics_book.exercises import Exercise, catalogue

IMPORTS = tomllib.loads(Path(__file__).with_name("released_imports.toml").read_text("utf-8"))
# The one exercise that told its reader to use names that have since changed.
CAPSULE_GAP = """
def capsule_gap(a0, a1, b0, b1, radius):
    p, q, r, s = (Corner(a - b, a) for a, b in ((a0, b0), (a1, b0), (a1, b1), (a0, b1)))
    halves = reduce_triangle(p, q, r), reduce_triangle(p, r, s)
    return min(half.nearest.point.length() for half in halves) - 2 * radius
"""


def save_solved(chapter, folder):
    """Returns the names of the exercises that the saved notebook answers."""
    cells = {}
    for name, exercise in catalogue().items():
        if name.startswith(f"{chapter[3:]}.") and isinstance(exercise, Exercise):
            answer = CAPSULE_GAP if name.endswith("capsule_gap") else source_of(exercise.solution)
            cells[name] = f"{answer}\ncheck({name!r}, {exercise.solution.__name__})"
    code = [{"cell_type": "code", "source": each} for each in (IMPORTS[chapter], *cells.values())]
    (folder / f"{chapter}.ipynb").write_text(json.dumps({"cells": code, "nbformat": 4}))
    return list(cells)


@pytest.mark.parametrize("chapter", IMPORTS)
def test_saved_answers_are_found(chapter, tmp_path, page):
    names = save_solved(chapter, tmp_path)
    for name in names:
        answer_to(name, folder=tmp_path)
    assert names
    assert [markdown for markdown, _ in page if "your own" not in markdown] == []


@pytest.mark.parametrize("chapter", IMPORTS)
def test_all_that_an_answer_could_use_is_still_imported(chapter):
    """That is everything but the functions on the engine's private tables."""
    scope, wanted = {}, set()
    for statement in ast.parse(IMPORTS[chapter]).body:
        if isinstance(statement, ast.ImportFrom):
            if "_engine" in statement.module:
                statement.names = [each for each in statement.names if each.name.isupper()]
            if statement.names:
                wanted |= {each.asname or each.name for each in statement.names}
                exec(ast.unparse(ImportMigration().visit(ast.Module([statement], []))), scope)
    assert wanted <= set(scope)


@pytest.mark.slow
def test_submissions_get_their_marks(tmp_path):
    (tmp_path / "work" / "ada").mkdir(parents=True)
    names = [name for each in IMPORTS for name in save_solved(each, tmp_path / "work" / "ada")]
    assert cli.main(["grade", str(tmp_path / "work"), "--out", str(tmp_path / "grades.csv")]) == 0
    with open(tmp_path / "grades.csv", encoding="utf-8-sig", newline="") as file:
        passed = [row["exercise"] for row in csv.DictReader(file) if row["status"] == "passed"]
    assert sorted(passed) == sorted(names)
