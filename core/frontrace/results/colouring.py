"""Sorting configurations into a few groups by the value of one parameter."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from frontrace.spaces import Value

MOST_GROUPS = 7
_RANGES = 4


def value_groups(values: Sequence[Value]) -> tuple[list[int], list[str]]:
    """Return each value's group, and the groups' names.

    Many numbers fall into ranges of about equal counts, and the rarest of many levels into "other".

    Examples
    --------
    >>> value_groups(["10", None, "3", "10"])
    ([1, 2, 0, 1], ['3', '10', 'inactive'])
    """
    counts = Counter(value for value in values if value is not None)
    numbers = [value for value in counts.elements() if not isinstance(value, str)]
    if len(counts) < MOST_GROUPS:
        names = {value: str(value) for value in sorted(counts, key=_natural)}
    elif numbers:
        cuts = np.quantile(numbers, np.arange(1, _RANGES) / _RANGES)
        distinct = np.unique(numbers)
        parts = filter(len, np.split(distinct, np.searchsorted(distinct, cuts, "right")))
        names = {v: f"{part[0]:.4g} to {part[-1]:.4g}" for part in parts for v in part.tolist()}
    else:
        common = enumerate(counts.most_common())
        names = {value: str(value) if k < MOST_GROUPS - 2 else "other" for k, (value, _) in common}
    given = ["inactive" if value is None else names[value] for value in values]
    groups = list(dict.fromkeys([*names.values(), *given]))
    return [groups.index(name) for name in given], groups


def _natural(value: float | str) -> tuple[float, str]:
    try:
        return float(value), ""
    except ValueError:
        return np.inf, str(value)
