"""Judging the winner against its rivals, from stored validation runs."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from frontrace.configurators import Entry
from frontrace.metrics import (
    LEVEL,
    AnytimeHypervolume,
    ExpectedRunningTime,
    FrontMetric,
    Gain,
    PreferenceMetric,
    RunCosts,
    Runs,
    TraceMetric,
    describe_metric,
    paired_gain,
    rank_sum_p,
    signed_rank_p,
    signed_rank_sum,
    superiority,
    unpaired_gain,
)
from frontrace.results.captions import boxes_of
from frontrace.results.entries import fresh_entries
from frontrace.results.evidence import (
    Tally,
    are_unseen,
    count_feasible,
    numbered,
    tally,
    validated_by,
    without_repeats,
)
from frontrace.results.indicator_costs import IndicatorCosts
from frontrace.results.measure import measure_of
from frontrace.results.scoring import costs_of
from frontrace.results.trade_offs import has_trade_off
from frontrace.results.validation_result import Margin, Part, Performance, Validation
from frontrace.results.winners import own_settings
from frontrace.running import Calls
from frontrace.storage import Contents, Purpose, Run


def stored_validation(contents: Contents, runs: int | None = None) -> Validation | None:
    """Return the validation of the current winner from stored runs, if it has been validated."""
    found = validation_runs(contents, runs)
    return _judged(contents, *found) if found else None


def validation_runs(
    contents: Contents, runs: int | None = None
) -> tuple[dict[Part, int], dict[int, list[Run]]] | None:
    """Return the rivals that were validated with the winner, and each one's runs, in step."""
    stored = {
        (run.configuration, run.instance, run.seed): run
        for run in contents.runs_for(Purpose.VALIDATION)
    }
    if not stored or not contents.elites:
        return None
    parts, best = rivals(contents), contents.elites[0]
    runnable = [c for c in (*parts.values(), best) if contents.configurations[c].values is not None]
    needed = [c for c in runnable if c != parts.get("before")]
    entries = [
        entry
        for entry in validation_entries(contents, runs or len(stored))
        if all((c, *entry) in stored for c in needed)
    ]
    if not entries:
        return None
    made = {
        c: [stored[c, *entry] for entry in entries]
        for c in runnable
        if all((c, *entry) in stored for entry in entries)
    }
    if (choice := contents.scoring.last_preferred) and parts["chosen"] not in runnable:
        home = choice.instance
        made[parts["chosen"]] = numbered(contents, contents.groups[home][parts["chosen"]])
    return {part: c for part, c in parts.items() if c in made}, made


def _judged(contents: Contents, parts: dict[Part, int], made: dict[int, list[Run]]) -> Validation:
    """Compare the winner's runs with each rival's, on the scale that held when they were made."""
    best, every = contents.elites[0], [run for runs in made.values() for run in runs]
    held = validated_by(contents, every)
    costs = costs_of(contents, runs=held)
    indicators = IndicatorCosts(contents, runs=held) if has_trade_off(contents) else None

    counted = dict(zip(made, without_repeats(*made.values()), strict=True))
    sides = {c: _performance(contents, costs, indicators, made[c], counted[c]) for c in made}
    margins = {
        part: _margin(contents, costs, *without_repeats(made[c], made[best]))
        for part, c in parts.items()
    }
    first = next(iter(parts))
    gain = margins[first].gains["cost"]
    instances = sorted({run.instance for run in made[best]})
    return Validation(
        baseline=sides[parts[first]],
        best=sides[best],
        p_value=gain.p_value,
        paired=margins[first].paired,
        metric=describe_metric(contents.metric()),
        maximise=_more_is_better(contents),
        outdated=not contents.is_up_to_date,
        before=sides.get(parts.get("before", -1)),
        measure=measure_of(contents),
        ahead=gain.mean > 0,
        baseline_is=first,
        chosen=sides.get(parts.get("chosen", -1)),
        margins=margins,
        instances=tuple(contents.instances[instance] for instance in instances),
        unseen=are_unseen(contents, instances),
        boxes=boxes_of(contents, costs.metric, every),
        failure_cost=costs.failure,
        seed_blind=contents.require_scenario().target.deterministic
        or len(counted[best]) < len(made[best]),
    )


def _margin(contents: Contents, costs: RunCosts, old: Sequence[Run], new: Sequence[Run]) -> Margin:
    paired = contents.configurations[old[0].configuration].values is not None
    before, after = (
        {
            name: np.multiply(values, 1 if name == "cost" else -1)
            for name, values in _samples(contents, costs, runs).items()
            if name != "value"
        }
        for runs in (old, new)
    )
    test = paired_gain if paired else unpaired_gain
    gains = {name: test(before[name], after[name]) for name in before}
    if {run.instance for run in old} != {run.instance for run in new}:
        return Margin({name: Gain(gain.mean) for name, gain in gains.items()}, paired)
    if not contents.require_scenario().tuning.by_ranks:
        return Margin(gains, paired)
    both = before["cost"], after["cost"]
    if paired:
        gaps = np.subtract(*both)
        p_value, ahead = signed_rank_p(gaps), signed_rank_sum(gaps) > 0
    else:
        p_value, ahead = rank_sum_p(*both), superiority(*both) > 0.5
    return Margin(gains, paired, p_value, 0 if p_value >= LEVEL else 1 if ahead else -1)


def _more_is_better(contents: Contents) -> bool:
    name, objectives = contents.metric().name, contents.header.objectives
    return objectives[0].maximise if name == "final" and len(objectives) == 1 else name != "ert"


def rivals(contents: Contents) -> dict[Part, int]:
    """Return what the winner is compared with, by part. The first is the baseline."""
    found: dict[Part, int] = {}
    if (own := own_settings(contents)) is not None:
        found["own"] = own
    if (choice := contents.scoring.last_preferred) and choice.chosen is not None:
        found["chosen"] = choice.chosen
    if not found:
        found["first"] = first_tried(contents)
    plain = (race for race in contents.races if not contents.stages[race.stage].scoring.steers)
    winners = [race.elites[0] for race in plain if race.elites]
    known = [*found.values(), contents.elites[0]]
    if contents.scoring.steers and winners and winners[-1] not in known:
        found["before"] = winners[-1]
    return found


def first_tried(contents: Contents) -> int:
    tuned = (run for run in contents.runs if run.stage >= 0)
    return min(tuned, key=lambda run: (run.stage, run.order)).configuration


def validation_entries(contents: Contents, count: int) -> list[Entry]:
    calls = Calls(contents.require_scenario())
    names = calls.testing or calls.training
    if (choice := contents.scoring.last_preferred) and choice.chosen is not None:
        home = contents.instances[choice.instance]
        if contents.configurations[choice.chosen].values is None and calls.can_run_on(home):
            names = [home]  # Stored runs can only be matched where they were made.
    numbers = {name: number for number, name in enumerate(contents.instances)}
    instances = [numbers[name] for name in names if name in numbers]
    return fresh_entries(contents, instances, count, 2, len(contents.stages)) if instances else []


def _trace_metric(costs: RunCosts) -> TraceMetric | None:
    plain = costs.metric.base if isinstance(costs.metric, FrontMetric) else costs.metric
    return plain if isinstance(plain, TraceMetric) else None


def _samples(contents: Contents, costs: RunCosts, runs: Sequence[Run]) -> dict[str, list[float]]:
    """Return each run's figures. One that failed attains nothing."""
    samples = {"cost": [costs.cost(run.instance, run.outcome, run.bound) for run in runs]}
    if isinstance(metric := costs.metric, FrontMetric):
        fronts = [(run.instance, metric.points(run.outcome)) for run in runs]
        if metric.base is None:
            samples["hypervolume"] = [metric.hypervolume(*front) for front in fronts]
        if isinstance(metric, PreferenceMetric):
            samples["share"] = [metric.share(*front) for front in fronts]
    if plain := _trace_metric(costs):
        name = "hypervolume" if isinstance(plain, AnytimeHypervolume) else "value"
        samples[name] = [plain.value(*curve) for curve in _curves(plain, runs)]
    return samples


def _curves(metric: TraceMetric, runs: Sequence[Run]) -> Runs:
    return [(metric.curve(run.instance, run.outcome), metric.scale(run.instance)) for run in runs]


def _performance(
    contents: Contents,
    costs: RunCosts,
    indicators: IndicatorCosts | None,
    runs: Sequence[Run],
    counted: Sequence[Run],
) -> Performance:
    """Count all the `runs`, and take means over the `counted` ones."""
    samples, plain = _samples(contents, costs, counted), _trace_metric(costs)
    successes, means = None, {}
    if isinstance(plain, ExpectedRunningTime):
        successes = int(np.isfinite(_samples(contents, costs, runs)["value"]).sum())
    if indicators:
        values = np.mean(list(map(indicators.values, counted)), axis=0)
        means = dict(zip(indicators.labels, values.tolist(), strict=True))
    count, failed, timed_out = tally(contents, runs)
    return Performance(
        name=contents.name(runs[0].configuration),
        runs=count,
        failed=failed,
        cost=fmean(samples["cost"]),
        hypervolume=fmean(samples["hypervolume"]) if "hypervolume" in samples else None,
        share=fmean(samples["share"]) if "share" in samples else None,
        samples=samples,
        value=plain.summary(_curves(plain, counted)) if plain else None,
        successes=successes,
        indicators=means,
        timed_out=timed_out,
        feasible=count_feasible(runs) if Tally(contents).constrained else None,
    )
