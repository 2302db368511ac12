"""Scoring an archive's runs by its choices. Nothing here runs a target."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from frontrace.attainment import Box
from frontrace.metric_settings import MetricSettings
from frontrace.metrics import (
    METRICS,
    Criteria,
    FrontMetric,
    Metric,
    PreferenceMetric,
    RunCosts,
    WeightedSum,
)
from frontrace.preferences import DEFAULT_MODEL, Answer, Choice, Scoring, box_of, find_model
from frontrace.scenarios import TuningSettings
from frontrace.storage import Contents, Run

M = TypeVar("M", bound=Metric)


def model_name(contents: Contents, scoring: Scoring | None = None) -> str:
    """Return the preference model in force.

    The belief is the default for fronts. It replaces the hypervolume, so where another metric is
    in force, the regions add to that instead.
    """
    scoring = scoring or contents.scoring
    name = scoring.model_name or DEFAULT_MODEL
    if name == "belief" and not isinstance(_plain_metric(contents, scoring), FrontMetric):
        return "regions"
    return name


def answers_of(contents: Contents, scoring: Scoring, runs: int | None = None) -> list[Answer]:
    """Return the choices with their fronts. Other instances are known by the first `runs` runs."""

    def pair_box(choice: Choice, instance: int) -> Box | None:
        group = contents.groups.get(instance, {})
        left, right = (
            [p for n in group.get(side, []) if n < held and len(p := contents.points(n))]
            for side in (choice.left, choice.right)
        )
        return box_of(contents.axes_on(instance), left + right) if left and right else None

    held = len(contents.runs) if runs is None else runs
    return [
        Answer(
            choice,
            list(map(contents.points, choice.left_runs)),
            list(map(contents.points, choice.right_runs)),
            partial(pair_box, choice),
            scoring.model_name == "published",
        )
        for choice in scoring.choices
    ]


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
    costs = RunCosts(metric_of(contents, scoring, runs), _settings(contents))
    for run in contents.evidence(runs):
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
    criteria = Criteria(
        names, score, contents.header.objectives, contents.fixed, _settings(contents)
    )
    for run in contents.runs[:runs]:
        criteria.observe(run.instance, run.outcome)
    return criteria


def _settings(contents: Contents) -> TuningSettings:
    return contents.scenario.tuning if contents.scenario else TuningSettings()


def _named_metric(contents: Contents, settings: MetricSettings) -> Metric:
    return METRICS[settings.name or ""](contents.header.objectives, settings, contents.fixed)


def _plain_metric(contents: Contents, scoring: Scoring | None) -> Metric:
    """Return the one number to minimise, before any choices."""
    settings, objectives = contents.metric(scoring), contents.header.objectives
    metric, names = _named_metric(contents, settings), settings.indicators
    own = {"score", "cost", "hypervolume"} - {objective.name for objective in objectives}
    if not settings.weights and (not names or names[0] in own):
        return metric
    weights = settings.weights or (1.0,)
    criteria = Criteria(
        names[: len(weights)], metric, objectives, contents.fixed, _settings(contents)
    )
    return WeightedSum(criteria, weights)


def _observing(metric: M, runs: Sequence[Run]) -> M:
    for run in runs:
        metric.observe(run.instance, run.outcome)
    return metric


def front_metric_of(
    contents: Contents,
    scoring: Scoring | None = None,
    runs: int | None = None,
    plain: Metric | None = None,
) -> PreferenceMetric:
    name = model_name(contents, scoring)
    scoring = (scoring or contents.scoring).in_force()
    runs = len(contents.runs) if runs is None else runs
    plain = plain or _plain_metric(contents, scoring)
    make = partial(find_model(name), answers_of(contents, scoring, runs), scoring)
    base = None if isinstance(plain, FrontMetric) else plain
    metric = PreferenceMetric(contents.axes, contents.over_time, make, base, contents.fixed)
    early, late = contents.runs[:runs], contents.runs[runs:]
    # A preference on a test instance needs that instance's box, whenever its runs were made.
    unseen = {
        home
        for home in {entry.instance for entry in scoring.entries}
        if not any(run.instance == home and not run.outcome.failed for run in early)
    }
    return _observing(_observing(metric, early), [run for run in late if run.instance in unseen])
