"""Chapters without their solutions, and a lecturer's own exercises."""

import ast
import json

import nbformat
import pytest

from physics_book import chapters, check, cli

COURSE = """
from physics_book.exercises import Exercise

def double(x):
    return 2 * x

EXERCISES = {
    "double": Exercise(
        solution=double, cases=lambda random: [(1,), (5,)], hints=["Add."], explanation="Twice."
    )
}
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checks_in(notebook):
    code = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    calls = (node for source in code for node in ast.walk(ast.parse(source)))
    return [c for c in calls if isinstance(c, ast.Call) and ast.unparse(c.func) == "check"]


def test_no_chapter_stores_or_shows_a_solution_and_each_stays_a_current_copy(tmp_path):
    assert cli.main(["handout", "class"]) == 0
    copies = chapters.copy_missing(chapters.source_folder(), tmp_path / "reader")
    assert len(copies) > 17
    for copy in copies:
        path = tmp_path / "class" / copy.name
        nbformat.validate(json.loads(path.read_bytes()))
        handout, original = chapters.read_notebook(path), chapters.read_notebook(copy)
        assert "Worked solution" not in path.read_text("utf-8")
        assert path.read_text("utf-8").count(">Hint ") == copy.read_text("utf-8").count(">Hint ")
        assert [ast.unparse(call) for call in checks_in(handout)] == [
            f"{ast.unparse(call)[:-1]}, show_solution=False)" for call in checks_in(original)
        ]
        assert [c["id"] for c in handout["cells"]] == [c["id"] for c in original["cells"]]
        assert handout["metadata"] == original["metadata"]
    assert chapters.find_outdated(chapters.source_folder(), tmp_path / "class") == []


def test_check_can_leave_out_the_solution(page):
    check("tour.gap", lambda *inputs: 0, show_solution=False)
    assert "Hint 1" in page[0][0]
    assert "Worked solution" not in page[0][0]


def own_chapter(folder, source, outputs=()):
    folder.mkdir()
    cell = {"cell_type": "code", "source": source, "outputs": outputs}
    (folder / "week2.ipynb").write_text(json.dumps({"cells": [cell], "metadata": {}}))
    (folder / "week2_exercises.py").write_text(COURSE)


@pytest.mark.parametrize(
    "call",
    [
        "check('week2.double', lambda x: (x + x))",
        "check(\n    'week2.double',\n    lambda x: x + x,  # (mine)\n)",
        "check(name='week2.double', answer=lambda x: x + x, show_solution=True)",
    ],
)
def test_a_lecturers_exercise_works_in_the_students_folder(call, tmp_path, monkeypatch, page):
    own_chapter(tmp_path / "mine", call)
    (tmp_path / "mine" / "exam_exercises.py").write_text(COURSE)
    assert cli.main(["handout", "class", "--from", "mine"]) == 0
    assert not (tmp_path / "class" / "exam_exercises.py").exists()
    monkeypatch.chdir("class")
    exec(chapters.code_cells(tmp_path / "class" / "week2.ipynb")[1], {"check": check})
    assert page[0][1]["exercise"]["status"] == "passed"
    assert "Twice." not in page[0][0]


def test_a_lecturers_exercise_shows_its_solution_by_default(tmp_path, page):
    (tmp_path / "week2_exercises.py").write_text(COURSE)
    check("week2.double", lambda x: x)
    assert page[0][1]["exercise"]["status"] == "failed"
    assert "return 2 * x" in page[0][0]


@pytest.mark.parametrize(
    ("text", "named"),
    [(None, "put week2_exercises.py in"), ("x = 1", "EXERCISES"), ("def (", "SyntaxError")],
)
def test_a_missing_or_broken_file_of_exercises_is_named(text, named, tmp_path):
    if text:
        (tmp_path / "week2_exercises.py").write_text(text)
    with pytest.raises(ValueError, match=named):
        check("week2.double", abs)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["class", "--chapter", "02"], "quaternions"),
        (["class", "--from", "."], "--from"),
        (["class", "--from", "mine"], "holds an answer"),
        (["mine"], "exists"),
    ],
)
def test_a_refusal_writes_nothing(options, named, tmp_path, capsys):
    passed = {"metadata": {"exercise": {"name": "week2.double", "status": "passed"}}}
    own_chapter(tmp_path / "mine", "check('week2.double', double)", [passed])
    (tmp_path / "mine" / "08_sat.ipynb").write_text('{"cells": []}')
    before = set(tmp_path.rglob("*"))
    assert cli.main(["handout", *options]) == 1
    assert named in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before
