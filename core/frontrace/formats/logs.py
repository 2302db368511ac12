"""From a log of every evaluation to its front and its improvements."""

from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Floats


def front_and_trace(log: Floats, maximise: Sequence[bool]) -> tuple[Floats, Floats]:
    """Return the nondominated points of a log, and the rows that improved on all earlier ones.

    Parameters
    ----------
    log
        Shape (evaluations, 1 + objectives): the time, in any order, then the objective values.

    Returns
    -------
    front, trace
        The front has no duplicates, and the trace is in time order.
    """
    if not len(log):
        return log[:, 1:], log
    # With time as one more objective, an improvement is simply a nondominated row.
    trace = log[moocore.is_nondominated(log, maximise=[False, *maximise])]
    trace = trace[np.argsort(trace[:, 0], kind="stable")]
    points = trace[:, 1:]
    if len(maximise) == 1:
        return points[-1:].copy(), trace
    return points[moocore.is_nondominated(points, maximise=list(maximise))], trace
