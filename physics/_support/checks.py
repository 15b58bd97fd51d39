"""Checks on what callers pass in. Each error names the argument and says what would do."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Kind = TypeVar("Kind")


def is_symbolic(value: object) -> bool:
    return hasattr(value, "free_symbols")


def _is_plain(value: object) -> bool:
    """True of nearly every number given. The full checks would be a third of adding a body."""
    return type(value) in (float, int) and -1e300 < value < 1e300  # type: ignore[operator]


def number(name: str, value: Any) -> float:
    if _is_plain(value):
        return float(value)
    try:
        if isinstance(value, str | bytes | bool | complex) or getattr(value, "shape", None):
            raise TypeError
        result = float(value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise ValueError(f"{name} must be a finite number, not {result}")
    return result


def positive(name: str, value: Any) -> float:
    if (result := number(name, value)) <= 0:
        raise ValueError(f"{name} must be greater than 0, not {value}")
    return result


def not_negative(name: str, value: Any) -> float:
    if (result := number(name, value)) < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return result


def between(name: str, value: Any, least: float, most: float) -> float:
    if not least <= (result := number(name, value)) <= most:
        raise ValueError(f"{name} must be between {least:g} and {most:g}, not {value}")
    return result


def count(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def instance(name: str, value: Any, kind: type[Kind], example: str) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be something like {example}, not {value!r}")
    return value


def function(name: str, value: Kind) -> Kind:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


def items(name: str, value: Any, length: int, meaning: str) -> list[Any]:
    """The items of a sequence or array that must have a given length."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    ordered = hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping)
    if not ordered or not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be {length} {meaning}, not {value!r}")
    if len(result := list(value)) != length:
        raise ValueError(f"{name} must be {length} {meaning}, but {value!r} has {len(result)}")
    return result


def numbers(name: str, value: Any, labels: str) -> list[float]:
    """One finite number for each letter of ``labels``."""
    if (
        isinstance(value, (tuple, list))
        and len(value) == len(labels)
        and all(map(_is_plain, value))
    ):
        return list(map(float, value))
    parts = items(name, value, len(labels), f"numbers ({', '.join(labels)})")
    return [number(f"{name}.{label}", part) for label, part in zip(labels, parts, strict=True)]


def points(name: str, value: Any, least: int = 1) -> NDArray[np.float64]:
    """Rows of three finite numbers. The result may be the caller's own array."""
    try:
        rows = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be an array of numbers with shape (n, 3)") from None
    if rows.size and (rows.ndim != 2 or rows.shape[1] != 3):
        raise ValueError(f"{name} must have shape (n, 3), with x, y, z in a row, not {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError(f"{name} must hold finite numbers, but has NaN or infinity")
    if rows.size < 3 * least:
        raise ValueError(f"{name} must have at least {least} rows, but has {rows.size // 3}")
    return rows.reshape(-1, 3)
