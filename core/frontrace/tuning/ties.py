"""Where all configurations score the same there is no winner."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from math import isclose

from frontrace.configurators import (
    Configurator,
    Ended,
    Entry,
    Problem,
    RaceEnded,
    RaceEvent,
    Request,
)
from frontrace.metrics import has_result
from frontrace.results import costs_of, criteria_of
from frontrace.running import masking_line, out_of_bounds
from frontrace.runs import Outcome, time_taken
from frontrace.spaces import Values
from frontrace.storage import NO_WINNER, Contents

# A tie may be a plateau with a few good configurations still to be found. So a stage stops early
# only once it has tried this many: before half its budget is spent, and after.
_ENOUGH, _ENOUGH_IF_MISREAD = (1000, 150), (200, 30)
# A race of equals drops none, so it tries few. After half the budget, this many runs will do.
_ENOUGH_RUNS = 300
_EXAMPLES = 50


class TieWatch:
    """A `Configurator` that passes on what another says, but no elites while all runs tie.

    Runs are compared on the same instance and seed. After the first difference it does no work.
    """

    def __init__(self, inner: Configurator, problem: Problem, contents: Contents) -> None:
        self._inner, self._problem, self._contents = inner, problem, contents
        stage = contents.stages[-1]
        self._horizon = contents.metric(stage.scoring).horizon
        scale = contents, stage.scoring, stage.first_run
        self._criteria = criteria_of(*scale) if problem.criteria else None
        self._costs = costs_of(*scale)
        self._firsts: dict[Entry, tuple[Values, Outcome]] = {}
        self._compared: set[Values] = set()
        self._examples: deque[tuple[int, Outcome]] = deque(maxlen=_EXAMPLES)
        self._differ = self._failures = self._ended = self._feasible = False
        self._held: list[Request | RaceEvent] = []
        self._waiting, self._runs, self._spent = 0, 0, 0.0
        for request, outcome in problem.history:
            self._note(request, outcome)
        self._before, self._runs = (len(self._compared), self._spent), 0

    def ask(self) -> Sequence[Request | RaceEvent]:
        if self._ended:
            return []
        said, self._held = [*self._held, *map(self._checked, self._inner.ask())], []
        if self._differ:
            return said
        if not any(isinstance(each, Ended) for each in said) and self._has_seen_enough():
            if self._waiting:  # A run under way may yet differ.
                self._held = said
                return []
            self._ended = True
            return [Ended(f"{self._explanation()} If few are any good, resume with more budget.")]
        self._waiting += sum(isinstance(each, Request) for each in said)
        return said

    def tell(self, request: Request, outcome: Outcome) -> None:
        self._inner.tell(request, outcome)
        self._waiting -= 1
        self._note(request, outcome)

    def _checked(self, said: Request | RaceEvent) -> Request | RaceEvent:
        if isinstance(said, RaceEnded) and self._is_tied():
            return replace(said, elites=(), cost=None)
        return Ended(self._explanation()) if isinstance(said, Ended) and self._is_tied() else said

    def _note(self, request: Request, outcome: Outcome) -> None:
        if self._differ:
            return
        settings, instance = self._problem.settings, request.entry.instance
        if not request.alive:
            self._runs += 1
            self._spent += time_taken(outcome, settings.min_time) if settings.time_budget else 1
        self._failures |= outcome.failed
        if not has_result(outcome):
            return
        (self._criteria or self._costs).observe(instance, outcome)
        self._feasible |= outcome.feasible
        self._examples.append((instance, outcome))
        values, first = self._firsts.setdefault(request.entry, (request.values, outcome))
        if values != request.values:
            self._compared |= {values, request.values}
            if first.infeasible or outcome.infeasible:
                self._differ = first.least_violation != outcome.least_violation
                return
            (self._criteria or self._costs).refresh()
            rounding = 1e-13 if outcome.cost is None else 0
            pairs = zip(self._scores(instance, first), self._scores(instance, outcome), strict=True)
            self._differ = not all(isclose(a, b, rel_tol=rounding) for a, b in pairs)

    def _scores(self, instance: int, outcome: Outcome) -> list[float]:
        if self._criteria:
            return self._criteria.values(instance, outcome)
        return [self._costs.cost(instance, outcome)]

    def _is_tied(self) -> bool:
        """Not failing is a merit, unless the scores of the other runs are known to say nothing."""
        if self._differ or not self._compared:
            return False
        return not self._failures or not self._feasible or bool(self._misreading())

    def _has_seen_enough(self) -> bool:
        settings, (compared, spent) = self._problem.settings, self._before
        tried, total = len(self._compared) - compared, settings.time_budget or settings.budget or 0
        if not self._feasible:  # The feasible region may be small, and is worth the whole budget.
            return False
        halfway = self._spent >= (spent + total) / 2
        if tried < _ENOUGH_IF_MISREAD[halfway]:
            return False
        enough = tried >= _ENOUGH[halfway] or (halfway and self._runs >= _ENOUGH_RUNS)
        return (enough and not self._failures) or bool(self._misreading())

    def _misreading(self) -> str:
        objectives, last = self._contents.header.objectives, self._examples[-1][0]
        outcomes = [outcome for _, outcome in self._examples]
        alike = [outcome for instance, outcome in self._examples if instance == last]
        return out_of_bounds(outcomes, objectives, self._horizon) or masking_line(alike, objectives)

    def _explanation(self) -> str:
        headline = f"{NO_WINNER}: all {len(self._compared)} configurations tried score the same."
        return f"{headline} {self._misreading() or self._other_cause()}"

    def _other_cause(self) -> str:
        if not self._feasible:
            return (
                "No run found anything feasible, or came nearer than another. Give each run more "
                "effort, or have it report its least infeasible point and that point's violation."
            )
        costs = [outcome.cost for _, outcome in self._examples if outcome.cost is not None]
        settings, check = self._problem.settings, "Check that the target uses its parameters"
        if not costs:
            return f"{check}, and that the metric's bounds and target suit its values."
        timed = settings.capping or settings.bound_penalty != 1
        if timed and settings.bound and min(costs) >= settings.bound:
            return f"Every run reaches the time limit, {settings.bound:g}. Raise it."
        return f"{check}, and that the number read, such as {costs[-1]:.12g}, is its cost."
