"""Who handed in what. Where the names leave that open, it stops and asks."""

import itertools
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from physics_book.grading import names
from physics_book.grading.files import Entry
from physics_book.grading.names import SiteName, site_name
from physics_book.grading.submissions import Submission, submissions_in

_CURE = (
    "Give each student a folder, or say which part of a name is the student's: "
    '--student-pattern "^[^_]+" takes all before the first underscore, and ".+" the whole name.'
)


def students_in(
    top: Entry, chapters: Mapping[str, str], pattern: re.Pattern[str] | None
) -> dict[str, list[Submission]]:
    """`chapters` maps each topic to its file's name. A student may have no notebook."""
    entries = list(_student_entries(top))
    given = {entry: site_name(entry, entries) for entry in entries}
    # A site prefixes each file. Under their own names, a student's modules can be imported again.
    restored = {
        entry: replace(entry, name=name.file) if name and name.file.strip(".") else entry
        for entry, name in given.items()
    }
    owners: dict[Entry, SiteName] = {}
    uploads: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry, name in given.items():
        if name and entry.content:
            uploads[name.student, name.id].append(restored[entry])

    work: dict[Entry, list[Submission]] = {}
    for entry, name in given.items():
        beside = uploads[name.student, name.id] if name else ()
        work[entry] = list(submissions_in(restored[entry], beside))
        if not (name or work[entry] or entry.children is not None):
            _say(f"Skipped {entry.place!r}, which is not a notebook, a zip or a folder.")
        elif pattern:
            owners[entry] = SiteName(_matched(pattern, entry), "", "")
        else:
            owners[entry] = name or SiteName(_plain_name(entry, work[entry], chapters), "", "")
    if not pattern:
        _check_plain_names({entry: owners[entry] for entry in owners if not given[entry]}, work)
        _check_site_names(owners)
        _check_single_student({entry: name for entry, name in given.items() if name}, work)
        if len(owners) == 1 and not any(given.values()):
            _check_single_zip(next(iter(owners)), work)

    namesakes = Counter(student for student, _ in {each[:2] for each in owners.values()})
    students: dict[str, list[Submission]] = defaultdict(list)
    for entry, (student, site_id, *_) in owners.items():
        label = f"{student} ({site_id})" if site_id and namesakes[student] > 1 else student
        label = unicodedata.normalize("NFC", label or names.without_ending(entry.name))
        students[label] += work[entry]
    for student, own in students.items():
        if _repeats_an_exercise(own):
            places = ", ".join(repr(each.file.place) for each in own if each.checked())
            _say(f"{student!r} gets the best result for each exercise among {places}.")
    return dict(sorted(students.items()))


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _student_entries(top: Entry) -> Iterator[Entry]:
    """The entries that each belong to one student, without the folders and zips around them."""
    children = top.children or []
    # A zip that was made from a folder holds that folder.
    if top.content and len(children) == 1 and _is_plain_folder(children[0]):
        _say(f"Looking for students in {children[0].place!r}, the only folder in {top.name!r}.")
        children = children[0].children or []
    for child in children:
        inside = [] if site_name(child) else list(_site_entries(child))
        # One name alone may have a site's form by chance.
        if len({name.id for name in inside}) > 1 or (inside and len(children) == 1):
            yield from _student_entries(child)
        else:
            yield child


def _is_plain_folder(entry: Entry) -> bool:
    return entry.content is None and entry.children is not None and not site_name(entry)


def _site_entries(entry: Entry) -> Iterator[SiteName]:
    for child in entry.children or []:
        yield from [name] if (name := site_name(child)) else _site_entries(child)


def _matched(pattern: re.Pattern[str], entry: Entry) -> str:
    match = pattern.search(names.without_ending(entry.name))
    if not match or not (student := match[1 if pattern.groups else 0]):
        raise ValueError(f"--student-pattern finds no student in {entry.place!r}")
    return student


def _plain_name(entry: Entry, work: list[Submission], chapters: Mapping[str, str]) -> str:
    """Empty if the name is only a chapter's."""
    if _is_plain_folder(entry):
        return names.without_copy_number(entry.name)
    name = names.without_copy_number(names.without_ending(entry.name))
    topics = sorted({topic for each in work for topic in each.topics(chapters)})
    # A chapter with no exercise is known only by its full name.
    topics += [topic for topic, file in chapters.items() if file in name and topic not in topics]
    return names.without_chapter(name, [chapters[topic] for topic in topics])


def _check_plain_names(owners: dict[Entry, SiteName], work: dict[Entry, list[Submission]]) -> None:
    nameless = [entry.place for entry, name in owners.items() if not name.student]
    if len(nameless) > 1:
        raise ValueError(f"{nameless[0]!r} and {nameless[1]!r} name no student. {_CURE}")
    if nameless:
        _say(f"{nameless[0]!r} names no student, so it is marked under its own name.")
    checked: dict[str, set[str]] = defaultdict(set)
    for entry, name in owners.items():
        if name.student and not _is_plain_folder(entry):
            checked[name.student].update(*(each.checked() for each in work[entry]))
    by_first_word = defaultdict(list)
    for student in checked:
        by_first_word[names.first_word(student)].append(student)
    for alike in by_first_word.values():
        for a, b in itertools.combinations(alike, 2):
            # Two students of one class hand in the same exercises. One student's two files do not.
            if checked[a] and checked[b] and checked[a].isdisjoint(checked[b]):
                raise ValueError(f"{a!r} and {b!r} may be one student or two. {_CURE}")
        if len(alike) > 1:
            _say(f"Marked as different students: {', '.join(map(repr, alike))}. If not: {_CURE}")


def _check_site_names(owners: dict[Entry, SiteName]) -> None:
    for (a, first), (b, second) in itertools.combinations(owners.items(), 2):
        unsure = not (first.certain and second.certain)
        if unsure and first.student == second.student and first.id != second.id:
            raise ValueError(f"{a.place!r} and {b.place!r} may be one student or two. {_CURE}")


def _check_single_student(
    owners: dict[Entry, SiteName], work: dict[Entry, list[Submission]]
) -> None:
    """`physics_101_2025_ada` and `physics_101_2025_bo` have Canvas's form, for one student."""
    one_student = len(owners) > 1 and len({name.id for name in owners.values()}) == 1
    if one_student and _repeats_an_exercise([each for entry in owners for each in work[entry]]):
        a, b, *_ = owners
        raise ValueError(f"{a.place!r} and {b.place!r} may be one student or two. {_CURE}")


def _check_single_zip(entry: Entry, work: dict[Entry, list[Submission]]) -> None:
    if entry.content and _repeats_an_exercise(work[entry]):
        raise ValueError(
            f"{entry.place!r} may hold one student's work or a whole class's. For a class, give "
            "the zip itself to `grade`. For one student, put it in a folder with their name."
        )


def _repeats_an_exercise(work: list[Submission]) -> bool:
    counts = Counter(name for each in work for name in each.checked())
    return any(count > 1 for count in counts.values())
