"""The one definition of what a run costs, with the penalties for time-outs and failures."""

from math import inf, isfinite

from frontrace.metrics.metric import Metric, ReportedCost
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import TuningSettings

_BEYOND = 9


class RunCosts:
    """Gives every run a finite cost. A tuning minimises its mean, and results report that mean."""

    def __init__(self, metric: Metric, settings: TuningSettings) -> None:
        self.metric, self._settings = metric, settings
        plain = isinstance(metric, ReportedCost) and not metric.maximise
        timed = plain and (settings.capping is not None or settings.bound_penalty != 1)
        self._bound = settings.bound if timed else None
        self._successes: list[tuple[int, Outcome]] = []
        self._priced = 0
        self._least, self._most = inf, -inf

    def observe(self, instance: int, outcome: Outcome) -> None:
        self.metric.observe(instance, outcome)
        self.note(instance, outcome)

    def note(self, instance: int, outcome: Outcome) -> None:
        """Take note of a run that the metric has already observed."""
        if has_result(outcome):
            self._successes.append((instance, outcome))

    def refresh(self) -> bool:
        """Rescale to everything observed, and return whether any cost may have changed."""
        if moved := self.metric.refresh():
            self._priced, self._least, self._most = 0, inf, -inf
        return moved

    def cost(self, instance: int, outcome: Outcome, limit: float | None = None) -> float:
        """Return the cost of a run that was given a time limit of `limit`. Lower is better."""
        if not has_result(outcome):
            return self.failure
        cost, settings = self.metric.cost(instance, outcome), self._settings
        if self._bound is None:
            return cost
        if cost >= self._bound and timed_out(outcome, settings):
            return cost if settings.bound_penalty == 1 else self._bound * settings.bound_penalty
        if limit is not None and limit <= cost < self._bound and settings.bound_as_timeout:
            return self._bound
        return cost

    @property
    def failure(self) -> float:
        """What a failed run costs.

        That is the scenario's `failure_cost`; or a time-out's cost, where costs are times; or that
        of an empty front or trace. Otherwise it is ten times the worst success, as in PAR10; for
        any sign, it lies beyond the worst by nine times its size or the range of all.
        """
        metric, given = self.metric, self._settings.failure_cost
        if given is not None and isinstance(metric, ReportedCost):
            return metric.cost(0, Outcome(cost=given))
        if self._bound is not None:
            return self._bound * self._settings.bound_penalty
        if isfinite(metric.empty):
            return metric.empty
        for run in self._successes[self._priced :]:
            cost = metric.cost(*run)
            self._least, self._most = min(self._least, cost), max(self._most, cost)
        self._priced = len(self._successes)
        if not self._priced:
            return 0.0
        return self._most + _BEYOND * (max(self._most - self._least, abs(self._most)) or 1.0)


def timed_out(outcome: Outcome, settings: TuningSettings) -> bool:
    """Whether a run was killed, or reached the cut-off."""
    if outcome.cost is None or settings.bound is None:
        return outcome.status is Status.TIMEOUT
    is_time = settings.capping or (outcome.time is None and settings.bound_penalty != 1)
    time = outcome.cost if is_time else outcome.time
    return time is not None and time >= settings.bound


def has_result(outcome: Outcome) -> bool:
    """Whether a run gave anything to score. One that awaits irace's evaluator has not."""
    return not outcome.failed and (
        outcome.cost is not None or len(outcome.front) > 0 or len(outcome.trace) > 0
    )
