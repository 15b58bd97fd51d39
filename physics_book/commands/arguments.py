"""What the commands share: checks of single arguments, and writing their output."""

import argparse
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[Namespace], int], summary: str, more: str = ""
) -> ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    command = commands.add_parser(name, help=summary, description=description)
    command.set_defaults(run=run)
    return command


def add_output(command: argparse.ArgumentParser, default: str | None, *suffixes: str) -> None:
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


def number(text: str) -> float:
    try:
        return float(Fraction(text))
    except (ValueError, ZeroDivisionError, OverflowError):
        raise argparse.ArgumentTypeError(f"give a number like 0.5 or 1/60, not {text!r}") from None


def positive(text: str) -> float:
    if (value := number(text)) <= 0:
        raise argparse.ArgumentTypeError(f"give a number above 0, not {text!r}")
    return value


def integer(minimum: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise argparse.ArgumentTypeError(f"give a whole number from {minimum}, not {text!r}")
        return int(text)

    return parse


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"give a whole number up to 65535, not {text!r}")
    return int(text)


def existing_folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder")
    return Path(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text!r}")
    return Path(text)


def folder_or_zip(text: str) -> Path:
    path = Path(text)
    if not path.is_dir() and not (path.is_file() and path.suffix.lower() == ".zip"):
        raise argparse.ArgumentTypeError(f"give the submissions; {text!r} is not a folder or a zip")
    return path


def regular_expression(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def write_output(options: Namespace, content: bytes) -> int:
    from physics._support.files import whole_file

    with whole_file(options.out, overwrite=options.force) as file:
        file.write(content)
    print(f"Wrote {options.out}")
    return 0


def fail(problem: object) -> int:
    print(f"physics-book: error: {problem}", file=sys.stderr)
    return 1
