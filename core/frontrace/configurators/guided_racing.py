"""Guided racing: a model of all runs proposes the candidates, and races confirm them.

Short races follow one another, each between the current winner and the model's challengers. While a
race's runs are out, scouts fill the workers: configurations that run once, to teach the model. A
longer final takes the end of the budget.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from math import ceil
from statistics import median

import numpy as np

from frontrace.configurators.iterated_racing import iterated_racing
from frontrace.configurators.pipeline import Pipeline
from frontrace.configurators.proposals import Proposer
from frontrace.configurators.protocol import Configurator, Eliminated, Entry, Problem, RaceBegan
from frontrace.configurators.sampling import Sampler
from frontrace.configurators.scoreboard import Scoreboard, round_up
from frontrace.configurators.standing import standing
from frontrace.configurators.stepwise import Steps, Stepwise
from frontrace.configurators.stream import Stream
from frontrace.configurators.surrogate import Surrogate
from frontrace.spaces.space import Values

_MEMBERS, _FINALISTS = 3, 6
_SCOUTS_AN_ENTRY = 10
_ENTRIES_A_FIT = 2
_LENGTH = 6
_DESIGN_SHARE, _FINAL_SHARE = 0.125, 0.1
_MOST_DESIGN = 200
# A small budget is asked less far ahead, so that results can come back this many times.
_LEAST_TURNS = 6
# Scouts get one more entry each after every so many runs, so the model's window spans more runs.
_RUNS_A_REPEAT, _MOST_REPEATS = 1000, 16
# Under capping, a scout may take this many times the median of the race's members.
_CAP = 3
# No run may take more than this share of a time budget.
_LONGEST_SHARE = 0.02
# With fewer runs than this, or this many for each configuration, a model adds nothing to racing.
_LEAST_BUDGET, _PLENTY = 30, 20


def guided_racing(problem: Problem) -> Configurator:
    budget = problem.settings.budget
    few = problem.space.enumerate((budget or 500) // _PLENTY + 1)
    if few is not None or (budget and budget < _LEAST_BUDGET and not problem.prior):
        return iterated_racing(problem)
    method = _GuidedRacing(problem)
    return Stepwise(method.run(), method.pipeline.record)


class _GuidedRacing:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._settings = problem, problem.settings
        self._board = board = Scoreboard(problem)
        prior = Scoreboard(replace(problem, history=problem.prior))
        random = np.random.default_rng([self._settings.seed or 0, 2, problem.stage])
        self._sampler = Sampler(problem.space, random)
        self._model = Surrogate(problem.space, [prior, board])
        self._proposer = Proposer(problem.space, self._model, random)
        width = self._settings.width or 32
        depth = min(width, max(ceil(width / 2), board.runs_left() // _LEAST_TURNS))
        self.pipeline = Pipeline(
            board, width if self._settings.time_budget else depth, problem.evaluator
        )
        used = {entry for results in board.outcomes.values() for entry in results}
        stream = Stream(problem)
        self._course = chain(stream.after(len(used)), cycle(stream.first(len(problem.instances))))
        self._inherited, self._start = prior.runs, board.runs
        self._elites = list(problem.elites)
        self._winners: list[Values] = []
        self._design = [values for values in problem.initial if values not in board.outcomes]
        self._paced: tuple[list[Values], list[Entry]] = [], []
        self._learnt_at = -1

    def run(self) -> Steps[str]:
        board, pipeline = self._board, self.pipeline
        if self._settings.time_budget:
            board.lower_bound(_LONGEST_SHARE * self._settings.time_budget)
        self._learn()
        newcomers = self._design[: 2 * _MEMBERS] if board.runs else self._problem.initial
        members = self._field([*newcomers[: 2 * _MEMBERS], *self._elites[:1]], _MEMBERS)
        while self._spare() > 2 * len(members) * min(_LENGTH, self._distinct_entries()):
            before = pipeline.asked
            yield from self._race(members)
            if pipeline.asked == before:
                break
            members = self._field(self._elites[:1], _MEMBERS)
        else:
            yield from self._scout_rest()
        exhausted = self._spare() > 0 and board.affordable() > pipeline.depth
        yield from self._final()
        if exhausted and pipeline.left():
            return "Every configuration worth trying has run on every instance."
        return board.leftover()

    def _distinct_entries(self) -> int:
        return len(self._problem.instances) if self._problem.deterministic else 2**31

    def _entries(self, count: int) -> list[Entry]:
        return list(islice(self._course, min(count, self._distinct_entries())))

    def _spare(self) -> int:
        """Return the runs that remain before the final."""
        if self._settings.time_budget and not self._board.runs:
            return _MOST_DESIGN
        left = self.pipeline.left()
        total = self.pipeline.asked - self._start + left
        reserve = max(_FINAL_SHARE * total, min(total / 2, 15))
        return left - ceil(min(reserve, _FINALISTS * (self._distinct_entries() - 1)))

    def _learn(self, members: Sequence[Values] = (), stale: int = 1) -> None:
        """Refit the model if at least `stale` runs have come in."""
        if self._board.runs - self._learnt_at >= stale:
            self._model.learn([*members, *self._elites])
            self._learnt_at = self._board.runs
            if self._model.expected:
                self._proposer.climb()

    def _field(self, given: Iterable[Values], size: int) -> list[Values]:
        """Add challengers: in turn the best prediction, and the best that has already run."""
        field, expected = dict.fromkeys(given), self._model.expected
        queues = [self._proposer.favourites, sorted(expected, key=expected.__getitem__)]
        for queue in islice(cycle(queues), max(bool(expected), size - len(field))):
            field |= dict.fromkeys(islice((values for values in queue if values not in field), 1))
        return [*field, *self._sampler.evenly(max(0, size - len(field)), field)]

    def _race(self, members: list[Values]) -> Steps[None]:
        board, pipeline = self._board, self.pipeline
        repeats = min(_MOST_REPEATS, 1 + (board.runs + self._inherited) // _RUNS_A_REPEAT)
        heats = max(_LENGTH, ceil(pipeline.depth / _SCOUTS_AN_ENTRY / repeats))
        entries = self._entries(min(heats * repeats, self._spare() // (2 * len(members))))
        board.rescore()
        yield RaceBegan(tuple(members), board.take_note())
        for entry in entries:
            yield from pipeline.run(members, entry, board.bound)
        # Limits for the scouts need times, which only the last race's entries have yet.
        capped = self._settings.capping and self._paced[1] and not self._problem.evaluator
        yield from self._scout(members, self._paced[1] if capped else entries, heats, repeats)
        yield from pipeline.settle(members, entries)
        self._learn(members)
        self._elites = yield from self._judge(members, entries, len(members))
        self._winners += self._elites[:1]
        self._paced = members, entries
        yield board.result(self._elites)

    def _scout_rest(self) -> Steps[None]:
        while (spare := self._spare()) > 0:
            heats = ceil(spare / _SCOUTS_AN_ENTRY)
            yield from self._scout([], self._entries(heats), heats, 1)
            if self._spare() >= spare:
                return

    def _scout(
        self, members: list[Values], entries: list[Entry], heats: int, repeats: int
    ) -> Steps[None]:
        """Run `heats` groups of scouts, each group on `repeats` of the entries."""
        pipeline, course = self.pipeline, cycle(entries)
        repeats = min(repeats, len(entries))
        for first in range(0, heats, _ENTRIES_A_FIT):
            groups = min(_ENTRIES_A_FIT, heats - first)
            count = min(groups * _SCOUTS_AN_ENTRY, ceil(self._spare() / repeats))
            if count <= 0:
                return
            groups = ceil(count / _SCOUTS_AN_ENTRY)
            ahead = list(islice(course, groups * repeats))
            scouts = self._scouts(count, members, ahead)
            for position, entry in enumerate(ahead):
                team = scouts[position // repeats :: groups][: max(0, self._spare())]
                yield from pipeline.run(team, entry, self._limit(entry))

    def _scouts(self, count: int, members: list[Values], entries: list[Entry]) -> list[Values]:
        """Return the given configurations first, then an even design, then the model's choices."""
        pipeline, known = self.pipeline, self._board.outcomes
        if not self._problem.evaluator:
            self._learn(members, _SCOUTS_AN_ENTRY)
        size = min(_MOST_DESIGN, _DESIGN_SHARE * (pipeline.asked + pipeline.left()))
        scouts, self._design = self._design[:count], self._design[count:]
        even = max(0, int(size) - pipeline.asked - self._inherited)
        if self._model.expected and (room := count - max(even, len(scouts))) > 0:

            def is_new(values: Values) -> bool:
                return values not in scouts and not any(pipeline.has(values, e) for e in entries)

            scouts += self._proposer.scouts(room, is_new)
        return scouts + self._sampler.evenly(count - len(scouts), known)

    def _limit(self, entry: Entry) -> float | None:
        board, settings, (members, entries) = self._board, self._settings, self._paced
        if not settings.capping or board.bound is None or entry not in entries:
            return board.bound
        times = [board.time_of(values, entry) for values in members if board.has(values, entry)]
        limit = _CAP * median(times or [board.bound]) + settings.min_time
        return min(board.bound, round_up(limit, settings.bound_digits))

    def _final(self) -> Steps[None]:
        """Race the best in two rounds, of which the second has half as many members."""
        board, pipeline = self._board, self.pipeline
        if self._problem.evaluator or self._problem.deterministic or not self._model.expected:
            yield from pipeline.drain()
        self._learn()
        size = min(_FINALISTS, max(2, pipeline.left() // 8))
        given = self._elites[:1] + (board.ranking()[:1] if self._problem.deterministic else [])
        former = [
            values for values in dict.fromkeys(reversed(self._winners)) if values not in given
        ]
        alive = self._field([*given, *former[: size // 5]], size)
        if pipeline.left() < len(alive) and not self._problem.deterministic:
            yield from pipeline.drain()
            yield from board.declare(self._stored_elites())
            return
        board.rescore()
        yield RaceBegan(tuple(alive), "The final, between the best so far.")
        entries: list[Entry] = []
        for rounds in (2, 1) if size > 3 and pipeline.left() > pipeline.depth else (1,):
            allowed = pipeline.asked + pipeline.left() // rounds
            while len(entries) < self._distinct_entries() and alive:
                if pipeline.asked + len(alive) > allowed and not self._is_free(alive):
                    break
                entries += self._entries(1)
                if not (yield from pipeline.run(alive, entries[-1], board.bound)):
                    break
            yield from pipeline.drain()
            self._model.learn(alive)
            alive = yield from self._judge(alive, entries, _MEMBERS)
        yield board.result(alive or self._stored_elites())

    def _is_free(self, members: list[Values]) -> bool:
        return self._distinct_entries() == 1 and all(v in self._board.outcomes for v in members)

    def _stored_elites(self) -> list[Values]:
        if self._winners or (self._problem.past_races and self._elites):
            return self._elites
        return self._board.ranking()[:_MEMBERS]

    def _judge(
        self, members: list[Values], entries: list[Entry], places: int
    ) -> Steps[list[Values]]:
        """Announce who is out, and return the rest, best first."""
        board = self._board
        shared = [entry for entry in entries if all(board.has(v, entry) for v in members)]
        if not shared:
            return [values for values in self._elites if values in members]
        expected = [self._model.expected.get(values, np.nan) for values in members]
        complete = len(shared) == self._distinct_entries()
        order, reasons = standing(
            board.costs(members, shared), None if complete else np.array(expected), self._settings
        )
        for place, k in enumerate(order[places:], places + 1):
            reasons[k] = f"Came number {place} after {len(shared)} runs; {places} go on."
        for k, reason in reasons.items():
            yield Eliminated(members[k], reason, members[order[0]] if order else None)
        return [members[k] for k in order[:places]]
