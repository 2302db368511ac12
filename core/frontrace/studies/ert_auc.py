"""A genetic algorithm tuned for ERT and for AUC (Ye, Doerr, Wang and Bäck 2022)."""

from collections.abc import Sequence
from functools import partial
from math import erfc, hypot, sqrt
from pathlib import Path
from statistics import median

import numpy as np

from frontrace.algorithms import PROBLEMS
from frontrace.metrics import LEVEL, holm
from frontrace.studies.genetic import FULL_RUN, Experiments, ga_space, judged
from frontrace.studies.lab import Configuration, Lab
from frontrace.studies.tables import Trial, contrasts
from frontrace.table import Table

APPROACHES = BASELINE, FOR_ERT, FOR_AUC = "(1+1) EA", "tuned for ERT", "tuned for AUC"
# Half and twice the (1+1) EA's expected running time.
CUT_OFFS = (("onemax", 339), ("onemax", 1356), ("leadingones", 2717), ("leadingones", 10_870))
_SHORT_BUDGET, _SHORT_REPETITIONS = 300, 20


def study(lab: Lab) -> list[Table]:
    def short(_: Path) -> list[list[Trial]]:
        seeds = range(1, _SHORT_REPETITIONS + 1)
        return [[_trial(lab, *each, _SHORT_BUDGET, _, k) for k in seeds] for each in CUT_OFFS]

    cut = lab.once("cut-offs", short)
    budget = lab.runs(300, 5000)
    full = [lab.repeat(p, 1, partial(_trial, lab, p, FULL_RUN, budget)) for p in PROBLEMS]
    everything = [trial for trials in full for trial in trials]
    pairs = ((FOR_AUC, FOR_ERT), (FOR_ERT, BASELINE), (FOR_AUC, BASELINE))
    return [
        Table(
            ("problem", *APPROACHES),
            [(name, *_medians(trials)) for name, trials in zip(PROBLEMS, full, strict=True)],
            f"ERT after {budget:,} experiments of 10 runs (medians of {len(full[0])})",
        ),
        Table(
            ("first", "second", "first faster", "second faster", "no clear difference"),
            [(*pair, *wins(everything, *pair)) for pair in pairs],
            "Tunings whose winner is clearly faster (z-tests of 1/ERT, with Holm's correction)",
        ),
        contrasts(everything, [("ERT", *pair) for pair in pairs]),
        Table(
            ("problem", "cut-off", *APPROACHES),
            [(*each, *_medians(trials)) for each, trials in zip(CUT_OFFS, cut, strict=True)],
            f"ERT after {_SHORT_BUDGET} experiments of short runs (medians of {len(cut[0])})",
        ),
    ]


def wins(trials: Sequence[Trial], first: str, second: str) -> tuple[int, int, int]:
    """Count the trials in which the first is clearly faster, the second is, and neither."""
    leads = np.array([1 / each[first]["ERT"] - 1 / each[second]["ERT"] for each in trials])
    errors = [hypot(each[first]["error"], each[second]["error"]) for each in trials]
    p = [
        erfc(abs(x) / e / sqrt(2)) if e else float(not x)
        for x, e in zip(leads, errors, strict=True)
    ]
    clear = leads[holm(np.array(p)) < LEVEL]
    return int((clear > 0).sum()), int((clear < 0).sum()), len(trials) - len(clear)


def _medians(trials: Sequence[Trial]) -> list[float]:
    return [median(trial[name]["ERT"] for trial in trials) for name in APPROACHES]


def _trial(lab: Lab, problem: str, cut_off: int, budget: int, _: Path, seed: int) -> Trial:
    experiments = Experiments(lab, ga_space(lab), problem, cut_off)
    rivals: dict[str, Configuration] = {BASELINE: {"mu": 1, "lambda": 1, "mutation_rate": 0.01}}
    for name, metric in ((FOR_ERT, "ERT"), (FOR_AUC, "AUC")):
        rivals[name] = experiments.space.as_dict(experiments.tune(metric, budget, seed)[-1][0])
    # The winners' values are saved too, for whoever wants to know what was found.
    return {
        name: judged(problem, values, seed) | {k: float(v or 0) for k, v in values.items()}
        for name, values in rivals.items()
    }
