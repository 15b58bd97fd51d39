"""Temporary memory for the stages. A kernel cannot allocate, so it is given its tables."""

from collections.abc import Callable
from typing import Any, TypeVar

from physics._compile import Record, Table

Row = TypeVar("Row", bound=Record)
Workspace = TypeVar("Workspace")


class Scratch:
    """The memory is used again in every step, but no step reads what an earlier one left in it."""

    def __init__(self) -> None:
        self._tables: dict[type[Record], Table[Any]] = {}
        self._workspaces: dict[Callable[[], Any], Any] = {}

    def table(self, record: type[Row], length: int) -> Table[Row]:
        """The one temporary table of this record, with at least ``length`` rows of old values.

        The next caller that asks for this record gets the same table, and may overwrite it.
        """
        table = self._tables.get(record)
        if table is None:
            table = self._tables[record] = Table(record)
        if len(table.array) < length:
            table.reuse(length)
        return table

    def recycle(self, table: Table[Row]) -> None:
        """For a caller that keeps a temporary table: it hands in the one that this replaces."""
        self._tables[table.record] = table

    def workspace(self, make: Callable[[], Workspace]) -> Workspace:
        """What ``make`` returns. It is called only the first time."""
        if make not in self._workspaces:
            self._workspaces[make] = make()
        workspace: Workspace = self._workspaces[make]
        return workspace

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle starts empty."""
        return Scratch, ()
