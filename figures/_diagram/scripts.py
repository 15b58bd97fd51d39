"""The JavaScript and the style sheet of diagrams, each as one piece of text."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent / "js"
_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)
# A notebook serves no files, so the modules are joined. Each comes after those that it imports.
_MODULES = ("vectors", "unpack", "pane", "painter", "knobs", "gestures", "diagram", "widget")

STYLE = (_FOLDER / "diagram.css").read_text(encoding="utf-8")
SCRIPT = "\n".join(
    _IMPORT.sub("", (_FOLDER / f"{name}.js").read_text(encoding="utf-8")) for name in _MODULES
)
