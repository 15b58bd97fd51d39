"""The `physics-book` command."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from physics_book.commands import exports, reading, teaching
from physics_book.commands.arguments import fail


def parser() -> ArgumentParser:
    book = ArgumentParser(
        prog="physics-book", description="Open the book in JupyterLab, on this machine only."
    )
    commands = book.add_subparsers(dest="command", title="other commands")
    reading.add_commands(book, commands)
    teaching.add_commands(commands)
    exports.add_commands(commands)
    return book


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    if "out" in options and options.out.exists() and not options.force:
        return fail(f"{options.out} exists; choose another --out, or add --force to replace it")
    try:
        return int(options.run(options))
    except OSError as error:
        return fail(error)
    except ImportError as error:
        return fail(f"{error}\nRun `physics-book doctor` to learn how to fix that.")
    except KeyboardInterrupt:
        return 130
