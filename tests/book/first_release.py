"""The chapters of the first release, as a reader has them.

first_release.json.xz holds, for each chapter, the notebook without its outputs, its edition, and
each exercise's cell with that release's worked solution written in. It never changes.
"""

import json
import lzma
from pathlib import Path

import nbformat

RELEASE = json.loads(lzma.decompress(Path(__file__).with_suffix(".json.xz").read_bytes()))
WITH_EXERCISES = [name for name, chapter in RELEASE.items() if chapter["answers"]]


def released(name, *, answered=True, stamp=True):
    """A copy from a wheel has a stamp of format 1, and one in a clone has none."""
    chapter = RELEASE[name]
    notebook = nbformat.from_dict(chapter["notebook"])
    answers = {each["cell"]: each["source"] for each in chapter["answers"].values()}
    if answered:
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
    if stamp:
        notebook.metadata.physics_book = {"format": 1, "edition": chapter["edition"]}
    return notebook


def exercises(name):
    return list(RELEASE[name]["answers"])
