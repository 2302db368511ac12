"""Choosing what to run next: the best predictions, and the runs that teach most about them."""

from collections.abc import Callable, Collection

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.blas import one_thread
from frontrace.configurators.guided.mutation import Mutation
from frontrace.configurators.guided.star import Star
from frontrace.configurators.guided.surrogate import Surrogate
from frontrace.spaces import Space, Values

_PARENTS, _LENDERS = 12, 60
_CLIMBS, _CLIMBERS = 2, 100
# The scouts' pool: the optima of plausible landscapes, those of exaggerated ones, and mutants.
_PLAUSIBLE, _BOLD, _MUTANTS = 50, 80, 60
_BOLDNESS = 2.2
# One scout in so many is a Thompson sample. Those stay where real solvers fit the model best, and
# explore what the risks leave open.
_SAMPLED_EVERY, _SAMPLED_BOLDNESS = 2, 1.5
# A run is worth half as much once it is expected to trail by this many standard deviations, or
# under capping by this much in the logarithm of its time.
_FAR, _FAR_TIMED = 4.0, 0.5


class Proposer:
    """Searches the surrogate for configurations that are good, or that show which are.

    Attributes
    ----------
    favourites
        The best predictions, whether they have run or not, best first.
    """

    def __init__(self, space: Space, surrogate: Surrogate, random: np.random.Generator) -> None:
        self.surrogate, self._space, self._random = surrogate, space, random
        self._mutants = Mutation(space, random)
        self.favourites: list[Values] = []
        self._updated_at = -1

    def update(self, racing: Collection[Values], stale: int = 1, climbs: int = _CLIMBS) -> None:
        """Refit the model and climb to new favourites, once `stale` more runs have come in."""
        surrogate = self.surrogate
        if surrogate.runs < self._updated_at + stale:
            return
        surrogate.learn(racing)
        self._updated_at = surrogate.runs
        if not surrogate.expected:
            return
        self._promote([*self._parents(), *self.mutants(self._parents(), _CLIMBERS)])
        for _ in range(climbs):
            star = self._star()
            scores = surrogate.mean(surrogate.units(star.points))
            partly = star.optima(np.tile(scores, (_PARENTS, 1)), 0.6)
            self._promote([star.points[scores.argmin()], *star.optima(scores[None]), *partly])

    @one_thread()
    def scouts(
        self, count: int, is_new: Callable[[Values], bool], pending: Collection[Values]
    ) -> list[Values]:
        """Return up to `count` configurations to run, besides those whose runs are `pending`."""
        surrogate, random, parents = self.surrogate, self._random, self._parents()
        if count <= 0 or not parents:
            return []
        star = self._star()
        mean, departures = surrogate.belief(star.points).draws(_PLAUSIBLE + _BOLD, random)
        plausible = star.optima((mean + departures)[:_PLAUSIBLE])
        bold = star.optima((mean + _BOLDNESS * departures)[_PLAUSIBLE:])
        pool = [*parents, *plausible, *bold, *self.mutants(parents, _MUTANTS), *pending]
        place = {values: k for k, values in enumerate(dict.fromkeys(pool))}
        pool, belief = list(place), surrogate.belief(place)
        free = np.array([is_new(values) for values in pool])
        mean, departures = belief.draws(_PLAUSIBLE, random)
        samples, chosen = mean + _SAMPLED_BOLDNESS * departures, list[int]()
        for scores in samples[: min(count // _SAMPLED_EVERY, free.sum())]:
            chosen.append(int(np.where(free, scores, np.inf).argmin()))
            free[chosen[-1]] = False
        gaps = np.median(mean, axis=0)
        gaps -= gaps.min()
        contenders = [place[v] for v in plausible if gaps[place[v]] < _FAR]
        chosen += _most_telling(
            belief.covariance,
            belief.noise,
            np.array([*(mean + departures).argmin(axis=1), *contenders]),
            free / (1 + (gaps / _FAR) ** 2 + (gaps * surrogate.slowing / _FAR_TIMED) ** 2),
            [*(place[values] for values in pending), *chosen],
            count - len(chosen),
        )
        return [pool[k] for k in chosen]

    def _parents(self) -> list[Values]:
        return [*self.favourites, *self.surrogate.ranking()[:_PARENTS]]

    def mutants(self, parents: list[Values], count: int) -> list[Values]:
        return self._mutants(self.surrogate.units(parents), count)

    def _star(self) -> Star:
        known = [self.favourites[0], *self.surrogate.ranking()[:_LENDERS]]
        return Star(self._space, known[0], self.surrogate.units(known), self._random)

    def _promote(self, found: list[Values]) -> None:
        pool, expected = list(dict.fromkeys([*self.favourites, *found])), self.surrogate.expected
        means = self.surrogate.mean(self.surrogate.units(pool))
        scores = [expected.get(values, mean) for values, mean in zip(pool, means, strict=True)]
        self.favourites = [pool[k] for k in np.argsort(scores, kind="stable")[:_PARENTS]]


def _most_telling(
    covariance: Floats,
    noise: Floats,
    contenders: Integers,
    worth: Floats,
    pending: list[int],
    count: int,
) -> list[int]:
    """Choose, one by one, the runs that most reduce the doubt about how the contenders differ."""
    covariance = covariance - covariance[contenders].mean(axis=0)
    covariance -= covariance[:, contenders].mean(axis=1, keepdims=True)

    def observe(k: int) -> None:
        column = covariance[k] / np.sqrt(noise[k] + abs(covariance[k, k]))
        covariance[:] -= np.outer(column, column)

    for k in pending:
        observe(k)
    chosen: list[int] = []
    while len(chosen) < count and worth.any():
        gains = (covariance[contenders] ** 2).sum(axis=0) / (noise + np.abs(covariance.diagonal()))
        chosen.append(int((worth * (gains + 1e-12)).argmax()))
        worth[chosen[-1]] = 0
        observe(chosen[-1])
    return chosen
