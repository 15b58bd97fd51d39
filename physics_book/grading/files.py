"""The files that were handed in, as one tree in which a zip is also a folder.

A member of a zip is unpacked under a number, never under its own name, and always as a plain file.
So no name or link in a zip can lead outside the temporary folder.
"""

import lzma
import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MAX_FILE_SIZE = 50e6  # bytes in a file that is not a zip
MAX_ZIP_SIZE, MAX_ZIP_FILES = 2e9, 20_000  # in one zip, unpacked
MAX_TOTAL_SIZE, MAX_TOTAL_FILES = 10e9, 200_000  # in all zips together
MAX_ZIP_DEPTH = 4

# A browser or a course's web site may add the second ending.
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
ZIP = re.compile(r"\.zip$", re.IGNORECASE)
OTHER_ARCHIVE = re.compile(r"\.(7z|rar|tar|tgz|tar\.\w+)$", re.IGNORECASE)
# An encrypted member raises RuntimeError, and so does an unknown method of compression.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@dataclass(eq=False)
class Entry:
    """A file has `content` and a folder has `children`. A zip has both."""

    name: str
    place: str  # its path from the top of the tree, for the lecturer to read
    content: Path | None = None
    children: list["Entry"] | None = None
    problem: str = ""

    def add(self, name: str) -> "Entry":
        child = Entry(name, f"{self.place}/{name}" if self.place else name)
        if self.children is None:
            self.children = []
        self.children.append(child)
        return child

    def copy_into(self, folder: Path) -> None:
        try:
            if self.content is None and self.children:
                (folder / self.name).mkdir(exist_ok=True)
                for child in self.children:
                    child.copy_into(folder / self.name)
            elif self.content and self.content.stat().st_size <= MAX_FILE_SIZE:
                shutil.copyfile(self.content, folder / self.name)
        except OSError as error:
            print(f"Not copied: {error}", file=sys.stderr)


@dataclass
class Reader:
    """Reads a folder or a zip, and unpacks every zip into `scratch`."""

    scratch: Path
    _size: int = field(default=0, init=False)
    _files: int = field(default=0, init=False)

    def read(self, path: Path) -> Entry:
        top = Entry(path.name, "")
        self._read_path(top, path, follow_links=True)
        if top.problem:
            raise ValueError(f"{path} {top.problem}")
        return top

    def _read_path(self, entry: Entry, path: Path, *, follow_links: bool = False) -> None:
        """A student's links are left out: one could lead to another's work, or form a cycle."""
        if not path.is_dir():
            entry.content = path
            self._open_archive(entry, depth=1)
            return
        entry.children = []
        try:
            paths = sorted(path.iterdir())
        except OSError as error:
            entry.problem = f"cannot be read: {error}"
            return
        for each in paths:
            if _is_litter(each.name) or os.path.exists(each / "pyvenv.cfg"):
                continue
            if (follow_links or not each.is_symlink()) and (each.is_dir() or each.is_file()):
                self._read_path(entry.add(each.name), each)

    def _open_archive(self, entry: Entry, depth: int) -> None:
        if OTHER_ARCHIVE.search(entry.name):
            entry.problem = "is an archive, but not a zip; unpack it first"
        elif ZIP.search(entry.name) and depth > MAX_ZIP_DEPTH:
            entry.problem = f"is inside {MAX_ZIP_DEPTH} other zips, which is too deep to unpack"
        elif ZIP.search(entry.name) and entry.content:
            try:
                archive = zipfile.ZipFile(entry.content)
            except (*_BAD_ZIP, OSError) as error:
                entry.problem = f"cannot be unpacked: {error}"
                return
            with archive:
                self._unpack(archive, entry, depth)

    def _unpack(self, archive: zipfile.ZipFile, entry: Entry, depth: int) -> None:
        members = list(_members(archive))
        # zipfile never gives more bytes than a member declares.
        size = sum(member.file_size for _, member in members if _fits(member))
        if size > MAX_ZIP_SIZE or len(members) > MAX_ZIP_FILES:
            entry.problem = (
                f"holds more than {MAX_ZIP_SIZE / 1e9:g} GB or {MAX_ZIP_FILES:,} files; "
                "unpack it yourself if you trust it"
            )
            return
        self._size += size
        if self._size > MAX_TOTAL_SIZE or self._files + len(members) > MAX_TOTAL_FILES:
            raise ValueError(
                f"with {entry.place!r}, the zips hold more than {MAX_TOTAL_SIZE / 1e9:g} GB or "
                f"{MAX_TOTAL_FILES:,} files; grade the class in parts"
            )
        entry.children = []
        folders: dict[tuple[str, ...], Entry] = {(): entry}
        for parts, member in members:
            for end in range(1, len(parts) + member.is_dir()):
                if parts[:end] not in folders:
                    folders[parts[:end]] = folders[parts[: end - 1]].add(parts[end - 1])
                    folders[parts[:end]].children = []
            if not member.is_dir():
                file = folders[parts[:-1]].add(parts[-1])
                self._unpack_file(archive, member, file)
                self._open_archive(file, depth + 1)

    def _unpack_file(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: Entry) -> None:
        if not _fits(member):
            if NOTEBOOK.search(file.name):
                file.problem = f"is larger than {MAX_FILE_SIZE / 1e6:g} MB"
            return
        self._files += 1
        target = self.scratch / str(self._files)
        try:
            with archive.open(member) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            file.content = target
        except _BAD_ZIP as error:
            reason = "it needs a password" if member.flag_bits & 1 else error
            file.problem = f"cannot be unpacked: {reason}"


def _is_litter(name: str) -> bool:
    """True for hidden files, checkpoints, and what archivers and Python add."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _fits(member: zipfile.ZipInfo) -> bool:
    return member.file_size <= MAX_FILE_SIZE or bool(ZIP.search(member.filename))


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[tuple[str, ...], zipfile.ZipInfo]]:
    """Each member that may be a student's work, with its path as plain names."""
    members = []
    for member in sorted(archive.infolist(), key=lambda each: each.filename):
        member.filename = member.filename.replace("\\", "/")  # as some Windows programs write it
        names = member.filename.replace(":", "_").split("/")  # A colon would name a drive.
        members.append((tuple(name for name in names if name.strip(".")), member))
    environments = {parts[:-1] for parts, _ in members if parts[-1:] == ("pyvenv.cfg",)}
    for parts, member in members:
        in_environment = any(parts[:end] in environments for end in range(1, len(parts) + 1))
        if parts and not in_environment and not any(map(_is_litter, parts)):
            yield parts, member
