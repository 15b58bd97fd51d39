"""The commands for a lecturer."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from physics_book.commands.arguments import (
    Commands,
    add_command,
    add_output,
    existing_file,
    existing_folder,
    fail,
    folder_or_zip,
    integer,
    positive,
    regular_expression,
    write_output,
)

NO_SANDBOX = (
    "This runs the students' code with your rights, and is no sandbox: the code can read, change "
    "and send anything that you can. Use a spare account, a container or a virtual machine."
)


def add_commands(commands: Commands) -> None:
    _add_grade(commands)
    _add_handout(commands)


def _add_grade(commands: Commands) -> None:
    summary = "run submitted notebooks and write their marks"
    grade = add_command(commands, "grade", _grade, summary, NO_SANDBOX)
    grade.add_argument(
        "submissions",
        type=folder_or_zip,
        metavar="FOLDER",
        help="a course site's export, or a folder or zip with each student's notebooks",
    )
    add_output(grade, "grades.csv", ".csv")
    grade.add_argument(
        "--chapter",
        action="append",
        default=[],
        dest="topics",
        metavar="TOPIC",
        help="mark only this chapter, such as quaternions; may be repeated "
        "(default: each chapter that anyone handed in)",
    )
    grade.add_argument(
        "--exercises",
        action="append",
        default=[],
        type=existing_file,
        metavar="FILE",
        help="also mark your own exercises, such as week2_exercises.py; may be repeated",
    )
    grade.add_argument(
        "--student-pattern",
        type=regular_expression,
        metavar="REGEX",
        help="finds the student in a file's or folder's name: its first group, or its whole match",
    )
    for flag, kind, default, unit, meaning in (
        ("--cell-limit", positive, 60, "SECONDS", "for one cell"),
        ("--time-limit", positive, 600, "SECONDS", "for one notebook"),
        ("--memory-limit", positive, 4, "GB", "for one notebook"),
        ("--jobs", integer(1), 1, "N", "notebooks to run at once"),
    ):
        text = f"{meaning} (default: {default})"
        grade.add_argument(flag, type=kind, default=default, metavar=unit, help=text)


def _add_handout(commands: Commands) -> None:
    summary = "write chapters for a class, without their worked solutions"
    handout = add_command(commands, "handout", _handout, summary)
    handout.add_argument("destination", type=Path, metavar="FOLDER", help="where to write them")
    handout.add_argument(
        "--chapter",
        action="append",
        default=[],
        dest="topics",
        metavar="TOPIC",
        help="only this chapter, such as quaternions; may be repeated (default: all)",
    )
    handout.add_argument(
        "--from",
        type=existing_folder,
        dest="source",
        metavar="FOLDER",
        help="holds your own edited chapters and files of exercises (default: the book's chapters)",
    )


def _grade(options: Namespace) -> int:
    from physics_book.grading.marks import as_csv, grade
    from physics_book.grading.running import Limits

    print(NO_SANDBOX, flush=True)
    try:
        rows = grade(
            options.submissions,
            topics=options.topics,
            course=options.exercises,
            pattern=options.student_pattern,
            limits=Limits(options.cell_limit, options.time_limit, options.memory_limit),
            jobs=options.jobs,
        )
    except ValueError as error:
        return fail(error)
    table = as_csv(rows)
    try:
        return write_output(options, table)
    except OSError as error:
        return fail(f"{options.out} was not written: {error}\n{_rescue(table, options.out)}")


def _rescue(table: bytes, out: Path) -> str:
    """Keep the marks beside `out`, or in the temporary folder, or on the screen. Say where."""
    for folder in out.parent, None:
        try:
            handle, name = tempfile.mkstemp(".csv", f"{out.stem}-", folder)
        except OSError:
            continue
        try:
            with open(handle, "wb") as file:
                file.write(table)
            return f"The marks are in {name} instead."
        except OSError:
            Path(name).unlink()
    sys.stdout.write(table.decode("utf-8-sig"))
    return "The marks are printed above instead."


def _handout(options: Namespace) -> int:
    from physics_book.chapters import source_folder
    from physics_book.handout import write_handout

    try:
        files = write_handout(
            options.source or source_folder(), options.destination, options.topics
        )
    except ValueError as error:
        return fail(error)
    for file in files:
        warning = " (students can read the solutions in it)" if file.suffix == ".py" else ""
        print(f"Wrote {file}{warning}")
    return 0
