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
    """

    def __init__(self, space: Space, boards: Sequence[Scoreboard]) -> None:
        self.expected: dict[Values, float] = {}
        self._space, self._boards = space, boards
        self._encoder = Encoder(space)
        self._process = GaussianProcess(self._encoder)
        self._units: dict[Values, list[float]] = {}
        self._adapted_at = 0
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
        runs = self._runs(self._selection(essential))
        if len(runs) < _LEAST_RUNS:
            return
        members: dict[Values, int] = {}
        groups: dict[_Group, int] = {}
        evidence = Evidence(
            np.array([members.setdefault(values, len(members)) for values, _, _ in runs]),
            np.array([groups.setdefault(group, len(groups)) for _, group, _ in runs]),
            np.array([cost for _, _, cost in runs]),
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
        self.expected = dict(zip(members, (expected / process.noise).tolist(), strict=True))

    @one_thread()
    def mean(self, units: Floats) -> Floats:
        return self._process.mean(self._encoder(units)) / self._process.noise

    @one_thread()
    def draws(
        self, units: Floats, count: int, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Return expected scores, and `count` rows of plausible joint departures from them."""
        mean, covariance = self._process.belief(self._encoder(units))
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
        """Return their latest runs, except on entries where none of them succeeded."""
        runs = [
            (values, (source, entry), board.likely_cost(values, entry))
            for source, board in enumerate(self._boards)
            for values in configurations
            for entry in islice(reversed(board.outcomes.get(values, {})), _MOST_RUNS_EACH)
        ]
        telling = {group for _, group, cost in runs if isfinite(cost)}
        return [run for run in runs if run[1] in telling]
