"""The commands for a reader: opening the book, `chapters` and `doctor`."""

import argparse
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from physics_book import chapters
from physics_book.commands.arguments import (
    Commands,
    add_command,
    fail,
    port,
)

_FOLDER = (
    "where your copy of the chapters is kept "
    f"(default: {chapters.CLONE_FOLDER}/ in a clone, otherwise ./{chapters.WORKING_FOLDER})"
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
        help="carry your work into the newer versions, and keep your old files as backups",
    )
    doctor = add_command(
        commands, "doctor", _doctor, "check the set-up, and say how to fix what is wrong"
    )
    for each in copy, doctor:
        # With a default, this would undo a --folder given before the command's name.
        each.add_argument("--folder", type=Path, default=argparse.SUPPRESS, help=_FOLDER)


def _prepare_folder(chosen: Path | None) -> tuple[Path, list[chapters.OutdatedCopy]]:
    source, folder = chapters.source_folder(), chapters.readers_folder(chosen)
    if folder == source.resolve():
        print(f"These are the book's original chapters, in {folder}")
        return folder, []
    from_clone = chapters.in_checkout() and folder == chapters.readers_folder(None)
    brought = chapters.bring_from_clone(source, folder) if from_clone else {}
    copied = chapters.copy_missing(source, folder)
    print(f"Your chapters are in {folder}" + (f" ({len(copied)} copied in)" if copied else ""))
    for old, new in brought.items():
        print(f"  Your {old.relative_to(source.parent)} is copied to {new.relative_to(folder)}")
    if from_clone and chapters.changed_originals(source):
        print(
            f"The originals in {source} have changes, which can block `git pull`.\n"
            "Your edits are copied. Unless you are an author of the book, restore the originals:\n"
            f'  git -C "{source}" checkout HEAD -- .'
        )
    return folder, chapters.find_outdated(source, folder)


def _update(outdated: list[chapters.OutdatedCopy]) -> int:
    """One chapter that cannot be updated does not stop the others."""
    status = 0
    for old in outdated:
        try:
            report = chapters.update(old)
        except OSError as error:
            status = fail(f"{old.copy.name} could not be updated: {error}")
        else:
            print(f"  {old.copy.name} is updated.", *report, sep="\n    ", flush=True)
    return status


def _can_ask() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:  # A background job that reads from its terminal is stopped.
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return False


def _agrees_to_update() -> bool:
    print("An update carries your work into the new chapters, and keeps your old files as backups.")
    try:
        return input("Update now? [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False


def _open_book(options: Namespace) -> int:
    folder, outdated = _prepare_folder(options.folder)
    for old in outdated:
        print(f"  {old}")
    if outdated and _can_ask() and _agrees_to_update():
        _update(outdated)
    elif outdated:
        print(chapters.how_to_update(folder))
    sys.stdout.flush()

    from physics_book.lab import serve

    serve(folder, port=options.port, open_browser=not options.no_browser)
    return 0


def _chapters(options: Namespace) -> int:
    folder, outdated = _prepare_folder(options.folder)
    if options.update:
        return _update(outdated)
    if outdated:
        print(*(f"  {old}" for old in outdated), chapters.how_to_update(folder), sep="\n")
    return 0


def _doctor(options: Namespace) -> int:
    from physics_book.doctor import examine

    return 0 if examine(chapters.readers_folder(options.folder)) else 1
