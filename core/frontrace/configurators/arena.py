"""Configurations that all follow one list of entries, and the best of them so far."""

from collections.abc import Iterable

import numpy as np

from frontrace.arrays import Floats
from frontrace.configurators import capping
from frontrace.configurators.elimination import after_runs
from frontrace.configurators.protocol import Eliminated, Entry, Problem, RaceBegan, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.configurators.stream import Stream
from frontrace.metrics import beats, nondominated
from frontrace.runs import Outcome
from frontrace.spaces import Values

MOST_RUNS = 2000
_RUNNERS_UP, _FEW_RUNS = 3, 5


class BudgetSpent(Exception):
    """The budget ended part-way through a comparison."""


class Arena:
    """Makes runs, compares their means, and reports each batch of comparisons as a race.

    Parameters
    ----------
    several
        Compare by `problem.criteria`, if there are any, and not by the metric alone.

    Attributes
    ----------
    incumbents
        The nondominated among all that have as many runs as the least-run of them.
    most
        The most runs that one configuration can have.
    reserve
        Runs at the end of a budget of runs that are held back while the incumbents have few runs.
    """

    def __init__(self, problem: Problem, several: bool) -> None:
        settings = problem.settings
        self.board = Scoreboard(problem)
        self._evaluator = problem.evaluator
        self._criteria = problem.criteria if several else None
        self._entries = Stream(problem).first(max(MOST_RUNS, settings.runs_each or 0))
        self.most, self.reserve = len(self._entries), 0
        self._counts: dict[Values, int] = {}
        self._rows: dict[Values, list[list[float]]] = {}
        self._wins: dict[tuple[Values, Values, int], bool] = {}
        self._members: dict[Values, None] = {}
        self._reasons: dict[Values, Eliminated] = {}
        self._note, self._begun = "", False
        self.incumbents = list(problem.elites)
        self._announced: list[Values] | None = None
        for request, outcome in problem.history:
            self._observe(request, outcome)
        self._elect()

    def record(self, request: Request, outcome: Outcome) -> None:
        self.board.record(request, outcome)
        self._observe(request, outcome)

    def count(self, values: Values) -> int:
        """Return how many entries, from the first, a configuration has run on."""
        count = self._counts.get(values, 0)
        while count < self.most and self.board.has(values, self._entries[count]):
            count += 1
        self._counts[values] = count
        return count

    def table(self, values: Values, runs: int) -> Floats:
        """Return its first runs' indicators, shape (runs, indicators), with their penalties."""
        rows = self._rows.setdefault(values, [])
        rows += [self._row(values, entry) for entry in self._entries[len(rows) : runs]]
        for k, entry in enumerate(self._entries[:runs] if self.board.constrained else ()):
            if self.board.outcomes[values][entry].infeasible:  # Its cost may have risen.
                rows[k] = self._row(values, entry)
        table = np.array(rows[:runs])
        if self._criteria and (failed := np.isinf(table)).any():
            return np.where(failed, self._criteria.failure, table)
        return self.board.priced(table)

    def beats(self, first: Values, second: Values) -> bool:
        """Whether `first` has all the runs of `second`, and dominates it on those."""
        runs = self.count(second)
        if not 0 < runs <= self.count(first):
            return False
        if (won := self._wins.get((first, second, runs))) is None:
            won = beats(self.table(first, runs), self.table(second, runs))
            if self._criteria and not self.board.constrained:  # Otherwise penalties can move.
                self._wins[first, second, runs] = won
        if won and second not in self._reasons:
            reason = f"Beaten by {{rival}} {after_runs(runs)}."
            self._reasons[second] = Eliminated(second, reason, first)
        return won

    def best_of(self, members: Iterable[Values], runs: int) -> list[Values]:
        """Return the nondominated on the first entries, among members that have run on them."""
        able = [values for values in dict.fromkeys(members) if self.count(values) >= runs]
        tables = np.array([self.table(values, runs) for values in able])
        return [able[k] for k in nondominated(tables)] if able else []

    def run(self, wanted: dict[Values, int], rival: Values | None = None) -> Steps[None]:
        """Bring configurations up to numbers of runs. Under capping, `rival` sets their limits."""
        if rival is None or self._criteria or not self.board.settings.capping:
            yield from self._run_together(wanted, None)
            return
        yield from self._run_together({rival: wanted.get(rival, 0)}, None)
        for step in range(min(map(self.count, wanted)), max(wanted.values())):
            yield from self._run_together({v: min(n, step + 1) for v, n in wanted.items()}, rival)

    def _run_together(self, wanted: dict[Values, int], rival: Values | None) -> Steps[None]:
        board = self.board
        missing = [
            (position, values)
            for values, runs in wanted.items()
            for position in range(self.count(values), min(runs, self.most))
            if not board.has(values, self._entries[position])
        ]
        requests = [
            Request(values, self._entries[position], self._limit(values, position, rival))
            for position, values in sorted(missing, key=lambda run: run[0])
        ]
        held = self.reserve if min(map(self.count, self.incumbents), default=0) < _FEW_RUNS else 0
        left = None if board.settings.time_budget else max(0, board.runs_left() - held)
        allowed = requests[:left]
        if allowed and not self._begun:
            self._begun = True
            yield RaceBegan(tuple(self._members), self._note)
        complete = yield from board.run(allowed)
        for values, entry, *_ in allowed if self._evaluator else ():
            if board.has(values, entry) and not board.outcomes[values][entry].failed:
                alive = tuple(other for other in wanted if board.has(other, entry))
                yield [Request(values, entry, board.bound, alive)]
        if not complete or len(allowed) < len(requests):
            raise BudgetSpent

    def begin(self, members: Iterable[Values], note: str) -> Steps[None]:
        """End the race, and open another. It is announced only if it needs a run."""
        yield from self.end()
        self._members = dict.fromkeys([*members, *self.incumbents, *(self._announced or ())])
        self._note, self._reasons = note, {}

    def end(self) -> Steps[None]:
        if not self._begun:
            return
        self._rescore()
        self._elect()
        # One that is not in this race takes its place among the elites in the next.
        elites = self._elites(self._members)
        for values in self._members:
            said = self._reasons.get(values)
            if values in elites:
                continue
            if said and said.rival in self._members:
                yield said
            elif self.count(values):
                yield Eliminated(values, f"Not among the best {after_runs(self.count(values))}.")
            else:
                yield Eliminated(values, "Not run: the search moved on first.")
        self._announced, self._begun = elites, False
        yield self.board.result(elites)

    def finish(self) -> Steps[None]:
        """End the race, and make sure that the last elites announced are the incumbents."""
        yield from self.end()
        self._elect()
        elites = self._elites([*self.incumbents, *(self._announced or self.board.outcomes)])
        if elites != self._announced:
            yield RaceBegan(tuple(elites), "The best so far, by their stored runs.")
            yield self.board.result(elites)

    def _observe(self, request: Request, outcome: Outcome) -> None:
        if self._criteria:
            self._criteria.observe(request.entry.instance, outcome)

    def _elect(self) -> None:
        runs, found = 0, self.incumbents
        while runs < (level := max(1, min(map(self.count, found), default=1))):
            runs, found = level, self.best_of([*found, *self.board.outcomes], level)
        if not found:  # Everything failed on the first entries.
            found = self.board.ranking()[:1]
        self.incumbents = found

    def _elites(self, members: Iterable[Values]) -> list[Values]:
        """Return the incumbents among some members, then with one indicator, runners-up."""
        able = [v for v in dict.fromkeys(members) if self.board.mean_cost(v) is not None]
        elites = [values for values in self.incumbents if values in able]
        if self._criteria and elites:
            return elites
        able.sort(key=lambda values: (-self.count(values), self.board.mean_cost(values)))
        return list(dict.fromkeys([*elites, *able]))[: 1 + _RUNNERS_UP]

    def _rescore(self) -> None:
        self.board.rescore()
        if not self._criteria or self._criteria.refresh():
            self._rows, self._wins = {}, {}

    def _row(self, values: Values, entry: Entry) -> list[float]:
        cost = self.board.cost(values, entry)
        if not self._criteria:
            return [cost]
        if cost == np.inf:
            return [cost] * len(self._criteria.names)
        return self._criteria.values(entry.instance, self.board.outcomes[values][entry])

    def _limit(self, values: Values, position: int, rival: Values | None) -> float | None:
        rules = self.board.settings.capping
        if not rules or rival is None or position >= self.count(rival):
            return self.board.bound
        entries = self._entries[: position + 1]
        return capping.bounds(self.board, rules, [rival], [values], entries)[0]
