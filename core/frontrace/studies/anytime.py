"""MOEAs tuned to be good at any time (Radulescu, López-Ibáñez and Stützle 2013)."""

from functools import partial
from pathlib import Path

import numpy as np

from frontrace.metrics import anytime_hypervolume
from frontrace.runs import Outcome
from frontrace.studies.lab import Lab, example, fresh_seeds, setting
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

ALGORITHMS = ("nsga2", "spea2", "ibea")
MEASURES = ("anytime hypervolume", "hypervolume at 20%", "hypervolume at the end")
DEFAULT, ANYTIME, FINAL = "default", "tuned for anytime", "tuned for final"


def study(lab: Lab) -> list[Table]:
    tables = []
    for name in ALGORITHMS:
        by_instance = zip(*lab.repeat(name, 1, partial(_trial, lab, name)), strict=True)
        trials = [_mean(repetitions) for repetitions in by_instance]
        wanted = [(measure, ANYTIME, other) for measure in MEASURES for other in (DEFAULT, FINAL)]
        tables += [averages(f"{name} on unseen instances", trials), contrasts(trials, wanted)]
    return tables


def _trial(lab: Lab, name: str, folder: Path, seed: int) -> list[Trial]:
    """Return the figures on each test instance."""
    winners = {}
    for approach, metric in ((ANYTIME, "anytime"), (FINAL, "final")):
        scenario = example(f"{name}-anytime", folder / metric, metric={"name": metric})
        winners[approach] = lab.tune(scenario, folder / f"{metric}.h5", lab.size(300, 1000), seed)
    rivals = {DEFAULT: setting(scenario, "initial")[0]} | winners
    return [
        {
            approach: _measure(lab.run(scenario, values, fresh_seeds(seed, 15), instance))
            for approach, values in rivals.items()
        }
        for instance in setting(scenario, "test_instances")
    ]


def _measure(runs: list[Outcome]) -> dict[str, float]:
    """A trace gives the hypervolume that is missing at each hundredth of the run."""
    rows = [
        (anytime_hypervolume(times / times[-1], missing), 1 - missing[19], 1 - missing[-1])
        for times, missing in (run.trace.T for run in runs)
    ]
    return dict(zip(MEASURES, np.mean(rows, axis=0).tolist(), strict=True))


def _mean(trials: tuple[Trial, ...]) -> Trial:
    return {
        approach: {m: float(np.mean([trial[approach][m] for trial in trials])) for m in MEASURES}
        for approach in trials[0]
    }
