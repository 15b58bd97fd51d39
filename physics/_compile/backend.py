"""Everything that touches numba. Imported only when the first kernel runs."""

import gc
import hashlib
import inspect
import operator
import pickle
import sys
import typing
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.datamodel.models import RecordModel
from numba.core.serialize import dumps
from numba.extending import lower_builtin, overload, overload_method, register_model, type_callable

from physics._compile import cache as disk
from physics._compile.fingerprint import fingerprint, has_changed, methods_of
from physics._compile.kernel import Integers
from physics._compile.registry import FORMULAS, INLINED, VALUE_TYPES, warn_of_change
from physics._compile.tables import CACHE_LINE, Record, Table, fields_of, prefetch
from physics._support.progress import note_compile

# No fastmath: it reorders sums, and results would differ from the interpreter's. Kernels allocate
# nothing, so they can do without reference counting (_nrt), which is slow to compile and to run.
_OPTIONS = {"error_model": "numpy", "boundscheck": True, "_nrt": False, "no_cfunc_wrapper": True}
_OPTIONS["no_rewrites"] = True  # They concern array expressions, which kernels do not use.


class _FormulaLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A formula is only ever linked into kernels, which are optimised and assembled whole.

    Not doing both for each formula too takes a fifth off the time to compile.
    """

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass


class _FormulaCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        state.library = _FormulaLibrary(state.targetctx.codegen(), function.__qualname__)
        state.flags.no_compile = True
        result = super().compile_extra(function)
        # numba files a function under its entry point, so each needs one, though none is called.
        entry_point = object().__dir__
        state.targetctx.insert_user_function(entry_point, result.fndesc, [state.library])
        return result._replace(entry_point=entry_point)


_CALLEE_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": _FormulaCompiler}
_OVERLOAD = {"jit_options": _CALLEE_OPTIONS, "strict": False}

_OPERATORS = {
    "__add__": (operator.add, operator.iadd),
    "__sub__": (operator.sub, operator.isub),
    "__mul__": (operator.mul, operator.imul),
    "__truediv__": (operator.truediv, operator.itruediv),
    "__matmul__": (operator.matmul,),
    "__neg__": (operator.neg,),
}


class RecordType(types.Record):  # type: ignore[misc]
    """A numba record whose fields may be vectors, so that ``body.velocity`` is a Vec3."""

    def __init__(self, record: type[Record]) -> None:
        self._dtype = record.dtype
        fields = [
            (name, {"type": _numba_type(kind), "offset": record.offset_of(name)})
            for name, kind in fields_of(record).items()
        ]
        super().__init__(fields, record.dtype.itemsize, aligned=True)
        self.name = f"{record.__module__}.{record.__name__}"

    @property
    def dtype(self) -> Any:
        return self._dtype

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        # numba's default is a serial number, which differs between the processes sharing a cache.
        return self.name, ()


register_model(RecordType)(RecordModel)


def _emit_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, *_), (table, index, span) = signature.args, arguments
    number, flag, address = index.type, ir.IntType(32), cgutils.voidptr_t
    fetch = builder.module.declare_intrinsic(
        "llvm.prefetch", [address], ir.FunctionType(ir.VoidType(), [address, flag, flag, flag])
    )
    data = builder.bitcast(context.make_array(kind)(context, builder, table).data, address)
    row = builder.gep(data, [builder.mul(index, number(kind.dtype.size))])
    start, stop = cgutils.unpack_tuple(builder, span)
    if kind.dtype.size % CACHE_LINE:  # The row may begin anywhere, and so reach one line further.
        stop = builder.add(stop, number(CACHE_LINE - 1))
    else:
        start = builder.and_(start, number(-CACHE_LINE))
    with cgutils.for_range_slice(builder, start, stop, number(CACHE_LINE)) as (offset, _):
        to_read, keep_close, is_data = flag(0), flag(3), flag(1)
        builder.call(fetch, [builder.gep(row, [offset]), to_read, keep_close, is_data])
    return context.get_dummy_value()


type_callable(prefetch)(lambda context: lambda table, index, span: types.none)
lower_builtin(prefetch, types.Array, types.int64, types.UniTuple)(_emit_prefetch)


@cache
def _numba_type(annotation: Any) -> Any:
    simple = {float: types.float64, int: types.int64, bool: types.boolean}
    if annotation in simple:
        return simple[annotation]
    if annotation == Integers:
        return types.int64[::1]
    if typing.get_origin(annotation) is Table:
        return types.Array(RecordType(*typing.get_args(annotation)), 1, "C")
    parts = [_numba_type(kind) for kind in fields_of(annotation).values()]
    return types.BaseTuple.from_types(parts, annotation)


def _offer(like: Callable[..., Any], choose: Callable[..., Any]) -> Callable[..., Any]:
    """What numba's ``overload`` wants: argument types in, an implementation or None out."""

    def offer(*arguments: Any, **keywords: Any) -> Any:
        return choose(*arguments)

    offer.__signature__ = inspect.signature(like)  # type: ignore[attr-defined]
    return offer


def _method(name: str, value: Any, *others: Any) -> Callable[..., Any] | None:
    cls = getattr(value, "instance_class", None)
    if cls is None or cls not in VALUE_TYPES:
        return None
    if name == "__matmul__":  # numba cannot branch on a type, so the branch is taken here.
        name = "_times_matrix" if others == (value,) else "_times_vector"
    method = methods_of(cls).get(name)
    return method and inspect.unwrap(method)  # A wrapper only words errors for the interpreter.


def _number_times_value(left: Any, right: Any) -> Callable[..., Any] | None:
    method = _method("__rmul__", right)
    if method is None or not isinstance(left, types.Number):
        return None
    swapped = numba.njit(**_CALLEE_OPTIONS)(method)
    return lambda left, right: swapped(right, left)


def _teach_method(name: str, like: Callable[..., Any]) -> None:
    """Teach a name once for all classes: numba confuses two methods of one name."""
    offer = _offer(like, partial(_method, name))
    if name == "__rmul__":
        overload(operator.mul, **_OVERLOAD)(_number_times_value)
    elif name in _OPERATORS:
        for symbol in _OPERATORS[name]:
            overload(symbol, **_OVERLOAD)(offer)
    elif not name.startswith("_"):
        overload_method(types.BaseNamedTuple, name, **_OVERLOAD)(offer)


_taught: set[object] = set()


def _teach_new_code() -> None:
    for function, compiled in FORMULAS.items():
        if function not in _taught:
            options = _CALLEE_OPTIONS | {"forceinline": function in INLINED}
            offer = _offer(compiled, lambda *_, found=compiled: found)
            overload(function, jit_options=options, strict=False)(offer)
            _taught.add(function)
    for cls in VALUE_TYPES:
        for name, method in methods_of(cls).items():
            if name not in _taught:
                _teach_method(name, method)
                _taught.add(name)


@cache
def _announce() -> None:
    print(
        "physics: compiling the engine. This takes some seconds, and the result is kept.",
        file=sys.stderr,
        flush=True,
    )


class _SealedCache(NullCache):  # type: ignore[misc]
    """In place of numba's cache, which trusts its files and reads none that it cannot write."""

    def __init__(self, function: Callable[..., Any], codegen: Any) -> None:
        versions = numba.__version__, np.__version__
        key = repr((fingerprint(function), versions, codegen.magic_tuple()))  # The last is the CPU.
        self._name = f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        code = disk.load(self._name)
        return None if code is None else CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # Those are addresses in this process.
            disk.save(self._name, dumps(result._reduce()))


def _dispatcher(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(**_OPTIONS)(function)
    sealed = _SealedCache(function, dispatcher.targetctx.codegen())
    if has_changed():
        # numba reuses the formulas that it has compiled, so this kernel could mix old with new.
        warn_of_change()
    else:
        dispatcher._cache = sealed
    return dispatcher


def machine_code(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a kernel for the types in its annotations, or load it from the cache."""
    _teach_new_code()
    hints = typing.get_type_hints(function)
    signature = tuple(_numba_type(hints[name]) for name in inspect.signature(function).parameters)
    dispatcher = _dispatcher(function)
    # Compiling makes millions of objects that live on; searching them for garbage is wasted time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with numba.core.event.install_listener("numba:compile", _Announcer()):
            entry_point: Callable[..., Any] = dispatcher.compile(signature)
    finally:
        if collecting:
            gc.enable()
    _taught.add(dispatcher)  # The dispatcher owns the machine code, so it must stay alive.
    note_compile()
    return entry_point


class _Announcer(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        _announce()

    def on_end(self, event: Any) -> None:
        pass
