"""A hash of everything that a kernel's machine code depends on.

numba's own disk cache watches only the kernel's file, so it runs stale code after a formula in
another file is edited. Hashing the loaded bytecode, and not the files, also covers a file edited
after import and a patched constant, and leaves kernels that an edit did not reach in the cache.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

from physics._compile.registry import FORMULAS, VALUE_TYPES
from physics._compile.tables import Record, fields_of

# These files decide how code is compiled, so every kernel depends on them.
_COMPILER_SOURCE = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]


# What each function and class consisted of when it was first hashed.
_first_parts: dict[FunctionType | type, list[Any]] = {}
_changed: set[FunctionType | type] = set()


def has_changed() -> bool:
    """Whether any fingerprint so far has found something altered since an earlier one."""
    return bool(_changed)


def reached_formulas() -> set[Callable[..., Any]]:
    """The formulas and kernels that any fingerprint so far has covered."""
    return {each for each, compiled in FORMULAS.items() if {each, compiled} & _first_parts.keys()}


def fingerprint(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256(b"".join([*_COMPILER_SOURCE, sys.version.encode()]))
    seen: set[int] = set()
    # Methods are reached through the types of values, which bytecode does not name.
    for root in [function, *sorted(VALUE_TYPES, key=lambda cls: cls.__name__)]:
        for fact in _facts(root, seen):
            digest.update(fact.encode() + b"\0")
    return digest.hexdigest()[:20]


def _facts(value: Any, seen: set[int]) -> Iterator[str]:
    """Text that changes whenever ``value``, or anything that it uses, does."""
    if isinstance(value, FunctionType | type):
        yield f"{value.__module__}.{value.__qualname__}"
        if id(value) not in seen:
            seen.add(id(value))
            parts = list(_parts(value))
            if _first_parts.setdefault(value, parts) != parts:
                _changed.add(value)
            for part in parts:
                yield from _facts(part, seen)
    elif isinstance(value, CodeType):
        yield repr((value.co_code, value.co_names, value.co_varnames))
        for constant in value.co_consts:
            yield from _facts(constant, seen)
    elif isinstance(value, bool | int | float | str | tuple | None):
        yield repr(value)
    else:
        yield getattr(value, "__name__", type(value).__name__)
        for argument in get_args(value):
            yield from _facts(argument, seen)


def _parts(value: FunctionType | type) -> Iterator[Any]:
    if isinstance(value, type):
        if issubclass(value, Record) or hasattr(value, "_fields"):
            for field in fields_of(value).items():
                yield from field
        if value in VALUE_TYPES:
            yield from methods_of(value).values()
        return
    function = FORMULAS.get(value, value)
    yield from (function.__code__, function.__defaults__, *function.__annotations__.values())
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    names = function.__code__.co_names
    for used in (function.__globals__[name] for name in names if name in function.__globals__):
        yield used
        if isinstance(used, ModuleType):
            yield from (vars(used)[name] for name in names if name in vars(used))


def methods_of(cls: type) -> dict[str, FunctionType]:
    """The methods written in a class, without those that NamedTuple adds."""
    return {
        name: method
        for name, method in vars(cls).items()
        if isinstance(method, FunctionType) and method.__module__ == cls.__module__
    }
