"""Linear algebra that repeats, and does not fight the workers for cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep linear algebra to one thread, since its rounding depends on how many it uses."""
    import scipy.linalg  # noqa: F401  Its own BLAS must be loaded before the controller is made.

    with _lock, _controller().limit(limits=1, user_api="blas"):
        yield
