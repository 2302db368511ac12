"""A model of a tuning's runs, whose cost stays bounded however many there are."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from math import isfinite
from threading import RLock

import numpy as np
from threadpoolctl import ThreadpoolController

from frontrace.arrays import Floats
from frontrace.configurators.guided.evidence import Evidence
from frontrace.configurators.guided.features import Encoder
from frontrace.configurators.guided.gaussian_process import GaussianProcess
from frontrace.configurators.guided.risks import Risks
from frontrace.configurators.protocol import Entry
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.spaces.space import Space, Values

_MOST_CONFIGURATIONS = 600
_MOST_RUNS_EACH = 200
_LEAST_RUNS = 12
# The hyperparameters adapt again once the runs have grown by this factor.
_GROWTH = 1.3

_Group = tuple[int, Entry]
_controller = cache(ThreadpoolController)
_lock = RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep linear algebra to one thread, since its rounding depends on how many it uses."""
    with _lock, _controller().limit(limits=1, user_api="blas"):
        yield


class Surrogate:
    """Predicts scores, for which lower is better, from the runs on some scoreboards.

    Attributes
    ----------
    expected
        The score of each configuration that it has learnt from, in units of a run's noise. Empty
        until it has learnt.
    costly_entries
        Those on which most runs cost far more than on others, or failed; the costliest first.
    """

    def __init__(self, space: Space, boards: Sequence[Scoreboard]) -> None:
        self.expected: dict[Values, float] = {}
        self._space, self._boards = space, boards
        self._encoder = Encoder(space)
        self._process = GaussianProcess(self._encoder)
        self._units: dict[Values, list[float]] = {}
        self._adapted_at = 0
        self._risks = Risks()
        self.costly_entries: list[Entry] = []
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
        telling = {group for _, group, cost in every if isfinite(cost)}
        runs = [run for run in every if run[1] in telling]
        if len(runs) < _LEAST_RUNS:
            return
        members: dict[Values, int] = {}
        groups: dict[_Group, int] = {}
        costs = np.array([cost for _, _, cost in runs])
        evidence = Evidence(
            np.array([members.setdefault(values, len(members)) for values, _, _ in runs]),
            np.array([groups.setdefault(group, len(groups)) for _, group, _ in runs]),
            costs,
        )
        units = self.units(members)
        self._units = dict(zip(members, units.tolist(), strict=True))
        features = self._encoder(units)
        foreseen = self._process.mean(features) if self.expected else np.zeros(len(members))
        estimates = evidence.estimates(evidence.noise(foreseen))
        process, total = self._process, self.runs
        if total >= _GROWTH * self._adapted_at:
            process.adapt(features, estimates)
            self._adapted_at = total
        expected = process.fit(features, estimates)
        self.costly_entries = [group[1] for _, group, _ in every if group not in telling]
        self._risks, board = Risks(), self._boards[-1]
        if not board.settings.by_ranks or np.isinf(costs).any():
            random = np.random.default_rng(total)
            priced = board.priced(costs)
            self._risks = Risks.find(evidence, features.positions, priced, expected, random)
            entries = [entry for _, entry in groups]
            self.costly_entries += [entries[k] for k in self._risks.costly_groups]
        expected = expected + self._risks.scores(features.positions)
        self.expected = dict(zip(members, (expected / process.noise).tolist(), strict=True))

    def excess(self, configurations: Collection[Values]) -> Floats:
        """Return what the risks add to some mean costs."""
        return self._risks.costs(self._encoder(self.units(configurations)).positions)

    @one_thread()
    def mean(self, units: Floats) -> Floats:
        features = self._encoder(units)
        risks = self._risks.scores(features.positions)
        return (self._process.mean(features) + risks) / self._process.noise

    @one_thread()
    def draws(
        self, units: Floats, count: int, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Return `count` rows of expected scores, and of plausible joint departures from them."""
        features = self._encoder(units)
        mean, covariance = self._process.belief(features)
        mean = mean + self._risks.draws(features.positions, count, random)
        covariance[np.diag_indices_from(covariance)] += 1e-5
        return mean, random.standard_normal((count, len(units))) @ np.linalg.cholesky(covariance).T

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

    def _runs(self, configurations: Collection[Values]) -> list[tuple[Values, _Group, float]]:
        """Return their latest runs."""
        return [
            (values, (source, entry), board.likely_cost(values, entry))
            for source, board in enumerate(self._boards)
            for values in configurations
            for entry in islice(reversed(board.outcomes.get(values, {})), _MOST_RUNS_EACH)
        ]
