"""A configurator's results so far, and what they have cost."""

from collections.abc import Sequence
from math import ceil, inf, isfinite
from statistics import fmean

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats, Integers
from frontrace.configurators.protocol import Entry, Problem, RaceBegan, RaceEnded, Request
from frontrace.configurators.stepwise import Steps
from frontrace.metrics import RunCosts, adjusted_means, has_result
from frontrace.runs import Outcome, time_taken
from frontrace.spaces import Values


def round_up(time: float, digits: int) -> float:
    return float(ceil(round(time * 10**digits, 6)) / 10**digits)


class Scoreboard:
    """Outcomes by configuration and entry, history included.

    Attributes
    ----------
    runs, time
        Spent so far.
    bound
        The longest time limit that a run is given, if runs have one.
    """

    def __init__(self, problem: Problem) -> None:
        self.settings = problem.settings
        self.outcomes: dict[Values, dict[Entry, Outcome]] = {}
        self.runs, self.time, self.rescorings = 0, 0.0, 0
        self.bound = self.settings.bound
        self._pricing = RunCosts(problem.metric, problem.settings, guiding=True)
        self._costs: dict[tuple[Values, Entry], float] = {}
        self._limits: dict[tuple[Values, Entry], float] = {}
        self._longest = 0.0
        for request, outcome in problem.history:
            self.record(request, outcome)

    def record(self, request: Request, outcome: Outcome) -> None:
        results = self.outcomes.setdefault(request.values, {})
        if request.alive:  # The evaluator's cost replaces the stored one, and its time any other.
            run = results[request.entry]
            self.time -= time_taken(run, self.settings.min_time)
            time = run.time if outcome.time is None else outcome.time
            outcome = structs.replace(outcome, time=time, seconds=run.seconds)
            self._costs.pop((request.values, request.entry), None)
        else:
            self.runs += 1
        time = time_taken(outcome, self.settings.min_time)
        self.time += time
        self._longest = max(self._longest, time)
        if outcome.stopped:  # It is paid for, but no race may use it.
            return
        if request.bound and self.bound and request.bound < self.bound and time >= request.bound:
            self._limits[request.values, request.entry] = request.bound
        results[request.entry] = outcome
        self._pricing.observe(request.entry.instance, outcome)

    def rescore(self) -> None:
        """Let the metric move its boxes. Call this only between races."""
        if self._pricing.refresh():
            self.rescorings += 1
            self._costs = {}

    @property
    def constrained(self) -> bool:
        return self._pricing.constrained

    def has(self, values: Values, entry: Entry) -> bool:
        return entry in self.outcomes.get(values, ())

    def cost(self, values: Values, entry: Entry) -> float:
        """Return the cost of a stored run; infinity if it failed, until it is `priced`."""
        if (cost := self._costs.get((values, entry))) is None:
            outcome = self.outcomes[values][entry]
            limit = self._limits.get((values, entry))
            cost = (
                self._pricing.cost(entry.instance, outcome, limit) if has_result(outcome) else inf
            )
            if not outcome.infeasible:
                self._costs[values, entry] = cost
        return cost

    def priced(self, costs: Floats) -> Floats:
        """Return costs in which failures have their penalty, which rises as worse runs come in."""
        failed = np.isinf(costs)
        return np.where(failed, self._pricing.failure, costs) if failed.any() else costs

    def least_cost(self, values: Values, entry: Entry) -> tuple[float, bool]:
        """Return the cost and False, or for a run that capping stopped, its limit and True."""
        limit = self._limits.get((values, entry)) if self.settings.capping else None
        return limit or self.cost(values, entry), limit is not None

    def costs(self, members: Sequence[Values], entries: Sequence[Entry]) -> Floats:
        """Return stored costs, shape (entries, members)."""
        table = [[self.cost(values, entry) for values in members] for entry in entries]
        return np.array(table, float).reshape(len(entries), len(members))

    def all_costs(self, members: Sequence[Values]) -> tuple[Integers, Integers, Floats]:
        """Return each stored run's member and entry, both counted from 0, and its cost."""
        numbers: dict[Entry, int] = {}
        runs = [
            (member, numbers.setdefault(entry, len(numbers)), self.cost(values, entry))
            for member, values in enumerate(members)
            for entry in self.outcomes[values]
        ]
        owners, groups, costs = (np.array(column) for column in zip(*runs, strict=True))
        return owners, groups, costs

    def mean_cost(self, values: Values) -> float | None:
        """Return the mean over its runs, unless none has succeeded."""
        costs = [self.cost(values, entry) for entry in self.outcomes.get(values, ())]
        if not any(map(isfinite, costs)):
            return None
        return fmean(cost if cost < inf else self._pricing.failure for cost in costs)

    def time_of(self, values: Values, entry: Entry) -> float:
        return time_taken(self.outcomes[values][entry], self.settings.min_time)

    def ranking(self) -> list[Values]:
        """Order all that ever succeeded by their stored runs, doubting those with few."""
        members = [values for values in self.outcomes if self.mean_cost(values) is not None]
        if not members:
            return []
        member, group, cost = self.all_costs(members)
        cost = self.priced(cost)
        means = adjusted_means(member, group, cost)
        residuals = cost - means[member]
        residuals -= (np.bincount(group, residuals) / np.bincount(group))[group]
        doubt = np.abs(residuals).mean() * 1.25 / np.sqrt(np.bincount(member))
        return [members[k] for k in np.argsort(means + doubt, kind="stable")]

    def runs_left(self, pace: float | None = None) -> int:
        """Return the runs that remain; for a time budget, at `pace` or else the mean time."""
        if self.settings.time_budget is None:
            return max(0, (self.settings.budget or 0) - self.runs)
        budget = self.settings.time_budget
        mean = self.time / self.runs if self.runs else min(self.bound or budget, budget)
        return max(0, round((budget - self.time) / (pace or mean)))

    def affordable(self) -> int:
        """Return how many runs can start together without risking the budget.

        A run is assumed to take its bound at most, or without one, twice the longest so far.
        A bound far beyond the runs' times must not end the tuning, so those may go on one by one.
        """
        if self.settings.time_budget is None or not self.runs:
            return max(self.runs_left(), not self.runs)
        left, likely = self.time_left(), 2 * self._longest
        return max(int(left / (self.bound or likely)), left >= likely)

    def affordably(self, request: Request) -> Request:
        """Return a request whose limit does not reach past the end of a time budget."""
        if self.settings.time_budget is None or request.bound is None:
            return request
        return request._replace(bound=min(request.bound, self.time_left() or request.bound))

    def time_left(self) -> float:
        left = (self.settings.time_budget or 0) - self.time
        return -round_up(-left, self.settings.bound_digits) if self.bound else left

    def run(self, requests: Sequence[Request]) -> Steps[bool]:
        """Make the runs, and return whether the budget allowed all of them."""
        waiting = list(requests)
        while waiting:
            count = self.affordable()
            if not count or (self.settings.time_budget is None and count < len(waiting)):
                return False
            yield list(map(self.affordably, waiting[:count]))
            del waiting[:count]
        return True

    def declare(self, elites: Sequence[Values]) -> Steps[None]:
        """Announce elites that were chosen from the stored runs alone."""
        yield RaceBegan(tuple(elites), "Ranked by their stored runs: no budget was left to race.")
        yield self.result(elites)

    def result(self, elites: Sequence[Values]) -> RaceEnded:
        return RaceEnded(tuple(elites), self.mean_cost(elites[0]) if elites else None, self.runs)

    def leftover(self) -> str:
        """Say why the rest of the budget goes unused."""
        if self.settings.time_budget is not None:
            if (left := self.settings.time_budget - self.time) <= 0:
                return "The time budget is spent."
            return f"The time budget is spent: {left:.3g} s are too few for another race."
        if left := self.runs_left():
            runs = "1 run" if left == 1 else f"{left} runs"
            return f"The budget is spent, but for {runs}: too few for another race."
        return "The budget is spent."
