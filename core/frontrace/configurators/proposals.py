"""Choosing what to run next: Thompson sampling over mutations of the best predictions."""

from collections.abc import Callable

import numpy as np

from frontrace.arrays import Floats
from frontrace.configurators.surrogate import Surrogate
from frontrace.spaces.space import Space, Values

_PARENTS = 12
_POOL = 300
_STRANGERS = 0.05
_CLIMBS, _CLIMBERS = 2, 150
_BOLDNESS = 2.5
_CHANGES = 0.2
_SMALL, _LARGE = 0.05, 0.5
_CROSS = 0.3


class Proposer:
    """Searches the surrogate for configurations that are good, or that might be."""

    def __init__(self, space: Space, surrogate: Surrogate, random: np.random.Generator) -> None:
        self._space, self._surrogate, self._random = space, surrogate, random
        self._tuned = np.array([not p.fixed for p in space.parameters])
        self._unordered = np.array([p.kind == "c" for p in space.parameters])
        # A step smaller than this would seldom reach another value.
        self._least_step = np.array(
            [0 if p.dependent else 0.7 / p.count(p.low, p.high) for p in space.parameters]
        )
        self.favourites: list[Values] = []

    def climb(self) -> None:
        """Bring `favourites`, the best predictions whether run or not, up to date."""
        surrogate, expected = self._surrogate, self._surrogate.expected
        pool = [*self.favourites, *sorted(expected, key=expected.__getitem__)[:_PARENTS]]
        self.favourites = self._best(list(dict.fromkeys(pool)))
        for _ in range(_CLIMBS):
            mutants = self._mutants(surrogate.units(self.favourites), _CLIMBERS)
            self.favourites = self._best(list(dict.fromkeys([*self.favourites, *mutants])))

    def scouts(self, count: int, is_new: Callable[[Values], bool]) -> list[Values]:
        """Return up to `count` configurations, each the best in one plausible landscape."""
        surrogate, expected = self._surrogate, self._surrogate.expected
        parents = [*self.favourites, *sorted(expected, key=expected.__getitem__)[:_PARENTS]]
        pool = [*parents, *self._mutants(surrogate.units(parents), max(_POOL, 2 * count))]
        pool = list(filter(is_new, dict.fromkeys(pool)))
        if not pool:
            return []
        mean, departures = surrogate.draws(surrogate.units(pool), count, self._random)
        chosen: list[int] = []
        for scores in (mean + _BOLDNESS * departures)[: len(pool)]:
            scores[chosen] = np.inf
            chosen.append(int(scores.argmin()))
        return [pool[k] for k in chosen]

    def _best(self, pool: list[Values]) -> list[Values]:
        expected = self._surrogate.expected
        means = self._surrogate.mean(self._surrogate.units(pool))
        scores = [expected.get(values, mean) for values, mean in zip(pool, means, strict=True)]
        return [pool[k] for k in np.argsort(scores, kind="stable")[:_PARENTS]]

    def _mutants(self, parents: Floats, count: int) -> list[Values]:
        """Cross parents, and change a few parameters of most children and all of some."""
        random, shape = self._random, (count, parents.shape[1])
        mothers, fathers = parents[random.integers(len(parents), size=(2, count))]
        crossed = random.random(shape) < 0.5 * (random.random((count, 1)) < _CROSS)
        units = np.where(crossed, fathers, mothers)
        rates = np.maximum(1 / self._tuned.sum(), random.exponential(_CHANGES, (count, 1)))
        changed = random.random(shape) < rates
        changed[np.arange(count), random.choice(np.flatnonzero(self._tuned), count)] = True
        steps = np.maximum(_SMALL * (_LARGE / _SMALL) ** random.random(shape), self._least_step)
        moved = np.clip(units + changed * steps * random.standard_normal(shape), 0, 1)
        fresh = np.isnan(units) | (changed & self._unordered)
        fresh |= random.random((count, 1)) < _STRANGERS
        rows = np.where(fresh, random.random(shape), moved).tolist()
        return [values for values in map(self._space.from_unit, rows) if values is not None]
