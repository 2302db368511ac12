"""The winner against the baseline, on runs that played no part in choosing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from frontrace.archive.archive import StrPath, edit_archive
from frontrace.archive.contents import Contents
from frontrace.archive.records import Purpose, Run
from frontrace.configurators.protocol import Entry
from frontrace.errors import InputError
from frontrace.metrics.catalogue import describe_metric, written
from frontrace.metrics.front_metric import FrontMetric
from frontrace.metrics.metric import Metric
from frontrace.metrics.ranks import failures_last, rank_sum_p, signed_rank_p
from frontrace.metrics.trace_metrics import AnytimeHypervolume, ExpectedRunningTime, TraceMetric
from frontrace.workflows.calls import Calls, scenario_of
from frontrace.workflows.driver import Driver, open_driver
from frontrace.workflows.extra_runs import fresh_entries, run_missing
from frontrace.workflows.progress import Work
from frontrace.workflows.resources import Resources
from frontrace.workflows.scoring import metric_of, scored_runs
from frontrace.workflows.tuning import is_up_to_date

DEFAULT_RUNS = 30
MOST_RUNS = 100_000
_OUTDATED = "The winner was not tuned for your present choices. Resume the tuning to do that."


@dataclass(frozen=True, slots=True)
class Performance:
    """One configuration's validation runs. Means leave out the failures, and are None without data.

    Attributes
    ----------
    cost
        Lower is better. For fronts it is the score, negated.
    hypervolume
        As a fraction of the box; for traces, the anytime hypervolume.
    share
        Of the regions that the decision maker chose.
    samples
        The values behind each mean, by the mean's name.
    value
        The figure of a metric over time, such as the ERT, which is ∞ without a success.
    successes
        For ERT, the runs that reached the target.
    """

    name: str
    runs: int
    failed: int
    cost: float | None
    hypervolume: float | None
    share: float | None
    samples: dict[str, list[float]]
    value: float | None = None
    successes: int | None = None


@dataclass(frozen=True, slots=True)
class Validation:
    """`p_value` is two-sided: Wilcoxon's signed-rank test if `paired`, else his rank-sum test.

    `metric` is the metric in words, and `maximise` whether a larger `value` is better.
    `outdated` says that the choices have changed since the winner was tuned.
    """

    baseline: Performance
    best: Performance
    p_value: float
    paired: bool
    metric: str = ""
    maximise: bool = True
    outdated: bool = False

    def findings(self) -> list[str]:
        """Return what was gained, what it cost and how sure that is, in plain words."""
        old, new = self.baseline, self.best
        if old.name == new.name:
            return [f"Nothing beat the baseline, {old.name}: it is the winner.", *self._failures()]
        found = []
        if old.share is not None and new.share is not None:
            word = _verdict(round(new.share, 3) - round(old.share, 3))
            found.append(
                f"{word}: {new.name} reaches {new.share:.1%} of the regions you chose, "
                f"where {old.name} reached {old.share:.1%}."
            )
        if old.value is not None and new.value is not None:
            found.append(self._over_time(old.value, new.value))
        elif old.hypervolume and new.hypervolume is not None:
            change = new.hypervolume / old.hypervolume - 1
            word = "Cost" if change < 0 else "Gained" if old.share is None else "No cost"
            found.append(
                f"{word}: overall quality (hypervolume) {'fell' if change < 0 else 'rose'} "
                f"by {abs(change):.1%}, from {old.hypervolume:.3f} to {new.hypervolume:.3f}."
            )
        elif old.cost is not None and new.cost is not None:
            word = _verdict(old.cost - new.cost)
            found.append(
                f"{word}: mean cost {new.cost:.6g}, against {old.cost:.6g} for {old.name}."
            )
        sure = "is beyond noise" if self.p_value < 0.05 else "could be noise"
        runs = "1 fresh run " if new.runs == 1 else f"{new.runs} fresh runs "
        runs += "each" if self.paired else f"against {old.runs} stored"
        return [
            *found,
            f"The difference {sure} (p = {self.p_value:.2g}, {runs}).",
            *[_OUTDATED] * self.outdated,
            *self._failures(),
        ]

    def _over_time(self, before: float, after: float) -> str:
        old, new = self.baseline, self.best
        better, remark = (after > before) == self.maximise, ""
        if old.successes is not None:
            remark = (
                f" The target was reached in {new.successes} of {new.runs} runs, "
                f"against {old.successes} of {old.runs}."
            )
        word = "No change" if after == before else "Gained" if better else "Lost"
        return (
            f"{word}: the {self.metric} is {written(after)} for {new.name}, "
            f"against {written(before)} for {old.name}.{remark}"
        )

    def _failures(self) -> list[str]:
        sides = {side.name: side for side in (self.best, self.baseline) if side.failed}
        return [f"{s.name} failed in {s.failed} of {s.runs} runs." for s in sides.values()]


def _verdict(gain: float) -> str:
    return "Gained" if gain > 0 else "Lost" if gain < 0 else "No change"


def validate(path: StrPath, resources: Resources, runs: int | None = None) -> Work[Validation]:
    """Run the winner and the baseline on fresh seeds, and on test instances if there are any.

    By default each runs 30 times, or once on every test instance if there are more.
    """
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot validate with {runs} runs. Give 1 to {MOST_RUNS}.")
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        return (yield from run_validation(driver, runs))


def run_validation(driver: Driver, runs: int | None = None) -> Work[Validation]:
    contents, calls = driver.archive.contents, driver.calls
    if not contents.elites:
        raise InputError.at(contents.path, None, "it has no winner yet. Tune, or resume, first.")
    for initial in calls.scenario.initial[:1]:
        driver.configuration(calls.space.values_of(initial))
    driver.instances(calls.testing)
    contents = driver.archive.contents
    sides = [
        side
        for side in baseline_and_winner(contents)
        if contents.configurations[side].values is not None
    ]
    entries = _entries(contents, runs or max(DEFAULT_RUNS, len(calls.testing)))
    yield from run_missing(driver, sides, entries, Purpose.VALIDATION, "Validating")
    validation = stored_validation(driver.archive.contents, len(entries))
    assert validation is not None
    return validation


def stored_validation(contents: Contents, runs: int | None = None) -> Validation | None:
    """Return the validation of the current winner from stored runs, if it has been validated."""
    stored = {
        (run.configuration, run.instance, run.seed): run
        for run in scored_runs(contents, Purpose.VALIDATION)
    }
    if not stored or not contents.elites:
        return None
    baseline, best = baseline_and_winner(contents)
    paired = contents.configurations[baseline].values is not None
    entries = [
        entry
        for entry in _entries(contents, runs or len(stored))
        if (best, *entry) in stored and (not paired or (baseline, *entry) in stored)
    ]
    if not entries:
        return None
    new = [stored[best, *entry] for entry in entries]
    if paired:
        old = [stored[baseline, *entry] for entry in entries]
    else:
        home = contents.scoring.in_force().choices[-1].instance
        old = [contents.runs[number] for number in contents.groups[home][baseline]]
    metric = metric_of(contents)
    costs = [
        [np.inf if r.outcome.failed else metric.cost(r.instance, r.outcome) for r in side]
        for side in (old, new)
    ]
    if paired:
        p_value = signed_rank_p(np.diff(failures_last(np.transpose(costs))).ravel())
    else:
        p_value = rank_sum_p(np.array(costs[0]), np.array(costs[1]))
    return Validation(
        _performance(contents, metric, old),
        _performance(contents, metric, new),
        p_value,
        paired,
        describe_metric(contents.metric()),
        _more_is_better(contents),
        not is_up_to_date(contents),
    )


def _more_is_better(contents: Contents) -> bool:
    name, objectives = contents.metric().name, contents.header.objectives
    return objectives[0].maximise if name == "final" and len(objectives) == 1 else name != "ert"


def baseline_and_winner(contents: Contents) -> tuple[int, int]:
    """Return the baseline and the winner.

    The baseline is the side last chosen, else the initial configuration, else the first one run.
    """
    if choices := contents.scoring.in_force().choices:
        return choices[-1].chosen, contents.elites[0]
    scenario = scenario_of(contents)
    known = [configuration.values for configuration in contents.configurations]
    initial = [Calls(scenario).space.values_of(values) for values in scenario.initial[:1]]
    if initial and initial[0] in known:
        return known.index(initial[0]), contents.elites[0]
    first = min((r for r in contents.runs if r.stage >= 0), key=lambda run: (run.stage, run.order))
    return first.configuration, contents.elites[0]


def _entries(contents: Contents, count: int) -> list[Entry]:
    calls = Calls(scenario_of(contents))
    names = calls.testing or calls.training
    for choice in contents.scoring.in_force().choices[-1:]:
        home = contents.instances[choice.instance]
        if contents.configurations[choice.chosen].values is None and calls.can_run_on(home):
            names = [home]  # Stored runs can only be matched where they were made.
    numbers = {name: number for number, name in enumerate(contents.instances)}
    instances = [numbers[name] for name in names if name in numbers]
    return fresh_entries(contents, instances, count, 2, len(contents.stages)) if instances else []


def _performance(contents: Contents, metric: Metric, runs: Sequence[Run]) -> Performance:
    good = [run for run in runs if not run.outcome.failed]
    samples = {"cost": [metric.cost(run.instance, run.outcome) for run in good]}
    if isinstance(metric, FrontMetric):
        fronts = [(run.instance, metric.points(run.outcome)) for run in good]
        if metric.base is None:
            samples["hypervolume"] = [metric.hypervolume(*front) for front in fronts]
        if contents.scoring.steers:
            samples["share"] = [metric.share(*front) for front in fronts]
    plain = metric.base if isinstance(metric, FrontMetric) else metric
    value = successes = None
    if isinstance(plain, TraceMetric):
        curves = [(plain.curve(r.instance, r.outcome), plain.scale(r.instance)) for r in runs]
        values = [
            plain.value(*c) for c, r in zip(curves, runs, strict=True) if not r.outcome.failed
        ]
        value = plain.summary(curves)
        samples["hypervolume" if isinstance(plain, AnytimeHypervolume) else "value"] = values
        if isinstance(plain, ExpectedRunningTime):
            successes = int(np.isfinite(values).sum())
    cost, hypervolume, share = (
        fmean(samples[name]) if samples.get(name) else None
        for name in ("cost", "hypervolume", "share")
    )
    name = contents.name(runs[0].configuration)
    failed = len(runs) - len(good)
    return Performance(name, len(runs), failed, cost, hypervolume, share, samples, value, successes)
