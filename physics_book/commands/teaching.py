"""The commands for a lecturer."""

from argparse import Namespace

from physics_book.commands.arguments import (
    Commands,
    add_command,
    add_output,
    existing_folder,
    fail,
    integer,
    positive,
    write_output,
)

NO_SANDBOX = (
    "This runs the students' code with your rights, and is no sandbox: the code can read, change "
    "and send anything that you can. Use a spare account, a container or a virtual machine."
)


def add_commands(commands: Commands) -> None:
    summary = "run submitted notebooks and write their marks"
    grade = add_command(commands, "grade", _grade, summary, NO_SANDBOX)
    grade.add_argument(
        "submissions",
        type=existing_folder,
        metavar="FOLDER",
        help="holds a notebook, or a folder of notebooks, for each student",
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
    for flag, kind, default, unit, meaning in (
        ("--cell-limit", positive, 60, "SECONDS", "for one cell"),
        ("--time-limit", positive, 600, "SECONDS", "for one notebook"),
        ("--memory-limit", positive, 4, "GB", "for one notebook"),
        ("--jobs", integer(1), 1, "N", "notebooks to run at once"),
    ):
        text = f"{meaning} (default: {default})"
        grade.add_argument(flag, type=kind, default=default, metavar=unit, help=text)


def _grade(options: Namespace) -> int:
    from physics_book.grading.marks import as_csv, grade
    from physics_book.grading.running import Limits

    print(NO_SANDBOX, flush=True)
    limits = Limits(options.cell_limit, options.time_limit, options.memory_limit)
    try:
        rows = grade(options.submissions, topics=options.topics, limits=limits, jobs=options.jobs)
    except ValueError as error:
        return fail(error)
    return write_output(options, as_csv(rows))
