"""Finding each student's notebooks in an export. No notebook is run here."""

import csv
import io
import json
import re
import tempfile
import zipfile
from pathlib import Path

import pytest

from physics_book.commands import teaching
from physics_book.grading import files
from physics_book.grading.marks import Row, as_csv
from physics_book.grading.students import students_in

CHAPTERS = {"tour": "00_tour", "sat": "08_sat"}
TOUR, SAT = (
    json.dumps({"cells": [{"cell_type": "code", "source": f"check('{name}', f)"}]})
    for name in ("tour.gap", "sat.way_out")
)
WHEN = "attempt_2025-09-05-23-30-00"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def found(tmp_path):
    def read(members, pattern=None, *, packed=True):
        source = tmp_path / "export.zip"
        source.write_bytes(zipped(members))
        if not packed:
            with zipfile.ZipFile(source) as archive:
                archive.extractall(source := tmp_path / "export")
        top = files.Reader(Path(tempfile.mkdtemp(dir=tmp_path))).read(source)
        return students_in(top, CHAPTERS, pattern and re.compile(pattern))

    return read


def counts(students):
    return {name: sum(bool(each.cells) for each in work) for name, work in students.items()}


EXPORTS = {
    "Moodle in folders": (
        {
            "Zoë Li_41_assignsubmission_file_/a.ipynb": TOUR,
            "Zoë Li_41_assignsubmission_onlinetext_/onlinetext.html": "",
            "Bo Wu_42_assignsubmission_file/a.zip": zipped({"x/a.ipynb": TOUR, "b.ipynb": SAT}),
        },
        {"Zoë Li": 1, "Bo Wu": 2},
    ),
    "Moodle flat, with two students of one name": (
        {
            "Bo Wu_41_assignsubmission_file_a.ipynb": TOUR,
            "Bo Wu_41_assignsubmission_file_b.ipynb": SAT,
            "Bo Wu_42_assignsubmission_file_a.ipynb": TOUR,
        },
        {"Bo Wu (41)": 2, "Bo Wu (42)": 1},
    ),
    "Canvas": (
        {
            "liada_4521_99817_00_tour.ipynb": TOUR,
            "liada_LATE_4521_99818_08_sat-1.ipynb": SAT,
            "wubo_4522_99819_report.pdf": "",
        },
        {"liada": 2, "wubo": 0},
    ),
    "Blackboard": (
        {
            f"Week_2_a_li_{WHEN}.txt": "Name: Ada Li (a_li)\r\nAssignment: Week_2",
            f"Week_2_a_li_{WHEN}_a.ipynb": TOUR,
            f"Week_2_b_li_{WHEN}.txt": "Name: Bo Li (b_li)",
            f"Week_2_b_li_{WHEN}_a.ipynb": TOUR,
            f"Week_2_20231234_{WHEN}_a.ipynb": TOUR,
            f"Week_2_20231234_{WHEN}_b.ipynb": SAT,
        },
        {"a_li": 1, "b_li": 1, "20231234": 2},
    ),
    "Brightspace": (
        {
            "41-883 - Anne-Marie Li - Sep 5, 2025 1130 PM - a - b.ipynb": TOUR,
            "41-883 - Anne-Marie Li - Sep 6, 2025 900 AM - b.ipynb": SAT,
            "42-883 - Bo Wu - 5 September 2025 2330/a.ipynb": TOUR,
            "index.html": "",
        },
        {"Anne-Marie Li": 2, "Bo Wu": 1},
    ),
    "an export inside a folder and a zip": (
        {"week/all.zip": zipped({"li_451_998_a.ipynb": TOUR, "wu_452_999_a.ipynb": TOUR})},
        {"li": 1, "wu": 1},
    ),
    "copies, chapters' names and students' zips": (
        {
            "ada.ipynb": TOUR,
            "ada (1).ipynb": TOUR,
            "ada-Copy1.ipynb": TOUR,
            "20231234_00_tour.ipynb": TOUR,
            "20231234_08_sat (2).ipynb": SAT,
            "Tour - Bo Wu.ipynb": TOUR,
            "sat_patel.ipynb": TOUR,
            "cy.ZIP": zipped(
                {"a\\b.ipynb": TOUR, "__MACOSX/b.ipynb": "", "v/pyvenv.cfg": "", "v/c.ipynb": SAT}
            ),
            "dee/hw_2025_001_a.ipynb": TOUR,
        },
        {"ada": 3, "20231234": 2, "Bo Wu": 1, "sat_patel": 1, "cy": 1, "dee": 1},
    ),
}


@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("site", EXPORTS)
def test_each_student_is_found_once(site, packed, found):
    members, expected = EXPORTS[site]
    assert counts(found(members, packed=packed)) == expected


def test_a_zipped_folder_of_students_is_not_one_student(found):
    assert counts(found({"week/ada.ipynb": TOUR, "week/bo/a.ipynb": TOUR})) == {"ada": 1, "bo": 1}


@pytest.mark.parametrize(
    ("members", "named"),
    [
        ({"ada_week1.ipynb": TOUR, "ada_week2.ipynb": SAT}, "one student or two"),
        ({"00_tour.ipynb": TOUR, "00_tour (1).ipynb": TOUR}, "name no student"),
        ({f"W_a_li_{WHEN}_a.ipynb": TOUR, f"W_b_li_{WHEN}_a.ipynb": TOUR}, "one student or two"),
        ({"phy_101_2025_ada.ipynb": TOUR, "phy_101_2025_bo.ipynb": TOUR}, "one student or two"),
        ({"week.zip": zipped({"ada.ipynb": TOUR, "bo.ipynb": TOUR})}, "a whole class"),
    ],
)
def test_ambiguous_names_stop_the_run(members, named, found):
    with pytest.raises(ValueError, match=named):
        found(members)


def test_a_pattern_settles_it(found):
    members = {"ada_week1.ipynb": TOUR, "ada_week2.ipynb": SAT}
    assert counts(found(members, "^[^_]+")) == {"ada": 2}
    assert counts(found(members, ".+")) == {"ada_week1": 1, "ada_week2": 1}
    assert counts(found({"li_451_998_a.ipynb": TOUR}, r"_(\d+)_")) == {"451": 1}


def test_every_guess_is_printed(found, capsys):
    found({"ada_li.ipynb": TOUR, "ada_wu.ipynb": TOUR, "bo.ipynb": TOUR, "bo (1).ipynb": TOUR})
    printed = capsys.readouterr().err
    assert "different students: 'ada_li', 'ada_wu'" in printed
    assert "among 'bo (1).ipynb', 'bo.ipynb'" in printed


def test_no_name_in_a_zip_leads_out_of_the_students_folder(found, tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    members = {"a.ipynb": TOUR, "../up.py": "", "..\\back.py": "", f"{tmp_path}/root.py": ""}
    students = found({"ada.zip": zipped(members | {link: str(tmp_path)})})
    (tmp_path / "run").mkdir()
    students["ada"][0].copy_to(work := tmp_path / "run" / "work")
    assert {work in path.parents for path in tmp_path.rglob("*.py")} == {True}
    assert not (work / "link").is_symlink()


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"a.ipynb": TOUR})


def with_password():
    content = bytearray(zipped({"a.ipynb": TOUR}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("ada.zip", nested(4), "too deep"),
        ("ada.zip", nested(1)[:-30], "cannot be unpacked"),
        ("ada.zip", with_password(), "password"),
        ("ada.zip", zipped({"a.ipynb": " " * 60_000}), "larger than"),
        ("ada.zip", zipped({str(n): " " * 40_000 for n in range(3)}), "holds more than"),
        ("ada.zip", zipped(dict.fromkeys(map(str, range(11)), "")), "holds more than"),
        ("ada.tar.gz", b"", "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_costs_only_its_own_student(name, content, problem, found, monkeypatch):
    for limit, value in ("MAX_FILE_SIZE", 50e3), ("MAX_ZIP_SIZE", 100e3), ("MAX_ZIP_FILES", 10):
        monkeypatch.setattr(files, limit, value)
    students = found({name: content, "bo.zip": nested(3)})
    assert counts(students) == {"ada": 0, "bo": 1}
    assert problem in students["ada"][0].problem


def test_the_zips_together_have_a_limit(found, monkeypatch):
    monkeypatch.setattr(files, "MAX_TOTAL_SIZE", 100e3)
    with pytest.raises(ValueError, match="in parts"):
        found({f"{name}.zip": zipped({"data": " " * 40_000}) for name in "abc"})


def test_a_student_number_is_written_as_it_is_and_a_formula_as_text():
    names = ["20231234", "007", "12345678A", "=1+1", "+1", "-1", "@a", "\t=1"]
    table = as_csv([Row(name, "tour.gap", 1, "passed", "", "") for name in names])
    written = [row["student"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))]
    assert written == names[:3] + [f"'{name}" for name in names[3:]]


def test_marks_that_can_be_saved_nowhere_are_printed(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert "printed above" in teaching._rescue(b'"ada",1', tmp_path / "gone" / "grades.csv")
    assert capsys.readouterr().out == '"ada",1'
