"""Collision filters: each body is in one layer, and may ignore any layers."""

from collections.abc import Iterable

from physics._compile import formula
from physics._engine.state.body import Body

# A set of layers is kept as the bits of one integer.
MAX_LAYERS = 63


@formula
def is_in_layers(body: Body, layers: int) -> bool:
    return (layers >> body.layer) & 1 == 1


@formula
def passes_filter(a: Body, b: Body) -> bool:
    """It is enough that one ignores the other, since a contact always pushes both."""
    return not (is_in_layers(a, b.ignores) or is_in_layers(b, a.ignores))


@formula
def can_collide(a: Body, b: Body) -> bool:
    return not (a.trigger or b.trigger) and passes_filter(a, b)


def as_bits(known: list[str], names: Iterable[object]) -> int:
    return sum(1 << known.index(name) for name in set(names) if name in known)


def encode_layers(known: list[str], layer: str, ignores: str | Iterable[str]) -> tuple[int, int]:
    """``layer`` and ``ignores`` as a body's row holds them. New names are added to ``known``."""
    if not isinstance(layer, str):
        raise TypeError(f"layer must be a name such as 'debris', not {layer!r}")
    listed = isinstance(ignores, Iterable) and not isinstance(ignores, str)
    names = list(ignores) if listed else [ignores]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"ignores must be names of layers, such as ['debris'], not {ignores!r}")
    new = sorted({layer, *map(str, names)}.difference(known))
    if len(known) + len(new) > MAX_LAYERS:
        raise ValueError(
            f"layer {new[-1]!r} is beyond a world's limit of {MAX_LAYERS} layers; "
            "let bodies that are treated alike share one"
        )
    known += new
    return known.index(layer), as_bits(known, names)
