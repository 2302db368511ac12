"""From raw costs to what a model can learn from: one estimate for each configuration.

Runs are comparable only within a group, which is an entry. Each group has an unknown offset and its
own noise level.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from frontrace.arrays import Floats, Integers

# The precision of a group's offset, relative to its noise: as good as unknown.
_VAGUE = 1e-6
# Costs are compressed beyond these many spreads from their group's median.
_SOFT_BELOW, _SOFT_FROM = -4.0, 2.0
_FAILURE_SCORE = 2.0
# A group's noise level is pulled towards the average as if by this many runs.
_NOISE_PRIOR_RUNS = 3
_LEAST_NOISE = 0.03


def inverse(matrix: Floats) -> tuple[Floats, float]:
    """Return the inverse and the log-determinant of a positive definite matrix."""
    factor = np.linalg.cholesky(matrix)
    half, _ = lapack.dpotri(factor.T)
    whole = half + half.T
    np.fill_diagonal(whole, half.diagonal())
    return whole, 2 * float(np.log(factor.diagonal()).sum())


def medians(values: Floats, groups: Integers) -> Floats:
    """Return for each value the median of its group."""
    ordered, sizes = values[np.lexsort((values, groups))], np.bincount(groups)
    starts, sizes = (np.cumsum(sizes) - sizes)[groups], sizes[groups]
    middle: Floats = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return middle


@dataclass(frozen=True, slots=True)
class Transform:
    """A logarithmic scale, by asinh so that any sign will do; without a `unit`, the linear one."""

    unit: float | None = None

    def __call__(self, costs: Floats) -> Floats:
        return np.arcsinh(costs / self.unit) if self.unit else costs

    def undo(self, values: Floats) -> Floats:
        return np.sinh(values) * self.unit if self.unit else values


def best_scale(costs: Floats, groups: Integers) -> Transform:
    """Return the scale on which the groups vary more alike: Box and Cox's (1964) choice."""
    sizes = np.abs(costs[costs != 0])
    if not len(sizes):
        return Transform()
    one_signed = (costs > 0).all() or (costs < 0).all()
    unit = float(np.quantile(sizes, 0.05)) / (10 if one_signed else 1)

    def spread(values: Floats) -> float:
        return float(np.abs(values - medians(values, groups)).mean())

    slope, logarithmic = np.exp(np.log(np.hypot(costs, unit)).mean()), Transform(unit)
    return logarithmic if spread(logarithmic(costs)) * slope < spread(costs) else Transform()


@dataclass(frozen=True, slots=True)
class Estimates:
    """Generalised least-squares estimates of the configurations' scores.

    Attributes
    ----------
    covariance
        Of the means' errors, in units of the noise variance.
    scatter, freedom
        The weighted squares that the means leave unexplained, and their degrees of freedom.
    """

    means: Floats
    covariance: Floats
    scatter: float
    freedom: int


class Evidence:
    """Runs as scores: centred in each group, of unit spread, and with the bad tail softened.

    A failure scores as the worst successes do. What that and the softening hide, `risks` finds.

    Parameters
    ----------
    members, groups, costs
        One entry a run. Members and groups count from 0 without gaps, and every group has a finite
        cost.

    Attributes
    ----------
    unit
        The size of a score on the `scale`.
    failure
        The score of a failure.
    """

    def __init__(self, members: Integers, groups: Integers, costs: Floats) -> None:
        self.members, self.groups = members, groups
        self.succeeded = good = np.isfinite(costs)
        self.scale = best_scale(costs[good], groups[good])
        scaled = self.scale(costs[good])
        gaps = scaled - medians(scaled, groups[good])
        spread = 1.5 * float(np.median(np.abs(gaps[gaps != 0]))) if gaps.any() else 1.0
        gaps /= spread
        soft = np.minimum(gaps, _SOFT_FROM) + np.log1p(np.maximum(gaps - _SOFT_FROM, 0))
        soft = np.maximum(soft, _SOFT_BELOW) - np.log1p(np.maximum(_SOFT_BELOW - soft, 0))
        failure = max(_FAILURE_SCORE, float(np.quantile(soft, 0.95)))
        self.scores = np.full(len(costs), failure)
        self.scores[good] = soft
        size = float(self.scores.std()) or 1
        self.scores /= size
        self.unit, self.failure = spread * size, failure / size

    def levelled(self, costs: Floats, expected: Floats) -> Floats:
        """Return what runs would have cost, had every member been typically as good as the best."""
        scaled = self.scale(costs)
        lowered = scaled - (expected - expected.min())[self.members] * self.unit
        return np.where(self.succeeded, self.scale.undo(np.maximum(lowered, scaled.min())), costs)

    def estimates(self, noise: Floats) -> Estimates:
        """Return the estimates, given each group's relative noise variance."""
        members, groups, sizes = self.members, self.groups, np.bincount(self.groups) + _VAGUE
        weights = 1 / noise[groups]
        shared = csr_array((np.sqrt(weights / sizes[groups]), (groups, members)))
        precision = np.diag(np.bincount(members, weights)) - (shared.T @ shared).toarray()
        centred = weights * (self.scores - (np.bincount(groups, self.scores) / sizes)[groups])
        totals = np.bincount(members, centred)
        covariance, _ = inverse(precision)
        means = covariance @ totals
        scatter = max(0, float(centred @ self.scores - means @ totals))
        return Estimates(means, covariance, scatter, len(members) - len(means) - len(sizes))

    def noise(self, predictions: Floats) -> Floats:
        """Return each group's relative noise variance, from a prediction for each member."""
        groups, sizes = self.groups, np.bincount(self.groups)
        errors = self.scores - predictions[self.members]
        errors -= (np.bincount(groups, errors) / sizes)[groups]
        squares = np.bincount(groups, errors**2)
        usual = squares.sum() / max(1, (sizes - 1).sum()) or 1
        ratios = squares / usual / np.maximum(1, sizes - 1) + _LEAST_NOISE
        relative: Floats = ratios ** ((sizes - 1) / (sizes - 1 + _NOISE_PRIOR_RUNS))
        return relative
