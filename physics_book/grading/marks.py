"""A row for each student and each exercise that was set."""

import csv
import io
import re
import sys
import tempfile
import threading
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, get_args

from figures._export.table import as_cell
from physics_book.chapters import source_folder
from physics_book.exercises import catalogue, course_exercises
from physics_book.exercises._course import FILE_ENDING
from physics_book.grading.files import Reader
from physics_book.grading.running import Limits, Outcome, Status, outcomes_of
from physics_book.grading.students import students_in
from physics_book.grading.submissions import Submission


class Row(NamedTuple):
    student: str
    exercise: str
    mark: int
    status: Status
    notebook: str
    note: str


def grade(
    source: Path,
    *,
    topics: Sequence[str],
    course: Sequence[Path],
    pattern: re.Pattern[str] | None,
    limits: Limits,
    jobs: int,
) -> list[Row]:
    """Mark the chapters on `topics`, or each that anyone handed in, and the files of `course`."""
    chapters = {
        path.stem.partition("_")[2]: path.stem for path in sorted(source_folder().glob("*.ipynb"))
    }
    added = course_exercises(course)
    by_topic = _by_topic([*catalogue(), *added], order=chapters)
    if unknown := [topic for topic in topics if topic not in by_topic]:
        raise ValueError(f"--chapter must be one of {', '.join(by_topic)}, not {unknown[0]!r}")
    with tempfile.TemporaryDirectory(prefix="physics-book-") as scratch:
        students = students_in(Reader(Path(scratch)).read(source), chapters, pattern)
        submissions = [each for work in students.values() for each in work]
        _warn_of_unmarked(submissions, by_topic)
        chosen = set(topics) or {topic for each in submissions for topic in each.topics(by_topic)}
        exercises = [
            name
            for topic in by_topic
            for name in by_topic[topic]
            if topic in chosen or name in added
        ]
        if not submissions or not exercises:
            raise ValueError(f"no notebook in {source} has the book's exercises")
        return _mark(students, exercises, course, limits, jobs)


def _warn_of_unmarked(submissions: list[Submission], known: Collection[str]) -> None:
    for each in submissions:
        if each.problem:
            print(f"{each.file.place!r} {each.problem}", file=sys.stderr)
    checked = {name.partition(".")[0] for each in submissions for name in each.checked()}
    for topic in sorted(checked.difference(known)):
        print(
            f"The exercises on {topic!r} are not the book's, and are not marked. "
            f"If they are yours, add --exercises {topic}{FILE_ENDING}",
            file=sys.stderr,
        )


def _mark(
    students: dict[str, list[Submission]],
    exercises: list[str],
    course: Sequence[Path],
    limits: Limits,
    jobs: int,
) -> list[Row]:
    submissions = [each for work in students.values() for each in work]
    rows: list[Row] = []
    stop = threading.Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            runs = pool.map(
                lambda each: outcomes_of(each, exercises, course, limits, stop), submissions
            )
            for number, (student, work) in enumerate(students.items(), start=1):
                results = [(each, next(runs)) for each in work]
                own = [_row(student, name, results) for name in exercises]
                total = f"{sum(row.mark for row in own)} of {len(own)}"
                shown = student if student.isprintable() else repr(student)
                print(f"[{number}/{len(students)}] {shown}: {total}", flush=True)
                rows += own
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return rows


def _by_topic(exercises: list[str], order: Iterable[str]) -> dict[str, list[str]]:
    by_topic: dict[str, list[str]] = {topic: [] for topic in order}
    for name in exercises:
        by_topic.setdefault(name.partition(".")[0], []).append(name)
    return {topic: names for topic, names in by_topic.items() if names}


def _row(student: str, exercise: str, results: list[tuple[Submission, dict[str, Outcome]]]) -> Row:
    """The best outcome in any of the student's notebooks."""
    found = [(outcomes[exercise], each.file) for each, outcomes in results if exercise in outcomes]
    found += [(Outcome("error", each.problem), each.file) for each, _ in results if each.problem]
    if not found:
        note = "no notebook checks it" if results else "no notebook was found"
        return Row(student, exercise, 0, "missing", "", note)
    best, file = min(found, key=lambda pair: get_args(Status).index(pair[0].status))
    return Row(student, exercise, int(best.status == "passed"), best.status, file.place, best.note)


def _as_cell(text: str) -> str:
    """No formula starts with a digit, and a student number must match the roster as it is."""
    return text if text[:1].isdecimal() else as_cell(text)


def as_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Row._fields)
    for row in rows:
        writer.writerow(_as_cell(value) if isinstance(value, str) else value for value in row)
    # The mark at the start tells Excel that this is UTF-8. A file's name need not be valid in it.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")
