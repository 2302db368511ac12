"""Which configurations trade off best, judged on the same runs."""

import moocore
import numpy as np

from frontrace.arrays import Floats


def beats(first: Floats, second: Floats) -> bool:
    """Whether one table of (runs, indicators) dominates another on average. NaN is a failure.

    Fewer failures always win. Otherwise the runs in which both succeeded decide.
    """
    failures = np.isnan(first[:, 0]).sum() - np.isnan(second[:, 0]).sum()
    if failures:
        return bool(failures < 0)
    lead = np.nansum(second - first, axis=0)
    return bool(lead.min() >= 0 and lead.max() > 0)


def nondominated(tables: Floats) -> list[int]:
    """Return the best trade-offs in (configurations, runs, indicators), by the first indicator.

    Only those with the fewest failures (NaN) count, and of equals, the first.
    """
    successes = (~np.isnan(tables[:, :, 0])).sum(axis=1)
    if not successes.any():
        return []
    rows = np.flatnonzero(successes == successes.max())
    # Centring each run keeps one that failed on a hard instance from gaining by it.
    kept = tables[rows][:, ~np.isnan(tables[rows, :, 0]).all(axis=0)]
    means = np.nanmean(kept - np.nanmin(kept, axis=0), axis=1)
    if means.shape[1] == 1:
        return [int(rows[means.argmin()])]
    distinct, firsts = np.unique(means, axis=0, return_index=True)
    return [int(row) for row in rows[firsts[moocore.is_nondominated(distinct)]]]
