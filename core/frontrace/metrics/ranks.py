"""Rank statistics. They avoid `scipy.stats`, which is slow to import and slow on small tables."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from frontrace.arrays import Floats

_EXACT_BELOW = 50


def rank_rows(table: Floats) -> Floats:
    """Rank within each row from 1, giving ties their mean rank."""
    order = np.argsort(table, axis=1)
    ordered = np.take_along_axis(table, order, axis=1)
    starts = np.ones(table.shape, bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    first = np.flatnonzero(starts)
    sizes = np.diff(first, append=table.size)
    means = np.repeat(first % table.shape[1] + (sizes + 1) / 2, sizes)
    ranks = np.empty(table.shape)
    np.put_along_axis(ranks, order, means.reshape(table.shape), axis=1)
    return ranks


def paired_gaps(first: ArrayLike, second: ArrayLike) -> Floats:
    """Return first − second. Two failures (infinity) tie, and one outweighs any other gap."""
    differ = np.not_equal(first, second)
    gaps: Floats = np.subtract(first, second, out=np.zeros(differ.shape), where=differ)
    return gaps


def signed_rank_p(differences: Floats) -> float:
    """Return the two-sided p-value of Wilcoxon's signed-rank test.

    It is exact below 50 pairs without zeros or ties. Otherwise zeros are dropped, and the normal
    approximation has tie and continuity corrections.
    """
    kept = differences[differences != 0]
    if not len(kept):
        return 1.0
    ranks = rank_rows(np.abs(kept)[None])[0]
    positive, total = ranks[kept > 0].sum(), ranks.sum()
    if len(set(ranks)) == len(differences) < _EXACT_BELOW:
        return min(1.0, 2 * float(_null_cdf(len(kept))[int(min(positive, total - positive))]))
    z = max(0, abs(positive - total / 2) - 0.5) / np.sqrt(ranks @ ranks / 4)
    return float(2 * ndtr(-z))


def signed_rank_sum(differences: Floats) -> float:
    """Return the sum whose sign says which way `signed_rank_p` found the differences to lean."""
    kept = differences[differences != 0]
    return float(rank_rows(np.abs(kept)[None])[0] @ np.sign(kept)) if len(kept) else 0.0


@cache
def _null_cdf(pairs: int) -> Floats:
    chances = np.ones(1)
    for rank in range(1, pairs + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return np.cumsum(chances)


def holm(p_values: Floats) -> Floats:
    """Return p-values adjusted by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def rank_sum_p(first: Floats, second: Floats) -> float:
    """Return the two-sided p-value of Wilcoxon's rank-sum test, by the normal approximation."""
    m, n = len(first), len(second)
    ranks = rank_rows(np.concatenate([first, second])[None])[0]
    spread = np.sqrt(m * n / (m + n - 1) * ranks.var())
    excess = abs(ranks[:m].sum() - m * (m + n + 1) / 2)
    return float(2 * ndtr(-max(0, excess - 0.5) / spread)) if spread else 1.0


def superiority(before: Floats, after: Floats) -> float:
    """Return Vargha and Delaney's A: the chance that `after` costs less, with ties as half."""
    ranks = rank_rows(np.concatenate([before, after])[None])[0]
    return float(ranks[: len(before)].mean() - (len(before) + 1) / 2) / len(after)
