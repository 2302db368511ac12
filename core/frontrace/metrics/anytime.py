"""Quality over time."""

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment.box import Box
from frontrace.preferences.hypervolume import hypervolume


def best_so_far(trace: Floats, times: Floats, maximise: bool) -> Floats:
    """Return the best value of a single-objective trace at each time; ±∞ before its first line.

    The lines may be unordered, repeated or not improving.
    """
    sign = -1 if maximise else 1
    trace = trace[np.argsort(trace[:, 0], kind="stable")]
    best = np.minimum.accumulate(np.append(np.inf, sign * trace[:, 1]))
    return sign * best[np.searchsorted(trace[:, 0], times, "right")]


def hypervolume_so_far(trace: Floats, times: Floats, box: Box) -> Floats:
    """Return the hypervolume, as a fraction of the box, of all points found by each time."""
    trace = trace[np.argsort(trace[:, 0], kind="stable")]
    counts, repeats = np.unique(np.searchsorted(trace[:, 0], times, "right"), return_inverse=True)
    return np.array([hypervolume(trace[:count, 1:], box) for count in counts])[repeats]
