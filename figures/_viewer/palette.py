"""The `colours` option: checked, and with each Body replaced by its index."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from matplotlib.colors import is_color_like, to_rgba
from matplotlib.typing import ColorType

from physics import Body

Colours: TypeAlias = Mapping[Any, ColorType]


def checked_colours(colours: Colours | None) -> Colours:
    if not isinstance(colours, Mapping):
        if colours is None or (isinstance(colours, list | tuple) and not colours):
            return {}
        raise TypeError(
            "colours must be a dict from a body, its name or its index to a colour, "
            f"such as {{ball: 'red'}}, not {colours!r}"
        )
    for colour in colours.values():
        if not is_color_like(colour) or not all(map(math.isfinite, to_rgba(colour))):
            raise ValueError(
                f"colours must hold matplotlib colours, not {colour!r}; give a name such as 'red', "
                "'#rrggbb' or '#rrggbbaa', or three or four numbers from 0 to 1"
            )
    return {_key(body): colour for body, colour in colours.items()}


def _key(body: object) -> object:
    if not isinstance(body, Body):
        return body
    try:
        return body.__index__()
    except ValueError:
        raise ValueError(
            f"colours has the key {body!r}, which has no index since it was removed; "
            "give the body a name in world.add, and use the name as the key"
        ) from None
