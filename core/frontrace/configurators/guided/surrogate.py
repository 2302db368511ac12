"""A model of a tuning's runs, whose cost stays bounded however many there are."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from math import isfinite
from typing import NamedTuple

import numpy as np

from frontrace.arrays import Floats
from frontrace.blas import one_thread
from frontrace.configurators.guided.edges import Edge, find_edges
from frontrace.configurators.guided.evidence import Evidence
from frontrace.configurators.guided.features import Encoder, Features
from frontrace.configurators.guided.gaussian_process import GaussianProcess
from frontrace.configurators.guided.risks import Risks
from frontrace.configurators.guided.spread import Spread
from frontrace.configurators.protocol import Entry
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.spaces import Space, Values

_MOST_CONFIGURATIONS = 600
_MOST_RUNS_EACH = 200
_LEAST_RUNS = 12
# The hyperparameters adapt again once the runs have grown by this factor.
_GROWTH = 1.4
# Capped runs need several fits, until so many runs make the last fit a good start.
_TOBIT_STEPS, _SETTLED = 3, 200

_Group = tuple[int, Entry]


class _Run(NamedTuple):
    values: Values
    group: _Group
    cost: float
    capped: bool
    infeasible: bool = False


class Belief(NamedTuple):
    """What the model holds of some configurations' scores, in units of a usual run's noise.

    Attributes
    ----------
    noise
        The variance of a run of each.
    risky
        Makes rows of means, in which each risk has turned out one way or the other.
    """

    covariance: Floats
    noise: Floats
    risky: Callable[[int, np.random.Generator], Floats]

    def draws(self, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Return `count` rows of expected scores, and of plausible joint departures from them."""
        floor = 1e-6 * (1 + self.covariance.diagonal().max())
        factor = np.linalg.cholesky(self.covariance + floor * np.eye(len(self.noise)))
        return self.risky(count, random), random.standard_normal((count, len(factor))) @ factor.T


class Surrogate:
    """Predicts scores, for which lower is better, from the runs on some scoreboards.

    Attributes
    ----------
    expected
        The score of each configuration that it has learnt from, in units of a run's noise. Empty
        until it has learnt.
    costly_entries
        Those on which most runs cost far more than on others, or failed; the costliest first.
    telling_entries
        Those on which more runs would say most about the mean cost, the best first.
    slowing
        Under capping, what a score of 1 adds to the logarithm of a run's time. Otherwise 0.
    """

    def __init__(
        self,
        space: Space,
        boards: Sequence[Scoreboard],
        stopped: Callable[[Values], Iterable[tuple[Entry, float]]] = lambda _: (),
        of_fronts: bool = False,
    ) -> None:
        self._stopped = stopped
        self.expected: dict[Values, float] = {}
        self._space, self._boards = space, boards
        self._encoder = Encoder(space, bowls=True)
        self._process = GaussianProcess(self._encoder, learn_bowl=not of_fronts)
        self._units: dict[Values, list[float]] = {}
        self._adapted_at = 0
        self._risks, self._spread = Risks(), Spread()
        self._skew = self.slowing = 0.0
        self.costly_entries: list[Entry] = []
        self.telling_entries: list[Entry] = []
        ranked = (board.ranking()[: _MOST_CONFIGURATIONS // 6] for board in boards)
        self._landmarks = [values for best in ranked for values in best]

    @property
    def runs(self) -> int:
        return sum(board.runs for board in self._boards)

    def ranking(self) -> list[Values]:
        """Return the configurations that it has learnt from, best first."""
        return sorted(self.expected, key=self.expected.__getitem__)

    def units(self, configurations: Collection[Values]) -> Floats:
        return np.array([self._units.get(v) or self._space.to_unit(v) for v in configurations])

    @one_thread()
    def learn(self, essential: Collection[Values]) -> None:
        """Fit the model to the runs so far, if there are enough."""
        every = self._runs(self._selection(essential))
        telling = {run.group for run in every if isfinite(run.cost) and not run.capped}
        runs = [run for run in every if run.group in telling]
        if len(runs) < _LEAST_RUNS:
            return
        tried = dict.fromkeys(run.values for run in runs)
        self._units = dict(zip(tried, self.units(tried).tolist(), strict=True))
        runs, edges = self._fence_off(runs)
        members: dict[Values, int] = {}
        groups: dict[_Group, int] = {}
        costs = np.array([run.cost for run in runs])
        evidence = Evidence(
            np.array([members.setdefault(run.values, len(members)) for run in runs]),
            np.array([groups.setdefault(run.group, len(groups)) for run in runs]),
            costs,
            np.array([run.capped for run in runs]),
        )
        features, board = self._encoder(self.units(members)), self._boards[-1]
        typical, keys = self._fit(evidence, features), list(groups)
        best = (keys[k] for k in evidence.telling_groups(typical))
        self.telling_entries = [entry for source, entry in best if self._boards[source] is board]
        noise, by_means = self._process.noise, not board.settings.by_ranks
        logarithmic = evidence.scale.unit is not None and costs.min() >= 0
        self._skew = evidence.unit * noise**2 / 2 if logarithmic and by_means else 0.0
        self.slowing = evidence.unit * noise if logarithmic and board.settings.capping else 0.0
        stopped = {run.group for run in every if run.capped}
        self.costly_entries = [
            run.group[1] for run in every if run.group not in telling and run.group not in stopped
        ]
        self._risks = Risks()
        if by_means or np.isinf(costs).any():
            random, priced = np.random.default_rng(self.runs), board.priced(costs)
            self._risks = Risks.find(evidence, features.positions, priced, typical, random)
            self.costly_entries += [keys[k][1] for k in self._risks.costly_groups]
        if edges:
            usual, failure = np.median(costs[evidence.succeeded]), board.priced(np.array([np.inf]))
            self._risks = self._risks.fenced(edges, evidence, float(usual), float(failure[0]))
        scores = self._scores(typical, features) + self._risks.scores(features.positions) / noise
        self.expected = dict(zip(members, scores.tolist(), strict=True))

    def _fence_off(self, runs: list[_Run]) -> tuple[list[_Run], list[Edge]]:
        """Take out the failures beyond an edge. The process would smear them over its good side."""
        failed = np.array([run.infeasible or not isfinite(run.cost) for run in runs])
        if not failed.any() or (~failed).sum() < _LEAST_RUNS:
            return runs, []
        positions = self._encoder(self.units([run.values for run in runs])).positions
        edges = list(find_edges(positions, failed))
        explained = failed & np.any([edge.explains(positions) for edge in edges], axis=0)
        return [run for run, out in zip(runs, explained, strict=True) if not out], edges

    def _fit(self, evidence: Evidence, features: Features) -> Floats:
        """Fit the process and the spread, and return the members' typical scores."""
        process, known = self._process, bool(self.expected)
        typical = process.mean(features) if known else np.zeros(len(features.positions))
        spreads = self._spread(features.positions)
        noise = evidence.noise(typical, spreads)
        for _ in range(_TOBIT_STEPS if evidence.capped.any() and self.runs < _SETTLED else 1):
            estimates = evidence.uncapped(typical, noise, process.noise if known else 1)
            if self.runs >= _GROWTH * self._adapted_at:
                process.adapt(features, estimates)
                self._adapted_at = self.runs
            typical = process.fit(features, estimates)
        if not evidence.capped.any() and (good := evidence.distinct).any():
            errors = evidence.errors(typical, noise) * np.sqrt(spreads[evidence.members] / noise)
            self._spread = Spread.find(features.positions[evidence.members[good]], errors[good])
        return typical

    def _scores(self, typical: Floats, features: Features) -> Floats:
        """On a logarithmic scale, half the variance lies between the median cost and the mean."""
        return (typical + self._skew * self._spread(features.positions)) / self._process.noise

    def excess(self, configurations: Collection[Values]) -> Floats:
        """Return what the risks add to some mean costs."""
        return self._risks.costs(self._encoder(self.units(configurations)).positions)

    @one_thread()
    def mean(self, units: Floats) -> Floats:
        features = self._encoder(units)
        risks = self._risks.scores(features.positions) / self._process.noise
        return self._scores(self._process.mean(features), features) + risks

    @one_thread()
    def belief(self, configurations: Collection[Values]) -> Belief:
        features, noise = self._encoder(self.units(configurations)), self._process.noise
        typical, covariance = self._process.belief(features)
        safe, positions = self._scores(typical, features), features.positions
        return Belief(
            covariance / noise**2,
            self._spread(positions),
            lambda count, random: safe + self._risks.draws(positions, count, random) / noise,
        )

    def _selection(self, essential: Collection[Values]) -> Collection[Values]:
        """Return every configuration, or else the best, the latest and a thinning of the rest."""
        every = [values for board in self._boards for values in board.outcomes]
        if len(every) <= _MOST_CONFIGURATIONS:
            return dict.fromkeys(every)
        best = self.ranking() or self._landmarks
        spaced = np.geomspace(1, len(every), _MOST_CONFIGURATIONS // 3).astype(int) - 1
        thinned = (every[k] for k in spaced)
        latest = every[: -_MOST_CONFIGURATIONS - 1 : -1]
        wanted = [*essential, *best[: _MOST_CONFIGURATIONS // 6], *thinned, *latest]
        return list(dict.fromkeys(wanted))[:_MOST_CONFIGURATIONS]

    def _runs(self, configurations: Collection[Values]) -> list[_Run]:
        """Return their latest runs."""
        return [
            _Run(values, (source, entry), *board.least_cost(values, entry), outcome.infeasible)
            for source, board in enumerate(self._boards)
            for values in configurations
            for entry, outcome in islice(
                reversed(board.outcomes.get(values, {}).items()), _MOST_RUNS_EACH
            )
        ] + [
            _Run(values, (len(self._boards) - 1, entry), cost, False)
            for values in configurations
            for entry, cost in self._stopped(values)
        ]
