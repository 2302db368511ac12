"""The one definition of what a run costs, with the penalties for runs that give nothing usable."""

from math import atan, inf, isfinite, log, pi

from frontrace.metrics.metric import Metric, ReportedCost
from frontrace.runs import LARGEST_COORDINATE, Outcome, Status
from frontrace.scenarios import TuningSettings

_BEYOND = 9
# The most that a violation adds to the cost of finding nothing, as a share of that.
_GUIDANCE = 1e-3


class _Range:
    """The costs of some runs, which are worked out only when a penalty needs them."""

    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self.runs: list[tuple[int, Outcome]] = []
        self.forget()

    def forget(self) -> None:
        self._priced, self._least, self._most = 0, inf, -inf

    def worst(self) -> float:
        for run in self.runs[self._priced :]:
            cost = self._metric.cost(*run)
            self._least, self._most = min(self._least, cost), max(self._most, cost)
        self._priced = len(self.runs)
        return self._most

    def beyond(self) -> float:
        worst = self.worst()
        return worst + _BEYOND * (max(worst - self._least, abs(worst)) or 1) if self.runs else 0.0


class RunCosts:
    """Gives every run a finite cost. A tuning minimises its mean, and results report that mean.

    Parameters
    ----------
    guiding
        Whether the costs steer a tuning. A run with nothing feasible then costs a little more the
        larger its violation, and a failure more still.

    Attributes
    ----------
    constrained
        Whether some run has found nothing feasible. Such a run's cost rises as worse feasible
        runs come in, so it must not be cached.
    """

    def __init__(self, metric: Metric, settings: TuningSettings, *, guiding: bool = False) -> None:
        self.metric, self._settings, self._guiding = metric, settings, guiding
        plain = isinstance(metric, ReportedCost) and not metric.maximise
        timed = plain and (settings.capping is not None or settings.bound_penalty != 1)
        self._bound = settings.bound if timed else None
        self._feasible, self._infeasible = _Range(metric), _Range(metric)
        self.constrained = False

    def observe(self, instance: int, outcome: Outcome) -> None:
        self.metric.observe(instance, outcome)
        self.note(instance, outcome)

    def note(self, instance: int, outcome: Outcome) -> None:
        """Take note of a run that the metric has already observed."""
        if outcome.infeasible:
            self.constrained = True
            if outcome.cost is not None and abs(outcome.cost) < LARGEST_COORDINATE:
                self._infeasible.runs.append((instance, Outcome(cost=outcome.cost)))
        elif has_result(outcome):
            self._feasible.runs.append((instance, outcome))

    def refresh(self) -> bool:
        """Rescale to everything observed, and return whether any cost may have changed."""
        if moved := self.metric.refresh():
            self.forget()
        return moved

    def forget(self) -> None:
        """Take note that the metric has been rescaled."""
        self._feasible.forget()

    def cost(self, instance: int, outcome: Outcome, limit: float | None = None) -> float:
        """Return the cost of a run that was given a time limit of `limit`. Lower is better."""
        if not has_result(outcome):
            return self.failure
        if outcome.infeasible:
            # Violations come in any unit, so they are compared on a logarithmic scale.
            return self._nothing_feasible(0.5 + atan(log(outcome.least_violation) / 10) / pi)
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
        return self._nothing_feasible(2) if self.constrained else self._penalty()

    def _penalty(self) -> float:
        metric, given = self.metric, self._settings.failure_cost
        if given is not None and isinstance(metric, ReportedCost):
            return metric.cost(0, Outcome(cost=given))
        if self._bound is not None:
            return self._bound * self._settings.bound_penalty
        if isfinite(metric.empty):
            return metric.empty
        return (self._feasible if self._feasible.runs else self._infeasible).beyond()

    def _nothing_feasible(self, shortfall: float) -> float:
        cost, size = self._penalty(), 1.0
        if not isfinite(self.metric.empty):  # A penalty that the user gave may be too low.
            cost = max(cost, self._feasible.worst())
            size = abs(cost) or 1.0
        return cost + self._guiding * _GUIDANCE * size * shortfall


def timed_out(outcome: Outcome, settings: TuningSettings) -> bool:
    """Whether a run was killed, or reached the cut-off."""
    if outcome.cost is None or settings.bound is None:
        return outcome.status is Status.TIMEOUT
    is_time = settings.capping or (outcome.time is None and settings.bound_penalty != 1)
    time = outcome.cost if is_time else outcome.time
    return time is not None and time >= settings.bound


def has_result(outcome: Outcome) -> bool:
    """Whether a run can be scored, if only as infeasible: not if stopped or unevaluated."""
    ended = outcome.status is Status.OK
    return ended and (outcome.row_count > 0 or outcome.violations is not None)
