"""The statistical tests of a race (Birattari et al. 2002; López-Ibáñez et al. 2016).

Costs have shape (entries, configurations) and are finite. Lower is better.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, stdtr, stdtrit

from frontrace.arrays import Flags, Floats
from frontrace.metrics import holm, rank_rows, signed_rank_p
from frontrace.scenarios import TestName, TuningSettings

_SAME_MEAN = 1.5e-8


class Judgement(NamedTuple):
    """Which configurations a test keeps, the best of them, and a p-value for each."""

    survivors: Flags
    best: int
    p_values: Floats
    test: str

    def reasons(self, entries: int) -> dict[int, str]:
        """Return a sentence for each loser."""
        after = after_runs(entries)
        return {
            k: f"Worse than {{rival}} {after} ({self.test}, p = {p:.2g})."
            if p
            else f"Never better than {{rival}} {after}."
            for k, p in enumerate(self.p_values.tolist())
            if not self.survivors[k]
        }


def after_runs(count: int) -> str:
    return f"after {count} run{'s' * (count != 1)}"


def choose_test(settings: TuningSettings, costs: Floats) -> TestName:
    """Return the test for costs in which infinity is a failure. Ranks cannot price one."""
    if settings.by_ranks and np.isinf(costs).any():
        return "t-test"
    return settings.test or "t-test"


def merits(costs: Floats, test: TestName) -> Floats:
    """Return what the test orders by: rank sums or means. Lower is better."""
    merit: Floats = rank_rows(costs).sum(axis=0) if test == "F-test" else costs.mean(axis=0)
    return merit


def judge(costs: Floats, test: TestName, confidence: float) -> Judgement:
    """Return which of at least two configurations are not significantly worse than the best."""
    if test != "F-test":
        return _t_tests(costs, test, 1 - confidence)
    if costs.shape[1] == 2:
        return _wilcoxon(costs[:, 0] - costs[:, 1], 1 - confidence)
    return _friedman(costs, 1 - confidence)


def _friedman(costs: Floats, alpha: float) -> Judgement:
    m, k = costs.shape
    ranks = rank_rows(costs)
    sums, squares = ranks.sum(axis=0), float((ranks**2).sum())
    spread = squares - m * k * (k + 1) ** 2 / 4
    statistic = (k - 1) * ((sums - m * (k + 1) / 2) ** 2).sum() / spread if spread else np.nan
    p = chdtrc(k - 1, statistic)
    survivors = np.ones(k, bool)
    if p < alpha and m > 1:
        freedom = (m - 1) * (k - 1)
        error = np.sqrt(max(0, 2 * (m * squares - sums @ sums) / freedom))
        survivors = sums - sums.min() <= stdtrit(freedom, 1 - alpha / 2) * error
    return Judgement(survivors, int(sums.argmin()), np.full(k, p), "Friedman test")


def _wilcoxon(differences: Floats, alpha: float) -> Judgement:
    if (differences <= 0).all() or (differences >= 0).all():
        best, p = int((differences > 0).any()), 0.0
    elif (p := signed_rank_p(differences)) < alpha:
        kept = differences[differences != 0]
        best = int(_median_pair_sum_is_positive(np.sort(kept)))
    else:
        best = int(np.sign(differences).sum() > 0)
    survivors = (np.arange(2) == best) | (p >= alpha)
    return Judgement(survivors, best, np.full(2, p), "Wilcoxon test")


def _median_pair_sum_is_positive(ordered: Floats) -> bool:
    """Count the positive x[i] + x[j], i ≤ j. After a significant test they are far from half."""
    size = len(ordered)
    first_positive = np.maximum(np.searchsorted(ordered, -ordered, "right"), np.arange(size))
    return bool((size - first_positive).sum() > size * (size + 1) / 4)


def _t_tests(costs: Floats, test: TestName, alpha: float) -> Judgement:
    m, k = costs.shape
    means = costs.mean(axis=0)
    best = int(means.argmin())
    p = np.ones(k)
    if m > 1:
        differences = costs - costs[:, [best]]
        differences /= np.abs(differences).max(axis=0).clip(min=1e-300)  # Squares could overflow.
        with np.errstate(divide="ignore", invalid="ignore"):
            t = differences.mean(axis=0) / differences.std(axis=0, ddof=1) * np.sqrt(m)
        p = np.where((differences >= 0).all(axis=0), 0, 2 * stdtr(m - 1, -np.abs(t)))
        scale = abs(means[best]) if abs(means[best]) > _SAME_MEAN else 1
        p[means - means[best] <= _SAME_MEAN * scale] = 1
    if test == "t-test-holm":
        p = holm(p)
    elif test == "t-test-bonferroni":
        p = np.minimum(1, k * p)
    return Judgement(p >= alpha, best, p, "t-test")
