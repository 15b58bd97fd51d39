import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from physics_book import notebooks

pytestmark = pytest.mark.slow

WIDGET = """
import sys, time, figures
print("note", time.time(), file=sys.stderr)
print("one", flush=True)
print("two")
figures.explore(lambda ax, k: ax.plot([0, k]), figures.Slider("k", 1, 2), alt="A line.")
"""


def write(path, source):
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    return path


def test_a_stored_notebook_has_stills_and_a_second_run_changes_no_byte(tmp_path):
    path = write(tmp_path / "chapter.ipynb", WIDGET)
    assert notebooks.refresh(path)
    first = path.read_bytes()
    assert not notebooks.refresh(path)
    assert path.read_bytes() == first

    assert b"vnd.jupyter.widget" not in first
    (cell,) = json.loads(first)["cells"]
    printed, still = cell["outputs"]
    assert cell["metadata"] == {}
    assert printed["text"] == ["one\n", "two\n"]
    assert still["metadata"]["image/png"]["alt"] == "A line."
    assert "image/png" in still["data"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("assert 1 == 2, 'the engine is wrong'", "the engine is wrong"),
        ("import ipywidgets; ipywidgets.IntSlider()", "no still"),
        ("import figures; figures.explore(lambda ax: int('x'), alt='A.')", "invalid literal"),
    ],
)
def test_a_failing_notebook_is_reported_and_left_alone(tmp_path, capsys, source, complaint):
    path = write(tmp_path / "chapter.ipynb", source)
    before = path.read_bytes()
    assert notebooks.main([str(path)]) == 1
    assert complaint in capsys.readouterr().err
    assert path.read_bytes() == before


def test_an_edit_made_during_the_run_survives(tmp_path):
    path = write(tmp_path / "chapter.ipynb", "open('chapter.ipynb', 'w').write('my edit')")
    assert notebooks.main([str(path)]) == 1
    assert path.read_text() == "my edit"


def test_missing_and_broken_files_are_named(tmp_path, capsys):
    (tmp_path / "broken.ipynb").write_text("not JSON")
    assert notebooks.main([str(tmp_path / "missing.ipynb"), str(tmp_path / "broken.ipynb")]) == 1
    errors = capsys.readouterr().err
    assert "missing.ipynb" in errors
    assert "broken.ipynb: cannot be read" in errors
