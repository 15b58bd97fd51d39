"""Machine code on disk: a file for each kernel, which starts with a hash of the rest.

One wrong byte of machine code can crash Python or quietly change a result, so a file that does not
match its hash counts as missing. Processes that compile at once each write a whole file, and any
of them will do.
"""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import platformdirs

from physics._support.files import whole_file

_CHECKSUM_SIZE = hashlib.sha256().digest_size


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
    return code if checksum == _checksum(name, code) else None


def save(name: str, code: bytes) -> None:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with whole_file(folder() / name, overwrite=True) as file:
            file.write(_checksum(name, code) + code)
    except OSError as error:
        if load(name) is None:  # Windows will not replace a file that another process is reading.
            _say_not_kept(error.strerror or str(error))


@cache
def _say_not_kept(reason: str) -> None:
    print(
        f"physics: the compiled code cannot be kept ({reason}), so the next start will be slow "
        "too. Set PHYSICS_CACHE_DIR to a folder that you can write to.",
        file=sys.stderr,
        flush=True,
    )
