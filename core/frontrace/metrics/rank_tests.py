"""Ranks that count only significant differences: Friedman's test, then Wilcoxon's with Holm's."""

from itertools import combinations

import numpy as np
from scipy.special import bdtr, chdtrc, ndtr

from frontrace.arrays import Floats, Integers
from frontrace.metrics.ranks import holm, rank_rows, signed_rank_p, signed_rank_sum

LEVEL = 0.05


def friedman_p(costs: Floats) -> float:
    """Return the p-value of Friedman's test on (blocks, approaches), corrected for ties.

    For two approaches it is exact, which is the sign test.
    """
    excess = rank_rows(costs) - (costs.shape[1] + 1) / 2
    if costs.shape[1] == 2:
        wins = int((excess[:, 0] < 0).sum()), int((excess[:, 0] > 0).sum())
        return min(1.0, 2 * float(bdtr(min(wins), sum(wins), 0.5)))
    freedom, spread = costs.shape[1] - 1, (excess**2).sum()
    return float(chdtrc(freedom, freedom * (excess.sum(0) ** 2).sum() / spread)) if spread else 1.0


def critical_difference(approaches: int, blocks: int) -> float:
    """Return the least gap in mean rank that Nemenyi's test finds significant (Demšar 2006)."""
    # The distribution of the range of normal values. Importing scipy.stats would take a second.
    z, ranges = np.linspace(-8, 8, 161), np.linspace(2, 8, 601)
    inside = (ndtr(z) - ndtr(z - ranges[:, None])) ** (approaches - 1)
    chances = approaches * np.trapezoid(inside * np.exp(-z * z / 2), z) / np.sqrt(2 * np.pi)
    quantile = np.interp(1 - LEVEL, chances, ranges)
    return float(quantile * np.sqrt(approaches * (approaches + 1) / (12 * blocks)))


def significant_ranks(costs: Floats) -> tuple[Integers, float]:
    """Return 1 + the number of significantly better approaches for each, and Friedman's p-value.

    `costs` has shape (blocks, approaches). Lower is better.
    """
    ranks = np.ones(costs.shape[1], np.int64)
    if (p_value := friedman_p(costs)) < LEVEL:
        pairs = list(combinations(range(len(ranks)), 2))
        gaps = [costs[:, a] - costs[:, b] for a, b in pairs]
        adjusted = holm(np.array([signed_rank_p(gap) for gap in gaps]))
        for (a, b), gap, p in zip(pairs, gaps, adjusted, strict=True):
            if p < LEVEL:
                ranks[a if signed_rank_sum(gap) > 0 else b] += 1
    return ranks, p_value
