"""ParamILS (Hutter et al. 2009) and MO-ParamILS (Blot et al. 2016): iterated local search.

Neighbours challenge a configuration a few at a time, so that workers have runs to make, and are
then considered in their order. A tie decides nothing: the one with fewer runs gets another.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from frontrace.configurators.arena import Arena, BudgetSpent
from frontrace.configurators.grid import Grid
from frontrace.configurators.protocol import Configurator, Problem
from frontrace.configurators.stepwise import Steps, Stepwise
from frontrace.spaces import Values

_RANDOM_STARTS = 10
_PERTURBATION = 3
_RESTART_CHANCE = 0.05
# The search ends after this many rounds without a run, or without a change in an exhausted space.
_IDLE_ROUNDS, _SETTLED_ROUNDS = 100, 5
_ENUMERATION_LIMIT = 4096
_FINAL_SHARE, _RUNS_PER_FINALIST = 0.15, 5
# Runs of the budget for each neighbour tried at once, and for each of basic ParamILS's runs.
_BUDGET_PER_CHALLENGER, _BUDGET_PER_RUN = 50, 80
_ASSUMED_BUDGET = 400  # Under a time budget.


def basic_paramils(problem: Problem) -> Configurator:
    return _Single(problem, focused=False).configurator()


def focused_paramils(problem: Problem) -> Configurator:
    return _Single(problem, focused=True).configurator()


def mo_paramils(problem: Problem) -> Configurator:
    return _Several(problem, focused=True, several=True).configurator()


class _Search:
    """What the variants share. `_search` and `_round` tell them apart."""

    def __init__(self, problem: Problem, focused: bool, several: bool = False) -> None:
        settings = problem.settings
        self._problem, self._focused = problem, focused
        self._arena, self._grid = Arena(problem, several), Grid(problem.space, settings.grid)
        self._random = np.random.default_rng([settings.seed or 0, 1, problem.stage])
        budget = settings.budget or _ASSUMED_BUDGET
        self._abreast = min(settings.width or 1, max(2, budget // _BUDGET_PER_CHALLENGER))
        usual = 1 if focused else min(100, max(1, budget // _BUDGET_PER_RUN))
        self._least = min(settings.runs_each or usual, self._arena.most)
        self._current: list[Values] = []

    def configurator(self) -> Configurator:
        return Stepwise(self._run(), self._arena.record)

    def _run(self) -> Steps[str]:
        arena = self._arena
        ending = "The budget is spent."
        with suppress(BudgetSpent):
            given = [*self._problem.initial, *arena.incumbents]
            drawn = [self._grid.draw(self._random) for _ in range(_RANDOM_STARTS + (not given))]
            starts = list(dict.fromkeys([*given, *drawn]))
            yield from arena.begin(starts, "The initial configurations, and some at random.")
            yield from arena.run(dict.fromkeys(starts, self._least))
            ending = yield from self._search(starts)
        yield from arena.finish()
        return ending

    def _iterate(self) -> Steps[str]:
        arena, board = self._arena, self._arena.board
        everything = self._grid.everything(_ENUMERATION_LIMIT)
        idle = settled = 0
        while idle < _IDLE_ROUNDS:
            runs, incumbents = board.runs, arena.incumbents
            restart = self._random.random() < _RESTART_CHANCE
            if restart:
                self._current = []
            yield from self._round(self._grid.draw(self._random) if restart else self._perturbed())
            yield from arena.end()
            idle = 0 if board.runs > runs else idle + 1
            exhausted = everything and all(values in board.outcomes for values in everything)
            settled = settled + 1 if exhausted and arena.incumbents == incumbents else 0
            if everything and settled == _SETTLED_ROUNDS:
                return f"All {len(everything)} configurations have been tried, and the best hold."
        return f"The search reached no untried configuration in {_IDLE_ROUNDS} rounds."

    def _search(self, starts: list[Values]) -> Steps[str]:
        raise NotImplementedError

    def _round(self, start: Values) -> Steps[None]:
        raise NotImplementedError

    def _perturbed(self) -> Values:
        values = self._current[self._random.integers(len(self._current))]
        for _ in range(_PERTURBATION):
            values = next(iter(self._grid.neighbours(values, self._random)), values)
        return values

    def _challenge(self, challengers: Sequence[Values], holders: Sequence[Values]) -> Steps[None]:
        """Give each challenger runs until a holder beats it, or it has as many as any holder."""
        arena = self._arena
        yield from arena.run(dict.fromkeys(holders, self._least))
        level = max(map(arena.count, holders))
        while challengers := [
            values
            for values in challengers
            if arena.count(values) < level and not any(arena.beats(h, values) for h in holders)
        ]:
            wanted = {values: max(self._least, arena.count(values) + 1) for values in challengers}
            yield from arena.run(wanted, holders[0])

    def _neighbours(self, values: Values, visited: set[Values]) -> Steps[list[list[Values]]]:
        """Open a race for the unvisited neighbours, and return them in groups to try together."""
        found = [n for n in self._grid.neighbours(values, self._random) if n not in visited]
        yield from self._arena.begin([values, *found], "A configuration against its neighbours.")
        return [found[k : k + self._abreast] for k in range(0, len(found), self._abreast)]


class _Single(_Search):
    def _search(self, starts: list[Values]) -> Steps[str]:
        best = starts[0]
        for values in starts[1:]:
            best = (yield from self._better([values], best)) or best
        yield from self._round(best)
        return (yield from self._iterate())

    def _round(self, start: Values) -> Steps[None]:
        arena, found = self._arena, (yield from self._descend(start))
        yield from arena.begin([found, *self._current], "A local optimum against the best so far.")
        yield from arena.run({found: self._least})
        for rival in self._current:
            found = (yield from self._better([found], rival)) or rival
        for incumbent in arena.incumbents:
            yield from self._better([found], incumbent)
        self._current = [found]

    def _descend(self, values: Values) -> Steps[Values]:
        visited = {values}
        while True:
            for group in (yield from self._neighbours(values, visited)):
                visited.update(group)
                if better := (yield from self._better(group, values)):
                    values = better
                    break
            else:
                return values

    def _better(self, challengers: Sequence[Values], holder: Values) -> Steps[Values | None]:
        """Return the first challenger that beats the holder, having intensified it."""
        arena = self._arena
        challengers = [values for values in challengers if values != holder]
        yield from arena.run(dict.fromkeys([holder, *challengers], self._least), holder)
        count = arena.count(holder)
        level = [v for v in challengers if arena.count(v) == count and not arena.beats(holder, v)]
        if level and self._focused:
            yield from arena.run(dict.fromkeys([holder, *level], count + 1))
        yield from self._challenge(challengers, [holder])
        for values in challengers:
            yield from self._challenge([holder], [values])
            if arena.beats(values, holder):
                yield from self._intensify(values)
                return values
        return None

    def _intensify(self, values: Values) -> Steps[None]:
        """Add runs until one does not worsen the mean."""
        arena = self._arena
        while self._focused and (runs := arena.count(values) + 1) <= arena.most:
            yield from arena.run({values: runs})
            costs = arena.table(values, runs)
            if np.nansum(costs[-1] - costs[:-1]) <= 0:
                return


class _Several(_Search):
    def _search(self, starts: list[Values]) -> Steps[str]:
        """Search, keeping enough for a final in case the incumbents end with few runs."""
        arena = self._arena
        if not self._problem.deterministic and not self._problem.settings.time_budget:
            arena.reserve = int(_FINAL_SHARE * arena.board.runs_left())
        try:
            yield from self._improve(self._unbeaten(starts))
            return (yield from self._iterate())
        except BudgetSpent:
            if not arena.reserve:
                raise
        return (yield from self._final())

    def _final(self) -> Steps[str]:
        arena = self._arena
        places, arena.reserve = arena.reserve // _RUNS_PER_FINALIST, 0
        yield from arena.end()
        field = list(arena.incumbents)
        level = min(map(arena.count, field), default=1)
        while len(field) < places and (
            layer := arena.best_of((v for v in arena.board.outcomes if v not in field), level)
        ):
            field += layer[: places - len(field)]
        yield from arena.begin(field, "The final, between the best so far and the next best.")
        for runs in range(level + 1, arena.most + 1):
            yield from arena.run(dict.fromkeys(field, runs))
            arena.incumbents = arena.best_of(field, runs) or arena.incumbents
        return "The finalists have run on every entry."

    def _round(self, start: Values) -> Steps[None]:
        yield from self._improve([start])

    def _improve(self, starts: list[Values]) -> Steps[None]:
        arena, found = self._arena, (yield from self._explore(starts))
        yield from arena.begin([*found, *self._current], "Local optima against the best so far.")
        # One run each: all incumbents must be levelled up to the most-run, which costs dearly.
        yield from arena.run({values: arena.count(values) + 1 for values in found})
        if self._current:
            yield from self._challenge(found, self._current)
        self._current = self._unbeaten([*self._current, *found])
        rivals = list(dict.fromkeys([*arena.incumbents, *self._current]))
        while behind := self._behind(rivals):
            yield from arena.run({values: arena.count(values) + 1 for values in behind})
            rivals = self._unbeaten(rivals)
        arena.incumbents = arena.best_of(rivals, arena.count(rivals[0])) or arena.incumbents

    def _behind(self, members: Sequence[Values]) -> list[Values]:
        level = max(map(self._arena.count, members))
        return [values for values in members if self._arena.count(values) < level]

    def _explore(self, archive: list[Values]) -> Steps[list[Values]]:
        """Scan each member's neighbours, and those of all that this admits, until none is left."""
        arena, visited, scanned = self._arena, set(archive), set()
        while member := next((values for values in archive if values not in scanned), None):
            scanned.add(member)
            groups = yield from self._neighbours(member, visited)
            yield from arena.run({member: self._least})
            for group in groups:
                visited.update(group)
                yield from self._challenge(group, [member])
                archive = self._unbeaten([*archive, *group])
                if member not in archive:
                    break
        return archive

    def _unbeaten(self, members: Sequence[Values]) -> list[Values]:
        """Drop each member that another beats, or that an earlier one equals in every run."""
        arena, kept = self._arena, list[Values]()
        for values in members:
            if not any(arena.beats(other, values) or self._same(other, values) for other in kept):
                kept = [*(other for other in kept if not arena.beats(values, other)), values]
        return kept

    def _same(self, first: Values, second: Values) -> bool:
        if (runs := self._arena.count(first)) != self._arena.count(second):
            return False
        tables = (self._arena.table(values, runs) for values in (first, second))
        return np.array_equal(next(tables), next(tables))
