"""Comparing configurations that did not all run on the same instances."""

import numpy as np

from frontrace.arrays import Floats, Integers

_ROUNDS = 200
_FAR = 10  # Median absolute deviations.


def adjusted_means(configurations: Integers, groups: Integers, values: Floats) -> Floats:
    """Return each configuration's mean value, corrected for how hard its groups were.

    This is the least-squares fit of value = configuration + group, with the groups' effects summing
    to zero over the runs. With one group, or a complete design, it is the plain mean.

    Parameters
    ----------
    configurations, groups, values
        One entry a run. Numbers start at 0; a configuration without runs gets NaN.
    """
    runs, sizes = np.bincount(configurations), np.maximum(np.bincount(groups), 1)
    offsets = np.zeros(len(sizes))
    for _ in range(_ROUNDS):
        means = np.bincount(configurations, values - offsets[groups]) / np.maximum(runs, 1)
        previous, offsets = offsets, np.bincount(groups, values - means[configurations]) / sizes
        if np.allclose(offsets, previous, rtol=1e-6, atol=1e-12):
            break
    return np.where(runs > 0, means, np.nan)


def scaled_means(configurations: Integers, groups: Integers, values: Floats) -> Floats:
    """Return `adjusted_means`, except that where all values have one sign, groups act as factors.

    A hard instance multiplies a run time rather than adding to it, and no mean changes sign.
    """
    if values.min() < 0 < values.max():
        return adjusted_means(configurations, groups, values)
    totals, group_totals = np.bincount(configurations, values), np.bincount(groups, values)
    factors = np.ones(len(group_totals))
    for _ in range(_ROUNDS):
        means = _ratio(totals, np.bincount(configurations, factors[groups]))
        previous, factors = (
            factors,
            _ratio(group_totals, np.bincount(groups, means[configurations])),
        )
        factors /= factors[groups].mean() or 1
        if np.allclose(factors, previous, rtol=1e-6):
            break
    return np.where(np.bincount(configurations) > 0, means, np.nan)


def outliers(costs: Floats) -> Integers:
    """Return the positions of the costs that lie far above the rest, the highest first."""
    if not len(costs):
        return np.empty(0, np.int64)
    gaps = costs - np.median(costs)
    far = np.flatnonzero(gaps > _FAR * np.median(np.abs(gaps)))
    return far[np.argsort(-gaps[far], kind="stable")]


def _ratio(top: Floats | Integers, bottom: Floats | Integers) -> Floats:
    return np.where(bottom != 0, top, 0.0) / np.where(bottom != 0, bottom, 1.0)
