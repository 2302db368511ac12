"""What became of the finished runs that were once behind, and so what stopped ones would cost."""

from bisect import bisect_right
from collections import defaultdict, deque
from math import inf
from typing import NamedTuple

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.configurators.protocol import Entry, Problem
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.metrics import StopLine, rank_rows
from frontrace.runs import Outcome
from frontrace.spaces import Values

MOMENTS = (0.05, 0.1, 0.2, 0.4, 0.7, 1.2)
"""When a scout is judged, as shares of the length of the leader's trace."""

# To go on, a scout must be where its leader was this many times later.
_LEAD = 1.5
_NEARLY_DONE = 0.9
_LEAST_PAIRS, _LATEST, _MOST_PAIRS = 8, 12, 40
# The rank correlations that a moment needs to stop runs: of forecasts with final gaps, and in the
# better half, of early gaps with final ones. No more than a share of those behind may end ahead.
_TRUSTED, _AMONG_BEST, _OVERTAKING = 0.8, 0.6, 0.15
# If this share of those behind at an earlier moment end ahead, starts mislead, and the bar rises.
_SLOW_STARTERS, _WARY, _WARY_AMONG_BEST = 0.25, 0.95, 0.85
# Below this correlation, a moment's forecasts are kept from the model.
_USABLE = 0.4


class Pair(NamedTuple):
    """A run, and the configuration whose run on the same entry it had to keep up with."""

    entry: Entry
    leader: Values
    outcome: Outcome


class _Fit(NamedTuple):
    """A line from a run's early gaps to its final one, and how it fared on runs left out of it."""

    coefficients: Floats
    least: float
    most: float
    correlation: float
    among_best: float
    overtaking: float

    @classmethod
    def of(cls, early: Floats, late: Floats) -> "_Fit":
        """Fit by relative errors, since gaps span orders of magnitude."""
        sizes = np.abs(early[:, -1])
        weights = 1 / (sizes + (np.median(sizes) or sizes.max() or 1))
        design = np.column_stack((np.ones(len(late)), early)) * weights[:, None]
        solver = np.linalg.pinv(design, 1e-9)
        coefficients = solver @ (late * weights)
        leverage = np.minimum((design * solver.T).sum(axis=1), 0.99)
        left_out = late - (late - design @ coefficients / weights) / (1 - leverage)
        rows, behind = np.array([left_out, late]), early[:, -1] > 0
        correlation = min(_correlation(rows), _correlation(rows[:, -_LATEST:]))
        best = np.argsort(late, kind="stable")[: max(_LEAST_PAIRS - 2, len(late) // 2)]
        among_best = _correlation(np.array([early[best, -1], late[best]]))
        overtaking = float((late[behind] < 0).sum() / max(1, behind.sum()))
        return cls(coefficients, late.min(), late.max(), correlation, among_best, overtaking)

    def late(self, early: list[float]) -> float:
        return min(self.most, max(self.least, float(self.coefficients @ [1, *early])))


def _correlation(rows: Floats) -> float:
    """Return Spearman's correlation of two rows; 0 if either is constant."""
    ranks = rank_rows(rows) - (rows.shape[1] + 1) / 2
    size = np.sqrt((ranks**2).sum(axis=1).prod())
    return float(ranks[0] @ ranks[1] / size) if size else 0.0


class Forecasts:
    """Learns from the latest finished runs that each moment would have stopped."""

    def __init__(self, problem: Problem, board: Scoreboard) -> None:
        self._board, self._metric, self._horizon = board, problem.metric, problem.horizon or inf
        self._signs = tuple(-1.0 if each else 1.0 for each in problem.maximise)
        self._ends: dict[int, float] = defaultdict(float)
        self._lines: dict[tuple[Entry, Values], StopLine | None] = {}
        self._behind = [deque[Pair](maxlen=_MOST_PAIRS) for _ in MOMENTS]
        self._fits: dict[int, _Fit | None] = {}
        self._costs: dict[tuple[Outcome, float], float] = {}
        self._rescorings = board.rescorings

    def add(self, entry: Entry, outcome: Outcome, pair: Pair | None) -> None:
        """Take note of a finished run."""
        self._ends[entry.instance] = max(self._ends[entry.instance], outcome.trace[-1, 0])
        if pair and (line := self.line(entry, pair.leader)):
            for k, behind in enumerate(self._behind):
                one = structs.replace(line, times=line.times[k:][:1], levels=line.levels[k:][:1])
                if one.crossing(outcome.trace) is not None:
                    behind.append(pair)
                    self._fits.pop(k, None)

    def line(self, entry: Entry, leader: Values) -> StopLine | None:
        """Return a leader's curve at every moment."""
        if (entry, leader) not in self._lines:
            self._lines[entry, leader] = self._curve(self._board.outcomes[leader][entry].trace)
        line = self._lines[entry, leader]
        until = _NEARLY_DONE * min(self._horizon, float(self._ends[entry.instance]))
        return line and structs.replace(line, until=until)

    def trusted(self, moment: int) -> bool:
        fit = self._fit(moment)
        if not fit or fit.overtaking > _OVERTAKING:
            return False
        earlier = filter(None, map(self._fit, range(moment)))
        if any(each.overtaking > _SLOW_STARTERS for each in earlier):
            return fit.correlation >= _WARY and fit.among_best >= _WARY_AMONG_BEST
        return fit.correlation >= _TRUSTED and fit.among_best >= _AMONG_BEST

    def promising(self) -> bool:
        """Whether some moment is trusted, or it is too soon to tell."""
        moments = range(len(MOMENTS))
        return any(map(self.trusted, moments)) or not any(map(self._fit, moments))

    def cost(self, pair: Pair) -> float | None:
        """Return a stopped run's likely cost, if early gaps say enough of final ones."""
        if not (line := self.line(pair.entry, pair.leader)):
            return None
        last = bisect_right(line.times, pair.outcome.trace[-1, 0])
        for moment in reversed(range(last)):
            if (fit := self._fit(moment)) and fit.correlation >= _USABLE:
                gap = fit.late(self._early(pair, moment))
                return self._board.cost(pair.leader, pair.entry) + gap
        return None

    def _curve(self, trace: Floats) -> StopLine | None:
        if (end := min(self._horizon, float(trace[-1, 0]))) <= 0:
            return None
        points = trace[:, 1:] * self._signs
        corner = points.max(axis=0) + 0.1 * np.ptp(points, axis=0)
        times = tuple(share * end for share in MOMENTS)
        line = StopLine(times, (), inf, self._signs, tuple(corner.tolist()) * (len(corner) > 1))
        levels = tuple(line.quality(trace[trace[:, 0] <= _LEAD * time]) for time in times)
        return structs.replace(line, levels=levels)

    def _fit(self, moment: int) -> _Fit | None:
        if self._rescorings != self._board.rescorings:
            self._rescorings, self._fits, self._costs = self._board.rescorings, {}, {}
        if moment not in self._fits:
            pairs = self._behind[moment]
            self._fits[moment] = self._compare(moment) if len(pairs) >= _LEAST_PAIRS else None
        return self._fits[moment]

    def _compare(self, moment: int) -> _Fit:
        pairs = self._behind[moment]
        early = np.array([self._early(pair, moment) for pair in pairs])
        return _Fit.of(early, np.array([self._gap(pair, inf) for pair in pairs]))

    def _early(self, pair: Pair, moment: int) -> list[float]:
        """Return the gaps half-way to a moment and at it. Together they show who is catching up."""
        line = self._lines[pair.entry, pair.leader]
        assert line
        return [self._gap(pair, share * line.times[moment]) for share in (0.5, 1)]

    def _gap(self, pair: Pair, time: float) -> float:
        """Return how much more a run would cost than its leader's, had both ended at a time."""
        leading = self._board.outcomes[pair.leader][pair.entry]
        own, other = (self._cost_at(pair.entry, each, time) for each in (pair.outcome, leading))
        return own - other

    def _cost_at(self, entry: Entry, outcome: Outcome, time: float) -> float:
        if (outcome, time) not in self._costs:
            rows = outcome.trace[outcome.trace[:, 0] <= time]
            cut = Outcome(trace=rows if len(rows) else outcome.trace[:1], time=0.0)
            self._costs[outcome, time] = self._metric.cost(entry.instance, cut)
        return self._costs[outcome, time]
