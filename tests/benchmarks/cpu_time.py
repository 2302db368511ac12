"""Tuning solvers for CPU time under capping: python tests/benchmarks/cpu_time.py SEED...

`guided` has a time budget, and `race` has it once and twice. It prints rows of `scores.csv`, with
the budget in seconds, and the winner's PAR10 on test instances in milliseconds.
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import psutil

from frontrace.benchmark.catalogue import SOLVERS, find_task
from frontrace.benchmark.solvers import formulas, knapsacks
from frontrace.benchmark.task import serve
from frontrace.configurators import RaceEnded, find_method
from frontrace.runs import Outcome
from frontrace.scenarios import Capping, TuningSettings

# Enough for about 200 runs of a good configuration, and a bound that it seldom reaches.
BUDGET, BOUND = 3, 0.15
TESTS = range(100, 160)


def children_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_program(name, files, values, instance, seed, limit):
    space, start = find_task(name).space, children_time()
    words = SOLVERS[name].command.format(seed=seed + 1, small_seed=seed % 10**9 + 1).split()
    words += [*space.command_line(space.as_dict(values)), files[instance]]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and sum(psutil.Process(process.pid).cpu_times()[:2]) < limit:
            with suppress(subprocess.TimeoutExpired):
                process.wait(limit / 2)
        process.kill()
    return children_time() - start if process.returncode in (10, 20) else limit


def run_highs(problems, values, instance, seed, limit):
    """HiGHS's own limit is on the wall clock, so it is lenient."""
    given = find_task("highs").space.as_dict(values) | {"time_limit": 4 * limit + 0.05}
    start, wall = time.process_time(), time.monotonic()
    SOLVERS["highs"].run(given, problems[instance], seed)
    return time.process_time() - start if time.monotonic() - wall < given["time_limit"] else limit


def score(name, run, method, budget, seed):
    def target(request):
        seconds = min(request.bound, run(request.values, *request.entry, request.bound))
        return Outcome(cost=seconds, time=seconds)

    settings = TuningSettings(
        time_budget=budget,
        bound=BOUND,
        bound_penalty=10,
        bound_digits=4,
        min_time=0.0001,
        capping=Capping(),
        seed=seed,
    )
    said = serve(find_method(method)(find_task(name).problem(settings)), target)
    winner = [news for news in said if isinstance(news, RaceEnded)][-1].elites[0]
    times = [run(winner, instance, 0, BOUND) for instance in TESTS]
    return 1000 * fmean(t if t < BOUND else 10 * BOUND for t in times)


def main(folder, seeds):
    runs = {"highs": partial(run_highs, knapsacks(9, 14, 3))}
    for name, variables in (("minisat", 155), ("cadical", 140)):
        files = [folder / f"{name}{k}.cnf" for k in range(TESTS.stop)]
        for file, text in zip(files, formulas(variables, variables), strict=False):
            file.write_text(text)
        runs[name] = partial(run_program, name, files)
    for seed in map(int, seeds):
        for name, run in runs.items():
            for method, budget in (("guided", BUDGET), ("race", BUDGET), ("race", 2 * BUDGET)):
                found = score(name, run, method, budget, seed)
                print(name, method, budget, seed, found, sep=",", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name), sys.argv[1:])
