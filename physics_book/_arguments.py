"""The command line's grammar, and the checks that an argument can be given on its own."""

import argparse
import os
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from physics_book.chapters import WORKING_FOLDER

NO_SANDBOX = (
    "This runs the students' code with your rights, and is no sandbox: the code can read, change "
    "and send anything that you can. Use a spare account, a container or a virtual machine."
)
_FOLDER = (
    "where your copy of the chapters is kept "
    f"(default: chapters/ in a checkout, otherwise ./{WORKING_FOLDER})"
)


def parser() -> argparse.ArgumentParser:
    book = argparse.ArgumentParser(
        prog="physics-book", description="Open the book in JupyterLab, on this machine only."
    )
    book.add_argument("--folder", type=Path, help=_FOLDER)
    book.add_argument("--port", type=_port, help="default: the first free port from 8888")
    book.add_argument("--no-browser", action="store_true", help="only print the address")
    commands = book.add_subparsers(dest="command", title="other commands")

    def command(name: str, summary: str, more: str = "") -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}. {more}"
        return commands.add_parser(name, help=summary, description=description)

    demo = command("demo", "run the collision demo without a browser and write a picture of it")
    _add_output(demo, None, ".png", ".gif")
    demo.add_argument(
        "--restitution", type=_number, default=0.3, metavar="E", help="from 0 to 1 (default: 0.3)"
    )
    demo.add_argument(
        "--time-step", type=_number, default=1 / 60, metavar="SECONDS", help="default: 1/60"
    )

    chapters = command("chapters", "copy in missing chapters, and say which have newer versions")
    chapters.add_argument(
        "--update",
        action="store_true",
        help="replace outdated chapters that you have not edited; put new copies beside the rest",
    )
    doctor = command("doctor", "check the set-up, and say how to mend what is wrong")
    for each in chapters, doctor:
        # With a default, this would undo a --folder given before the command's name.
        each.add_argument("--folder", type=Path, default=argparse.SUPPRESS, help=_FOLDER)

    _add_grading(command("grade", "run submitted notebooks and write their marks", NO_SANDBOX))

    vectors = command("vectors", "write test vectors for a port of the engine to another language")
    _add_output(vectors, "vectors.json", ".json")
    vectors.add_argument("--seed", type=_integer(0), default=0, metavar="N", help="default: 0")
    return book


def _add_grading(grade: argparse.ArgumentParser) -> None:
    grade.add_argument(
        "submissions",
        type=_existing_folder,
        metavar="FOLDER",
        help="holds a notebook, or a folder of notebooks, for each student",
    )
    _add_output(grade, "grades.csv", ".csv")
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
        ("--cell-limit", _positive, 60, "SECONDS", "for one cell"),
        ("--time-limit", _positive, 600, "SECONDS", "for one notebook"),
        ("--memory-limit", _positive, 4, "GB", "for one notebook"),
        ("--jobs", _integer(1), 1, "N", "notebooks to run at once"),
    ):
        text = f"{meaning} (default: {default})"
        grade.add_argument(flag, type=kind, default=default, metavar=unit, help=text)


def _add_output(command: argparse.ArgumentParser, default: str | None, *suffixes: str) -> None:
    kinds = " or ".join(suffixes)

    def output(text: str) -> Path:
        path = Path(text)
        if path.suffix.lower() not in suffixes or path.is_dir():
            raise argparse.ArgumentTypeError(f"give a file that ends in {kinds}, not {text!r}")
        if not path.parent.is_dir():
            raise argparse.ArgumentTypeError(f"there is no folder {path.parent}; make it first")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise argparse.ArgumentTypeError(f"you may not write {path}; choose another place")
        return path

    text = f"default: {default}" if default else kinds
    command.add_argument(
        "--out", type=output, default=default, required=not default, metavar="FILE", help=text
    )
    command.add_argument("--force", action="store_true", help="replace FILE if it exists")


def _number(text: str) -> float:
    try:
        return float(Fraction(text))
    except (ValueError, ZeroDivisionError, OverflowError):
        raise argparse.ArgumentTypeError(f"give a number like 0.5 or 1/60, not {text!r}") from None


def _positive(text: str) -> float:
    if (number := _number(text)) <= 0:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")
    return number


def _integer(minimum: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise argparse.ArgumentTypeError(f"give a whole number from {minimum}, not {text!r}")
        return int(text)

    return integer


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"give a whole number up to 65535, not {text!r}")
    return int(text)


def _existing_folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"give a folder of submissions; {text!r} is not a folder")
    return Path(text)
