"""Keeping a fixed number of runs asked ahead, within the budget."""

from collections import deque
from collections.abc import Collection, Sequence
from math import ceil
from statistics import fmean

from frontrace.configurators.protocol import Entry, Problem, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.runs import Outcome
from frontrace.spaces.space import Values

_USUAL_WIDTH = 32
# A small budget is asked less far ahead, so that results can come back this many times.
_LEAST_TURNS = 6
_FINAL_SHARE, _SHORTEST_FINAL = 0.1, 15
# What a time budget is taken to allow before the first run, and the runs that then set its pace.
_RUNS_BEFORE_ANY_TIME, _RECENT = 200, 50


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
        self._out: set[tuple[Values, Entry]] = set()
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
        final = max(_FINAL_SHARE * total, min(total / 2, _SHORTEST_FINAL))
        return max(0, left - ceil(min(final, self._longest_final)))

    def has(self, values: Values, entry: Entry) -> bool:
        return (values, entry) in self._out or self._board.has(values, entry)

    def record(self, request: Request, outcome: Outcome) -> None:
        self._out.discard((request.values, request.entry))
        self._board.record(request, outcome)
        if self._board.settings.time_budget and not request.alive:
            self._times.append(self._board.time_of(request.values, request.entry))

    def run(self, members: Sequence[Values], entry: Entry, bound: float | None) -> Steps[bool]:
        """Ask for the runs that are missing, and return whether the budget allowed them all."""
        for values in members:
            if not self.has(values, entry):
                while len(self._out) >= min(self.depth, self._board.affordable()):
                    if not self._out:
                        return False
                    yield None
                self._out.add((values, entry))
                yield self._board.affordably(Request(values, entry, bound))
            if self._evaluator:
                self._unjudged.setdefault(entry, {})[values] = None
        return True

    def settle(self, members: Collection[Values], entries: Collection[Entry]) -> Steps[None]:
        """Wait until these runs have their costs."""
        awaited = {(values, entry) for values in members for entry in entries}
        while not self._out.isdisjoint(awaited):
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
