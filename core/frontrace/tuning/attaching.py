"""Giving an archive its scenario."""

import re
import secrets
from collections.abc import Sequence
from math import inf

import numpy as np
from msgspec import structs

from frontrace.configurators import Schedule, default_method, find_method, whole_space
from frontrace.editing import merge_objectives
from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.running import Calls
from frontrace.runs import Outcome, Status
from frontrace.scenarios import Scenario, box_problems, time_out_cost
from frontrace.storage import Contents, Purpose, Writer

# Runs asked ahead for each worker. Up to this many workers, every tuning is the same.
_WIDTH_PER_WORKER, _USUAL_WORKERS = 4, 8
_PATH = re.compile(r"[/\\](?![\d.]+$)")


def with_defaults(scenario: Scenario, workers: int, *, to_tune: bool = True) -> Scenario:
    """Fix what a scenario leaves open, so that a resumed tuning replays the same way."""
    tuning = scenario.tuning
    method = tuning.method or default_method(scenario)
    find_method(method)
    budget = tuning.budget
    if tuning.min_budget:
        tuned = sum(not parameter.fixed for parameter in scenario.space.parameters)
        budget = max(tuning.min_budget, Schedule(tuning, max(1, tuned)).least_budget())
    if to_tune and not budget and not tuning.time_budget:
        if scenario.target.callable:
            raise InputError("There is no budget. Give a number of runs, such as budget=300.")
        raise InputError("The scenario has no budget. Set one in it, or give --budget.")
    filled = structs.replace(
        tuning,
        method=method,
        budget=budget,
        min_budget=None,
        failure_cost=time_out_cost(scenario)
        if tuning.failure_cost is None
        else tuning.failure_cost,
        seed=secrets.randbelow(2**31) if tuning.seed is None else tuning.seed,
        stop_early=True if method == "guided" and tuning.stop_early is None else tuning.stop_early,
        width=tuning.width or _WIDTH_PER_WORKER * max(_USUAL_WORKERS, workers),
    )
    if to_tune and method == "exhaustive":
        whole_space(scenario.space, filled)
    return structs.replace(scenario, tuning=filled)


def with_indicators(scenario: Scenario, samples: Sequence[Outcome]) -> Scenario:
    """Check the indicators of a scenario whose output is known, or pick MO-ParamILS's."""
    metric, output, objectives = scenario.metric, scenario.target.output, scenario.objectives
    for key, problem in metric.indicator_problems(output, objectives):
        raise InputError(f"The scenario's {key} cannot be used: {problem}")
    if scenario.tuning.method != "mo-paramils" or len(metric.indicators) > 1:
        return scenario
    if metric.indicators:
        raise InputError("mo-paramils trades off several indicators. Add one, or use paramils.")
    names: tuple[str, ...] = ("cost" if output == "cost" else "score", "time")
    if output == "front" and max((len(sample.front) for sample in samples), default=1) == 1:
        names = tuple(objective.name for objective in objectives)  # One line of several costs.
    elif output == "front":
        names = ("hypervolume", "spread" if len(objectives) == 2 else "time")
    note = f"The scenario names no indicators, so these are traded off: {', '.join(names)}."
    metric = structs.replace(metric, indicators=names)
    return structs.replace(scenario, metric=metric, notes=(*scenario.notes, note))


def check_attachable(contents: Contents, scenario: Scenario) -> None:
    if contents.stages:
        problem = (
            "it already holds a tuning. Continue it with `frontrace resume`, or name a new file."
        )
        raise InputError.at(contents.path, None, problem)
    old = contents.scenario
    if old and contents.runs and old.parameters != scenario.parameters:
        problem = "it holds runs with other parameters than this scenario's. Name a new file."
        raise InputError.at(contents.path, None, problem)
    if not runs_hold_for(contents, scenario):
        problem = "its runs were made with another command, options or limits. Name a new file."
        raise InputError.at(contents.path, None, problem)


def runs_hold_for(contents: Contents, scenario: Scenario) -> bool:
    """Whether a scenario would give an archive's runs again, as far as it does not name files."""
    old, made = contents.scenario, [r for r in contents.runs if r.purpose is not Purpose.IMPORTED]
    if not old or not made:
        return True
    timeout = scenario.target.timeout
    cut = timeout != old.target.timeout and any(
        run.outcome.status is Status.TIMEOUT or run.outcome.seconds > (timeout or inf)
        for run in made
    )
    return not cut and _meaning(old) == _meaning(scenario)


def _meaning(scenario: Scenario) -> tuple[object, ...]:
    """Return what decides a run's numbers, apart from paths: fingerprints compare those."""
    target = scenario.target
    words = [*target.command[1:], *target.evaluator[1:], *map(str, sorted(target.options.items()))]
    given = [word for word in re.split(r"[\s=,']+", " ".join(words)) if not _PATH.search(word)]
    reading = target.measure, target.labels, target.constraints, target.success_text
    return target.function, given, reading, set(target.success_codes), scenario.tuning.bound


def attach(archive: Writer, scenario: Scenario, samples: Sequence[Outcome] = ()) -> None:
    """Store a scenario whose defaults, output and objectives are known.

    Parameters
    ----------
    samples
        Some of the target's outcomes. Imported runs that name no instance are taken to be on the
        scenario's only instance, unless these lie far from them.
    """
    contents = archive.contents
    objectives = merge_objectives(contents, scenario.objectives, "the scenario")
    for old, new in zip(objectives, scenario.objectives, strict=True):
        if old.maximise and not new.maximise and new.name != f"f{objectives.index(old) + 1}":
            problem = f"it maximises {old.name!r}, but the scenario minimises it. Make them agree."
            raise InputError.at(contents.path, None, problem)
    for _, problem in box_problems(structs.replace(scenario, objectives=objectives)):
        raise InputError(f"The scenario's boxes cannot be used: {problem}")
    training = Calls(scenario).training
    unnamed = "" in contents.instances and training[0] not in contents.instances
    if unnamed and len(training) == 1 and _on_same_scale(contents, samples):
        archive.rename_instance("", training[0])
    archive.update_header(
        objectives=objectives, scenario=structs.replace(scenario, objectives=objectives)
    )
    if scenario.metric != MetricSettings() or not any(len(each.trace) for each in samples):
        # A metric picked for imported traces yields to the scenario's, or if the target gives none.
        archive.update_header(scoring=structs.replace(contents.scoring, metric=None))
    archive.commit()


def _on_same_scale(contents: Contents, samples: Sequence[Outcome]) -> bool:
    """Whether, in some objective, the samples are near the unnamed runs and of like size."""
    unnamed = contents.instances.index("")
    runs = (run.outcome for run in contents.runs if run.instance == unnamed)
    stored = [front for outcome in runs if len(front := outcome.feasible_front)]
    fresh = [front for outcome in samples if len(front := outcome.feasible_front)]
    if not stored or not fresh:
        return True
    old, new = np.concatenate(stored), np.concatenate(fresh)
    gap = np.maximum(new.min(axis=0) - old.max(axis=0), old.min(axis=0) - new.max(axis=0))
    smaller, larger = np.sort([np.abs(old).max(axis=0), np.abs(new).max(axis=0)], axis=0)
    return bool(((gap <= np.ptp(old, axis=0)) & (larger <= 10 * smaller)).any())
