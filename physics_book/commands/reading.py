"""The commands for a reader: opening the book, `chapters` and `doctor`."""

import argparse
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from physics_book import chapters
from physics_book.commands.arguments import (
    Commands,
    add_command,
    port,
)

_FOLDER = (
    "where your copy of the chapters is kept "
    f"(default: chapters/ in a checkout, otherwise ./{chapters.WORKING_FOLDER})"
)


def add_commands(book: ArgumentParser, commands: Commands) -> None:
    book.set_defaults(run=_open_book)
    book.add_argument("--folder", type=Path, help=_FOLDER)
    book.add_argument("--port", type=port, help="default: the first free port from 8888")
    book.add_argument("--no-browser", action="store_true", help="only print the address")

    copy = add_command(
        commands,
        "chapters",
        _chapters,
        "copy in missing chapters, and say which have newer versions",
    )
    copy.add_argument(
        "--update",
        action="store_true",
        help="replace outdated chapters that you have not edited; put new copies beside the rest",
    )
    doctor = add_command(
        commands, "doctor", _doctor, "check the set-up, and say how to mend what is wrong"
    )
    for each in copy, doctor:
        # With a default, this would undo a --folder given before the command's name.
        each.add_argument("--folder", type=Path, default=argparse.SUPPRESS, help=_FOLDER)


def _prepare_folder(chosen: Path | None, *, update: bool) -> Path:
    source, folder = chapters.source_folder(), chapters.readers_folder(chosen)
    copied = chapters.copy_missing(source, folder)
    print(f"Your chapters are in {folder}" + (f" ({len(copied)} copied in)" if copied else ""))
    outdated = chapters.find_outdated(source, folder)
    for old in outdated:
        if not update:
            print(f"  {old}")
        elif (new := chapters.update(old)) == old.copy:
            print(f"  {new.name} is updated")
        else:
            print(f"  {old.copy.name} is untouched, and the latest version is {new.name}")
    if outdated and not update:
        print(chapters.how_to_update(folder))
    sys.stdout.flush()
    return folder


def _open_book(options: Namespace) -> int:
    folder = _prepare_folder(options.folder, update=False)

    from physics_book.lab import serve

    serve(folder, port=options.port, open_browser=not options.no_browser)
    return 0


def _chapters(options: Namespace) -> int:
    _prepare_folder(options.folder, update=options.update)
    return 0


def _doctor(options: Namespace) -> int:
    from physics_book.doctor import examine

    return 0 if examine(chapters.readers_folder(options.folder)) else 1
