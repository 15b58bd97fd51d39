"""What the name of a file or folder says about its student."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from physics_book.grading.files import NOTEBOOK, OTHER_ARCHIVE, ZIP, Entry

# Ada Lovelace_4521_assignsubmission_file_tour.ipynb
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# 4521-883 - Ada Lovelace - Sep 5, 2025 1130 PM - tour.ipynb
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- .*?\d{4}.*?(?: - (?P<file>.+))?")
# Week 2_alovelace_attempt_2025-09-05-23-30-00_tour.ipynb
_BLACKBOARD = re.compile(
    r"(?P<id>.+_(?P<name>[^_]+))_attempt_\d{4}(?:-\d\d){5}(?:_(?P<file>.+)|\.txt)?"
)
# lovelaceada_LATE_4521_99817_tour.ipynb
_CANVAS = re.compile(
    r"(?P<name>[^\d\s][^\s]*?)_(?:(?:LATE|late)_)?(?P<id>\d{3,})_\d{3,}_(?P<file>.+)"
)
# What a browser, JupyterLab, Windows and macOS add to the name of a copy.
_COPY = re.compile(r"(?: ?\(\d{1,2}\)|-Copy\d+| - Copy| copy(?: \d+)?)+$")


class SiteName(NamedTuple):
    student: str
    id: str  # tells apart two students of one name
    file: str  # the name that the student gave the file, if it is known
    certain: bool = True


def site_name(entry: Entry, beside: Iterable[Entry] = ()) -> SiteName | None:
    """The parts of a name that Moodle, Brightspace, Blackboard or Canvas gave, if one did."""
    name = entry.name if entry.content else _COPY.sub("", entry.name)
    for site in _MOODLE, _BRIGHTSPACE, _BLACKBOARD, _CANVAS:
        if match := site.fullmatch(name):
            found = SiteName(match["name"].strip(), match["id"], match["file"] or "")
            return _with_username(found, beside) if site is _BLACKBOARD else found
    return None


def _with_username(found: SiteName, beside: Iterable[Entry]) -> SiteName:
    """Blackboard joins the title and the username by an underscore, and either may hold more.

    Its text file on each attempt has the username in brackets on the first line.
    """
    for entry in beside:
        if entry.content and entry.name.startswith(f"{found.id}_attempt_"):
            match = _BLACKBOARD.fullmatch(entry.name)
            if match and not match["file"]:
                text = entry.content.read_text(encoding="utf-8", errors="replace")
                user = re.match(r".*\((.+)\)", text)
                if user and found.id.endswith(f"_{user[1]}"):
                    return SiteName(user[1], user[1], found.file)
    if found.id.count("_") == 1:
        return found._replace(id=found.student)
    return found._replace(certain=False)


def without_ending(name: str) -> str:
    for ending in NOTEBOOK, ZIP, OTHER_ARCHIVE:
        name = ending.sub("", name)
    return name


def without_copy_number(name: str) -> str:
    return _COPY.sub("", name) or name


def without_chapter(name: str, chapters: Iterable[str]) -> str:
    """`ada_02_quaternions` and `quaternions-ada` are `ada`, given the chapter `02_quaternions`."""
    gap = "[-_ ]+"
    for chapter in chapters:
        number, *words = map(re.escape, chapter.split("_"))
        title = f"(?:{number}{gap})?{gap.join(words)}"
        name = re.sub(f"{gap}{title}$|^{title}(?:{gap}|$)", "", name, count=1, flags=re.IGNORECASE)
    return name


def first_word(name: str) -> str:
    return re.split("[-_ ]", name.casefold())[0]
