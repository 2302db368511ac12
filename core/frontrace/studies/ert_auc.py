"""A genetic algorithm tuned for ERT and for AUC (Ye, Doerr, Wang and Bäck 2022)."""

from functools import partial
from pathlib import Path

import numpy as np

from frontrace.algorithms import PROBLEMS
from frontrace.metrics import expected_running_time
from frontrace.studies.lab import Configuration, Lab, example, fresh_seeds
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

# The study's targets for 100 bits, in the order of the problems.
_TARGETS = (100, 100, 5050, 50, 90, 33, 100, 51, 100, 100, 50, 90, 33, 7, 51, 100, 100)
_TARGETS_AFTER = (4.215852, 98, 180, 260, 42, 9, 17.196, -0.2965711)
TARGETS = dict(zip(PROBLEMS, _TARGETS + _TARGETS_AFTER, strict=True))
FLOORS = {"mis": -19_500, "nqueens": -3_950_000, "nklandscapes": -1}
FULL_RUN = 50_000
# Half and twice the (1+1) EA's expected running time.
CUT_OFFS: dict[str, tuple[int, ...]] = {"onemax": (339, 1356), "leadingones": (2717, 10_870)}
BASELINE = {"mu": 1, "lambda": 1, "mutation_rate": 0.01}


def scenario_of(folder: Path, problem: str, metric: str, cut_off: int, **tuning: object) -> Path:
    """Write a scenario that starts without the (1+1) EA."""
    levels = {"target": TARGETS[problem], "floor": FLOORS.get(problem, 0), "horizon": cut_off}
    return example(
        f"ga-{metric}",
        folder,
        instances=[f"{problem}-100"],
        initial=[],
        target={"options": {"evaluations": cut_off}},
        metric=levels,
        tuning=tuning,
    )


def ert(lab: Lab, problem: str, configuration: Configuration, seed: int) -> float:
    """Return the expected running time over 200 fresh runs of full length."""
    scenario = scenario_of(lab.folder / problem, problem, "ert", FULL_RUN)
    traces = (run.trace for run in lab.run(scenario, configuration, fresh_seeds(seed, 200)))
    hits = [trace[trace[:, 1] >= TARGETS[problem], 0].min(initial=np.inf) for trace in traces]
    return float(expected_running_time(np.array(hits), FULL_RUN))


def study(lab: Lab) -> list[Table]:
    tables, everything = [], []
    for problem in lab.size(tuple(CUT_OFFS), PROBLEMS):
        for cut_off in (FULL_RUN,) if lab.published else CUT_OFFS[problem]:
            trials = lab.repeat(f"{problem}-{cut_off}", 3, partial(_trial, lab, problem, cut_off))
            tables.append(averages(f"{problem}, cut off at {cut_off}", trials, medians=True))
            everything += trials
    return [*tables, contrasts(everything, [("ERT", "tuned for ERT", "tuned for AUC")])]


def _trial(lab: Lab, problem: str, cut_off: int, folder: Path, seed: int) -> Trial:
    rivals: dict[str, Configuration] = {"(1+1) EA": BASELINE}
    for metric in ("ert", "auc"):
        scenario = scenario_of(folder / metric, problem, metric, cut_off, test="t-test")
        best = lab.tune(scenario, folder / f"{metric}.h5", lab.size(3000, 50_000), seed)
        rivals[f"tuned for {metric.upper()}"] = best
    return {name: {"ERT": ert(lab, problem, values, seed)} for name, values in rivals.items()}
