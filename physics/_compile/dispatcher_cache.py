"""Makes numba keep a kernel's machine code in our cache. Only this file uses numba's internals.

numba's own cache runs stale code after an edit in another file, trusts a damaged file, and reads no
folder that it cannot write to. Its public interface has no way to replace that cache.
"""

import hashlib
import pickle
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from physics._compile.cache import load, save
from physics._compile.fingerprint import fingerprint, has_changed
from physics._compile.registry import warn_of_change
from physics._support.compile_notice import announce_compile


def attach_cache(dispatcher: Any, function: Callable[..., Any]) -> None:
    kernel_cache = _KernelCache(function, dispatcher.targetctx.codegen())
    if has_changed():
        # numba reuses the formulas that it has compiled, so this kernel could mix old with new.
        warn_of_change()
    else:
        dispatcher._cache = kernel_cache


class _KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], codegen: Any) -> None:
        versions = numba.__version__, np.__version__
        key = repr((fingerprint(function), versions, codegen.magic_tuple()))  # The last is the CPU.
        self._name = f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        code = load(self._name)
        if code is None:
            announce_compile()
            return None
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # Those are addresses in this process.
            save(self._name, dumps(result._reduce()))
