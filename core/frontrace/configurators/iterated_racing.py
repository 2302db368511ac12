"""Elitist iterated racing, the algorithm of irace (López-Ibáñez et al. 2016)."""

from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from frontrace.configurators.disasters import Disasters
from frontrace.configurators.diverse_elites import choose_elites
from frontrace.configurators.protocol import Configurator, Entry, Problem
from frontrace.configurators.race import Race, Rules
from frontrace.configurators.sampling import Sampler
from frontrace.configurators.schedule import MOST_CANDIDATES, Allowance, Schedule
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps, Stepwise
from frontrace.configurators.stream import Stream
from frontrace.metrics import outliers
from frontrace.spaces import Values

_NO_BUDGET = "no budget"
_EXPOSED = "Rare disasters strike some settings only. Their expected cost is added to those."
_FINALISTS, _DISASTERS = 16, 2
# Tests without a loser after which the final of an exhausted space is a draw.
_FINAL_PATIENCE = 10


def iterated_racing(problem: Problem) -> Configurator:
    board = Scoreboard(problem)
    return Stepwise(_IteratedRacing(problem, board).run(), board.record)


class _IteratedRacing:
    def __init__(self, problem: Problem, board: Scoreboard) -> None:
        self._problem, self._board, self._settings = problem, board, problem.settings
        self._random = np.random.default_rng([problem.settings.seed or 0, 1, problem.stage])
        self._sampler = Sampler(problem.space, self._random)
        self._schedule = Schedule(problem.settings, self._sampler.tuned)
        self._stream = Stream(problem)
        self._elites: list[Values] = []
        self._former_elites: list[Values] = []
        self._raced: set[Values] = set()
        self._seen = 0
        self._disasters = Disasters(problem.space, board)
        self._choose = partial(choose_elites, problem.space, problem.settings.elites, self._random)

    def run(self) -> Steps[str]:
        board, done = self._board, len(self._problem.past_races)
        if done:
            self._take_over()
        elif self._settings.time_budget and not board.runs:
            yield from self._estimate_time()
        self._schedule.fit(board.runs_left(), done)
        iteration, ending = done + 1, ""
        if not done:
            yield from self._first_race()
            iteration += 1
        while not ending:
            ending = yield from self._later_race(iteration)
            iteration += 1
        if self._settings.post_selection and not self._settings.time_budget:
            yield from self._final()
        if (refuge := self._refuge()) and self._disasters.believed:
            yield from board.declare([refuge, *(v for v in self._elites if v != refuge)])
        return board.leftover() if ending == _NO_BUDGET else ending

    def _take_over(self) -> None:
        """Carry on from the last stage, with models as narrow as its races had made them."""
        sizes = self._problem.past_races
        self._elites, self._raced = list(self._problem.elites), set(self._board.outcomes)
        used = {entry for results in self._board.outcomes.values() for entry in results}
        self._seen = len(used)
        for iteration, size in enumerate(sizes[1:], 1):
            for elite in self._elites:
                self._sampler.focus(elite, size, iteration / len(sizes), self._settings.elitist)

    def _estimate_time(self) -> Steps[None]:
        """Spend a share of a time budget on finding the mean time."""
        board, settings = self._board, self._settings
        allowed = ceil(settings.estimation_share * (settings.time_budget or 0))
        entries = self._stream.first(self._schedule.first_test)
        queue, count = list(self._problem.initial), 2
        while count > 0:
            queue += self._sampler.evenly(max(0, count - len(queue)), {*board.outcomes, *queue})
            batch, queue = queue[:count], queue[count:]
            yield from Race(board, self._rules(0), [], batch, entries, iter(())).warm_up()
            tried = len(board.outcomes)
            affordable = int((allowed - board.time) / (board.time / tried))
            count = min(affordable, tried, MOST_CANDIDATES - tried) if batch else 0
        self._elites, self._seen = board.ranking(), len(entries)

    def _first_race(self) -> Steps[None]:
        """Race the given configurations and an even sample.

        After a change of metric the old elites and the best rescored configurations join in,
        unprotected, and their stored runs are free.
        """
        board, schedule, problem = self._board, self._schedule, self._problem
        runs, first_test = board.runs_left(), schedule.first_test
        allowance = schedule.allowance(1, runs, 0, 0)
        rescored = board.ranking()[: schedule.places] if problem.history else []
        if allowance is None and (rescored or not runs):
            self._elites = self._elites or rescored
            self._seen = len({entry for results in board.outcomes.values() for entry in results})
            yield from board.declare(self._elites)
            return
        if allowance is None:  # Too small for irace's rules: one short race takes it all.
            allowance = Allowance(runs, max(min(2, runs), runs // (first_test + 1)))
            first_test = max(1, min(first_test, runs // max(1, allowance.candidates)))
        entries = self._stream.first(first_test)
        stored = [v for v in (*rescored, *problem.elites) if all(board.has(v, e) for e in entries)]
        field = dict.fromkeys([*self._elites, *stored])
        room = len(field) - len(self._elites) + allowance.candidates
        for values in (*rescored, *problem.elites, *problem.initial):
            if len(field) < room:
                field[values] = None
        field |= dict.fromkeys(self._sampler.evenly(max(0, room - len(field)), field))
        rules = replace(
            self._rules(allowance.runs),
            first_test=first_test,
            places=min(schedule.places, max(1, len(field) - 1)),
            patience=0 if self._sampler.everything is None else _FINAL_PATIENCE,
        )
        yield from self._race(rules, list(field)[len(self._elites) :], 0)

    def _later_race(self, iteration: int) -> Steps[str]:
        """Hold one more race, or return why there is none."""
        board, settings, elites = self._board, self._settings, self._elites
        if self._is_exhausted():
            count = len(self._raced)
            if count == 1:
                return "The space has only one configuration."
            return f"All {count} configurations of the space have been raced."
        allowance = self._schedule.allowance(iteration, board.runs_left(), len(elites), self._seen)
        if allowance is None:
            fixed = settings.iterations and iteration > self._schedule.iterations
            return "All the iterations asked for are done." if fixed else _NO_BUDGET
        count = allowance.candidates - len(elites)
        refuge = self._refuge()  # Its children show whether disasters do spare it.
        parents = list(dict.fromkeys([refuge, *elites])) if refuge else elites
        taken = self._raced if self._problem.deterministic or not elites else set(elites)
        for elite in parents:
            weight = (iteration - 1) / self._schedule.iterations
            self._sampler.focus(elite, count, weight, settings.elitist)
        threshold = settings.soft_restart_threshold if settings.soft_restart else None
        newcomers = (
            self._sampler.around(parents, count, taken, threshold)
            if elites
            else self._sampler.evenly(count, taken)
        )
        if refuge and self._disasters.believed and refuge not in elites:
            newcomers = list(dict.fromkeys([refuge, *newcomers]))[: max(1, count)]
        before = board.runs
        if newcomers:
            rules = self._rules(allowance.runs)
            yield from self._race(rules, newcomers, self._schedule.new_entries)
        if board.runs > before:
            return ""
        return "No new configuration could be found." if board.affordable() else _NO_BUDGET

    def _final(self) -> Steps[None]:
        """Use what is left of the budget to choose between the best (post-selection)."""
        board, each_test = self._board, self._schedule.each_test
        runs, seen = board.runs_left(), self._stream.first(self._seen)
        if runs // each_test < 2 or not self._elites:
            return
        others = (v for v in board.outcomes if board.mean_cost(v) is not None)
        field: list[Values] = []
        refuge = [v for v in [self._refuge()] if v and self._disasters.believed]
        for values in dict.fromkeys(
            [self._elites[0], *refuge, *self._elites, *self._former_elites, *others]
        ):
            needed = sum(not board.has(values, entry) for entry in seen) + each_test
            if needed <= runs and len(field) < _FINALISTS and (field or values == self._elites[0]):
                field.append(values)
                runs -= needed
        if len(field) > 1:
            patience = _FINAL_PATIENCE if self._is_exhausted() else 0
            rules = Rules(
                first_test=max(1, len(seen)),
                each_test=each_test,
                places=1,
                budget=board.runs_left(),
                patience=patience,
                evaluator=self._problem.evaluator,
            )
            board.rescore()
            further = self._stream.after(self._seen)
            race = Race(board, rules, [], field, seen, further, self._disasters.surcharges)
            note = "The final, between the best so far."
            self._elites = yield from race.run(note, runners_up=self._schedule.places - 1)

    def _refuge(self) -> Values | None:
        """Look for disasters anew, and return a configuration that may beat the leader by that."""
        if not self._problem.disasters:
            return None
        self._disasters = Disasters(self._problem.space, self._board)
        return self._disasters.refuge(self._elites[0]) if self._elites else None

    def _race(self, rules: Rules, newcomers: list[Values], new_entries: int) -> Steps[None]:
        board, stream, elites = self._board, self._stream, self._elites
        board.rescore()
        surcharges = self._disasters.surcharges
        if self._settings.elitist and elites:
            seen = stream.first(self._seen)
            if self._settings.shuffle_instances:
                seen = [seen[k] for k in self._random.permutation(len(seen))]
            if not self._settings.by_ranks:
                seen = self._disasters_first(elites[0], seen)
            opening = stream.first(self._seen + new_entries)[self._seen :] + seen
            further = stream.after(len(opening))
            race = Race(board, rules, elites, newcomers, opening, further, surcharges)
            start = 0
        else:
            start = 0 if self._problem.deterministic else self._seen
            race = Race(
                board, rules, [], [*elites, *newcomers], [], stream.after(start), surcharges
            )
        self._former_elites = elites + self._former_elites
        self._raced.update(elites, newcomers)
        self._elites = yield from race.run(_EXPOSED * self._disasters.believed, self._choose)
        opened = min(new_entries, len(race.entries)) if start == 0 and elites else 0
        self._seen = len(stream.first(max(self._seen + opened, start + len(race.entries))))

    def _disasters_first(self, leader: Values, entries: list[Entry]) -> list[Entry]:
        """Let newcomers show that they avoid the leader's disasters before a test drops them."""
        board = self._board
        known = [entry for entry in entries if board.has(leader, entry)]
        costs = board.priced(board.costs([leader], known))[:, 0]
        disasters = [known[k] for k in outliers(costs)[:_DISASTERS]]
        return list(dict.fromkeys([*disasters, *entries]))

    def _rules(self, runs: int) -> Rules:
        return Rules(
            first_test=self._schedule.first_test,
            each_test=self._schedule.each_test,
            places=self._schedule.places,
            spare=0 if self._settings.elites == "best" else self._schedule.places,
            budget=runs,
            patience=self._settings.elitist_limit * self._settings.elitist,
            evaluator=self._problem.evaluator,
        )

    def _is_exhausted(self) -> bool:
        everything = self._sampler.everything
        return everything is not None and self._raced.issuperset(everything)
