"""Rows of named fields in one block of memory, read alike by Python and by compiled code."""

import struct
import typing
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

_INTEGER = np.dtype(np.int64)
_SCALAR_CODES = {float: "d", int: "q", bool: "?"}

# A kernel's argument of this type must be one-dimensional and contiguous.
Integers: TypeAlias = NDArray[np.int64]


def integers(length: int) -> Integers:
    """Room for a kernel to write a list in. The values are not initialised."""
    return np.empty(length, _INTEGER)


def fields_of(cls: type) -> dict[str, Any]:
    """The annotated fields of a record or a NamedTuple, in order."""
    hints = typing.get_type_hints(cls)
    return {name: kind for name, kind in hints.items() if typing.get_origin(kind) is not ClassVar}


def _layout(kind: type) -> tuple[str, tuple[int, ...]]:
    """The scalar code and array shape of a field: ("d", (3, 3)) for a Mat3."""
    if kind in _SCALAR_CODES:
        return _SCALAR_CODES[kind], ()
    parts = list(fields_of(kind).values())
    code, shape = _layout(parts[0])
    return code, (len(parts), *shape)


def _accessors(kind: Any, offset: int) -> tuple[Callable[..., Any], Callable[..., None]]:
    """Functions that read and write a field of a row, as plain Python values."""
    code, shape = _layout(kind)
    if len(shape) > 1:
        part, size = next(iter(fields_of(kind).values())), struct.calcsize(code) * shape[1]
        parts = [_accessors(part, offset + index * size) for index in range(shape[0])]

        def write_parts(row: Record, value: Any) -> None:
            for (_, write), item in zip(parts, value, strict=True):
                write(row, item)

        return lambda row: kind(*[read(row) for read, _ in parts]), write_parts
    packing = struct.Struct(code * (shape[0] if shape else 1))
    unpack, pack = packing.unpack_from, packing.pack_into
    if shape:
        return (
            lambda row: tuple.__new__(kind, unpack(row._memory, row._start + offset)),
            lambda row, value: pack(row._memory, row._start + offset, *value),
        )
    return (
        lambda row: unpack(row._memory, row._start + offset)[0],
        lambda row, value: pack(row._memory, row._start + offset, value),
    )


class Record:
    """One row of a table. Subclass it and annotate the fields: float, int, bool or a vector."""

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = fields_of(cls)
        formats = [np.dtype(_layout(kind)) for kind in fields.values()]
        layout: Any = {"names": list(fields), "formats": formats}
        cls.dtype = np.dtype(layout, align=True)
        for name, kind in fields.items():
            setattr(cls, name, property(*_accessors(kind, cls.offset_of(name))))

    def __init__(self, memory: memoryview, start: int) -> None:
        self._memory, self._start = memory, start

    @classmethod
    def offset_of(cls, field: str) -> int:
        assert cls.dtype.fields is not None
        return cls.dtype.fields[field][1]


Row = TypeVar("Row", bound=Record)


class Table(Generic[Row]):
    """A list of records that start as zeros. ``array`` is the same memory, by column."""

    def __init__(self, record: type[Row], length: int = 0) -> None:
        self.record = record
        self._use(np.zeros(length, record.dtype), length)

    def _use(self, storage: NDArray[np.void], length: int) -> None:
        self._storage = storage
        self._memory = storage.view(np.uint8).data
        self.array: NDArray[Any] = storage[:length]

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: int) -> Row:
        if not 0 <= index < len(self.array):
            raise IndexError(f"row {index} of a table of {len(self.array)}")
        return self.record(self._memory, index * self.array.itemsize)

    def __setitem__(self, index: int, source: Row) -> None:
        start, size = self[index]._start, self.array.itemsize
        self._memory[start : start + size] = source._memory[source._start : source._start + size]

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def resize(self, length: int) -> None:
        """Keep the first rows. Room doubles, so growing by single rows takes linear time."""
        if length > len(self._storage):
            storage = np.zeros(max(length, 2 * len(self._storage)), self.record.dtype)
            storage.view(np.uint8)[: self.array.nbytes] = self.array.view(np.uint8)
            self._use(storage, length)
        else:
            start, stop = self.array.nbytes, length * self.array.itemsize
            np.asarray(self._memory[start:stop]).fill(0)
            self.array = self._storage[:length]

    def reuse(self, length: int) -> None:
        """Keep the first rows, as ``resize`` does, but do not clear the new ones."""
        if length > len(self._storage):
            self.resize(length)
        elif length != len(self.array):
            self.array = self._storage[:length]

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        """Drop the rows that are not wanted, and close the gaps."""
        rows = self.array.view(f"V{self.array.itemsize}")[wanted]
        kept = np.zeros(len(rows), self.record.dtype)
        kept.view(rows.dtype)[:] = rows
        self._use(kept, len(kept))

    # Columns are stored by name, so that a pickle outlives a change in the order of fields.
    def __getstate__(self) -> tuple[type[Row], int, dict[str, NDArray[Any]]]:
        return self.record, len(self), {name: self.array[name] for name in fields_of(self.record)}

    def __setstate__(self, state: tuple[type[Row], int, dict[str, NDArray[Any]]]) -> None:
        self.record, length, columns = state
        self._use(np.zeros(length, self.record.dtype), length)
        for name, column in columns.items():
            self.array[name] = column
