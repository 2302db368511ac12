"""Stopping the scouts whose traces fall behind, for as long as early predicts late."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from frontrace.configurators.guided.forecasts import MOMENTS, Forecasts, Pair
from frontrace.configurators.guided.pipeline import Pipeline
from frontrace.configurators.protocol import Entry, Problem, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.metrics import StopLine
from frontrace.runs import Outcome
from frontrace.spaces import Values

# One scout in so many runs on whatever its curve, to check the forecasts.
_RUN_ON_EVERY = 8
# A target that finishes this many runs across their lines, and stops none, cannot be stopped.
_IGNORED = 5
# A leader goes out this many teams ahead. It is weak if many of the latest scouts kept up.
_AHEAD, _TEAM, _RECENT, _MOST_PASSING = 2, 10, 20, 0.25
# Waiting for a leader would idle more workers than this depth is meant for.
_MOST_DEPTH_TO_WAIT = 64


class Stopper:
    """Gives each scout a stop line: the curve of the best finished run on its entry.

    Everything follows from the outcomes told so far, in their order.
    """

    def __init__(self, problem: Problem, board: Scoreboard, pipeline: Pipeline) -> None:
        self._board, self._pipeline, self._own = board, pipeline, set(problem.initial)
        self._enabled = bool(problem.settings.stop_early and problem.maximise)
        self._active = self._enabled and not (pipeline.limits.active or problem.evaluator)
        self._forecasts = Forecasts(problem, board)
        self._finished: dict[Entry, list[Values]] = defaultdict(list)
        self._leaders: dict[Entry, list[Values]] = defaultdict(list)
        self._stopped: dict[Values, dict[Entry, Pair]] = {}
        self._asked: dict[tuple[Values, Entry], tuple[int, StopLine | None]] = {}
        self._sent = self._ignored = 0
        self._opening = True
        self._course: deque[Entry] = deque()
        self._ahead: dict[Entry, Sequence[Values]] = {}
        self._passed: deque[bool] = deque(maxlen=_RECENT)
        for request, outcome in problem.history:
            self._note(request, outcome)

    def record(self, request: Request, outcome: Outcome) -> None:
        self._pipeline.record(request, outcome)
        self._note(request, outcome)

    def has(self, values: Values, entry: Entry) -> bool:
        """Whether a run has been asked for, if only to be stopped."""
        return self._pipeline.has(values, entry) or entry in self._stopped.get(values, ())

    def lead(self, racing: Sequence[Values], entries: Sequence[Entry]) -> Steps[None]:
        """Take note of the entries that teams will go to, and give the first ones a leader."""
        self._course, self._ahead = deque(entries[_AHEAD:]), {}
        for entry in entries[:_AHEAD]:
            yield from self._send_ahead(racing, racing, entry)

    def run(
        self,
        team: Sequence[Values],
        entry: Entry,
        racing: Sequence[Values],
        favourites: Sequence[Values],
    ) -> Steps[None]:
        """Ask for the runs of a team of scouts."""
        pipeline = self._pipeline
        if self._course:
            yield from self._send_ahead(racing, favourites or racing, self._course.popleft())
        if self._active and pipeline.depth <= _MOST_DEPTH_TO_WAIT and self._forecasts.promising():
            yield from pipeline.settle([*racing, *self._ahead.get(entry, ())], [entry])
            if self._opening and self._asked:  # The first team shows what to stop in the second.
                self._opening = False
                yield from pipeline.drain()
        for values in team:
            if self.has(values, entry):
                continue
            line = None
            if self._active and (known := len(self._finished[entry])):
                if values not in self._own and values not in racing:
                    line = self._line(entry, known)
                self._sent += line is not None
                line = line if self._sent % _RUN_ON_EVERY else None
                self._asked[values, entry] = known, line
            if not (yield from pipeline.run([values], entry, pipeline.limits.scout, line)):
                return

    def estimates(self, values: Values) -> Iterator[tuple[Entry, float]]:
        """Yield what the model may take a configuration's stopped runs to have cost."""
        for entry, pair in self._stopped.get(values, {}).items():
            if not self._board.has(values, entry):
                cost = self._forecasts.cost(pair)
                if cost is not None:
                    yield entry, cost

    def _send_ahead(
        self, racing: Sequence[Values], best: Sequence[Values], entry: Entry
    ) -> Steps[None]:
        """Run the best on an entry in full, if it has no leader, or leaders are easy to beat."""
        pipeline = self._pipeline
        if self._active and self._forecasts.promising() and pipeline.spare() > _AHEAD * _TEAM:
            led = self._finished[entry] or any(pipeline.has(values, entry) for values in racing)
            weak = len(self._passed) < _RECENT or sum(self._passed) > _MOST_PASSING * _RECENT
            if weak or not led:
                self._ahead[entry] = best[:1]
                yield from pipeline.run(best[:1], entry)

    def _line(self, entry: Entry, known: int) -> StopLine | None:
        line = self._forecasts.line(entry, self._leader(entry, known))
        kept = [k for k in range(len(MOMENTS)) if self._forecasts.trusted(k)]
        if not line or not kept:
            return None
        times, levels = (tuple(row[k] for k in kept) for row in (line.times, line.levels))
        return structs.replace(line, times=times, levels=levels)

    def _leader(self, entry: Entry, known: int) -> Values:
        """Return the best of the first runs that finished on an entry."""
        leaders = self._leaders[entry]
        for values in self._finished[entry][len(leaders) : known]:
            leaders.append(min([*leaders[-1:], values], key=lambda v: self._board.cost(v, entry)))
        return leaders[known - 1]

    def _note(self, request: Request, outcome: Outcome) -> None:
        if not self._enabled or request.alive:
            return
        values, entry, trace = request.values, request.entry, outcome.trace
        known, line = self._asked.pop((values, entry), (len(self._finished[entry]), None))
        if outcome.violations is not None or (np.diff(trace[:, :1], axis=0) < 0).any():
            self._active = False
        if outcome.failed or not len(trace) or outcome.infeasible:
            return
        pair = Pair(entry, self._leader(entry, known), outcome) if known else None
        if line:
            self._passed.append(not outcome.stopped)
        if outcome.stopped:
            if pair:
                self._stopped.setdefault(values, {})[entry] = pair
            return
        self._finished[entry].append(values)
        self._forecasts.add(entry, outcome, pair)
        if line and not self._stopped and line.crossing(trace) is not None:
            self._ignored += 1
            self._active &= self._ignored < _IGNORED
