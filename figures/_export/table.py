"""A run as CSV. People keep these files: a new column goes at the end, and none ever changes."""

import csv
import io
from typing import BinaryIO

import numpy as np

from physics import Recording
from physics._support.progress import Progress

COLUMNS = (
    *("frame", "time", "body", "name", "kind", "enabled"),
    *("x", "y", "z", "qw", "qx", "qy", "qz", "vx", "vy", "vz", "wx", "wy", "wz"),
)


def as_cell(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet might take for a formula or a number.

    Text that starts with an apostrophe gets one too, so dropping the first always undoes this.
    """
    is_plain = not text or (text[0].isalpha() and text.upper().strip() not in ("TRUE", "FALSE"))
    return text if is_plain else f"'{text}"


def write_csv(run: Recording, file: BinaryIO) -> None:
    # Without the byte order mark Excel garbles accents.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace", newline="")
    # All text is quoted, as a spreadsheet may split cells at semicolons and tabs as well as commas.
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    bodies = [(body, as_cell(name or ""), run.kinds[body]) for body, name in enumerate(run.names)]
    arrays = run.positions, run.orientations, run.velocities, run.angular_velocities
    with text, Progress("Writing", len(run.times), "frame") as progress:
        text.write(",".join(COLUMNS) + "\r\n")
        for frame, time in enumerate(run.times.tolist()):
            motions = np.concatenate([array[frame] for array in arrays], axis=1).tolist()
            rows = zip(bodies, run.active[frame].tolist(), motions, strict=True)
            table.writerows((frame, time, *body, int(on), *motion) for body, on, motion in rows)
            progress.tick()
