"""What a tuning tried, whether it was made here or imported."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from frontrace.errors import InputError
from frontrace.explanations.observations import Observations, observe, run_costs
from frontrace.formats import Domain, Trials
from frontrace.spaces import Parameter, Space, Values
from frontrace.storage import Contents, Purpose

_DIGITS = 110  # An imported real is never rounded.


@dataclass(frozen=True, slots=True)
class History:
    """Configurations are known by their numbers.

    Attributes
    ----------
    tried
        The configuration of each of the tuning's runs, in the order made.
    races
        For each race: the runs spent by its end, and its elites, if it has finished.
    elites
        The best configurations, best first.
    origin
        For an imported tuning, a sentence that says which it is.
    """

    space: Space
    names: Sequence[str]
    values: Sequence[Values]
    observe: Callable[[], Observations]
    tried: Sequence[int]
    races: Sequence[tuple[int, Sequence[int]]]
    elites: Sequence[int]
    origin: str = ""


def history_of(contents: Contents) -> History:
    """Return the archive's own tuning or, if it has none, the one that was imported last."""
    imported = {each.path: each.tuning for each in contents.header.sources if each.tuning}
    if imported and not contents.stages:
        path, trials = imported.popitem()
        others = f", the last of {len(imported) + 1} imported" if imported else ""
        origin = f"This is {trials.tuner}'s tuning in {path}{others}."
        return _imported(trials, [each.maximise for each in contents.header.objectives], origin)
    if not contents.scenario:
        problem = (
            "it holds no tuning to explain. Run `frontrace tune`, or import irace's log, SMAC's "
            "run history or Optuna's trials with their parameters."
        )
        raise InputError.at(contents.path, None, problem)
    space, values = contents.scenario.space, [each.values for each in contents.configurations]

    def observed() -> Observations:
        pairs = np.array([(run.configuration, run.instance) for run in contents.runs], np.int64)
        configurations, instances = pairs.reshape(-1, 2).T
        used = [run.purpose is Purpose.USE for run in contents.runs]
        costs = np.where(used, np.nan, run_costs(contents))
        return observe(space, values, configurations, instances, costs)

    runs = (run for run in contents.runs if run.purpose is Purpose.TUNING)
    return History(
        space,
        [each.name for each in contents.configurations],
        [each or () for each in values],
        observed,
        [number for *_, number in sorted((r.stage, r.order, r.configuration) for r in runs)],
        [(race.runs, race.elites) for race in contents.races],
        contents.elites,
    )


def _imported(trials: Trials, maximise: Sequence[bool], origin: str) -> History:
    parameters = list(map(_parameter, trials.domains))
    space = Space(parameters, range(len(parameters)), (), _DIGITS, "")
    columns = np.array(trials.tried), np.array(trials.groups), trials.scores(maximise)
    if len(maximise) > 1:
        origin += " Its trials are judged by their Pareto rank."
    if None in trials.costs:
        origin += " One that failed or was infeasible counts as the worst."
    return History(
        space,
        trials.names,
        trials.values,
        partial(observe, space, trials.values, *columns),
        trials.tried,
        list(zip(trials.spent, trials.elites, strict=False)),
        trials.best(maximise),
        origin,
    )


def _parameter(domain: Domain) -> Parameter:
    return Parameter(
        name=domain.name,
        switch="",
        kind=domain.kind,
        domain_text="",
        log=domain.log,
        levels=domain.levels,
        low=domain.low,
        high=len(domain.levels) - 1 if domain.levels else domain.high,
        digits=_DIGITS if domain.kind == "r" else 0,
    )
