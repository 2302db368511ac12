"""Time limits for a guided tuning under capping."""

from itertools import islice
from statistics import median

from frontrace.configurators.protocol import Entry, Problem, Request
from frontrace.configurators.scoreboard import Scoreboard, round_up
from frontrace.spaces import Values

# How many times as long as a good run on its entry each may take.
_SCOUT, _CHALLENGER, _FINALIST = 2.0, 5.0, 15.0
# Before any run has finished, limits allow this many runs. They grow after a few have been stopped.
_OPENING_RUNS, _PATIENCE, _GROWTH = 300, 3, 2.0
_RECENT = 6


class Limits:
    """Lets a run take a few times as long as the fast ones on its entry, or on the latest entries.

    Attributes
    ----------
    active
        Whether runs are capped at all. If not, every limit is the bound.
    """

    def __init__(self, problem: Problem, board: Scoreboard) -> None:
        settings = self._settings = problem.settings
        self.active = bool(settings.capping and board.bound and not problem.evaluator)
        self._board = board
        self._finished: dict[Entry, list[float]] = {}
        self._stopped: dict[Entry, list[float]] = {}
        self._fastest: dict[Values, float] = {}
        self._opening = (settings.time_budget or float("inf")) / _OPENING_RUNS / _SCOUT
        for request, _ in problem.history:
            self.record(request)

    def record(self, request: Request) -> None:
        if self.active and request.bound:
            board, (values, entry, *_) = self._board, request
            time = board.time_of(values, entry)
            finished, stopped = (d.setdefault(entry, []) for d in (self._finished, self._stopped))
            if time >= request.bound:
                stopped.append(request.bound)
            elif not board.outcomes[values][entry].failed:
                finished.append(time)
                self._fastest[values] = min(time, self._fastest.get(values, time))

    def finishers(self) -> list[Values]:
        """Return the configurations that have finished a run, the fastest first."""
        return sorted(self._fastest, key=self._fastest.__getitem__)

    def scout(self, entry: Entry) -> float | None:
        return self._limit(entry, _SCOUT)

    def challenger(self, entry: Entry) -> float | None:
        return self._limit(entry, _CHALLENGER)

    def finalist(self, entry: Entry) -> float | None:
        return self._limit(entry, _FINALIST)

    def _limit(self, entry: Entry, factor: float) -> float | None:
        bound, settings = self._board.bound, self._settings
        if not self.active or bound is None:
            return bound
        known = filter(None, map(self._pace, reversed(self._finished)))
        latest = list(islice(known, _RECENT)) or [self._opening]
        # Hard entries weigh most in the mean, so an unknown one is taken to be hard. An easy one
        # may have seen only lucky runs.
        pace = max(self._pace(entry) or max(latest), median(latest))
        limit = min(bound, factor * pace + settings.min_time)
        return min(bound, round_up(limit, settings.bound_digits))

    def _pace(self, entry: Entry) -> float | None:
        """Return the time of a good run on an entry: the lower quartile, if it is known."""
        finished, stopped = sorted(self._finished.get(entry, ())), self._stopped.get(entry, [])
        if finished:
            return finished[min(len(finished) - 1, (len(finished) + len(stopped)) // 4)]
        if len(stopped) >= _PATIENCE:
            return _GROWTH * sorted(stopped)[-_PATIENCE] / _SCOUT
        return None
