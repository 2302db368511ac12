"""Keeping a fixed number of runs asked ahead, within the budget."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from math import ceil
from statistics import fmean

from frontrace.configurators.guided.limits import Limits
from frontrace.configurators.protocol import Entry, Problem, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.metrics import FrontMetric, StopLine
from frontrace.runs import Outcome, time_taken
from frontrace.spaces import Values

_USUAL_WIDTH = 32
# A small budget is asked less far ahead, so that results can come back this many times.
_LEAST_TURNS = 6
_FINAL_SHARE, _THOROUGH_FINAL_SHARE, _SHORTEST_FINAL = 0.06, 0.1, 15
_MOST_FINAL, _MOST_FINAL_CAPPED = 0.5, 0.125
# Under capping the first runs set the limits of the rest, so fewer are asked ahead at first.
_OPENING_DEPTH = 4
# What a time budget is taken to allow before the first run, and the runs that then set its pace.
_RUNS_BEFORE_ANY_TIME, _RECENT = 200, 50

Limit = Callable[[Entry], float | None]


class Pipeline:
    """Asks for runs one by one, waiting only when `depth` of them are out.

    It holds a share of the budget back for a final, but no more than `longest_final` runs.
    """

    def __init__(self, problem: Problem, board: Scoreboard, longest_final: int) -> None:
        self.depth = width = problem.settings.width or _USUAL_WIDTH
        if not problem.settings.time_budget:
            self.depth = min(width, max(ceil(width / 2), board.runs_left() // _LEAST_TURNS))
        self._board, self._evaluator = board, problem.evaluator
        self._start, self._longest_final = board.runs, longest_final
        self.limits = Limits(problem, board)
        # The model ranks good fronts less well than good costs, so races decide more there.
        self.thorough = isinstance(problem.metric, FrontMetric)
        # Under capping, runs that are out may all take their limits, far beyond the usual pace.
        timed = self.limits.active and problem.settings.time_budget
        self._reserve = _FINAL_SHARE * board.time_left() if timed else 0.0
        self._out: dict[tuple[Values, Entry], float] = {}
        self._stoppable: set[tuple[Values, Entry]] = set()
        self._times: deque[float] = deque(maxlen=_RECENT)
        self._unjudged: dict[Entry, dict[Values, None]] = {}

    @property
    def asked(self) -> int:
        return self._board.runs + len(self._out)

    def left(self) -> int:
        """Return the runs not yet asked for; under a time budget, at the pace of the latest."""
        pace = fmean(self._times) if self._times else None
        return max(0, self._board.runs_left(pace) - len(self._out))

    def spare(self) -> int:
        """Return the runs that remain before the final."""
        if self._board.settings.time_budget and not self._board.runs:
            return _RUNS_BEFORE_ANY_TIME
        left = self.left()
        total = self.asked - self._start + left
        most = total * (_MOST_FINAL_CAPPED if self.limits.active else _MOST_FINAL)
        share = _THOROUGH_FINAL_SHARE if self.thorough else _FINAL_SHARE
        final = max(share * total, min(most, _SHORTEST_FINAL))
        return max(0, left - ceil(min(final, self._longest_final)))

    def release(self) -> bool:
        """Free the time held back for the final, and return whether nothing else was left."""
        reserve, self._reserve = self._reserve, 0.0
        return bool(reserve) and self._board.time_left() < reserve + (self._board.bound or 0)

    def pending(self) -> list[Values]:
        return [values for values, _ in self._out]

    def has(self, values: Values, entry: Entry) -> bool:
        return (values, entry) in self._out or self._board.has(values, entry)

    def record(self, request: Request, outcome: Outcome) -> None:
        self._out.pop((request.values, request.entry), None)
        self._stoppable.discard((request.values, request.entry))
        self._board.record(request, outcome)
        self.limits.record(request)
        if self._board.settings.time_budget and not request.alive:
            self._times.append(time_taken(outcome, self._board.settings.min_time))

    def run(
        self,
        members: Sequence[Values],
        entry: Entry,
        limit: Limit | None = None,
        stop: StopLine | None = None,
    ) -> Steps[bool]:
        """Ask for the runs that are missing, and return whether the budget allowed them all.

        Without a `limit`, they may take as long as the bound.
        """
        board = self._board
        for values in members:
            while (values, entry) in self._stoppable:  # If it is stopped, it runs again.
                yield None
            if not self.has(values, entry):
                while not self._has_room(bound := limit(entry) if limit else board.bound):
                    if not self._out:
                        return False
                    yield None
                request = board.affordably(Request(values, entry, bound, stop=stop))
                if stop:
                    self._stoppable.add((values, entry))
                self._out[values, entry] = request.bound or 0
                yield request
            if self._evaluator:
                self._unjudged.setdefault(entry, {})[values] = None
        return True

    def _has_room(self, bound: float | None) -> bool:
        board, out = self._board, self._out
        if not (self.limits.active and board.settings.time_budget and board.runs and bound):
            return len(out) < min(self.depth, board.affordable())
        left = board.time_left() - self._reserve
        if not out:
            return left >= min(bound, 2 * max(self._times, default=bound))
        depth = min(self.depth, _OPENING_DEPTH + board.runs // _OPENING_DEPTH)
        return len(out) < depth and sum(out.values()) + bound <= left

    def settle(self, members: Collection[Values], entries: Collection[Entry]) -> Steps[None]:
        """Wait until these runs have their costs."""
        awaited = {(values, entry) for values in members for entry in entries}
        while not self._out.keys().isdisjoint(awaited):
            yield None
        if self._evaluator:
            yield from self.drain()

    def drain(self) -> Steps[None]:
        """Wait for every run. Then call any evaluator, for one run at a time."""
        yield []
        for entry, alive in self._unjudged.items():
            for values in alive:
                if not self._board.outcomes[values][entry].failed:
                    yield [Request(values, entry, self._board.bound, tuple(alive))]
        self._unjudged = {}
