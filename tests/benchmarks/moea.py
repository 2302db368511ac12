"""Compare NSGA-II and SPEA2 with pymoo's at equal evaluations: python tests/benchmarks/moea.py

The searches are timed alike. Our whole run also measures the archive's hypervolume over time.
Hypervolume is that of all evaluated points, as a fraction of the instance's fixed box.
"""

import sys
import time
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np

from frontrace.algorithms.catalogue import ALGORITHMS
from frontrace.algorithms.evolution.loop import Evolution

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from pymoo_runs import run_pymoo

SEEDS, PYMOO_SEEDS = range(100), range(10)


def ours(name, instance, seed, **changes):
    """Return the hypervolume, then the seconds until the search ended and until the run did."""
    algorithm, search, ended = ALGORITHMS[name], Evolution.run, []
    run = resolve_name(algorithm.function)

    def timed(*arguments):
        result = search(*arguments)
        ended.append(time.process_time())
        return result

    with patch.object(Evolution, "run", timed):
        start = time.process_time()
        trace = run({**algorithm.defaults, **changes}, instance, seed).trace
        return 1 - trace[-1, 1], ended[0] - start, time.process_time() - start


def main():
    print("                 hypervolume     pymoo   our search     our whole run")
    print("                 ours    pymoo      ms     ms             ms")
    for name in ("nsga2", "spea2"):
        for instance in ("zdt1-30", "zdt3-30", "zdt4-10", "zdt6-10", "dtlz2-30", "dtlz7-20"):
            ours(name, instance, 0)
            volume, *times = np.mean([ours(name, instance, seed) for seed in SEEDS], axis=0)
            theirs, took = np.mean(
                [run_pymoo(name, instance, seed) for seed in PYMOO_SEEDS], axis=0
            )
            speeds = "".join(f"{1000 * spent:7.1f} ({took / spent:2.0f}×)  " for spent in times)
            print(f"{name:6} {instance:9} {volume:.4f}  {theirs:.4f} {1000 * took:6.0f}{speeds}")
    print("\nMilliseconds on dtlz2-30, by population size")
    for name in ("nsga2", "spea2", "ibea"):
        ours(name, "dtlz2-30", 0)
        for size in (10, 100, 1000):
            *_, spent = ours(name, "dtlz2-30", 0, populationSize=size, archiveSize=size)
            print(f"{name:6} {size:5} {1000 * spent:6.0f}")
    *_, spent = ours("spea2", "dtlz2-30", 0, populationSize=10, archiveSize=1000, k=50)
    print(f"spea2 at its slowest (population 10, archive 1,000, k = 50): {1000 * spent:.0f}")


if __name__ == "__main__":
    main()
