"""Breeding a specialist for each of many utilities, from one model of them all."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array

from frontrace.arrays import Floats, Integers
from frontrace.blas import one_thread
from frontrace.configurators.guided.evidence import Estimates
from frontrace.configurators.guided.features import Encoder
from frontrace.configurators.guided.gaussian_process import GaussianProcess
from frontrace.configurators.guided.mutation import Mutation
from frontrace.spaces import Space, Values

_MOST_CONFIGURATIONS, _MOST_RUNS_EACH = 320, 20
# Regrets are modelled on a log scale, on which those below this are much alike.
_SMALL = 0.02
_SAMPLED = 12
_CLIMBS, _PARENTS, _CHILDREN = 4, 2, 400
# A specialist is sought where the model's mean, less this many standard deviations, is least.
_BOLDNESS = 1.0


class Specialists:
    """A Gaussian process over configurations, with one output for each hypothesis.

    Attributes
    ----------
    known
        The configurations that it has learnt from.
    regrets
        Their expected regrets, shape (known, hypotheses).
    """

    def __init__(self, space: Space, random: np.random.Generator) -> None:
        self._space, self._random, self._encoder = space, random, Encoder(space)
        self._process, self._mutants = GaussianProcess(self._encoder), Mutation(space, random)
        self.known: list[Values] = []

    @one_thread()
    def learn(
        self,
        configurations: Sequence[Values],
        instances: Integers,
        regrets: Floats,
        belief: Floats,
        essential: Collection[Values] = (),
    ) -> None:
        """Fit to some runs, oldest first. `regrets` has shape (runs, hypotheses)."""
        numbers: dict[Values, int] = {}
        members = np.array([numbers.setdefault(each, len(numbers)) for each in configurations])
        scores = np.log(np.maximum(regrets, 0) + _SMALL)
        self._level = scores.mean(axis=0)
        scores -= _means(instances, scores)[instances]
        self._spread = scores.std(axis=0) + 1e-9
        scores /= self._spread
        means, counts = _means(members, scores), np.bincount(members)
        sampled = self._sample(belief, _SAMPLED)
        kept = self._selection(
            means, counts, belief, [numbers[v] for v in essential if v in numbers]
        )
        errors = (scores - means[members])[:, sampled]
        scatter, freedom = float((errors**2).sum()) / _SAMPLED, len(members) - len(counts)
        covariance = np.diag(1 / np.minimum(counts[kept], _MOST_RUNS_EACH))
        first, every = not self.known, list(numbers)
        self.known = [every[k] for k in kept]
        features = self._encoder(self._units(self.known))
        if first:
            some = Estimates(means[kept][:, sampled], covariance, scatter, freedom)
            self._process.adapt(features, some)
        expected = self._process.fit(features, Estimates(means[kept], covariance, scatter, freedom))
        own = counts[kept, None] / (counts[kept, None] + 2)
        fitted = np.exp(expected * self._spread + self._level) - _SMALL
        self.regrets: Floats = own**4 * _means(members, regrets)[kept] + (1 - own**4) * fitted
        self._expected = expected

    @one_thread()
    def breed(self, belief: Floats, count: int, taken: Collection[Values]) -> list[Values]:
        """Return up to `count` new configurations, each for a hypothesis drawn from the belief."""
        wanted = self._sample(belief, count)
        pool, scores = list(self.known), self._expected[:, wanted]
        for _ in range(_CLIMBS):
            best = np.unique(np.argsort(scores, axis=0, kind="stable")[:_PARENTS])
            children = self._mutants(self._units([pool[k] for k in best]), _CHILDREN)
            seen = {*pool, *taken}
            if new := [values for values in dict.fromkeys(children) if values not in seen]:
                features = self._encoder(self._units(new))
                hope = _BOLDNESS * self._process.doubt(features)[:, None]
                scores = np.vstack([scores, self._process.mean(features)[:, wanted] - hope])
                pool += new
        pool, scores, chosen = pool[len(self.known) :], scores[len(self.known) :], list[int]()
        for column in scores.T[: len(pool)]:
            column[chosen] = np.inf
            chosen.append(int(column.argmin()))
        return [pool[k] for k in chosen]

    def extremes(self, values: Values, count: int, taken: Collection[Values]) -> list[Values]:
        """Return some untried copies of a configuration, each with one number at a bound.

        A specialist is often an all-rounder with one knob turned right down or up. No model
        expects that, since the knob has only been seen to hurt.
        """
        unit, parameters = self._space.to_unit(values), self._space.parameters
        numeric = (k for k, parameter in enumerate(parameters) if parameter.kind != "c")
        rows = ([*unit[:k], end, *unit[k + 1 :]] for k in numeric for end in (0.0, 1.0))
        new = [v for v in dict.fromkeys(map(self._space.from_unit, rows)) if v and v not in taken]
        return [new[k] for k in self._random.permutation(len(new))[:count]]

    def _sample(self, belief: Floats, count: int) -> Integers:
        """Draw hypotheses at evenly spaced quantiles, so that few draws cover the belief."""
        levels = (np.arange(count) + self._random.random()) / count
        return np.minimum(np.searchsorted(np.cumsum(belief), levels), len(belief) - 1)

    def _selection(
        self, means: Floats, counts: Integers, belief: Floats, essential: list[int]
    ) -> list[int]:
        """Return all, or the best for likely hypotheses, the latest and a thinning of the rest."""
        size, third = len(means), _MOST_CONFIGURATIONS // 3
        ranked = np.argsort(means[:, self._sample(belief, 40)], axis=0, kind="stable")
        best = list(dict.fromkeys(ranked[:third].ravel().tolist()))[:third]
        proven = np.argsort(-counts, kind="stable")[:20].tolist()
        thinned = (np.geomspace(1, size, third) - 1).astype(int).tolist()
        wanted = [*essential, *best, *proven, *thinned, *range(size - 1, -1, -1)]
        return sorted(list(dict.fromkeys(wanted))[:_MOST_CONFIGURATIONS])

    def _units(self, configurations: Sequence[Values]) -> Floats:
        return np.array([self._space.to_unit(values) for values in configurations])


def _means(groups: Integers, rows: Floats) -> Floats:
    shares = 1 / np.bincount(groups)[groups]
    return np.asarray(csr_array((shares, (groups, np.arange(len(groups))))) @ rows)
