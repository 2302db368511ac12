"""MO-ParamILS against ParamILS on one indicator and on a weighted sum (Blot et al. 2016)."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import moocore
import numpy as np

import frontrace
from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.metrics import spread
from frontrace.preferences import hypervolume
from frontrace.studies.lab import Configuration, Lab, example, fresh_seeds, setting
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

CONVERGENCE, SPREAD, BOTH = "best 1 − hypervolume", "best spread", "trade-off area"
MULTI, SINGLE, WEIGHTED = "MO-ParamILS", "ParamILS, hypervolume", "ParamILS, weighted sum"
APPROACHES: dict[str, dict[str, Any]] = {
    MULTI: {"tuning": {"method": "mo-paramils"}},
    SINGLE: {"tuning": {"method": "paramils"}, "metric": {"weights": [1, 0]}},
    WEIGHTED: {"tuning": {"method": "paramils"}, "metric": {"weights": [0.75, 0.25]}},
}


def study(lab: Lab) -> list[Table]:
    shared = {"parameters": lab.size("parameters.txt", "parameters-10920.txt"), "initial": []}
    scenarios = {
        name: example("mols-flowshop", lab.folder / name, **shared, **changes)
        for name, changes in APPROACHES.items()
    }
    trials = compare(lab, scenarios, lab.size(100, 1000), lab.size(10, 20))
    wanted = [
        (m, MULTI, other) for m in (CONVERGENCE, SPREAD, BOTH) for other in (SINGLE, WEIGHTED)
    ]
    return [averages("Results on unseen flow shops", trials), contrasts(trials, wanted)]


def compare(lab: Lab, scenarios: Mapping[str, Path], budget: int, count: int) -> list[Trial]:
    """Tune each scenario, and measure what it returns on the test instances, which they share."""

    def trial(folder: Path, seed: int) -> Trial:
        fronts: dict[str, list[list[list[Floats]]]] = {}
        for name, scenario in scenarios.items():
            result = frontrace.tune(
                scenario, folder / f"{name}.h5", budget=budget, seed=seed, workers=lab.workers
            )
            several = result.method == "mo-paramils"
            found = [member.values for member in result.pareto] if several else [result.best]
            fronts[name] = [_test(lab, scenario, values, seed) for values in found]
        by_instance = zip(*(each for found in fronts.values() for each in found), strict=True)
        boxes = [Box.around(list(chain(*runs)), None) for runs in by_instance]
        return {
            name: _summary(np.array([_indicators(each, boxes) for each in found]))
            for name, found in fronts.items()
        }

    return lab.repeat("tuning", count, trial)


def _test(lab: Lab, scenario: Path, values: Configuration, seed: int) -> list[list[Floats]]:
    seeds, names = fresh_seeds(seed, lab.size(4, 10)), setting(scenario, "test_instances")
    return [lab.fronts(scenario, values, seeds, name) for name in names]


def _indicators(fronts: Sequence[list[Floats]], boxes: Sequence[Box]) -> Floats:
    """Return one configuration's means of 1 − hypervolume and of the spread."""
    rows = [
        (1 - hypervolume(front, box), spread(box.to_unit(front)))
        for runs, box in zip(fronts, boxes, strict=True)
        for front in runs
    ]
    means: Floats = np.mean(rows, axis=0)
    return means


def _summary(means: Floats) -> dict[str, float]:
    """The area is what the configurations dominate, up to 1 in 1 − hypervolume and 2 in spread."""
    return {
        CONVERGENCE: float(means[:, 0].min()),
        SPREAD: float(means[:, 1].min()),
        BOTH: float(moocore.hypervolume(means, ref=[1, 2])),
        "configurations": float(len(means)),
    }
