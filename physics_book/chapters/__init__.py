"""Where the chapters are, and the reader's own copy of them.

Importing this needs only the standard library, so that `physics-book doctor` always can.
"""

from physics_book.chapters.clone import bring_from_clone, changed_originals
from physics_book.chapters.copies import (
    OutdatedCopy,
    copy_missing,
    find_outdated,
    how_to_update,
    update,
)
from physics_book.chapters.notebook import code_cells, read_notebook
from physics_book.chapters.places import (
    CLONE_FOLDER,
    WORKING_FOLDER,
    in_checkout,
    readers_folder,
    source_folder,
    versions_of,
)

__all__ = [
    "CLONE_FOLDER",
    "WORKING_FOLDER",
    "OutdatedCopy",
    "bring_from_clone",
    "changed_originals",
    "code_cells",
    "copy_missing",
    "find_outdated",
    "how_to_update",
    "in_checkout",
    "read_notebook",
    "readers_folder",
    "source_folder",
    "update",
    "versions_of",
]
