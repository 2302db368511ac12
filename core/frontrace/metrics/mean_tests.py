"""How far one mean cost lies below another, by Student's t: an interval and its p-value."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, hypot, inf, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from frontrace.arrays import Floats
from frontrace.metrics.rank_tests import LEVEL

# A mean's skewness times the runs, beyond which only 1 in 10 normal samples would lie.
_CLEAR_SKEW = 1.645 * sqrt(6)
# A spread this small beside the gain is rounding, and would give t any size.
_ROUNDING = 1e-7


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
    if np.ptp(gains) > _ROUNDING * abs(mean):
        return _by_t(mean, _standard_error(gains), count - 1)
    return _without_spread(mean, 0.5 ** (count - 1))


def unpaired_gain(before: ArrayLike, after: ArrayLike) -> Gain:
    """Compare two independent samples of costs, by Welch's t-test.

    Examples
    --------
    >>> unpaired_gain([0.3, 0.1 + 0.2], [0.0, 0.0]).sign
    0
    """
    old, new = np.asarray(before), np.asarray(after)
    mean = float(old.mean() - new.mean())
    if min(len(old), len(new)) < 2:
        return Gain(mean)
    if max(np.ptp(old), np.ptp(new)) <= _ROUNDING * abs(mean):
        return _without_spread(mean, 2 / comb(len(old) + len(new), len(old)))
    error = hypot(*map(_standard_error, (old, new)))
    freedom = 1 / sum((_standard_error(s) / error) ** 4 / (len(s) - 1) for s in (old, new))
    return _by_t(mean, error, freedom)


def mean_interval(strata: Sequence[Floats]) -> tuple[float, float]:
    """Return a 95% interval for the mean of all the values, if each stratum were drawn again.

    It is Student's, with Satterthwaite's degrees of freedom. If the values are clearly skewed, its
    end on the side of their tail moves out by the Cornish–Fisher term. That term is doubled, as
    the samples that miss the mean are those that have seen least of the tail.
    """
    values = np.concatenate(strata)
    sizes, mean = np.array([len(each) for each in strata], float), float(values.mean())
    if sizes.min() < 2:
        return -inf, inf
    if not (scale := max(float(np.ptp(each)) for each in strata)):
        return mean, mean
    gaps = [(each - each.mean()) / scale for each in strata]
    second = np.array([each @ each for each in gaps]) * sizes / (sizes - 1)
    third = np.array([(each**3).sum() for each in gaps]) * sizes**2 / (sizes - 1)
    skew = float((third / np.maximum(sizes - 2, 1)).sum() / second.sum() ** 1.5)
    t = float(stdtrit(second.sum() ** 2 / (second**2 / (sizes - 1)).sum(), 1 - LEVEL / 2))
    tail = skew * (2 * t * t + 1) / 3 if abs(skew) * len(values) > _CLEAR_SKEW else 0.0
    error = scale * sqrt(second.sum()) / len(values)
    return mean - (t - min(tail, 0)) * error, mean + (t + max(tail, 0)) * error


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
