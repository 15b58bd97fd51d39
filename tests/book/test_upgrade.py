"""What a reader is told, and what becomes of their notebooks, when the book's chapters change."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from physics._support import files
from physics_book import chapters, cli
from tests.chapters.book import ROOT

NAME = "01_topic.ipynb"
STUB = "def double(x):\n    raise NotImplementedError\n\n\ncheck('topic.double', double)"
ANSWER = STUB.replace("raise NotImplementedError", "return 2 * x")
FIRST = {
    "title": "# Topic",
    "setup": "import math\n\nmass = 1\n\nspeed = 2",
    "question": "### Exercise: double it",
    "exercise": STUB,
    "end": "# The end",
}
SECOND = FIRST | {"title": "# A better title"}
NOTE = "> **Note from the update.**"


def notebook_of(sources):
    cells = [
        (new_markdown_cell if text.startswith("#") else new_code_cell)(text, id=key)
        for key, text in sources.items()
    ]
    return nbformat.v4.new_notebook(cells=cells)


def publish(source, sources):
    nbformat.write(notebook_of(sources), source / NAME)


def save(path, change):
    """As Jupyter does."""
    notebook = nbformat.read(path, as_version=4)
    change(notebook)
    nbformat.write(notebook, path)


def edit(path, **sources):
    def change(notebook):
        for cell in notebook.cells:
            cell.source = sources.get(cell.id, cell.source)

    save(path, change)


def add(path, index, cell):
    save(path, lambda notebook: notebook.cells.insert(index, cell))


def only_run(notebook):
    notebook.cells[1].outputs.append(nbformat.v4.new_output("stream", text="hello"))
    notebook.cells.append(new_code_cell(""))


def cells_of(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return notebook.cells


def texts(path):
    return [NOTE if cell.source.startswith(NOTE) else cell.source for cell in cells_of(path)]


def run(path):
    scope = {"check": lambda name, answer: None}
    for source in chapters.code_cells(path).values():
        exec(source, scope)
    return scope


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def source(tmp_path, monkeypatch):
    (tmp_path / "book").mkdir()
    monkeypatch.setattr(chapters, "source_folder", lambda: tmp_path / "book")
    publish(tmp_path / "book", FIRST)
    return tmp_path / "book"


@pytest.fixture
def mine(tmp_path, source):
    return chapters.copy_missing(source, tmp_path / "mine")[0]


@pytest.fixture
def told(mine, capsys, monkeypatch):
    monkeypatch.setattr("physics_book.lab.serve", lambda *_, **__: None)

    def run(*command):
        assert cli.main(["--folder", str(mine.parent), *command]) == 0
        return capsys.readouterr().out.partition("\n")[2]

    return run


@pytest.fixture
def upgrade(source, mine, told):
    """Publishes and updates. The old file must be kept, and a second update must do nothing."""

    def run(sources):
        publish(source, sources)
        before = mine.read_bytes()
        message = told("chapters", "--update")
        backup = message.partition(f"Your old {NAME} is kept as ")[2].splitlines()[0]
        assert (mine.parent / backup).read_bytes() == before
        after = contents(mine.parent)
        assert told("chapters", "--update") == ""
        assert contents(mine.parent) == after
        return message

    return run


def test_copying_fills_gaps_and_overwrites_nothing(source, mine):
    mine.write_text("my notes")
    (source / "02_other.ipynb").write_bytes((source / NAME).read_bytes())
    assert chapters.copy_missing(source, mine.parent) == [mine.with_name("02_other.ipynb")]
    assert mine.read_text() == "my notes"


def test_an_edited_chapter_is_not_outdated(source, mine, told):
    edit(mine, exercise=ANSWER)
    save(source / NAME, only_run)  # a release with new pictures and the same text
    assert told() == ""


def test_an_unedited_chapter_is_replaced_only_on_request(source, mine, told, upgrade):
    save(mine, only_run)
    publish(source, SECOND)
    message = told()
    assert "you have not edited yours" in message
    assert "physics-book chapters --update" in message
    assert texts(mine)[0] == FIRST["title"]
    upgrade(SECOND)
    assert texts(mine) == [*SECOND.values()]


def test_line_endings_are_not_an_edit(source, mine, told, upgrade):
    edit(mine, **{key: text.replace("\n", "\r\n") for key, text in FIRST.items()})
    mine.write_bytes(b"\xef\xbb\xbf" + mine.read_bytes().replace(b"\n", b"\r\n"))
    publish(source, second := FIRST | {"setup": "mass = 3"})
    assert "you have not edited yours" in told()
    upgrade(second)
    assert texts(mine) == [*second.values()]


def test_work_is_carried_through_each_edition(source, mine, told, upgrade):
    edit(mine, exercise=ANSWER)
    add(mine, 2, new_code_cell("mine = mass"))
    add(mine, 0, new_markdown_cell("My notes"))
    for title in "# Second", "# Third":
        publish(source, FIRST | {"title": title})
        assert f"{NAME} has a newer version; you have edited yours" in told()
        assert "Answers carried over: 1" in upgrade(FIRST | {"title": title})
        _, setup, question, _, end = FIRST.values()
        assert texts(mine) == ["My notes", title, setup, "mine = mass", question, ANSWER, end]
    assert len(list(mine.parent.glob("backups/*"))) == 2


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"question": "### Exercise: triple it"}, "This exercise has changed"),
        ({"exercise": STUB.replace("(x)", "(x, y)")}, "This exercise has changed"),
        ({"exercise": "pass"}, "no longer in this chapter"),
    ],
)
def test_an_answer_whose_exercise_has_changed_is_kept_and_marked(mine, upgrade, change, note):
    edit(mine, exercise=ANSWER)
    assert "Cells for you to check" in upgrade(FIRST | change)
    index = texts(mine).index(ANSWER)
    assert note in cells_of(mine)[index - 1].source
    assert f"backups/{NAME}" in cells_of(mine)[index - 1].source
    assert set(change.values()) <= set(texts(mine))
    before = texts(mine)
    upgrade(SECOND | change)
    assert texts(mine)[1:] == before[1:]


def test_changes_to_different_lines_of_a_cell_are_merged(mine, upgrade):
    edit(mine, setup=FIRST["setup"].replace("mass = 1", "mass = 5"))
    upgrade(FIRST | {"setup": FIRST["setup"].replace("speed = 2", "speed = 3")})
    assert texts(mine)[1:3] == ["import math\n\nmass = 5\n\nspeed = 3", FIRST["question"]]


def test_changes_to_the_same_line_are_both_kept(mine, upgrade):
    edit(mine, setup="mass = 5", title="# My title")
    upgrade(SECOND | {"setup": "mass = 3"})
    assert texts(mine)[:6] == [SECOND["title"], NOTE, "# My title", "mass = 3", NOTE, "mass = 5"]


def test_lines_are_not_merged_into_code_that_cannot_run(mine, upgrade):
    function = "def f():\n    a = 1\n    b = 2\n    c = 3\n    return c"
    upgrade(FIRST | {"setup": function})
    edit(mine, setup=function.replace("return c", "return c + a"))
    upgrade(FIRST | {"setup": function.replace("a = 1", "first = 1")})
    assert run(mine)["f"]() == 4


def test_an_edit_outlives_its_cell_and_an_unedited_cell_does_not(mine, upgrade):
    edit(mine, end="# The end, and my note")
    upgrade({key: FIRST[key] for key in ("setup", "question", "exercise")})
    assert texts(mine) == [FIRST["setup"], FIRST["question"], STUB, "# The end, and my note"]


def test_carried_code_gets_the_definitions_that_the_new_edition_lacks(mine, upgrade):
    upgrade(FIRST | {"setup": "import math\nmass = 1\nparts = [mass]\nparts.append(math.e)\nx = 0"})
    edit(mine, exercise=ANSWER.replace("2 * x", "len(parts) * x"))
    upgrade(FIRST | {"setup": "weight = 1"})
    scope = run(mine)
    assert scope["double"](4) == 8
    assert "x" not in scope


def test_a_cell_that_uses_a_removed_name_is_marked_and_stops_no_other(mine, upgrade):
    add(mine, 2, new_code_cell("from physics._engine.plain import gone\ngone()"))
    upgrade(SECOND)
    note, cell = cells_of(mine)[2:4]
    assert "`gone`, which the engine no longer has" in note.source
    assert cell.metadata.tags == ["raises-exception"]


def test_attachments_outputs_tags_and_settings_are_carried(mine, upgrade):
    picture = {"a.png": {"image/png": "AAAA"}}
    output = nbformat.v4.new_output("stream", text="hello")

    def change(notebook):
        notebook.cells[0].update(source="# Topic\n![](attachment:a.png)", attachments=picture)
        notebook.cells[1].metadata.update(tags=["revise"], comment="hard")
        notebook.cells += [new_code_cell("1", outputs=[output]), nbformat.v4.new_raw_cell("é")]
        notebook.metadata.authors = [{"name": "Me"}]

    save(mine, change)
    upgrade(SECOND)
    cells = cells_of(mine)
    assert [cell.attachments for cell in cells if "attachment:" in cell.source] == [picture]
    assert cells[3].metadata == {"tags": ["revise"], "comment": "hard"}
    assert (cells[-2].outputs, cells[-1].cell_type, cells[-1].source) == ([output], "raw", "é")
    assert nbformat.read(mine, as_version=4).metadata.authors == [{"name": "Me"}]


def test_deleted_and_moved_cells_return_and_the_answer_still_runs(mine, upgrade):
    def change(notebook):
        _, setup, question, exercise, end = notebook.cells
        exercise.source = ANSWER.replace("2 * x", "TWO * x") + "\nresult = double(4)"
        notebook.cells = [setup, question, end, new_code_cell("TWO = 2"), exercise]

    save(mine, change)
    message = upgrade(SECOND)
    assert "that your copy lacked, and that are back: 1" in message
    assert "back in the book's order" in message
    assert [cell.id for cell in cells_of(mine) if cell.id in FIRST] == [*FIRST]
    assert run(mine)["result"] == 8


@pytest.mark.parametrize("new_id", [None, "same", "not valid!"])
def test_cells_are_recognised_without_their_ids(mine, upgrade, new_id):
    edit(mine, exercise=ANSWER)
    add(mine, 5, new_code_cell("mine = 1"))
    notebook = json.loads(mine.read_bytes())
    for cell in notebook["cells"]:
        del cell["id"]
        cell.update({"id": new_id} if new_id else {})
    mine.write_text(json.dumps(notebook | {"nbformat_minor": 4}))
    upgrade(SECOND)
    assert texts(mine) == [*(SECOND | {"exercise": ANSWER}).values(), "mine = 1"]


@pytest.fixture
def beside(mine):
    """The copy that the first release's update wrote, with work in it and in the plain one."""
    copy = mine.with_name("01_new_topic.ipynb")
    copy.write_bytes(mine.read_bytes())
    for path, answer in (mine, ANSWER), (copy, ANSWER.replace("2 * x", "x + x")):
        edit(path, exercise=answer)
        add(path, 5, new_code_cell("in_both = 1"))
    add(copy, 6, new_code_cell("in_one = 1"))
    return copy


def test_a_copy_beside_the_chapter_is_merged_into_it(mine, beside, told, upgrade):
    assert "has another copy beside it" in told()
    before = beside.read_bytes()
    assert f"backups/{beside.name}" in upgrade(SECOND)
    other = ANSWER.replace("2 * x", "x + x")
    assert texts(mine)[3:] == [ANSWER, NOTE, other, FIRST["end"], "in_both = 1", "in_one = 1"]
    assert not beside.exists()
    assert (mine.parent / "backups" / beside.name).read_bytes() == before


@pytest.mark.parametrize("step", range(4))
def test_an_interrupted_update_can_be_run_again(source, mine, beside, told, monkeypatch, step):
    """The steps are two backups, the chapter, and deleting the copy beside it."""
    publish(source, SECOND)
    before, steps = {mine.read_bytes(), beside.read_bytes()}, iter(range(4))

    def interrupted(function):
        def call(path, **options):
            if path.suffix == ".ipynb" and next(steps) == step:
                raise KeyboardInterrupt
            return function(path, **options)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(files, "whole_file", interrupted(files.whole_file))
        patch.setattr(Path, "unlink", interrupted(Path.unlink))
        assert cli.main(["chapters", "--update", "--folder", str(mine.parent)]) == 130
    assert before <= set(contents(mine.parent).values())
    told("chapters", "--update")
    assert before <= set(contents(mine.parent / "backups").values())
    other = ANSWER.replace("2 * x", "x + x")
    assert texts(mine)[3:] == [ANSWER, NOTE, other, FIRST["end"], "in_both = 1", "in_one = 1"]


def test_a_chapter_is_not_replaced_without_a_backup(source, mine, capsys):
    publish(source, SECOND)
    (mine.parent / "backups").write_text("a file in the way")
    before = contents(mine.parent)
    assert cli.main(["chapters", "--update", "--folder", str(mine.parent)]) == 1
    assert f"{NAME} could not be updated" in capsys.readouterr().err
    assert contents(mine.parent) == before


def test_a_save_during_the_update_is_not_overwritten(source, mine, monkeypatch):
    publish(source, SECOND)
    (old,) = chapters.find_outdated(source, mine.parent)
    monkeypatch.setattr(chapters.copies, "serialise", lambda _: edit(mine, exercise=ANSWER) or b"")
    with pytest.raises(OSError, match="saved during the update"):
        chapters.update(old)
    assert ANSWER in texts(mine)


@pytest.mark.parametrize(
    "stamp",
    [
        None,
        [],
        {"format": 1},
        {"format": 1, "edition": "?"},
        {"format": 2, "edition": "0" * 16},
        {"format": 2, "edition": "0" * 16, "cells": [3]},
        {"format": 3, "edition": "0" * 16},
    ],
)
def test_with_a_lost_or_damaged_stamp_both_versions_are_kept(mine, told, upgrade, stamp):
    save(mine, lambda notebook: notebook.metadata.update(physics_book=stamp))
    assert told() == ""
    edit(mine, exercise=ANSWER)
    assert "may have a newer version" in told()
    upgrade(SECOND)
    assert {*SECOND.values(), FIRST["title"], ANSWER} <= set(texts(mine))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b'{"cells": [3]}',
        b'{"cells": [{"cell_type": "Code", "source": ""}]}',
        b"\xff\xfe\x00",
    ],
)
def test_a_damaged_notebook_is_named_and_kept(mine, told, upgrade, content):
    mine.write_bytes(content)
    assert "cannot be read" in told()
    assert f"Nothing was carried over from {NAME}" in upgrade(FIRST)
    assert texts(mine) == [*FIRST.values()]


def test_format_1_of_the_stamp(source, mine, told, upgrade):
    notebook = notebook_of({"only": "first"})
    # printf '[["code", "first"]]' | sha256sum
    notebook.metadata.physics_book = {"format": 1, "edition": "e19812963eda2fd5"}
    nbformat.write(notebook, mine)
    assert "you have not edited yours" in told()
    upgrade({"only": "second"})
    assert texts(mine) == ["second"]


def test_format_2_of_the_stamp(mine, upgrade):
    upgrade({"only": "first"})
    # printf first | sha256sum
    stamp = {"format": 2, "edition": "e19812963eda2fd5", "cells": ["only code a7937b64"]}
    assert json.loads(mine.read_bytes())["metadata"]["physics_book"] == stamp


@pytest.mark.skipif(sys.platform == "win32", reason="It has no pseudo-terminals.")
@pytest.mark.parametrize(
    ("typed", "updates"), [(b"\n", True), (b"n\n", False), (b"\x04", False), (None, False)]
)
def test_starting_the_book_offers_the_update_only_at_a_terminal(source, mine, typed, updates):
    publish(source, SECOND)
    script = f"""if True:
        import fcntl, pathlib, sys, termios, types
        from physics_book import chapters, cli
        if sys.stdin.isatty():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        chapters.source_folder = lambda: pathlib.Path({str(source)!r})
        sys.modules["physics_book.lab"] = types.SimpleNamespace(serve=lambda *_, **__: sys.exit(7))
        cli.main(["--folder", {str(mine.parent)!r}])
    """
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed or b"")
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=ROOT,
        stdin=terminal if typed else subprocess.PIPE,  # The pipe stays open and empty.
        stdout=terminal,
        start_new_session=True,
    ) as book:
        assert book.wait(timeout=60) == 7
    os.close(keyboard)
    os.close(terminal)
    assert (texts(mine)[0] == SECOND["title"]) == updates
