"""Machine code on disk: a file for each kernel, which starts with a hash of the rest.

One wrong byte of machine code can crash Python or quietly change a result, so a file that does not
match its hash counts as missing. Processes that compile at once each write a whole file, and any
of them will do.
"""

import hashlib
import os
import re
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from physics._support.files import DRAFT_PREFIX, whole_file

_CHECKSUM_SIZE = hashlib.sha256().digest_size
# s. Not at once, since another installation that is still in use may share the folder.
_MAX_UNUSED_TIME = 30 * 24 * 3600
# The reader may have chosen a folder that holds other files too.
_OUR_FILES = re.compile(rf"\w+-[0-9a-f]{{20}}\.kernel|{re.escape(DRAFT_PREFIX)}[0-9a-f]{{16}}")


def folder() -> Path:
    """Raises OSError if none is named and the user has no home to keep one in."""
    if chosen := os.environ.get("PHYSICS_CACHE_DIR"):
        return Path(os.path.expanduser(chosen))
    try:
        usual = platformdirs.user_cache_path("physics-book")
    except RuntimeError:
        usual = Path("~")
    if not usual.is_absolute():
        raise OSError("there is no home folder")
    return usual


def _checksum(name: str, code: bytes) -> bytes:
    """The name is hashed too, so that one kernel's file cannot pass for another's."""
    return hashlib.sha256(name.encode() + code).digest()


def load(name: str) -> bytes | None:
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    if checksum != _checksum(name, code):
        return None
    with suppress(OSError):  # The folder may be read-only.
        os.utime(folder() / name)  # So that `prune` sees that it is in use.
    return code


def save(name: str, code: bytes) -> None:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with whole_file(folder() / name, overwrite=True) as file:
            file.write(_checksum(name, code) + code)
    except OSError as error:
        if load(name) is None:  # Windows will not replace a file that another process is reading.
            _say_not_kept(error.strerror or str(error))
    else:
        prune()


@cache
def prune() -> None:
    """Delete the files that nobody has used for a long time. It runs once in a process."""
    with suppress(OSError):
        for path in folder().iterdir():
            with suppress(OSError):  # Another process may have deleted it just now.
                unused = time.time() - path.stat().st_mtime
                if _OUR_FILES.fullmatch(path.name) and unused > _MAX_UNUSED_TIME:
                    path.unlink()


@cache
def _say_not_kept(reason: str) -> None:
    print(
        f"physics: the compiled code cannot be kept ({reason}), so the next start will be slow "
        "too. Set PHYSICS_CACHE_DIR to a folder that you can write to.",
        file=sys.stderr,
        flush=True,
    )
