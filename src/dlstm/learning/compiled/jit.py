"""Numba's compiler as the kernels use it, with a cache that is safe to keep."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import extending
from numba.core import caching
from numba.core.registry import cpu_target

from dlstm.support import exact

# The triple, the processor's name, and its features, after NUMBA_CPU_NAME and NUMBA_CPU_FEATURES.
PROCESSOR: tuple[str, str, str] = cpu_target.target_context.codegen().magic_tuple()
# No compiled function allocates, so none needs Numba's runtime, whose reference counts slow the loops.
OPTIONS: dict[str, Any] = {"cache": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
SHARED_SOURCE = [*sorted(Path(__file__).parent.glob("*.py")), Path(exact.__file__)]


class CacheLocator(caching.InTreeCacheLocator):
    """Numba watches a function's own file alone, and would go on running old code from those that it calls."""

    def get_source_stamp(self) -> bytes:
        return hashlib.sha256(
            b"".join(Path(file).read_bytes() for file in [self._py_file, *SHARED_SOURCE])
        ).digest()

    def get_cache_path(self) -> str:
        """A folder for each kind of processor, so that the nodes of a cluster never write one index."""
        return str(Path(super().get_cache_path(), hashlib.sha256(repr(PROCESSOR).encode()).hexdigest()[:12]))


def compiled(function: Callable[..., Any], signature: str | None = None) -> Any:
    """Without fast-math, under which LLVM would reorder and fuse as it suits each processor."""
    config: Any = numba.config
    usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.CacheLocator"
    try:
        dispatcher = numba.njit(**OPTIONS)(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = usual
    if signature:
        dispatcher.compile(signature)
        dispatcher.disable_compile()
    return dispatcher


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function for compiled code, written as LLVM's instructions. Callers leave out its first argument."""
    function: Callable[..., Any] = extending.intrinsic(definition)
    return function
