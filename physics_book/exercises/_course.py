"""A lecturer's own exercises: the file ``topic_exercises.py`` holds those named ``topic.name``."""

import re
import sys
from pathlib import Path
from types import ModuleType

from physics_book.exercises._kinds import Exercise, Pencil

FILE_ENDING = "_exercises.py"


def topic_of(file: Path) -> str:
    topic = file.name.removesuffix(FILE_ENDING)
    if not topic.isidentifier():
        raise ValueError(f"name a file of exercises like week2{FILE_ENDING}, not {file.name!r}")
    return topic


def load(file: Path) -> dict[str, Exercise | Pencil]:
    """Run the file, and return its exercises by their full names."""
    topic, module = topic_of(file), ModuleType(file.stem)
    module.__file__ = str(file.resolve())
    sys.modules[file.stem] = module  # An import must find this file, and not a student's copy.
    try:
        exec(compile(file.read_bytes(), module.__file__, "exec"), vars(module))
    except Exception as error:
        raise ValueError(f"{file} could not be run: {type(error).__name__}: {error}") from error
    exercises = getattr(module, "EXERCISES", None)
    if not isinstance(exercises, dict) or not exercises:
        raise ValueError(f"{file} must define EXERCISES, a dict from names to exercises")
    for name, each in exercises.items():
        if not re.fullmatch(r"\w+", str(name)) or not isinstance(each, Exercise | Pencil):
            raise ValueError(
                f"{file}: EXERCISES[{name!r}] must be an Exercise or a Pencil, "
                "with a name of letters, digits and underscores"
            )
    return {f"{topic}.{name}": each for name, each in exercises.items()}
