"""From a trace, as it was printed, to the lines that improved on all before them."""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import signs


def improvements(trace: Floats, maximise: Sequence[bool]) -> Floats:
    """Return the nondominated lines of a trace, in order of time; shape (n, 1 + objectives).

    The lines may be unordered, repeated or not improving.
    """
    if not len(trace):
        return np.empty((0, 1 + len(maximise)))
    times, points = trace[:, 0], trace[:, 1:] * signs(maximise)
    if (times[1:] < times[:-1]).any():
        order = np.argsort(times)
        trace, points = trace.take(order, axis=0), points.take(order, axis=0)
    if len(maximise) > 1:
        from frontrace.metrics.growth_curve import (
            entering,  # Opening an archive must not load numba.
        )

        return trace.compress(entering(trace[:, 0], points), axis=0)
    best = np.minimum.accumulate(points[:, 0])
    trace = trace.compress(np.concatenate(([True], best[1:] < best[:-1])), axis=0)
    return trace.compress(np.concatenate((trace[1:, 0] > trace[:-1, 0], [True])), axis=0)
