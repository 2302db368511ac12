"""Which configurations trade off best, judged on the same runs."""

import moocore
import numpy as np

from frontrace.arrays import Floats


def beats(first: Floats, second: Floats) -> bool:
    """Whether one table of (runs, indicators) dominates another on average."""
    lead = (second - first).sum(axis=0)
    return bool(lead.min() >= 0 and lead.max() > 0)


def nondominated(tables: Floats) -> list[int]:
    """Return the best trade-offs in (configurations, runs, indicators), by the first indicator.

    Of equals, only the first counts.
    """
    if not tables.size:
        return []
    means = (tables - tables.min(axis=0)).mean(axis=1)
    if means.shape[1] == 1:
        return [int(means.argmin())]
    distinct, firsts = np.unique(means, axis=0, return_index=True)
    return [int(row) for row in firsts[moocore.is_nondominated(distinct)]]
