"""Scoring an archive's runs by its choices. Nothing here runs a target."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.metric_settings import MetricSettings
from frontrace.metrics.catalogue import METRICS
from frontrace.metrics.criteria import Criteria, WeightedSum
from frontrace.metrics.effects import scaled_means
from frontrace.metrics.front_metric import FrontMetric, Stated, box_of
from frontrace.metrics.metric import Metric
from frontrace.metrics.run_costs import RunCosts, has_result
from frontrace.preferences.preference import Preference
from frontrace.preferences.scoring import Choice, Scoring
from frontrace.results.comparing import difference_of
from frontrace.scenarios.scenario import TuningSettings
from frontrace.storage.contents import Contents
from frontrace.storage.records import Purpose, Run

M = TypeVar("M", bound=Metric)

_FEW_RUNS = 5


def preference_of(contents: Contents, choice: Choice, published: bool = False) -> Preference:
    return difference_of(contents, choice.left_runs, choice.right_runs).prefer(
        choice.side, choice.box.ideal, choice.box.ref, area=choice.area, published=published
    )


def metric_of(
    contents: Contents, scoring: Scoring | None = None, runs: int | None = None
) -> Metric:
    """Return the archive's metric, scaled by its first `runs` runs (default: all)."""
    if (scoring or contents.scoring).steers:
        return front_metric_of(contents, scoring, runs)
    return _observing(_plain_metric(contents, scoring), contents.runs[:runs])


def costs_of(
    contents: Contents, scoring: Scoring | None = None, runs: int | None = None
) -> RunCosts:
    """Return what runs cost, penalties included, scaled by the first `runs` runs (default: all)."""
    settings = contents.scenario.tuning if contents.scenario else TuningSettings()
    costs = RunCosts(metric_of(contents, scoring, runs), settings)
    for run in contents.runs[:runs]:
        costs.note(run.instance, run.outcome)
    return costs


def criteria_of(
    contents: Contents,
    scoring: Scoring | None = None,
    runs: int | None = None,
    names: Sequence[str] = (),
) -> Criteria:
    """Return the named indicators, or else the archive's, scaled by its first `runs` runs.

    Among the archive's, the score takes the hypervolume's place once it is more than that.
    """
    settings, steers = contents.metric(scoring), (scoring or contents.scoring).steers
    if not names:
        names = settings.indicators or ("score",)
        if "score" not in names and (steers or settings.name != "hypervolume"):
            names = ["score" if name == "hypervolume" else name for name in names]
            names += ["score"] * (steers and "score" not in names)
    score = _named_metric(contents, settings)
    if steers:
        score = front_metric_of(contents, scoring, runs, score)
    criteria = Criteria(names, score, contents.header.objectives)
    for run in contents.runs[:runs]:
        criteria.observe(run.instance, run.outcome)
    return criteria


def _named_metric(contents: Contents, settings: MetricSettings) -> Metric:
    return METRICS[settings.name or ""](contents.header.objectives, settings)


def _plain_metric(contents: Contents, scoring: Scoring | None) -> Metric:
    """Return the one number to minimise, before any choices."""
    settings, objectives = contents.metric(scoring), contents.header.objectives
    metric, names = _named_metric(contents, settings), settings.indicators
    own = {"score", "cost", "hypervolume"} - {objective.name for objective in objectives}
    if not settings.weights and (not names or names[0] in own):
        return metric
    weights = settings.weights or (1.0,)
    return WeightedSum(Criteria(names[: len(weights)], metric, objectives), weights)


def _observing(metric: M, runs: Sequence[Run]) -> M:
    for run in runs:
        metric.observe(run.instance, run.outcome)
    return metric


def front_metric_of(
    contents: Contents,
    scoring: Scoring | None = None,
    runs: int | None = None,
    plain: Metric | None = None,
) -> FrontMetric:
    scoring = (scoring or contents.scoring).in_force()
    runs = len(contents.runs) if runs is None else runs
    stated = [
        Stated(
            preference_of(contents, choice, scoring.published),
            choice.instance,
            {
                instance: box_of(contents.axes, left + right)
                for instance, group in contents.groups.items()
                if (left := _fronts(contents, group.get(choice.left, []), runs))
                and (right := _fronts(contents, group.get(choice.right, []), runs))
            },
        )
        for choice in scoring.choices
    ]
    strength = None if scoring.published else scoring.strength
    plain = plain or _plain_metric(contents, scoring)
    base = None if isinstance(plain, FrontMetric) else plain
    metric = FrontMetric(
        contents.axes, contents.over_time, stated, strength, base, scoring.statement
    )
    early, late = contents.runs[:runs], contents.runs[runs:]
    # A preference on a test instance needs that instance's box, whenever its runs were made.
    unseen = {
        home
        for home in {entry.instance for entry in scoring.entries}
        if not any(run.instance == home and not run.outcome.failed for run in early)
    }
    return _observing(_observing(metric, early), [run for run in late if run.instance in unseen])


def _fronts(contents: Contents, numbers: list[int], runs: int) -> list[Floats]:
    return [points for n in numbers if n < runs and len(points := contents.points(n))]


@dataclass(frozen=True, slots=True)
class Standings:
    """Each configuration's mean over its runs, corrected for instance difficulty.

    Arrays are indexed by configuration, with NaN for one without runs.

    Attributes
    ----------
    quality
        The metric's cost, negated: for fronts, the hypervolume as a fraction of the box.
    published
        The scores by the published formula, if that is in force. It has no strength.
    """

    quality: Floats
    share: Floats
    runs: Integers
    failed: Integers
    published: Floats | None = None

    @classmethod
    def unscored(cls, contents: Contents) -> "Standings":
        """Return the run counts alone, which takes no time."""
        runs = np.zeros(len(contents.configurations), np.int64)
        runs[list(contents.by_configuration)] = list(map(len, contents.by_configuration.values()))
        return cls(np.full(len(runs), np.nan), np.zeros(len(runs)), runs, np.zeros_like(runs))

    def scores(self, strength: float) -> Floats:
        """Return the scores at a strength. More is better."""
        return self.quality + strength * self.share if self.published is None else self.published

    def order(self, strength: float) -> list[int]:
        """Return the configurations that have runs, best first.

        Those with few runs may be lucky, so they follow the rest.
        """
        order = np.lexsort(
            (-self.scores(strength), self.runs < _FEW_RUNS, self.failed >= self.runs)
        )
        return [*order[self.runs[order] > 0].tolist()]


def standings(contents: Contents, scoring: Scoring | None = None) -> Standings:
    """Rescore every stored run."""
    costs = costs_of(contents, scoring)
    metric, size = costs.metric, len(contents.configurations)
    published = (scoring or contents.scoring).in_force().published
    runs, failed, rows = np.zeros(size, np.int64), np.zeros(size, np.int64), array("d")
    for run in contents.runs:
        outcome, instance = run.outcome, run.instance
        runs[run.configuration] += run.purpose is not Purpose.EVALUATOR
        if outcome.failed:
            failed[run.configuration] += 1
            rows.extend((run.configuration, instance, -costs.failure, 0.0, 0.0))
        elif isinstance(metric, FrontMetric):
            share = metric.share(instance, metric.points(outcome))
            score = -metric.cost(instance, outcome) if published else 0.0
            rows.extend(
                (run.configuration, instance, metric.quality(instance, outcome), share, score)
            )
        elif has_result(outcome):
            cost = costs.cost(instance, outcome, run.bound)
            rows.extend((run.configuration, instance, -cost, 0.0, 0.0))
    means = np.full((3, size), np.nan)
    if rows:
        columns = np.reshape(rows, (-1, 5)).T
        configurations, instances = columns[:2].astype(np.int64)
        for row, column in zip(means, columns[2:], strict=True):
            row[: configurations.max() + 1] = scaled_means(configurations, instances, column)
    return Standings(means[0], means[1], runs, failed, means[2] if published else None)
