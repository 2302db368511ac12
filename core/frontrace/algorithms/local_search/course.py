"""What a local search does as a run goes on: a schedule's stages, or each arm's share."""

from collections.abc import Mapping, Sequence

import numpy as np

from frontrace.algorithms.local_search.arm_use import read_arm_use
from frontrace.algorithms.local_search.schedules import timeline
from frontrace.errors import InputError
from frontrace.figures import Lane, Period, Timeline

Shown = Mapping[str, tuple[Mapping[str, object], Sequence[str]]]
"""The parameter values of configurations and the logs of their runs, by name."""

_EXPLORATIONS = ("all", "all_imp", "imp", "imp_ndom", "ndom")


def course(shown: Shown) -> Timeline | None:
    """Return a lane for each schedule or controlled search, coloured by exploration strategy."""
    lanes = []
    for name, (values, logs) in shown.items():
        uses = [use for log in logs if (use := read_arm_use(log))]
        if periods := _periods(values):
            lanes.append(Lane(name, periods, {}))
        elif uses:
            shares = {arm: np.mean([use[arm] for use in uses], axis=0) for arm in uses[0]}
            lanes.append(Lane(name, [], shares))
    if not lanes:
        return None
    what = "Each stage's selection, exploration and perturbation" if lanes[0].periods else "Arm use"
    return Timeline(lanes, _EXPLORATIONS, f"{what}, by % of the run")


def _periods(values: Mapping[str, object]) -> list[Period]:
    try:
        stages = timeline(values) if "explorStrat1" in values else []
    except InputError:
        return []
    periods = []
    for stage in stages:
        search = stage.configuration
        text = f"{search.select_strat} · {search.explor_strat} · {search.perturb_strat}"
        periods.append(Period(stage.start, stage.end, search.explor_strat, text))
    return periods
