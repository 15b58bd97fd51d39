"""A reader's way from a clone of the first release, with their work in `chapters/`, to this one."""

import json
import os
import shutil
import subprocess

import nbformat
import pytest

from physics_book import answer_to, chapters, cli
from physics_book.chapters import places
from tests.book.first_release import released
from tests.chapters.book import ROOT

NAME, OTHER = "10_minkowski_and_gjk.ipynb", "00_tour.ipynb"

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments, check=True):
    command = ["git", "-c", "user.name=Reader", "-c", "user.email=reader@example.org", *arguments]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """It has the first release, and its origin has this one."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    (origin / "chapters").mkdir(parents=True)
    for name in NAME, OTHER:
        nbformat.write(released(name, answered=False, stamp=False), origin / "chapters" / name)
    git(origin, "init")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "First")
    git(tmp_path, "clone", "origin", "clone")
    for path in f"chapters/{NAME}", f"chapters/{OTHER}", ".gitignore":
        shutil.copy(ROOT / path, origin / path)
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Second")
    monkeypatch.setattr(places, "_PACKAGE", clone / "physics_book")
    return clone


@pytest.fixture
def start(monkeypatch):
    served = []
    monkeypatch.setattr("physics_book.lab.serve", lambda folder, **_: served.append(folder))

    def run(*arguments):
        assert cli.main(arguments) == 0
        return served.pop()

    return run


def work_in(clone):
    nbformat.write(released(NAME, stamp=False), clone / "chapters" / NAME)
    (clone / "chapters" / "data").mkdir()
    (clone / "chapters" / "data" / "mine.csv").write_text("1,2")


def assert_work_is_in_the_latest_edition(folder, page):
    assert cli.main(["chapters", "--update"]) == 0
    assert sorted(path.name for path in folder.glob("*.ipynb")) == [OTHER, NAME]
    assert (folder / "data" / "mine.csv").read_text() == "1,2"
    answer_to("minkowski_and_gjk.capsule_gap", folder=folder)
    assert "your own" in page[0][0]
    latest = chapters.code_cells(ROOT / "chapters" / NAME).values()
    missing = set(latest) - set(chapters.code_cells(folder / NAME).values())
    assert [source for source in missing if "check(" not in source] == []


def test_the_upgrade_step_of_the_manual(clone, start, page):
    work_in(clone)
    assert git(clone, "pull", check=False).returncode
    (clone / "chapters").rename(clone / "my-chapters")
    git(clone, "checkout", "HEAD", "--", "chapters")
    git(clone, "pull")
    assert_work_is_in_the_latest_edition(start(), page)
    assert git(clone, "status", "--porcelain").stdout == ""


@pytest.mark.parametrize("start_before_pop", [False, True])
def test_work_that_was_stashed_for_the_pull(clone, start, page, start_before_pop):
    work_in(clone)
    # Another indent changes each line, so git cannot merge the file.
    path = clone / "chapters" / NAME
    path.write_text(json.dumps(json.loads(path.read_bytes()), indent=2))
    git(clone, "stash")
    git(clone, "pull")
    if start_before_pop:
        start()
    assert "CONFLICT" in git(clone, "stash", "pop", check=False).stdout
    assert_work_is_in_the_latest_edition(start(), page)


def test_work_that_git_merged_into_the_latest_edition(clone, start):
    git(clone, "pull")
    answers = {cell.id: cell.source for cell in released(NAME).cells if "check(" in cell.source}
    notebook = nbformat.read(clone / "chapters" / NAME, as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    nbformat.write(notebook, clone / "chapters" / NAME)
    folder = start()
    assert chapters.code_cells(folder / NAME) == chapters.code_cells(clone / "chapters" / NAME)
    assert chapters.find_outdated(clone / "chapters", folder) == []


def test_edits_in_the_originals_are_brought_over_once_and_left_there(clone, start, page, capsys):
    work_in(clone)
    before = (clone / "chapters" / NAME).read_bytes()
    folder = start()
    assert folder == clone / "my-chapters"
    assert (clone / "chapters" / NAME).read_bytes() == before
    assert "checkout HEAD -- ." in capsys.readouterr().out
    (folder / "data" / "mine.csv").rename(folder / "renamed.csv")
    start()
    assert "is copied to" not in capsys.readouterr().out
    (folder / "renamed.csv").rename(folder / "data" / "mine.csv")
    git(clone / "chapters", "checkout", "HEAD", "--", ".")
    git(clone, "pull")
    assert_work_is_in_the_latest_edition(start(), page)


def test_a_file_from_the_clone_replaces_none_of_the_readers(clone, start):
    for text in "first", "second":
        (clone / "chapters" / "notes.txt").write_text(text)
        folder = start()
    assert [(folder / f"notes{end}.txt").read_text() for end in ("", "-2")] == ["first", "second"]


def test_a_chapter_that_was_only_run_or_has_other_line_endings_is_not_an_edit(clone, start, capsys):
    path = clone / "chapters" / NAME
    text = path.read_text("utf-8").replace('"execution_count": null', '"execution_count": 1')
    path.write_text(text, "utf-8", newline="\r\n")
    start()
    assert "is copied to" not in capsys.readouterr().out


def test_an_author_can_open_the_originals(clone, start):
    assert start("--folder", str(clone / "chapters")) == clone / "chapters"
    assert git(clone, "status", "--porcelain", "--ignored").stdout == ""
