"""Several indicators of one run, all minimised, and their weighted sum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.metrics.front_metric import FrontMetric
from frontrace.metrics.metric import Metric, ReportedCost
from frontrace.metrics.run_costs import RunCosts
from frontrace.objectives import ByInstance, Objective
from frontrace.runs import Outcome
from frontrace.scenarios import TuningSettings


def spread(front: Floats) -> float:
    """Return Δ′ of a minimised (n, 2) front: 0 if its gaps are equal, and 1 if it has none.

    Examples
    --------
    >>> spread(np.array([[0.0, 4.0], [0.6, 3.2], [2.4, 0.8]]))  # Gaps of 1 and 3.
    0.5
    """
    points = np.unique(moocore.filter_dominated(front), axis=0)
    if len(points) < 2:
        return 1.0
    gaps = np.hypot(*np.diff(points, axis=0).T)
    return round(float(np.abs(gaps - gaps.mean()).sum() / gaps.sum()), 12)


class Criteria:
    """Turns a run into one value for each indicator, penalties included. Lower is better.

    Parameters
    ----------
    names
        As in `MetricSettings.indicators`.
    score
        The metric behind "score" and "cost".
    settings
        The scenario's, for the penalties of a reported cost.
    """

    def __init__(
        self,
        names: Sequence[str],
        score: Metric,
        objectives: Sequence[Objective] = (),
        fixed: ByInstance = None,
        settings: TuningSettings | None = None,
    ) -> None:
        self.names, self._score, self._objectives = tuple(names), score, objectives
        self._columns = {objective.name: k for k, objective in enumerate(objectives)}
        self._fronts = FrontMetric(objectives, False, fixed)
        plain = isinstance(score, ReportedCost) and len(objectives) < 2
        scored = set(names) - {"time"} if plain else {"score"} - set(self._columns)
        self._costs = [
            RunCosts(score, settings or TuningSettings(), guiding=True)
            if name in scored
            else RunCosts(_Indicator(self, name), TuningSettings(), guiding=True)
            for name in names
        ]

    @property
    def labels(self) -> tuple[str, ...]:
        """The names, showing where a sign was turned: "1-hypervolume", "-profit"."""
        turned = {"hypervolume": "1-", "score": "-"}
        turned |= {objective.name: "-" * objective.maximise for objective in self._objectives}
        return tuple(turned.get(name, "") + name for name in self.names)

    def observe(self, instance: int, outcome: Outcome) -> None:
        self._score.observe(instance, outcome)
        self._fronts.observe(instance, outcome)
        for costs in self._costs:
            costs.note(instance, outcome)

    def refresh(self) -> bool:
        if moved := self._score.refresh() | self._fronts.refresh():
            for costs in self._costs:
                costs.forget()
        return moved

    def values(self, instance: int, outcome: Outcome) -> list[float]:
        return [costs.cost(instance, outcome) for costs in self._costs]

    @property
    def failure(self) -> list[float]:
        """What a failed run counts as. It rises as worse runs come in."""
        return [costs.failure for costs in self._costs]

    def value(self, name: str, instance: int, outcome: Outcome) -> float:
        """Return one indicator of a feasible run."""
        front = outcome.feasible_front
        if name in self._columns and outcome.cost is None:
            points = front if len(front) else outcome.feasible_trace[:, 1:]
            column = points[:, self._columns[name]]
            maximise = self._objectives[self._columns[name]].maximise
            return float(-column.max() if maximise else column.min())
        if name == "hypervolume":
            return 1 - self._fronts.hypervolume(instance, front)
        if name == "spread":
            return spread(self._fronts.box(instance).to_unit(front))
        if name == "time":
            return outcome.seconds if outcome.time is None else outcome.time
        return self._score.cost(instance, outcome)


@dataclass(frozen=True, slots=True)
class _Indicator:
    """One of the criteria as a `Metric`. They observe the runs for it."""

    criteria: Criteria
    name: str

    @property
    def empty(self) -> float:
        return 1.0 if self.name == "hypervolume" else np.inf

    def observe(self, instance: int, outcome: Outcome) -> None:
        pass

    def refresh(self) -> bool:
        return False

    def cost(self, instance: int, outcome: Outcome) -> float:
        return self.criteria.value(self.name, instance, outcome)


@dataclass(frozen=True, slots=True)
class WeightedSum:
    """A `Metric` that adds up indicators."""

    criteria: Criteria
    weights: tuple[float, ...]
    empty: ClassVar[float] = np.inf

    def observe(self, instance: int, outcome: Outcome) -> None:
        self.criteria.observe(instance, outcome)

    def refresh(self) -> bool:
        return self.criteria.refresh()

    def cost(self, instance: int, outcome: Outcome) -> float:
        return float(np.dot(self.weights, self.criteria.values(instance, outcome)))
