"""The decorator for hot loops.

numba's cache does not notice that a callee in another file has changed, so kernels that call each
other live in one file.

The installers ship compiled kernels. numba alone would not use them: it wants a cache that it can
write to, made for the very same processor model.
"""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_features  # type: ignore[import-untyped]
from numba.core import caching

P = ParamSpec("P")
R = TypeVar("R")

SHIPPED = Path(sys.prefix, "frontrace-kernels")
_X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile without the GIL, caching on disk wherever that is possible."""
    compiled = numba.njit(nogil=True)(function)
    if SHIPPED.is_dir():
        compiled._cache = _ShippedCache(function)
    else:
        with suppress(RuntimeError):  # No writable cache folder.
            compiled.enable_caching()
    return cast("Callable[P, R]", compiled)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile into each kernel that calls it. Passing arrays can cost more than a small job."""
    return cast("Callable[P, R]", numba.njit(forceinline=True)(function))


def processor_family() -> str:
    """Return the best of the shipped instruction sets that this processor has."""
    features = get_host_cpu_features()
    return "x86-64-v3" if all(features.get(name) for name in _X86_64_V3) else "generic"


class _ShippedLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = str(SHIPPED / function.__module__)

    def get_source_stamp(self) -> str:
        """Older numba goes by the file's time, which copying changes."""
        return hashlib.sha256(Path(self._py_file).read_bytes()).hexdigest()

    def ensure_cache_path(self) -> None:
        with suppress(OSError):
            Path(self._cache_path).mkdir(exist_ok=True)


class _ShippedCache(caching.FunctionCache):  # type: ignore[misc]
    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        _locator_classes = (_ShippedLocator,)

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # A read-only installation.
            super().save_overload(signature, result)


if SHIPPED.is_dir():
    numba.config.CPU_NAME = numba.config.CPU_NAME or processor_family()
    numba.config.CPU_FEATURES = numba.config.CPU_FEATURES or ""
