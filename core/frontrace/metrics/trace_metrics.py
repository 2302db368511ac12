"""The metrics that score a run by its progress over time."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import MARGIN
from frontrace.metric_settings import MetricSettings
from frontrace.metrics.anytime import Trajectory, anytime_hypervolume, expected_running_time
from frontrace.metrics.scales import Extent, Scale
from frontrace.objectives import ByInstance, Objective
from frontrace.runs import Outcome

# What a run that misses the target costs, in horizons: its own, and about as much for a restart.
MISS_PENALTY = 2.0

Runs = Sequence[tuple[Trajectory, Scale]]


class TraceMetric:
    """A `Metric` of curves, each on the scale of its instance. A subclass gives `score`.

    Attributes
    ----------
    title, brief
        Its name in full, and where room is short.
    options
        The settings that it uses.
    """

    title: ClassVar[str]
    brief: ClassVar[str]
    options: ClassVar[tuple[str, ...]]
    empty: ClassVar[float] = 0.0

    def __init__(
        self, objectives: Sequence[Objective], settings: MetricSettings, fixed: ByInstance = None
    ) -> None:
        self.settings = settings
        self._extents: dict[int, Extent] = defaultdict(lambda: Extent(objectives, settings))
        self._extents.update({k: Extent(own, settings) for k, own in (fixed or {}).items()})
        self._scales: dict[int, Scale] = {}
        self._changed: set[int] = set()
        self._lines: dict[Outcome, Floats] = {}

    def observe(self, instance: int, outcome: Outcome) -> None:
        self._lines[outcome] = self._extents[instance].add(outcome.feasible_trace)
        self._changed.add(instance)

    def refresh(self) -> bool:
        old = {k: self._scales.pop(k) for k in self._changed if k in self._scales}
        self._changed = set()
        return old != {instance: self.scale(instance) for instance in old}

    def scale(self, instance: int) -> Scale:
        """Return the instance's scale, which stays as it is until the next `refresh`."""
        if instance not in self._scales:
            self._scales[instance] = self._extents[instance].scale(targets="target" in self.options)
        return self._scales[instance]

    def curve(self, instance: int, outcome: Outcome) -> Trajectory:
        lines = self._lines.get(outcome)
        if lines is None:
            lines = self._extents[instance].lines(outcome.feasible_trace)
        return self.scale(instance).curve(lines)

    def cost(self, instance: int, outcome: Outcome) -> float:
        return -self.score(self.curve(instance, outcome), self.scale(instance))

    def score(self, curve: Trajectory, scale: Scale) -> float:
        """Return how good one run is. More is better, and 1 is a large difference."""
        raise NotImplementedError

    def value(self, curve: Trajectory, scale: Scale) -> float:
        """Return one run's figure, as a report shows it."""
        return self.score(curve, scale)

    def summary(self, runs: Runs) -> float:
        """Return the figure of some runs together. A failed run is one that reached nothing."""
        return fmean(self.value(*run) for run in runs)


class AnytimeHypervolume(TraceMetric):
    title, brief = "anytime hypervolume", "anytime HV"
    options = ("horizon", "weighting", "log_time")

    def score(self, curve: Trajectory, scale: Scale) -> float:
        times = np.minimum(scale.elapsed(curve.times, self.settings.log_time), MARGIN)
        return anytime_hypervolume(times, scale.costs(curve.values), self.settings.weighting)


class FinalQuality(TraceMetric):
    """The cost is the scaled gap to the best at the horizon. Reports give the quality itself."""

    title, brief = "final quality", "final quality"
    options = ("horizon",)
    empty = MARGIN

    def score(self, curve: Trajectory, scale: Scale) -> float:
        return -float(scale.costs(curve.values[-1:])[0]) if len(curve.values) else -self.empty

    def value(self, curve: Trajectory, scale: Scale) -> float:
        return float(curve.at([np.inf])[0])

    def summary(self, runs: Runs) -> float:
        """Return the mean, in which a run that found nothing has the worst value of interest."""
        return fmean(
            self.value(curve, scale) if len(curve.values) else scale.box.ref[0] * scale.single
            for curve, scale in runs
        )


class ExpectedRunningTime(TraceMetric):
    """ERT is a ratio over many runs, but a race compares single ones.

    So a run costs its hitting time, as a fraction of the horizon. One that misses costs
    `MISS_PENALTY`, plus up to 1 for how far it fell short: it loses to every success, and a race
    without any still moves towards the target.
    """

    title, brief = "expected running time", "ERT"
    options = ("horizon", "target")
    empty = MISS_PENALTY + 1

    def score(self, curve: Trajectory, scale: Scale) -> float:
        if (hit := self.value(curve, scale) / scale.horizon) < np.inf:
            return -hit if hit <= 1 else 1 / hit - MISS_PENALTY  # An open horizon lags in a race.
        if not len(curve.values):
            return -self.empty
        gap = abs(float(curve.values[-1]) - scale.target)
        return -MISS_PENALTY - gap / (gap + (abs(scale.floor - scale.target) or 1))

    def value(self, curve: Trajectory, scale: Scale) -> float:
        """Return the hitting time, or ∞."""
        return float(curve.hits([scale.target])[0])

    def summary(self, runs: Runs) -> float:
        hits = np.array([self.value(*run) for run in runs])
        horizons = np.array([scale.horizon for _, scale in runs])
        return float(expected_running_time(hits, horizons))


class AreaUnderEcdf(TraceMetric):
    """The fraction of (target, budget) pairs that a run meets (Ye, Doerr, Wang and Bäck 2022)."""

    title, brief = "area under the ECDF", "AUC"
    options = ("horizon", "target", "floor", "log_time")

    def score(self, curve: Trajectory, scale: Scale) -> float:
        too_short = curve.hits(scale.targets) - scale.counts  # A count's budgets are 1, 2, …
        return 1 - float(np.minimum(scale.elapsed(too_short, self.settings.log_time), 1).mean())


TRACE_METRICS: dict[str, type[TraceMetric]] = {
    "anytime": AnytimeHypervolume,
    "final": FinalQuality,
    "ert": ExpectedRunningTime,
    "auc": AreaUnderEcdf,
}
