"""The decorator for hot loops.

numba's cache does not notice that a callee in another file has changed, so kernels that call each
other live in one file.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile without the GIL, caching on disk wherever that is possible."""
    try:
        compiled = numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # No writable cache folder.
        compiled = numba.njit(nogil=True)(function)
    return cast("Callable[P, R]", compiled)
