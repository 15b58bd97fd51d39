"""Writing a file so that nobody ever finds half of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DRAFT_PREFIX = ".draft-"


@contextmanager
def whole_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Open a draft, which takes the name ``path`` only if the block ends without an error.

    Overwriting changes only the content. It follows a symbolic link, and keeps the permissions.
    """
    if overwrite:
        path = Path(os.path.realpath(path))
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with path.open("wb") as file:
                yield file
            return
    draft = path.with_name(f"{DRAFT_PREFIX}{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if overwrite and path.exists():
                _copy_permissions(path, draft)  # First, so that a private text is never exposed.
            yield file
        if overwrite or not _linked(draft, path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if sys.platform != "win32":
        # Only an administrator may change the owner, but a member of a group may set that group.
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(target, owner, group)
    with suppress(OSError):  # A memory stick, for example, has no permissions.
        target.chmod(status.st_mode)


def _linked(draft: Path, path: Path) -> bool:
    """Unlike a rename, a link refuses a name that was taken while the draft was being written."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # A memory stick, say, has no links. Claim the name, for a rename to fill.
        path.touch(exist_ok=False)
        return False
    return True
