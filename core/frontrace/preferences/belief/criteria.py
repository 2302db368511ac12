"""The simple wishes that utilities are made of. Each takes the one point that suits it best.

They live in the box of the best points, where 0 is the best value of an objective and 1 the worst.
A point z costs `prices · z + max(slopes * z + offsets)`, which can be a weighted sum, a way to go
from the worst corner, or a limit with a steep penalty.
"""

from collections.abc import Sequence
from typing import NamedTuple

import moocore
import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.attainment import Box
from frontrace.compiled import kernel

WORST = 1.2
"""The worst corner, in every objective."""
NOTHING = 2.0
"""The regret of an empty front. Larger regrets than 1 are squeezed to stay below it."""

# A point is no useful extreme if it gives up this much in one objective for each unit it gains.
_STEEPEST = 60
_PENALTY = 8.0
# Every objective has at least this price, so that no improvement is worthless.
_LEAST_PRICE = 1e-3


class Criteria(NamedTuple):
    """One column for each criterion, and a row for each objective.

    Attributes
    ----------
    powers
        The power to which a way gone is raised, or 0 for the cost itself. With the number of
        objectives, the mean over evenly spread ways is the hypervolume (Deng and Zhang 2019).
    """

    prices: Floats
    slopes: Floats
    offsets: Floats
    powers: Floats

    @classmethod
    def sums(cls, prices: Floats) -> "Criteria":
        """One for each row of prices, which add up to 1."""
        none = np.zeros(prices.T.shape)
        return cls(prices.T + _LEAST_PRICE, none, none, np.zeros(len(prices)))

    @classmethod
    def ways(cls, directions: Floats, start: Floats | float = WORST, power: int = 0) -> "Criteria":
        """One for each row of directions: how far from `start` a front reaches along it."""
        slopes = np.linalg.norm(directions, axis=1, keepdims=True) / directions
        prices = np.full(slopes.T.shape, _LEAST_PRICE)
        return cls(prices, slopes.T, (-slopes * start).T, np.full(len(slopes), float(power)))

    @classmethod
    def limits(cls, limits: Floats, prices: Floats) -> "Criteria":
        """One for each row of limits, with NaN for none, and of prices within those limits."""
        held = ~np.isnan(limits)
        slopes, offsets = _PENALTY * held, np.nan_to_num(-_PENALTY * limits)
        return cls(prices.T + _LEAST_PRICE, slopes.T, offsets.T, np.zeros(len(limits)))

    @classmethod
    def joined(cls, parts: Sequence["Criteria"]) -> "Criteria":
        return cls(*(np.ascontiguousarray(np.hstack(each)) for each in zip(*parts, strict=True)))

    def costs(self, points: Floats, ends: Integers) -> Floats:
        """Return each front's least costs, shape (fronts, criteria); infinity if it is empty."""
        costs = _least_costs(points, ends, self.prices, self.slopes, self.offsets)
        if len(raised := np.flatnonzero(self.powers)):
            power, gone = self.powers[raised[0]], -costs[:, raised]
            costs[:, raised] = -np.where(gone > 0, np.abs(gone) ** power, gone * _LEAST_PRICE)
        return costs


class Yardstick:
    """Measures fronts on one instance against the best points found there.

    Attributes
    ----------
    box
        Of the best points, less any that are extreme at too high a price.
    best
        Those points, in the box's units.
    """

    def __init__(self, best: Floats, around_all: Box) -> None:
        ideal = np.where(around_all.maximise, best.max(axis=0), best.min(axis=0))
        whole = np.subtract(around_all.ref, around_all.ideal)
        unit, kept = (best - ideal) / whole, slice(None)
        for _ in range(3):
            span = unit[kept].max(axis=0)
            span = np.where(span > 1e-9, span, 0.1)
            scaled = unit / span
            kept = moocore.is_nondominated(scaled + scaled.sum(axis=1, keepdims=True) / _STEEPEST)
        self._ideal, self._span = ideal, span * whole
        self.best: Floats = scaled
        self.box = Box(tuple(ideal), tuple(ideal + self._span))

    def to_unit(self, points: Floats) -> Floats:
        unit: Floats = (points - self._ideal) / self._span
        return unit

    def least_costs(self, criteria: Criteria) -> Floats:
        least: Floats = criteria.costs(self.best, np.array([len(self.best)]))[0]
        return least

    def costs(self, criteria: Criteria, fronts: Sequence[Floats], shift: float = 0) -> Floats:
        """Return `Criteria.costs` of fronts in the user's units, each `shift` units better."""
        filled = [front for front in fronts if len(front)]
        points = self.to_unit(np.concatenate(filled)) - shift if filled else self.best[:0]
        return criteria.costs(points, np.cumsum([len(front) for front in fronts]))

    def favourites(self, criteria: Criteria) -> Floats:
        """Return the best point for each criterion, shape (criteria, objectives)."""
        costs = criteria.costs(self.best, np.arange(1, len(self.best) + 1))
        favourites: Floats = self.best[costs.argmin(axis=0)]
        return favourites


@kernel
def regrets(costs: Floats, least: Floats) -> Floats:
    """Turn costs into regrets, in place."""
    for row in costs:
        for j in range(len(row)):
            gap = row[j] - least[j]
            row[j] = NOTHING - 1 / gap if gap > 1 else gap
    return costs


@kernel
def _least_costs(
    points: Floats, ends: Integers, prices: Floats, slopes: Floats, offsets: Floats
) -> Floats:
    objectives, count = prices.shape
    least = np.full((len(ends), count), np.inf)
    sums, tops = np.empty(count), np.empty(count)
    last = objectives - 1
    for front in range(len(ends)):
        row = least[front]
        for i in range(ends[front - 1] if front else 0, ends[front]):
            z = points[i, 0]
            for j in range(count):
                sums[j], tops[j] = prices[0, j] * z, slopes[0, j] * z + offsets[0, j]
            for k in range(1, last):
                z = points[i, k]
                for j in range(count):
                    top = slopes[k, j] * z + offsets[k, j]
                    sums[j] += prices[k, j] * z
                    tops[j] = top if top > tops[j] else tops[j]
            z = points[i, last]
            for j in range(count):
                top = slopes[last, j] * z + offsets[last, j]
                cost = sums[j] + prices[last, j] * z + (top if top > tops[j] else tops[j])
                row[j] = cost if cost < row[j] else row[j]
    return least
