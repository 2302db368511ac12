"""What tuning costs on top of its target, beside irace, and how that grows with the runs.

Every tool tunes the same irace project, whose target does nothing but print a number. The overhead
is wall time, start-up included, less that of a bare loop that launches the target as often.

With --optuna, a function that does next to nothing is tuned in memory, beside Optuna.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from frontrace.storage.access import read_archive
from projects import FRONTRACE, irace_project

PARAMETERS = "".join(f'{name} "--{name} " r (0, 1)\n' for name in "abcde")
RUNNER = "echo $(( ($1 * 7919 + $3) % 1000 + $1 * 31 % 500 ))"
IRACE = """
library(irace)
invisible(irace(readScenario("scenario.txt", scenario = list(quiet = TRUE))))
cat(sum(!is.na(read_logfile("irace.Rdata")$experiments)), file = "count")
"""
# Each prints its CPU seconds a run. A short tuning comes first, so that imports are left out.
IN_MEMORY = """
import sys, time
def cost(values):
    return sum((x - 0.3) ** 2 for x in values)
{}
tune(60)
began = time.process_time()
runs = tune(int(sys.argv[1]))
print((time.process_time() - began) / runs)
"""
OURS = """
import frontrace
def tune(runs):
    space = frontrace.Space({name: frontrace.Real(0, 1) for name in "abcde"})
    run = lambda parameters, instance, seed: cost(parameters.values()) + seed % 100 / 1e4
    return frontrace.Archive().tune(run, space, budget=runs, seed=1).runs
"""
OPTUNA = """
import optuna, random
optuna.logging.set_verbosity(optuna.logging.ERROR)
def tune(runs):
    study = optuna.create_study()
    run = lambda trial: cost(trial.suggest_float(n, 0, 1) for n in "abcde") + random.random() / 100
    study.optimize(run, n_trials=runs)
    return runs
"""


def beside_optuna(python):
    for runs in (300, 3000):
        ours, theirs = (
            float(subprocess.check_output([program, "-c", IN_MEMORY.format(code), str(runs)]))
            for program, code in ((sys.executable, OURS), (python, OPTUNA))
        )
        print(
            f"{runs} runs in memory: {1e3 * ours:.2f} ms CPU a run, "
            f"which is {ours / theirs:.2f} of Optuna's {1e3 * theirs:.2f} ms"
        )


def timed(command, folder):
    """Return a command's wall time, its CPU time with its children's, and its peak memory in MB."""
    began = time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, (folder / "log").read_text()
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def bare_loop(folder, runs, workers):
    """Return the wall time and the CPU time of one launch."""

    def launch(number):
        words = [folder / "target-runner", str(number), "1", "1234", "1.txt", *["--a", "0.5"] * 5]
        subprocess.run(words, stdout=subprocess.PIPE, check=True)

    began, cpu = time.perf_counter(), sum(os.times()[:4])
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(launch, range(runs)))
    return (time.perf_counter() - began) / runs, (sum(os.times()[:4]) - cpu) / runs


def tune(folder, runs, workers):
    archive = folder / f"{runs}.h5"
    archive.unlink(missing_ok=True)
    options = ["--method", "race", "--budget", str(runs), "--workers", str(workers)]
    measured = timed([*FRONTRACE, "tune", "scenario.txt", "-o", archive, *options], folder)
    return len(read_archive(archive).runs), *measured


def irace(folder, rscript):
    measured = timed([rscript, "-e", IRACE], folder)
    return int((folder / "count").read_text()), *measured


def compare(folder, runs, workers, rscript):
    wall, cpu = bare_loop(folder, runs, workers)
    print(f"Bare loop: {1e3 * wall:.2f} ms wall and {1e3 * cpu:.2f} ms CPU a run")
    tools = {"Frontrace": lambda: tune(folder, runs, workers)}
    if rscript:
        tools["irace"] = lambda: irace(folder, rscript)
    above = {}
    for name, tool in tools.items():
        count, seconds, used, _ = tool()
        above[name] = seconds / count - wall
        print(
            f"{name}: {count} runs in {seconds:.1f} s; above the loop, {1e3 * above[name]:.2f} ms "
            f"wall and {1e3 * (used / count - cpu):.2f} ms CPU a run"
        )
    if rscript:
        print(f"Frontrace's overhead is {above['Frontrace'] / above['irace']:.2f} of irace's")


def opening(archive):
    """Return the time to open an archive, and the longest that another thread had to wait."""
    thread = threading.Thread(target=read_archive, args=(archive,))
    ticks = [time.perf_counter()]
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    return ticks[-1] - ticks[0], max(map(float.__sub__, ticks[1:], ticks))


def growth(folder, sizes, workers):
    for size in sizes:
        runs, seconds, used, memory = tune(folder, size, workers)
        opened, wait = opening(folder / f"{size}.h5")
        print(
            f"{runs} runs: {1e3 * seconds / runs:.2f} ms wall and {1e3 * used / runs:.2f} ms CPU "
            f"a run, {memory:.0f} MB; opens in {opened:.2f} s, pausing others {1e3 * wait:.0f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", help="an Rscript that has the irace package")
    parser.add_argument("--runs", type=int, default=10_000, help="for the comparison; 0 skips it")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    parser.add_argument("--optuna", help="a Python that has Optuna: compare with that alone")
    arguments = parser.parse_args()
    if arguments.optuna:
        beside_optuna(arguments.optuna)
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = f"parallel = {arguments.workers}", f"maxExperiments = {arguments.runs or 1000}"
        irace_project(folder, RUNNER, *options, parameters=PARAMETERS)
        if arguments.runs:
            compare(folder, arguments.runs, arguments.workers, arguments.rscript)
        growth(folder, arguments.sizes, arguments.workers)


if __name__ == "__main__":
    main()
