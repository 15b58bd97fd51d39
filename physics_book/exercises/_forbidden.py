"""Noticing that an answer calls a function which it must not.

The interpreter reports each call while the answer runs, so an alias, a wrapper or a helper hides
nothing. A function that the reader pasted in is the reader's own, whatever its name or text.
"""

import inspect
import pkgutil
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

_NARROW, _QUERIES = "physics.geometry.narrowphase", "physics.geometry.queries"

# Each answers a whole question about two shapes. Their parts, such as `reduce_triangle`, are free.
COLLISION_TESTS = (
    "physics.World",
    "physics.traces",
    f"{_NARROW}.boxes.box_box",
    f"{_NARROW}.boxes.plane_box",
    f"{_NARROW}.dispatch.collide",
    f"{_NARROW}.dispatch.find_manifold",
    f"{_NARROW}.epa.epa",
    f"{_NARROW}.gjk.closest_points",
    f"{_NARROW}.gjk.gjk",
    f"{_NARROW}.hull_sat.hull_axis",
    f"{_NARROW}.sat.max_separation_axis",
    f"{_NARROW}.sat.separating_axis",
    f"{_NARROW}.spheres",
    f"{_QUERIES}.advancement.convex_time_of_impact",
    f"{_QUERIES}.advancement.first_impact",
    f"{_QUERIES}.casts.overlaps",
    f"{_QUERIES}.casts.raycast",
    f"{_QUERIES}.casts.shapecast",
    f"{_QUERIES}.separation.distance",
    f"{_QUERIES}.separation.separating_axis",
    f"{_QUERIES}.time_of_impact",
)
# Vectors and the rest of `physics.maths` are the notation in which any answer is written.
MECHANICS = ("physics.World", "physics.mechanics", "physics._engine")
MATRICES = (
    "physics.maths.Quat.to_matrix",
    "physics.maths.matrix",
    "physics.maths.rotation",
    "numpy.diag",
    "numpy.linalg.inv",
    "numpy.linalg.solve",
)
TRIGONOMETRY = (
    *(
        f"{library}.{name}"
        for library in ("math", "numpy")
        for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")
    ),
    "sympy.functions.elementary.trigonometric",
)

_LIBRARY_FOLDERS = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))


def resolve(names: Sequence[str]) -> list[Any]:
    """The functions, classes and modules that have these full dotted names."""
    if isinstance(names, str):
        raise TypeError(f"forbidden must be a list of names, such as [{names!r}]")
    found = []
    for name in names:
        try:
            each = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, TypeError, ValueError):
            raise ValueError(
                f"forbidden must hold full dotted names, such as 'math.sin'; {name!r} is not one"
            ) from None
        found.append(inspect.unwrap(getattr(each, "fget", getattr(each, "__func__", each))))
    return found


class CallMonitor:
    """Runs an answer. `complaint` then names the first forbidden call, or is empty."""

    def __init__(self, solution: Callable[..., Any], forbidden: Sequence[str]) -> None:
        self.complaint = ""
        self._solution: CodeType | None = getattr(inspect.unwrap(solution), "__code__", None)
        self._prefixes: tuple[str, ...] = ()
        self._written_in_c: dict[int, str] = {}
        self._allowed: dict[int, CodeType] = {}  # by id, as equal code may be in another module
        for each in resolve(forbidden):
            if isinstance(each, ModuleType):
                self._prefixes += (f"{each.__name__}.",)
            elif inspect.isfunction(each) or inspect.isclass(each):
                self._prefixes += (f"{each.__module__}.{each.__qualname__}.",)
            else:
                self._written_in_c[id(each)] = each.__name__

    def run(self, answer: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        if self.complaint:
            return answer(*arguments, **keywords)
        before: Any = sys.getprofile()
        before_in_threads = threading.getprofile()
        threading.setprofile(self._on_event)
        sys.setprofile(self._on_event)
        try:
            result = answer(*arguments, **keywords)
        finally:
            sys.setprofile(before if callable(before) else None)
            threading.setprofile(before_in_threads)
            if hasattr(before, "enable"):  # cProfile is not a function, and installs itself.
                before.enable()
        if isinstance(result, Iterator):  # A generator makes its calls only as it is read.
            end = object()
            return iter(partial(self.run, next, result, end), end)
        return result

    def _on_event(self, frame: FrameType, event: str, function: Any) -> None:
        if self.complaint:
            sys.setprofile(None)  # The call may compile a kernel, which a profiler slows greatly.
        elif event == "c_call":
            if id(function) in self._written_in_c:
                self._complain(self._written_in_c[id(function)], frame)
        elif id(frame.f_code) not in self._allowed:
            if event == "call":
                self._check_call(frame)
            elif event == "return" and not self._is_forbidden(frame):
                self._allowed[id(frame.f_code)] = frame.f_code
                self._check_references(frame)

    def _check_call(self, frame: FrameType) -> None:
        code, solution = frame.f_code, self._solution
        if solution and code == solution and code.co_filename == solution.co_filename:
            self.complaint = "Your answer calls the worked solution. Write the steps yourself."
        elif self._is_forbidden(frame):
            self._complain(code.co_qualname, frame.f_back)

    def _is_forbidden(self, frame: FrameType) -> bool:
        name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
        return name.startswith(self._prefixes)

    def _check_references(self, frame: FrameType) -> None:
        """Calls of numpy's ufuncs are not reported, so look at what the reader's function names."""
        code = frame.f_code
        if not self._written_in_c or _in_engine(frame):
            return
        if code.co_filename.startswith(_LIBRARY_FOLDERS):
            return
        values = [*frame.f_locals.values(), *map(frame.f_globals.get, code.co_names)]
        modules = [each for each in values if isinstance(each, ModuleType)]
        values += [vars(module).get(name) for module in modules for name in code.co_names]
        for value in values:
            function = value.func if isinstance(value, partial) else value
            if id(function) in self._written_in_c:
                self._complain(self._written_in_c[id(function)], frame)

    def _complain(self, name: str, caller: FrameType | None) -> None:
        if _is_importing(caller):
            return
        route = ""
        while caller and _in_engine(caller):
            route, caller = f" (through `{caller.f_code.co_qualname}`)", caller.f_back
        self.complaint = self.complaint or (
            f"Your answer calls `{name}`{route}, which this exercise does not allow."
        )


def _is_importing(frame: FrameType | None) -> bool:
    """What a module calls while the answer imports it is not the answer's doing."""
    while frame and frame.f_code is not CallMonitor.run.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _in_engine(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("physics.")
