"""A recording as a file: a table, an animation, a picture or a page that plays it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from figures._export.animation import write_gif
from figures._export.table import write_csv
from figures._output import checked_alt, picture_of, png
from figures._style import DPI, SIZE
from figures._viewer.camera import Camera
from figures._viewer.page import page_of
from figures._viewer.palette import Colours
from figures._viewer.scene import Options, checked_run, scene_of
from figures._viewer.still import figure_of
from physics import Recording
from physics._support import checks
from physics._support.files import whole_file

_VIEW = {"other", "labels", "overlays", "camera", "colours"}
_OPTIONS = {
    ".csv": set(),
    ".gif": _VIEW | {"width"},
    ".html": _VIEW | {"time", "alt"},
    ".png": _VIEW | {"time", "width"},
}
_WIDTHS = {".gif": 648, ".png": round(SIZE[0] * DPI)}  # pixels
_MIN_WIDTH, _MAX_WIDTH = 100, 4000


def export(
    run: Recording,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    other: Recording | None = None,
    labels: Sequence[str] | None = None,
    overlays: Sequence[str] | None = None,
    camera: Camera | None = None,
    colours: Colours | None = None,
    time: float | None = None,
    width: int | None = None,
    alt: str | None = None,
) -> Path:
    """Write a run to a .csv, .gif, .html or .png file, whole or not at all, and return its path.

    `width` is a picture's, in pixels. The options after `overwrite` are otherwise as for `play`.
    """
    checked_run(run)
    path = _checked_path(path, checks.switch("overwrite", overwrite))
    suffix = path.suffix.lower()
    view: dict[str, Any] = {"labels": labels, "overlays": overlays, "camera": camera}
    view |= {"colours": colours, "time": time}
    for name, value in (view | {"other": other, "width": width, "alt": alt}).items():
        if value is not None and name not in _OPTIONS[suffix]:
            raise ValueError(f"{name} has no effect on a {suffix} file; leave it out")
    if width is not None:
        checks.between("width", checks.count("width", width), _MIN_WIDTH, _MAX_WIDTH)
    given = {name: value for name, value in view.items() if value is not None}

    with whole_file(path, overwrite=overwrite) as file:
        if suffix == ".csv":
            write_csv(run, file)
            return path
        scene = scene_of([run] if other is None else [run, other], Options(**given))
        if suffix == ".html":
            alt = scene.description if alt is None else checked_alt(alt)
            file.write(page_of(scene, title=path.stem, alt=alt).encode(errors="replace"))
        elif suffix == ".gif":
            write_gif(scene, (width or _WIDTHS[suffix]) / DPI, file)
        else:
            file.write(png(picture_of(figure_of(scene, width=(width or _WIDTHS[suffix]) / DPI))))
    return path


def _checked_path(given: str | os.PathLike[str], overwrite: bool) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"path must be a file's name such as 'run.gif', not {given!r}")
    path = Path(given).expanduser()
    if path.suffix.lower() not in _OPTIONS:
        raise ValueError(f"path must end in one of {', '.join(_OPTIONS)}, not {str(path)!r}")
    if path.is_dir():
        raise IsADirectoryError(f"path {path} is a folder; choose another name")
    folder = Path(os.path.realpath(path)).parent if path.is_symlink() and overwrite else path.parent
    if not folder.is_dir():
        raise FileNotFoundError(f"path is in {folder}, which is no folder; make it first")
    if os.path.lexists(path) and not overwrite:
        raise FileExistsError(f"path {path} exists; choose another name, or pass overwrite=True")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"path is in {folder}, which is read-only; choose another")
    return path
