"""How far one mean cost lies below another, by Student's t: an interval and its p-value."""

from dataclasses import dataclass
from math import comb, hypot, inf, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from frontrace.metrics.rank_tests import LEVEL


@dataclass(frozen=True, slots=True)
class Gain:
    """A fall in mean cost, and its 95% interval, which excludes 0 just if `p_value` < 0.05.

    The interval is unbounded where the runs are too few to tell how much they vary.
    """

    mean: float
    low: float = -inf
    high: float = inf
    p_value: float = 1.0

    @property
    def sign(self) -> int:
        """1 for a gain beyond noise, -1 for such a loss, and otherwise 0."""
        return (self.low > 0) - (self.high < 0)


def paired_gain(before: ArrayLike, after: ArrayLike) -> Gain:
    """Compare costs on the same instances and seeds, by the paired t-test."""
    gains = np.subtract(before, after)
    mean, count = float(gains.mean()), len(gains)
    if np.ptp(gains):
        return _by_t(mean, _standard_error(gains), count - 1)
    return _without_spread(mean, 0.5 ** (count - 1))


def unpaired_gain(before: ArrayLike, after: ArrayLike) -> Gain:
    """Compare two independent samples of costs, by Welch's t-test."""
    old, new = np.asarray(before), np.asarray(after)
    mean = float(old.mean() - new.mean())
    if min(len(old), len(new)) < 2:
        return Gain(mean)
    if not np.ptp(old) and not np.ptp(new):
        return _without_spread(mean, 2 / comb(len(old) + len(new), len(old)))
    error = hypot(*map(_standard_error, (old, new)))
    freedom = 1 / sum((_standard_error(s) / error) ** 4 / (len(s) - 1) for s in (old, new))
    return _by_t(mean, error, freedom)


def _standard_error(sample: np.ndarray) -> float:
    return hypot(*(sample - sample.mean())) / sqrt(len(sample) * (len(sample) - 1))


def _by_t(mean: float, error: float, freedom: float) -> Gain:
    margin = error * float(stdtrit(freedom, 1 - LEVEL / 2))
    return Gain(mean, mean - margin, mean + margin, float(2 * stdtr(freedom, -abs(mean) / error)))


def _without_spread(mean: float, chance: float) -> Gain:
    """Judge runs that all differ alike, where t is undefined, by the chance of such a sweep."""
    if not mean:
        return Gain(0.0, 0.0, 0.0) if chance < LEVEL else Gain(0.0)
    return Gain(mean, mean, mean, chance) if chance < LEVEL else Gain(mean, p_value=chance)
