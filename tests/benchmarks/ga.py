"""Tune the GA for ERT and for AUC, and compare the winners: python tests/benchmarks/ga.py

The tunings start without the (1+1) EA. Their cut-off is a half or twice that algorithm's ERT. Each
winner's ERT is then measured on fresh seeds, with a cut-off of 50,000 evaluations.
"""

import tomllib
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tomli_w

import frontrace
from frontrace.algorithms import ga
from frontrace.algorithms.catalogue import ALGORITHMS
from frontrace.algorithms.examples import write_example
from frontrace.metrics.anytime import expected_running_time

BASELINE_ERT = {"onemax-100": 678, "leadingones-100": 5435}
SEEDS, FRESH_SEEDS = range(3), range(200)


def ert(parameters, instance):
    ends = np.array([ga.run(parameters, instance, seed).trace[-1] for seed in FRESH_SEEDS])
    return expected_running_time(np.where(ends[:, 1] == 100, ends[:, 0], np.inf), 50_000)


def tuned(metric, instance, horizon, seed):
    with TemporaryDirectory() as folder:
        path = write_example(f"ga-{metric}", Path(folder))
        scenario = tomllib.loads(path.read_text("utf-8")) | {"instances": [instance], "initial": []}
        scenario["metric"]["horizon"] = scenario["target"]["options"]["evaluations"] = horizon
        path.write_text(tomli_w.dumps(scenario), "utf-8")
        return frontrace.tune(path, Path(folder, "runs.h5"), seed=seed, workers=1).best


def main():
    for instance, baseline in BASELINE_ERT.items():
        print(f"{instance}: the (1+1) EA's ERT is {ert(ALGORITHMS['ga'].defaults, instance):.0f}")
        for horizon, metric, seed in product((baseline // 2, 2 * baseline), ("ert", "auc"), SEEDS):
            best = tuned(metric, instance, horizon, seed)
            print(f"{horizon:7} {metric} {ert(best, instance):7.0f}  {best}", flush=True)


if __name__ == "__main__":
    main()
