"""From raw costs to what a model can learn from: one estimate for each configuration.

Runs are comparable only within a group, which is an entry. Each group has an unknown offset and its
own noise level.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array
from scipy.special import erfcx

from frontrace.arrays import Flags, Floats, Integers

# The precision of a group's offset, relative to its noise: as good as unknown.
_VAGUE = 1e-6
# Costs are compressed beyond these many spreads from their group's median.
_SOFT_BELOW, _SOFT_FROM = -4.0, 2.0
_FAILURE_SCORE = 2.0
# A group's noise level is pulled towards the average as if by this many runs.
_NOISE_PRIOR_RUNS = 3
_LEAST_NOISE = 0.03
# A failure's score is a guess, with this much variance.
_FAILURE_NOISE = 4.0
# A telling group is this many times as costly and as precise as the usual one, on these many runs.
_TELLING, _ENOUGH_RUNS, _FULL = 1.2, 6, 35
# Under capping a group counts in proportion to its time, from this share of the usual time to all.
_SLIGHTEST = 0.15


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
        cost that was not capped.
    capped
        The runs whose costs are only lower bounds.

    Attributes
    ----------
    unit
        The size of a score on the `scale`.
    failure
        The score of a failure.
    distinct
        The successes that no other run in their group ties with. Configurations that behave alike
        on an entry say nothing of its noise.
    """

    def __init__(self, members: Integers, groups: Integers, costs: Floats, capped: Flags) -> None:
        self.members, self.groups, self.capped = members, groups, capped
        self.succeeded = good = np.isfinite(costs)
        self.scale = best_scale(costs[good], groups[good])
        if capped.any():  # Equal limits would make any scale look even.
            self.scale = Transform(float(costs[capped].min()) / 100)
        scaled = self.scale(costs[good])
        levels = np.zeros(groups.max() + 1)
        levels[groups[good]] = medians(scaled, groups[good])
        gaps, levels = scaled - levels[groups[good]], self.scale.undo(levels)
        usual = np.median(levels) if levels.min() >= 0 else 0
        self._weights = levels / usual if usual else np.ones(len(levels))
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
        _, kinds, counts = np.unique(
            groups + 1j * self.scores, return_inverse=True, return_counts=True
        )
        self.distinct = good & (counts[kinds] == 1)

    def levelled(self, costs: Floats, expected: Floats) -> Floats:
        """Return what runs would have cost, had every member been typically as good as the best."""
        scaled = self.scale(costs)
        lowered = scaled - (expected - expected.min())[self.members] * self.unit
        return np.where(self.succeeded, self.scale.undo(np.maximum(lowered, scaled.min())), costs)

    def estimates(self, noise: Floats, scores: Floats | None = None) -> Estimates:
        """Return the estimates, given each run's relative noise variance."""
        members, groups, weights = self.members, self.groups, 1 / noise
        scores = self.scores if scores is None else scores
        sizes = np.bincount(groups, weights) + _VAGUE
        shared = csr_array((weights / np.sqrt(sizes[groups]), (groups, members)))
        precision = np.diag(np.bincount(members, weights)) - (shared.T @ shared).toarray()
        centred = weights * (scores - (np.bincount(groups, weights * scores) / sizes)[groups])
        totals = np.bincount(members, centred)
        covariance, _ = inverse(precision)
        means = covariance @ totals
        scatter = max(0, float(centred @ scores - means @ totals))
        return Estimates(means, covariance, scatter, len(members) - len(means) - len(sizes))

    def errors(self, predictions: Floats, noise: Floats) -> Floats:
        """Return what the members' predictions and the groups' offsets leave of each score."""
        errors: Floats = self.scores - predictions[self.members]
        return errors - self._offsets(errors, 1 / noise)

    def noise(self, predictions: Floats, spreads: Floats) -> Floats:
        """Return each run's relative noise variance, given the members' own."""
        own = spreads[self.members] * np.where(self.succeeded, 1, _FAILURE_NOISE)
        groups, sizes = self.groups, np.bincount(self.groups)
        squares = np.bincount(groups, self.errors(predictions, own) ** 2 / own)
        usual = squares.sum() / max(1, (sizes - 1).sum()) or 1
        ratios = squares / usual / np.maximum(1, sizes - 1) + _LEAST_NOISE
        # Runs stopped at one limit look alike, however much they differ.
        ratios = np.maximum(ratios, np.minimum(1, 3 * np.bincount(groups, self.capped) / sizes))
        relative = ratios ** ((sizes - 1) / (sizes - 1 + _NOISE_PRIOR_RUNS))
        if self.capped.any():  # The logarithm magnifies luck on quick entries, which matter least.
            relative /= np.clip(self._weights, _SLIGHTEST, 1)
        noise: Floats = own * relative[groups]
        return noise

    def telling_groups(self, predictions: Floats) -> Integers:
        """Return those that weigh more in the mean and are less noisy than most, the best first."""
        groups, sizes = self.groups, np.bincount(self.groups)
        precision = np.bincount(groups, 1 / self.noise(predictions, np.ones(len(predictions))))
        known = (sizes >= _ENOUGH_RUNS) & (np.bincount(groups, self.distinct) > sizes / 2)
        if not known.any():
            return np.flatnonzero(known)
        worth = precision / sizes * np.minimum(1, self._weights)
        worth /= worth[known].mean() or 1
        telling = known & (sizes <= _FULL) & (np.minimum(worth, self._weights) > _TELLING)
        order = np.argsort(-worth / sizes, kind="stable")
        return order[telling[order]]

    def uncapped(self, predictions: Floats, noise: Floats, deviation: float) -> Estimates:
        """Return the estimates after a Newton step of a Tobit regression from some predictions.

        A capped run acts as a higher score, and a vaguer one the less it surprises.
        """
        own, scores, weights = predictions[self.members], self.scores, 1 / noise
        deviations = deviation * np.sqrt(noise)
        for _ in range(4 * self.capped.any()):
            means = own + self._offsets(scores - own, weights)
            surprise = np.clip((self.scores - means) / deviations, -2, 8)
            hazard = np.sqrt(2 / np.pi) / erfcx(surprise / np.sqrt(2))
            beyond = self.scores + deviations * (1 / (hazard - surprise) - surprise)
            scores = np.where(self.capped, np.maximum(beyond, means), self.scores)
            weights = np.where(self.capped, hazard * (hazard - surprise), 1) / noise
        return self.estimates(1 / weights, scores)

    def _offsets(self, errors: Floats, weights: Floats) -> Floats:
        groups = self.groups
        return (np.bincount(groups, weights * errors) / np.bincount(groups, weights))[groups]
