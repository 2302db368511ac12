"""Guided racing: a model of all runs proposes the candidates, and races confirm them.

Short races follow one another, each between the current winner and the model's favourite. While a
race's runs are out, scouts fill the workers. A longer final takes the end of the budget.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, cycle, islice
from math import ceil
from typing import NamedTuple

import numpy as np

from frontrace.configurators.guided.pipeline import Limit, Pipeline
from frontrace.configurators.guided.proposals import Proposer
from frontrace.configurators.guided.scouts import TEAM, Scouts
from frontrace.configurators.guided.standing import standing
from frontrace.configurators.guided.stopping import Stopper
from frontrace.configurators.guided.surrogate import Surrogate
from frontrace.configurators.methods import find_method
from frontrace.configurators.protocol import Configurator, Eliminated, Entry, Problem, RaceBegan
from frontrace.configurators.sampling import Sampler
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps, Stepwise
from frontrace.configurators.stream import Stream
from frontrace.spaces import Values


class _Shape(NamedTuple):
    """A race's members and entries, and the teams of scouts that go out with it."""

    members: int
    length: int
    teams: int


_USUAL_RACE, _THOROUGH_RACE = _Shape(2, 5, 8), _Shape(3, 6, 6)
_ELITES, _OPENING_TEAMS = 3, 3
_FINALISTS, _RUNS_A_FINALIST = 6, 8
# Scouts get one more entry each after every so many runs, so the model's window spans more runs.
_RUNS_A_REPEAT, _MOST_REPEATS = 1000, 16
# With fewer runs than this, or this many for each configuration, a model adds nothing to racing.
_LEAST_BUDGET, _PLENTY = 30, 20
_USUAL_BUDGET = 500


def guided_racing(problem: Problem) -> Configurator:
    budget = problem.settings.budget or _USUAL_BUDGET
    few = problem.space.enumerate(budget // _PLENTY + 1)
    if few is not None or (budget < _LEAST_BUDGET and not problem.prior):
        return find_method("race")(problem)
    method = _GuidedRacing(problem)
    return Stepwise(method.run(), method.stopper.record)


class _GuidedRacing:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._settings = problem, problem.settings
        self._board = board = Scoreboard(problem)
        self._distinct_entries = len(problem.instances) if problem.deterministic else sys.maxsize
        self.pipeline = Pipeline(problem, board, _FINALISTS * (self._distinct_entries - 1))
        self._later_shape = _THOROUGH_RACE if self.pipeline.thorough else _USUAL_RACE
        # The first race must not depend on the kind of output, which ask and tell learns from it.
        self._shape = self._later_shape if problem.history else _USUAL_RACE
        prior = Scoreboard(replace(problem, history=problem.prior))
        random = np.random.default_rng([self._settings.seed or 0, 2, problem.stage])
        self._sampler = Sampler(problem.space, random)
        self.stopper = stopper = Stopper(problem, board, self.pipeline)
        self._model = Surrogate(
            problem.space, [prior, board], stopper.estimates, self.pipeline.thorough
        )
        self._proposer = Proposer(problem.space, self._model, random)
        self._scouts = Scouts(problem, board, self.pipeline, self._proposer, self._sampler, stopper)
        used = {entry for results in board.outcomes.values() for entry in results}
        stream = Stream(problem)
        self._course = chain(stream.after(len(used)), cycle(stream.first(len(problem.instances))))
        self._elites = list(problem.elites)
        self._winners: list[Values] = []
        # After a choice, the chosen side is the one to beat: it joins the first race and the final.
        rescored = problem.history and not problem.past_races
        self._chosen = list(problem.initial[:1]) if rescored else []

    def run(self) -> Steps[str]:
        board, pipeline = self._board, self.pipeline
        self._proposer.update(self._elites)
        untried = [values for values in self._problem.initial if values not in board.outcomes]
        given = list(dict.fromkeys([*self._chosen, *untried]))
        if pipeline.limits.active and not given:
            yield from self._open()
        members = self._field([*given[:_FINALISTS], *self._elites[:1]], self._shape.members)
        asked = -1
        while asked < pipeline.asked and (spare := pipeline.spare()):
            asked = pipeline.asked
            if spare > 2 * len(members) * min(self._shape.length, self._distinct_entries):
                yield from self._race(members)
                self._shape = self._later_shape
                members = self._field(self._elites[:1], self._shape.members)
            else:
                teams = ceil(spare / TEAM)
                yield from self._scout(self._elites, teams)
        spent = pipeline.release()
        exhausted = not spent and pipeline.spare() and board.affordable() > pipeline.depth
        yield from self._final()
        if exhausted and pipeline.left():
            return "Every configuration worth trying has run on every instance."
        return board.leftover()

    def _open(self) -> Steps[None]:
        """Scout until there is a model: a race between arbitrary members would waste the time."""
        pipeline, asked = self.pipeline, -1
        while not self._model.expected and asked < pipeline.asked and pipeline.spare():
            asked = pipeline.asked
            yield from self._scout([], _OPENING_TEAMS)
            yield from pipeline.drain()
            self._proposer.update([])

    def _scout(self, leaders: list[Values], teams: int) -> Steps[None]:
        entries = self._entries(teams * self._scouts.entries_a_team)
        return self._scouts.send(leaders, entries, teams, 1)

    def _entries(self, count: int) -> list[Entry]:
        return list(islice(self._course, min(count, self._distinct_entries)))

    def _field(self, given: Sequence[Values], size: int) -> list[Values]:
        """Add challengers: in turn the best prediction, and the best that has already run."""
        field, queues = dict.fromkeys(given), [self._proposer.favourites, self._model.ranking()]
        if not self._model.expected:
            queues = [self.pipeline.limits.finishers()]
        for queue in islice(cycle(queues), max(1, size - len(field))):
            field |= dict.fromkeys(islice((values for values in queue if values not in field), 1))
        return [*field, *self._sampler.evenly(size - len(field), field)]

    def _race(self, members: list[Values]) -> Steps[None]:
        board, pipeline = self._board, self.pipeline
        repeats = min(_MOST_REPEATS, 1 + self._model.runs // _RUNS_A_REPEAT)
        teams = max(self._shape.teams, ceil(pipeline.depth / TEAM / repeats))
        length = min(self._shape.length * repeats, pipeline.spare() // (2 * len(members)))
        visits = min(teams * repeats, ceil(pipeline.spare() / TEAM))
        course = self._entries(max(length, visits * self._scouts.entries_a_team))
        entries = course[:length]
        board.rescore()
        yield RaceBegan(tuple(members))
        for entry in entries:
            yield from self._run(members, entry, pipeline.limits.challenger)
        yield from self._scouts.send(members, course, teams, repeats)
        yield from pipeline.settle(members, entries)
        self._proposer.update(members)
        self._elites = yield from self._judge(members, entries, len(members))
        self._winners += self._elites[:1]
        yield board.result(self._elites)

    def _run(self, members: list[Values], entry: Entry, limit: Limit) -> Steps[bool]:
        """Under capping, only the user's own configurations are sure of the whole bound."""
        for values in members:
            own = None if values in self._problem.initial else limit
            if not (yield from self.pipeline.run([values], entry, own)):
                return False
        return True

    def _final(self) -> Steps[None]:
        """Race the best. If there are runs enough, half of them leave half-way."""
        board, pipeline, problem = self._board, self.pipeline, self._problem
        yield from pipeline.drain()
        self._proposer.update(self._elites)
        least = _ELITES if pipeline.left() >= _ELITES * self._shape.length else self._shape.members
        size = min(_FINALISTS, max(least, pipeline.left() // _RUNS_A_FINALIST))
        given = self._elites[:1] + (board.ranking()[:1] if problem.deterministic else [])
        given += self._chosen
        former = [values for values in self._winners if values not in given][-1:]
        field = alive = self._field(given + former * (size >= _FINALISTS - 1), size)
        if pipeline.left() < len(field):
            yield from board.declare(self._stored_elites())
            return
        board.rescore()
        yield RaceBegan(tuple(field), "The final, between the best so far.")
        entries: list[Entry] = []
        for rounds in (2, 1) if size > _ELITES and pipeline.left() > pipeline.depth else (1,):
            allowed, field = pipeline.asked + pipeline.left() // rounds, alive
            while field and pipeline.asked + len(field) <= allowed:
                if len(entries) == self._distinct_entries:
                    break
                entries += self._entries(1)
                if not (yield from self._run(field, entries[-1], pipeline.limits.finalist)):
                    break
            yield from pipeline.drain()
            self._model.learn(field)
            alive = yield from self._judge(field, entries, _ELITES)
        runners_up = [v for v in field if v not in alive and board.mean_cost(v) is not None]
        yield board.result((alive + runners_up)[:_ELITES])
        if not alive and (stored := self._stored_elites()):
            yield from board.declare(stored)

    def _stored_elites(self) -> list[Values]:
        """Return the last race's elites, unless the stored runs know better."""
        raced = self._elites and (self._winners or self._problem.past_races)
        if raced and self._distinct_entries > 1:
            return self._elites
        return self._board.ranking()[:_ELITES]

    def _judge(
        self, members: list[Values], entries: list[Entry], places: int
    ) -> Steps[list[Values]]:
        """Announce who is out, and return the rest, best first."""
        board = self._board
        shared = [entry for entry in entries if all(board.has(v, entry) for v in members)]
        if not shared:
            return [values for values in self._stored_elites() if values in members]
        expected = np.array([self._model.expected.get(values, np.nan) for values in members])
        complete = len(shared) == self._distinct_entries
        runs = np.array([[board.least_cost(v, entry) for v in members] for entry in shared])
        costs, capped = runs[..., 0], runs[..., 1] > 0
        excess = self._model.excess(members)
        order, reasons = standing(board, costs, capped, None if complete else expected, excess)
        for place, k in enumerate(order[places:], places + 1):
            reasons[k] = f"Came number {place} after {len(shared)} runs, and only {places} go on."
        for k, reason in reasons.items():
            yield Eliminated(members[k], reason, members[order[0]] if order else None)
        return [members[k] for k in order[:places]]
