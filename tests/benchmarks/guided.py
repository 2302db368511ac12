"""The tuning methods' figures that `frontrace benchmark` does not give.

python tests/benchmarks/guided.py overhead | capping [TARGET...] | elites | worst CSV
"""

import sys
import threading
import time
from math import exp
from pathlib import Path

import numpy as np

from frontrace.benchmark.catalogue import find_task
from frontrace.benchmark.landscapes import landscape, quality
from frontrace.benchmark.scores import read_scores
from frontrace.benchmark.task import serve
from frontrace.configurators.diverse_elites import diversity
from frontrace.configurators.methods import find_method
from frontrace.configurators.protocol import RaceBegan, RaceEnded, Request
from frontrace.runs import Outcome
from frontrace.scenarios.scenario import Capping, TuningSettings

SEEDS = range(1, 11)


def mean(values):
    return f"{np.mean(values):.4g} ± {np.std(values, ddof=1) / len(values) ** 0.5:.2g}"


def tune(method, problem, target):
    """Return the runs, and the news of each race's beginning and end."""
    history = []

    def run(request):
        history.append((request, target(request)))
        return history[-1][1]

    said = list(serve(find_method(method)(problem), run))
    return history, *([s for s in said if isinstance(s, kind)] for kind in (RaceBegan, RaceEnded))


def overhead():
    """CPU time a run, and the most CPU time that passed while another thread could not run."""
    cases = [
        ("guided", 30, 1000),
        ("guided", 200, 1000),
        ("guided", 30, 100_000),
        ("race", 30, 100_000),
    ]
    for method, size, budget in cases:
        task, marks = landscape(4, size, quality), {}
        configurator = find_method(method)(task.problem(TuningSettings(budget=budget, seed=1)))
        done, gaps = threading.Event(), []
        watcher = threading.Thread(target=_watch, args=(done, gaps))
        watcher.start()
        start, runs = time.thread_time(), 0
        for said in serve(configurator, task.run):
            if isinstance(said, Request):
                runs += 1
                if runs in (1000, 10_000, 30_000):
                    marks[runs] = time.thread_time() - start
        marks[runs] = time.thread_time() - start
        done.set()
        watcher.join()
        paces = {count: round(1000 * seconds / count, 3) for count, seconds in marks.items()}
        print(
            method, size, "parameters: ms a run", paces, f"longest stall {max(gaps) * 1e3:.0f} ms"
        )


def _watch(done, gaps):
    last = time.process_time()
    while not done.wait(0.002):
        gaps.append((now := time.process_time()) - last)
        last = now


def _heavy(point):
    return exp(2 * point.loss + 3 * point.hardness + (0.9 * point.noise if point.noise else 0.4))


# A time budget and a bound. A solver's time is its count of conflicts or iterations.
TIMED = {
    "smooth": (4000, 300),
    "heavy": (10_000, 1000),
    "minisat": (150_000, 5000),
    "cadical": (100_000, 3000),
    "highs": (20_000, 1000),
}
SHAPES = {"smooth": lambda p: exp(2.5 * p.loss + p.hardness + 0.3 * p.noise), "heavy": _heavy}


def capping(*names):
    """Test score under capping and PAR10: guided with a time budget, and race with twice that."""
    for name in names or TIMED:
        task = landscape(4, 12, SHAPES[name]) if name in SHAPES else find_task(name)
        budget, bound = TIMED[name]

        def target(request, task=task):
            seconds = min(request.bound, task.cost(request.values, *request.entry))
            return Outcome(cost=seconds, time=seconds)

        for method, seconds in (("guided", budget), ("race", 2 * budget)):
            scores, runs = [], []
            for seed in SEEDS:
                settings = TuningSettings(
                    time_budget=seconds, bound=bound, bound_penalty=10, capping=Capping(), seed=seed
                )
                history, _, ends = tune(method, task.problem(settings), target)
                times = [task.cost(ends[-1].elites[0], instance, 0) for instance in task.testing]
                scores.append(np.mean([t if t < bound else 10 * bound for t in times]))
                runs.append(len(history))
                assert sum(outcome.time for _, outcome in history) <= seconds
            print(name, method, seconds, mean(scores), "in runs:", mean(runs), flush=True)


def elites():
    """The elites' diversity, averaged over a tuning's races, and the winner's test score."""
    for name in ("quality20", "runtime10"):
        task = find_task(name)
        for rule in ("best", "random", "entropy", "gower"):
            spreads, scores = [], []
            for seed in range(1, 31):
                problem = task.problem(TuningSettings(budget=1000, seed=seed, elites=rule))
                *_, ends = tune("race", problem, task.run)
                spreads.append(np.mean([diversity(task.space, end.elites) for end in ends]))
                scores.append(task.score(ends[-1].elites[0]))
            print(name, rule, "diversity", mean(spreads), "score", mean(scores))


def worst(path):
    """How far guided's worst tuning trails race's, as a share of the gap from random to best."""
    scores = read_scores(Path(path))
    for name in dict.fromkeys(trial.target for trial in scores):
        task, own = find_task(name), {t: s for t, s in scores.items() if t.target == name}
        rows = np.random.default_rng(0).random((31, len(task.space.names))).tolist()
        gap = np.median([task.score(task.space.from_unit(row)) for row in rows]) - min(own.values())
        for budget in sorted({trial.budget for trial in own if trial.tuner == "guided"}):
            guided, race = (
                max((s for t, s in own.items() if t[1:3] == (tuner, budget)), default=np.nan)
                for tuner in ("guided", "race")
            )
            print(name, budget, f"{(guided - race) / gap:+.1%}")


if __name__ == "__main__":
    {f.__name__: f for f in (overhead, capping, elites, worst)}[sys.argv[1]](*sys.argv[2:])
