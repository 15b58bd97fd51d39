"""Writing a file so that nobody ever finds half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def whole_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Open a draft, which takes the name ``path`` only if the block ends without an error."""
    draft = path.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            yield file
        if overwrite or not _linked(draft, path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
