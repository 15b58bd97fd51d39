"""The `physics-book` command.

Each command imports what it needs when it runs, so that a bad argument is refused at once, and
`doctor` starts whatever is broken.
"""

import io
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from physics_book import chapters
from physics_book._arguments import NO_SANDBOX, parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    commands = {
        None: _open_book,
        "chapters": _chapters,
        "demo": _demo,
        "doctor": _doctor,
        "grade": _grade,
        "vectors": _vectors,
    }
    if "out" in options and options.out.exists() and not options.force:
        return _fail(f"{options.out} exists; choose another --out, or add --force to replace it")
    try:
        return commands[options.command](options)
    except OSError as error:
        return _fail(error)
    except ImportError as error:
        return _fail(f"{error}\nRun `physics-book doctor` to learn how to mend that.")
    except KeyboardInterrupt:
        return 130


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


def _demo(options: Namespace) -> int:
    from physics import SimulationError
    from physics_book.demo import write_demo

    try:
        write_demo(options.out, restitution=options.restitution, time_step=options.time_step)
    except (ValueError, SimulationError) as error:
        return _fail(error)
    print(f"Wrote {options.out}")
    return 0


def _doctor(options: Namespace) -> int:
    from physics_book.doctor import examine

    return 0 if examine(chapters.readers_folder(options.folder)) else 1


def _grade(options: Namespace) -> int:
    from physics_book.grading.marks import as_csv, grade
    from physics_book.grading.running import Limits

    print(NO_SANDBOX, flush=True)
    limits = Limits(options.cell_limit, options.time_limit, options.memory_limit)
    try:
        rows = grade(options.submissions, topics=options.topics, limits=limits, jobs=options.jobs)
    except ValueError as error:
        return _fail(error)
    return _write(options, as_csv(rows))


def _vectors(options: Namespace) -> int:
    from physics_book.vectors.document import as_json

    return _write(options, as_json(options.seed).encode())


def _write(options: Namespace, content: bytes) -> int:
    from physics._support.files import whole_file

    with whole_file(options.out, overwrite=options.force) as file:
        file.write(content)
    print(f"Wrote {options.out}")
    return 0


def _fail(problem: object) -> int:
    print(f"physics-book: error: {problem}", file=sys.stderr)
    return 1
