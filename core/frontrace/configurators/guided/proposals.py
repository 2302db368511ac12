"""Choosing what to run next: Thompson sampling over mutations of the best predictions."""

from collections.abc import Callable, Collection

import numpy as np

from frontrace.configurators.guided.mutation import Mutation
from frontrace.configurators.guided.surrogate import Surrogate
from frontrace.spaces.space import Space, Values

_PARENTS = 12
_POOL = 300
_CLIMBS, _CLIMBERS = 2, 150
# Plausible landscapes are widened this much: bolder scouts teach the model more.
_BOLDNESS = 2.5


class Proposer:
    """Searches the surrogate for configurations that are good, or that might be.

    Attributes
    ----------
    favourites
        The best predictions, whether they have run or not, best first.
    """

    def __init__(self, space: Space, surrogate: Surrogate, random: np.random.Generator) -> None:
        self.surrogate, self._random = surrogate, random
        self._mutants = Mutation(space, random)
        self.favourites: list[Values] = []
        self._updated_at = -1

    def update(self, racing: Collection[Values], stale: int = 1) -> None:
        """Refit the model and climb to new favourites, once `stale` more runs have come in."""
        surrogate = self.surrogate
        if surrogate.runs < self._updated_at + stale:
            return
        surrogate.learn(racing)
        self._updated_at = surrogate.runs
        if not surrogate.expected:
            return
        self.favourites = self._best(list(dict.fromkeys(self._parents())))
        for _ in range(_CLIMBS):
            mutants = self._mutants(surrogate.units(self.favourites), _CLIMBERS)
            self.favourites = self._best(list(dict.fromkeys([*self.favourites, *mutants])))

    def scouts(self, count: int, is_new: Callable[[Values], bool]) -> list[Values]:
        """Return up to `count` configurations, each the best in one plausible landscape."""
        surrogate, parents = self.surrogate, self._parents()
        if count <= 0 or not parents:
            return []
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

    def _parents(self) -> list[Values]:
        return [*self.favourites, *self.surrogate.ranking()[:_PARENTS]]

    def _best(self, pool: list[Values]) -> list[Values]:
        expected = self.surrogate.expected
        means = self.surrogate.mean(self.surrogate.units(pool))
        scores = [expected.get(values, mean) for values, mean in zip(pool, means, strict=True)]
        return [pool[k] for k in np.argsort(scores, kind="stable")[:_PARENTS]]
