"""Making the runs behind a question: breed specialists, then top up the two worth asking about."""

from dataclasses import replace

import numpy as np

from frontrace.configurators import Entry, Specialists
from frontrace.preferences import BeliefModel, Plan, Question
from frontrace.progress import Progress, Work
from frontrace.results import (
    ENOUGH_RUNS,
    answered_pairs,
    compare,
    fresh_entries,
    fresh_runs,
    front_metric_of,
    moment,
)
from frontrace.storage import Contents, Purpose, Run
from frontrace.tuning.driver import Driver
from frontrace.tuning.extra_runs import run_missing

MOST_RUNS = 96
"""For one question."""

_ROUNDS, _BROOD = 4, 12
# A side first gets this many runs, to see whether it is what the model took it for.
_TRIAL_RUNS = 4
_MOST_LEARNT, _MOST_READY = 5000, 12
# If so many of the best pairs turn out to be no trade-offs, the others are not tried.
_MOST_DOUBTFUL = 24
_BREEDING_KEY, _TOP_UP_KEY = 40, 41


class Breeding:
    """One question's runs.

    It knows only the runs from before it and those that it has asked for, so after a kill it asks
    for the same again, and finds them stored.
    """

    def __init__(self, driver: Driver, instance: int) -> None:
        self._driver, self._instance = driver, instance
        contents = driver.archive.contents
        key = *moment(contents), instance
        rounds = [
            fresh_entries(contents, [instance], 1, _BREEDING_KEY, *key, k) for k in range(_ROUNDS)
        ]
        self._rounds = [entries[0] for entries in rounds]
        self._entries = fresh_entries(contents, [instance], ENOUGH_RUNS, _TOP_UP_KEY, *key)
        own = {*self._rounds, *self._entries}
        mine = (n for n, run in enumerate(contents.runs) if (run.instance, run.seed) in own)
        self._start = next(mine, len(contents.runs))
        self._asked: set[tuple[int, int, int]] = set()
        scenario = contents.require_scenario()
        self._random = np.random.default_rng([scenario.tuning.seed or 0, 4, *key])
        self._specialists = Specialists(scenario.space, self._random)

    def run(self) -> Work[Question | None]:
        for entry in self._rounds:
            yield Progress("Preparing a question")
            contents, model = self._learn()
            taken = {contents.values_of(run.configuration) for run in self._runnable(contents)}
            bred = []
            if entry == self._rounds[0] and contents.elites:
                count = _BROOD // 3 if contents.scoring.steers else _BROOD
                bred = self._specialists.extremes(
                    contents.values_of(contents.elites[0]), count, taken
                )
            if more := _BROOD - len(bred):
                bred += self._specialists.breed(model.belief, more, {*taken, *bred})
            brood = list(map(self._driver.configuration, bred))
            yield from self._make(brood, [entry], Purpose.BREEDING, "Preparing a question")
        doubtful: set[frozenset[int]] = set()
        contents, model = self._learn()
        while len(doubtful) < _MOST_DOUBTFUL:
            yield Progress("Choosing the question")
            if not (best := self._best_question(contents, model, doubtful)):
                return None
            pair = best.left, best.right
            lacking = {side: self._lacking(contents, side) for side in pair}
            if not any(lacking.values()):
                if compare(contents, *pair, self._instance).is_trade_off():
                    return best
                doubtful.add(frozenset(pair))
                continue
            if untried := [side for side in pair if lacking[side] == ENOUGH_RUNS]:
                lacking = dict.fromkeys(untried, _TRIAL_RUNS)
            for side, count in lacking.items():
                fresh = [entry for entry in self._entries if (side, *entry) not in self._asked]
                yield from self._make([side], fresh[:count], Purpose.TOP_UP, "Adding runs")
            contents, model = self._learn()
        return None

    def _best_question(
        self, contents: Contents, model: BeliefModel, doubtful: set[frozenset[int]]
    ) -> Question | None:
        """Return the best pair that the runs left can make trustworthy, with its answer's gain."""
        known = list(map(self._driver.configuration, self._specialists.known))
        ready = [k for k, side in enumerate(known) if self._lacking(contents, side) < ENOUGH_RUNS]
        rows = sorted({*model.promising(self._specialists.regrets), *ready[-_MOST_READY:]})
        barred = doubtful | answered_pairs(contents, model, self._instance)
        plan = Plan(self._specialists.regrets[rows], [known[row] for row in rows], barred)
        lacking = {known[row]: self._lacking(contents, known[row]) for row in rows}
        spare = MOST_RUNS - len(self._asked)
        allowed = np.array([lacking[a] + lacking[b] <= spare for a, b in plan.pairs], bool)
        if not allowed.any():
            return None
        return Question(*plan.pairs[model.values(plan, allowed).argmax()], model.gain(plan))

    def _lacking(self, contents: Contents, configuration: int) -> int:
        held = contents.groups[self._instance].get(configuration, [])
        if self._driver.calls.scenario.target.deterministic:
            return not held
        return max(0, len(self._entries) - len(fresh_runs(contents, held)))

    def _make(
        self, numbers: list[int], entries: list[Entry], purpose: Purpose, activity: str
    ) -> Work[None]:
        self._asked |= {(number, *entry) for number in numbers for entry in entries}
        yield from run_missing(self._driver, numbers, entries, purpose, activity)

    def _learn(self) -> tuple[Contents, BeliefModel]:
        """Return the archive as far as this knows it, and the belief; and fit the specialists."""
        contents = self._driver.archive.contents
        later = (r for r in contents.runs[self._start :] if _key(r) in self._asked)
        contents = replace(contents, runs=(*contents.runs[: self._start], *sorted(later, key=_key)))
        model = front_metric_of(contents).model
        assert isinstance(model, BeliefModel)
        runs = sorted(self._runnable(contents), key=_key)[-_MOST_LEARNT:]
        instances = np.array([run.instance for run in runs])
        regrets = np.empty((len(runs), len(model.belief)))
        for instance in set(instances.tolist()):
            fronts = [run.outcome.feasible_front for run in runs if run.instance == instance]
            regrets[instances == instance] = model.regrets(instance, fronts)
        configurations = [contents.values_of(run.configuration) for run in runs]
        essential = [
            contents.values_of(c) for c in (*contents.elites, *sorted({a[0] for a in self._asked}))
        ]
        self._specialists.learn(configurations, instances, regrets, model.belief, essential)
        return contents, model

    def _runnable(self, contents: Contents) -> list[Run]:
        judging = (Purpose.VALIDATION, Purpose.TEST, Purpose.IMPORTED, Purpose.USE)
        return [run for run in contents.runs if run.purpose not in judging]


def _key(run: Run) -> tuple[int, int, int]:
    return run.configuration, run.instance, run.seed
