"""Equations and source code on the page.

All of it is Markdown, which follows the reader's theme and shows in an untrusted notebook too.
"""

import ast
import html
import inspect
import pkgutil
import re
import sys
import textwrap
from types import ModuleType
from typing import Any

import sympy
from IPython import display as ipython

from physics.maths import Quat
from physics_book._values import children

MISSING_LISTING = (
    "**No listing:** this version of the engine has no `{name}`. Check the spelling, or run "
    "`physics-book chapters --update` to get the chapter that goes with this version."
)


def publish(markdown: str, *, plain: str | None = None, **metadata: Any) -> None:
    data = {"text/markdown": markdown, "text/plain": plain or markdown}
    ipython.display(data, metadata=metadata, raw=True)


def latex(value: Any) -> str:
    """A string as it is, a vector as a column, a quaternion as a column marked 1, i, j, k."""
    if isinstance(value, str):
        return value
    if isinstance(value, sympy.MatrixBase) or (items := children(value)) is None:
        return str(sympy.latex(sympy.Float(value, 4) if isinstance(value, float) else value))
    rows = [" & ".join(map(latex, children(item) or [item])) for item in items]
    matrix = r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    if isinstance(value, Quat):
        # The phantoms keep each unit level with its row, however tall that is.
        units = [
            rf"\vphantom{{{row}}}\scriptstyle {u}" for row, u in zip(rows, "1ijk", strict=True)
        ]
        return matrix + r"\begin{matrix}" + r" \\ ".join(units) + r"\end{matrix}"
    return matrix


def equation(*sides: Any) -> None:
    """Typeset the sides with equals signs between them. It shows them; `prove` checks them."""
    if not sides:
        raise TypeError("equation needs something to show, as in equation('v', velocity)")
    publish("$$" + " = ".join(map(latex, sides)) + "$$")


def source_of(definition: Any) -> str:
    try:
        source = textwrap.dedent(inspect.getsource(definition)).rstrip()
    except (TypeError, OSError):
        raise TypeError(
            f"{definition!r} has no source to list; pass a function, method or class, uncalled"
        ) from None
    return re.sub(r"  # (type: ignore|noqa).*", "", source)  # notes to linters, not to readers


def fenced(source: str) -> str:
    # At full size, JupyterLab on a laptop would wrap the engine's longer lines.
    return f'<div style="font-size: 90%; margin: 0.8em 0">\n\n````python\n{source}\n````\n\n</div>'


def folded(title: str, markdown: str, *, shut: bool = True) -> str:
    return (
        f"<details{'' if shut else ' open'}><summary>{title}</summary>\n\n{markdown}\n\n</details>"
    )


def listing(*definitions: Any) -> None:
    """Show functions, methods or classes from the installed source, under their files' names.

    A string is a full dotted name, and may also name a constant. If there is no such name, a note
    is shown in its place, so that the rest of a notebook still runs after the engine has changed.
    """
    if not definitions:
        raise TypeError("listing needs a function, method or class, as in listing(Quat.rotate)")
    by_file: dict[str, dict[str, str]] = {}
    for each in definitions:
        try:
            module, name, source = _by_name(each) if isinstance(each, str) else _by_value(each)
        except (ImportError, AttributeError):
            publish(MISSING_LISTING.format(name=each))
            continue
        ending = "/__init__.py" if hasattr(module, "__path__") else ".py"
        by_file.setdefault(module.__name__.replace(".", "/") + ending, {})[name] = source
    for file, sources in by_file.items():
        names = ", ".join(f"<code>{html.escape(name)}</code>" for name in sources)
        code = "\n\n\n".join(sources.values())
        publish(folded(f"{names} in <code>{file}</code>", fenced(code), shut=False))


def _by_value(value: Any) -> tuple[ModuleType, str, str]:
    definition = inspect.unwrap(getattr(value, "fget", value))  # a property shows its getter
    source = source_of(definition)
    return sys.modules[definition.__module__], definition.__qualname__, source


def _by_name(dotted: str) -> tuple[ModuleType, str, str]:
    owner, _, name = dotted.rpartition(".")
    if not all(part.isidentifier() for part in (*owner.split("."), name)):
        raise ValueError(
            f"listing needs a full dotted name, such as 'physics.Quat.rotate', not {dotted!r}"
        )
    value, module = pkgutil.resolve_name(dotted), pkgutil.resolve_name(owner)
    if not callable(value) and inspect.ismodule(module) and (source := _assignment(module, name)):
        return module, name, source
    return _by_value(value)


def _assignment(module: ModuleType, name: str) -> str | None:
    """The statement that defines a module's constant, with the comment above it."""
    lines = inspect.getsource(module).splitlines()
    for statement in ast.parse("\n".join(lines)).body:
        targets = statement.targets if isinstance(statement, ast.Assign) else []
        if any(getattr(node, "id", None) == name for each in targets for node in ast.walk(each)):
            start = statement.lineno - 1
            while start > 0 and lines[start - 1].startswith("#"):
                start -= 1
            return "\n".join(lines[start : statement.end_lineno])
    return None
