"""Keeping a fixed number of runs asked ahead, within the budget."""

from collections.abc import Collection, Sequence

from frontrace.configurators.protocol import Entry, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.runs import Outcome
from frontrace.spaces.space import Values


class Pipeline:
    """Asks for runs one by one, waiting only when `depth` of them are out."""

    def __init__(self, board: Scoreboard, depth: int, evaluator: bool) -> None:
        self.depth = depth
        self._board, self._evaluator = board, evaluator
        self._out: set[tuple[Values, Entry]] = set()
        self._unjudged: dict[Entry, dict[Values, None]] = {}

    @property
    def asked(self) -> int:
        return self._board.runs + len(self._out)

    def left(self) -> int:
        """Return the runs not yet asked for; under a time budget, an estimate."""
        return max(0, self._board.runs_left() - len(self._out))

    def has(self, values: Values, entry: Entry) -> bool:
        return (values, entry) in self._out or self._board.has(values, entry)

    def record(self, request: Request, outcome: Outcome) -> None:
        self._out.discard((request.values, request.entry))
        self._board.record(request, outcome)

    def run(self, members: Sequence[Values], entry: Entry, bound: float | None) -> Steps[bool]:
        """Ask for the runs that are missing, and return whether the budget allowed them all."""
        for values in members:
            if not self.has(values, entry):
                while len(self._out) >= min(self.depth, self._board.affordable()):
                    if not self._out:
                        return False
                    yield None
                self._out.add((values, entry))
                yield Request(values, entry, bound)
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
