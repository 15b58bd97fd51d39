"""Makes a packed scene small enough to download. assets/runs.js undoes it.

Floats do not compress, since their last bits are noise. So each is quantised: rounded to a whole
number of steps, each far smaller than a pixel. Smooth motion then has second differences near zero
(delta encoding). Storing all the first bytes, then all the second bytes and so on (byte shuffling)
gives long runs of zeros.
"""

import base64
import json
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LENGTH_STEP = 2**-15  # of the camera's distance: about a fortieth of a pixel
_MAX_STEPS = (
    2**30
)  # quantisation steps; what lies beyond, as a plane's bounds do, is out of any picture


def compressed(packed: bytes) -> dict[str, Any]:
    """The block, deflated and in base 64, and how each array in it was rewritten in place."""
    block = bytearray(packed)
    start = 4 + struct.unpack_from("<I", block)[0]
    header = json.loads(block[4:start])
    metres = _LENGTH_STEP * header["camera"]["distance"]
    arrays = []
    for pane in header["panes"]:
        bodies = pane["bodyCount"]
        # Each array's quantisation step, and the stride and order of its delta encoding.
        for name, step, stride, order in [
            ("positions", metres, 3 * bodies, 2),
            ("orientations", 2**-13, 4 * bodies, 2),
            ("velocities", 32 * metres, 3 * bodies, 1),
            ("bounds", 4 * metres, 6 * bodies, 2),
            ("contactPoints", 8 * metres, 3, 0),
            ("contactNormals", 2**-6, 3, 0),
        ]:
            offset, length = start + pane[name]["offset"], pane[name]["length"]
            values = np.frombuffer(packed, "<f4", length, offset)
            block[offset : offset + 4 * length] = _encoded(values, step, stride, order)
            arrays.append([offset, length, step, stride, order])
    return {"block": base64.b64encode(zlib.compress(block)).decode(), "arrays": arrays}


def _encoded(values: NDArray[np.float32], step: float, stride: int, order: int) -> bytes:
    steps = np.nan_to_num(values).astype(float) / step
    integers = np.rint(steps.clip(-_MAX_STEPS, _MAX_STEPS)).astype("<i4")
    for _ in range(order if len(integers) else 0):
        integers[stride:] = (
            integers[stride:] - integers[:-stride]
        )  # An overflow wraps, and wraps back.
    zigzag = (integers << 1) ^ (integers >> 31)  # Zigzag encoding: 0, -1, 1, -2 become 0, 1, 2, 3
    return bytes(zigzag.astype("<i4").view(np.uint8).reshape(-1, 4).T.tobytes())
