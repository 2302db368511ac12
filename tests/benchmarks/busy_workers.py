"""How busy a real tuning keeps its workers, when runs sleep for lengths that vary tenfold.

python tests/benchmarks/busy_workers.py [WORKERS RUNS SHORTEST_SECONDS [METHOD [dask]]]

With `dask`, the workers are the threads of a two-process Dask cluster on loopback.

Busy is the runs' summed wall time over workers × the time from the first start to the last end.
"""

import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import frontrace

TARGET = """\
import random, time

def run(parameters, instance, seed, shortest):
    draw, start = random.Random(repr((parameters, seed))), time.time()
    time.sleep(shortest * draw.uniform(1, 10))
    with open("times.txt", "a") as times:
        print(start, time.time(), file=times)
    return sum((value - 0.3) ** 2 for value in parameters.values()) + draw.gauss(0, 0.2)
"""
SCENARIO = """\
parameters = "parameters.txt"
[target]
function = "sleeper:run"
options = {{ shortest = {} }}
output = "cost"
"""


def measure(workers="8", runs="500", shortest="0.1", method="guided", dask=None):
    sys.path[0] = str(Path(__file__).parents[1] / "support")
    from clusters import loopback_cluster

    cluster = loopback_cluster(2, int(workers) // 2) if dask else nullcontext()
    with TemporaryDirectory() as name, cluster as started:
        folder = Path(name)
        (folder / "sleeper.py").write_text(TARGET)
        (folder / "scenario.toml").write_text(SCENARIO.format(shortest))
        (folder / "parameters.txt").write_text("".join(f'p{k} "" r (0, 1)\n' for k in range(10)))
        result = frontrace.tune(
            folder / "scenario.toml",
            folder / "runs.h5",
            budget=int(runs),
            seed=1,
            workers=int(workers),
            method=method,
            scheduler=started and started.scheduler_address,
        )
        lines = (folder / "times.txt").read_text().splitlines()[-result.runs :]  # No pre-flight.
    starts, ends = zip(*(map(float, line.split()) for line in lines), strict=True)
    busy = (sum(ends) - sum(starts)) / (max(ends) - min(starts)) / int(workers)
    print(f"{method}, {workers} workers, {result.runs} runs: {busy:.1%} busy")


if __name__ == "__main__":
    measure(*sys.argv[1:])
