"""One race: run the living on entry after entry, and drop those that fall behind."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice

import numpy as np

from frontrace.arrays import Flags, Floats
from frontrace.configurators import capping
from frontrace.configurators.elimination import after_runs, choose_test, judge, merits
from frontrace.configurators.protocol import Eliminated, Entry, RaceBegan, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.spaces import Values

_CHARGED = " That counts the rare disasters expected of its settings."


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """How one race is run.

    Attributes
    ----------
    first_test, each_test
        Entries before the first test, and between tests.
    places
        The race ends when this few are alive, and returns at most this many.
    spare
        End this many members sooner, to leave a choice of elites.
    budget
        Runs.
    patience
        End after this many tests in a row drop nobody; 0 for no limit.
    """

    first_test: int
    each_test: int
    places: int
    budget: int
    spare: int = 0
    patience: int = 0
    evaluator: bool = False


Choose = Callable[[list[Values], int], list[Values]]


def _best(ranked: list[Values], places: int) -> list[Values]:
    return ranked[:places]


def _where(flags: Flags) -> list[int]:
    return [int(k) for k in np.flatnonzero(flags)]


class Race:
    """A race between elites and newcomers.

    Parameters
    ----------
    opening
        The entries to start with. An elite cannot be dropped until the race has passed every one of
        them on which it has a stored result.
    further
        The entries after those.
    surcharges
        What to add to each member's costs, for the disasters that its own runs are too few to show.

    Attributes
    ----------
    entries
        Those that every survivor has now run on.
    """

    def __init__(
        self,
        board: Scoreboard,
        rules: Rules,
        elites: Sequence[Values],
        newcomers: Sequence[Values],
        opening: Sequence[Entry],
        further: Iterator[Entry],
        surcharges: Callable[[Sequence[Values]], Floats] = lambda members: np.zeros(len(members)),
    ) -> None:
        self.entries: list[Entry] = []
        self._board, self._rules, self._opening = board, rules, opening
        self._capping = board.settings.capping
        self._course = chain(opening, further)
        self._alive = [*elites, *newcomers]
        self._surcharges = dict(zip(self._alive, surcharges(self._alive), strict=True))
        self._fallen: list[Values] = []
        self._costs = np.empty((0, len(self._alive)))
        stored = np.array(
            [[board.has(elite, entry) for entry in opening] for elite in elites], bool
        )
        stored = stored.reshape(len(elites), len(opening))
        steps = np.arange(1, len(opening) + 1)
        self._protected_until = np.zeros(len(self._alive), int)
        self._protected_until[: len(elites)] = (stored * steps).max(axis=1, initial=0)
        self._earliest_end = int(steps[~stored.any(axis=0)].max(initial=1)) if elites else 1

    def run(self, note: str, choose: Choose = _best, runners_up: int = 0) -> Steps[list[Values]]:
        """Return the new elites, best first.

        Parameters
        ----------
        choose
            Picks the elites from the ranked survivors.
        runners_up
            How many of those that lasted longest join the elites, behind them.
        """
        yield RaceBegan(tuple(self._alive), note)
        start, idle = self._board.runs, 0
        while block := list(islice(self._course, self._block_length())):
            missing = sum(not self._board.has(v, entry) for entry in block for v in self._alive)
            if missing and self._is_over(self._board.runs - start + missing, idle):
                break
            if missing and not (yield from self._run_block(block)):
                break
            self.entries += block
            self._costs = np.vstack([self._costs, self._board.costs(self._alive, block)])
            if missing and len(self._alive) > 1:
                dropped = yield from self._eliminate()
                if len(self.entries) > self._rules.first_test and not self._protected().any():
                    idle = 0 if dropped else idle + self._test_is_due()
        return (yield from self._finish(choose, runners_up))

    def warm_up(self) -> Steps[None]:
        """Run everybody on the opening entries, and judge nobody."""
        yield from self._run_block(list(self._opening))

    def _block_length(self) -> int:
        """Return the entries until the next decision, whose runs can all start together."""
        done, rules = len(self.entries), self._rules
        if self._capping and not self._capping.after_first_test:
            return self._board.settings.block_size
        return max(rules.first_test - done, rules.each_test - done % rules.each_test)

    def _test_is_due(self) -> bool:
        done = len(self.entries)
        return done == self._rules.first_test or (
            done > self._rules.first_test and done % self._rules.each_test == 0
        )

    def _is_over(self, runs_after_block: int, idle: int) -> bool:
        done, rules = len(self.entries), self._rules
        return done >= self._earliest_end and (
            len(self._alive) <= rules.places + rules.spare * (done >= rules.first_test)
            or (done >= rules.first_test and runs_after_block > rules.budget)
            or 0 < rules.patience <= idle
        )

    def _protected(self) -> Flags:
        return self._protected_until > len(self.entries)

    def _run_block(self, block: list[Entry]) -> Steps[bool]:
        board = self._board
        if not self._capping and not self._rules.evaluator:
            return (yield from board.run(self._missing(self._alive, block)))
        for position, entry in enumerate(block, 1):
            if not (yield from self._run_entry([*self.entries, *block[:position]])):
                return False
            for values in self._alive if self._rules.evaluator else ():
                if not board.outcomes[values][entry].failed:
                    yield [Request(values, entry, board.bound, tuple(self._alive))]
        return True

    def _run_entry(self, entries: list[Entry]) -> Steps[bool]:
        """Run the last entry. Under capping the elites go first, and set the others' limits."""
        board, entry = self._board, entries[-1]
        if not self._capping:
            return (yield from board.run(self._missing(self._alive, [entry])))
        until = zip(self._alive, self._protected_until, strict=True)
        elites = [values for values, step in until if step >= len(entries)]
        if not (yield from board.run(self._missing(elites, [entry]))):
            return False
        others = [values for values in self._alive if not board.has(values, entry)]
        limits = capping.bounds(board, self._capping, elites, others, entries)
        requests = [Request(v, entry, limit) for v, limit in zip(others, limits, strict=True)]
        return (yield from board.run(requests))

    def _missing(self, members: Sequence[Values], entries: Sequence[Entry]) -> list[Request]:
        return [
            Request(values, entry, self._board.bound)
            for entry in entries
            for values in members
            if not self._board.has(values, entry)
        ]

    def _priced(self, costs: Floats, members: Sequence[Values]) -> Floats:
        added: Floats = np.array([self._surcharges[values] for values in members])
        return self._board.priced(costs) + added

    def _eliminate(self) -> Steps[bool]:
        """Drop those that have lost, and return whether there were any."""
        costs, protected = self._priced(self._costs, self._alive), self._protected()
        test = choose_test(self._board.settings, self._costs)
        reasons: dict[int, str] = {}
        best = int(costs.mean(axis=0).argmin())
        if self._test_is_due():
            judgement = judge(costs, test, self._board.settings.confidence)
            best, reasons = judgement.best, judgement.reasons(len(costs))
            succeeded = np.isfinite(self._costs.min(axis=0))
            if succeeded[best]:
                reasons |= dict.fromkeys(_where(~succeeded), "Failed on every run.")
        if self._capping and len(self._alive) > self._rules.places:
            means = costs.mean(axis=0)
            kept = capping.within_reach(means, protected, self._capping, self._rules.places)
            slow = dict.fromkeys(_where(~kept), f"Slower than the elites {after_runs(len(costs))}.")
            reasons = slow if len(reasons | slow) == len(self._alive) else reasons | slow
        keep = protected.copy()
        keep[[k for k in range(len(keep)) if k not in reasons]] = True
        merit = merits(costs, test) if not keep.all() else np.zeros(len(keep))
        for k in sorted(_where(~keep), key=lambda k: -merit[k]):
            self._fallen.append(self._alive[k])
            loser, rival = self._alive[k], self._alive[best]
            charged = self._surcharges[loser] > self._surcharges[rival]
            yield Eliminated(loser, reasons[k] + _CHARGED * bool(charged), rival)
        self._alive = [values for values, kept in zip(self._alive, keep, strict=True) if kept]
        self._costs, self._protected_until = self._costs[:, keep], self._protected_until[keep]
        return not keep.all()

    def _finish(self, choose: Choose, runners_up: int) -> Steps[list[Values]]:
        board = self._board
        ordered = [v for v in self._order() if board.mean_cost(v) is not None]
        elites = choose(ordered, self._rules.places)
        others = (v for v in (*ordered, *reversed(self._fallen)) if v not in elites)
        elites += islice((v for v in others if board.mean_cost(v) is not None), runners_up)
        for place, values in enumerate(ordered, 1):
            if values not in elites:
                reason = f"Survived, but came number {place}, and only {len(elites)} go on."
                yield Eliminated(values, reason)
        yield board.result(elites)
        return elites

    def _order(self) -> Iterator[Values]:
        """Yield the survivors: those with more results first, then by merit on shared entries."""
        board = self._board
        entries = [*self.entries, *self._opening[len(self.entries) :]]
        counts = {values: sum(board.has(values, e) for e in entries) for values in self._alive}
        for _, group in groupby(sorted(self._alive, key=lambda v: -counts[v]), counts.get):
            members = list(group)
            shared = [entry for entry in entries if all(board.has(v, entry) for v in members)]
            costs = board.costs(members, shared)
            test = choose_test(board.settings, costs)
            merit = merits(self._priced(costs, members), test) if shared else np.zeros(len(members))
            yield from (members[k] for k in np.argsort(merit, kind="stable"))
