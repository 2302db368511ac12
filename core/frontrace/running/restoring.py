"""Undoing what a Python target does to the plain data that it is given, such as shuffling it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

_CONTAINERS = {list, dict, set, tuple, np.ndarray}
# Each run pays for the copies, so they end here. An item is 8 bytes.
_MOST_CONTAINERS, _MOST_ITEMS = 2000, 2**21


@contextmanager
def restoring(values: Iterable[object]) -> Iterator[None]:
    """Put lists, dictionaries, sets and arrays back as they were. Other objects may keep state.

    Examples
    --------
    >>> instance = {"jobs": [3, 1, 2]}
    >>> with restoring([instance]):
    ...     instance["jobs"].sort()
    >>> instance
    {'jobs': [3, 1, 2]}
    """
    waiting: list[Any] = [value for value in values if type(value) in _CONTAINERS]
    saved, items = [], 0
    for each in waiting:
        is_array = type(each) is np.ndarray
        if (items := items + (each.size if is_array else len(each))) > _MOST_ITEMS:
            break
        if type(each) is not tuple and (not is_array or each.flags.writeable):
            saved.append((each, each.copy()))
        inner = () if is_array else each.values() if type(each) is dict else each
        if len(waiting) < _MOST_CONTAINERS and not _CONTAINERS.isdisjoint(map(type, inner)):
            waiting += [value for value in inner if type(value) in _CONTAINERS][:_MOST_CONTAINERS]
    try:
        yield
    finally:
        for each, copy in saved:
            if type(each) in (dict, set):
                each.clear()
                each.update(copy)
            elif type(each) is list:
                each[:] = copy
            elif each.shape == copy.shape and each.flags.writeable:
                each[...] = copy
