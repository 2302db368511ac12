"""MO-ParamILS and ParamILS against the exhaustive set, on the 300 local searches.

    python tests/benchmarks/pareto.py flowshop|tsp CACHE.npz [BUDGET ...]

Every configuration runs once on each of 16 entries, and the fronts are kept in the cache. Tunings
then look their runs up. A returned set is judged by its means over the whole table.
"""

import sys
import tempfile
from pathlib import Path

import moocore
import numpy as np

from frontrace.algorithms.examples import write_example
from frontrace.algorithms.local_search import spaces, targets
from frontrace.attainment.box import Box
from frontrace.benchmark.task import serve
from frontrace.configurators.methods import find_method
from frontrace.configurators.protocol import Problem, RaceEnded
from frontrace.metrics.criteria import Criteria, WeightedSum
from frontrace.metrics.front_metric import FrontMetric
from frontrace.objectives import Objective
from frontrace.preferences.volumes import hypervolume
from frontrace.runs import Outcome
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.scenario import TuningSettings
from frontrace.spaces.parameter_file import parse_parameters

SPACE = parse_parameters(spaces.SMALL)
CONFIGURATIONS = SPACE.enumerate(300)
ENTRIES = [(instance, seed) for seed in (1, 2, 3, 4) for instance in (1, 2, 3, 4)]
OBJECTIVES = (Objective("f1"), Objective("f2"))
TUNERS = [("mo-paramils", (1, 0))] + [
    (method, weights)
    for method in ("paramils", "paramils-basic")
    for weights in ((1, 0), (0.75, 0.25))
]
SEEDS = 20


def fronts(problem, cache):
    """Return {(configuration, entry): front}."""
    keys = [(values, entry) for values in CONFIGURATIONS for entry in ENTRIES]
    if not cache.exists():
        with tempfile.TemporaryDirectory() as folder:
            scenario = read_scenario(write_example(f"mols-{problem}", Path(folder)))
            made = []
            for values, (instance, seed) in keys:
                given = {k: v for k, v in SPACE.as_dict(values).items() if v is not None}
                path = f"{folder}/{scenario.instances[instance - 1].name}"
                made.append(targets.run(given, path, seed, **scenario.target.options).front)
        np.savez(cache, points=np.concatenate(made), ends=np.cumsum([len(f) for f in made]))
    with np.load(cache) as stored:
        return dict(zip(keys, np.split(stored["points"], stored["ends"][:-1]), strict=True))


def criteria():
    return Criteria(("hypervolume", "spread"), FrontMetric(OBJECTIVES, False), OBJECTIVES)


def true_means(table):
    measure, outcomes = criteria(), {key: Outcome(front=front) for key, front in table.items()}
    for (_, (instance, _)), outcome in outcomes.items():
        measure.observe(instance, outcome)
    return {
        values: np.mean([measure.values(e[0], outcomes[values, e]) for e in ENTRIES], axis=0)
        for values in CONFIGURATIONS
    }


def returned(table, method, weights, budget, seed):
    """Return a tuning's result. Its seeds on an instance stand for the table's, in turn."""
    met = {instance: [] for instance, _ in ENTRIES}

    def run(request):
        instance, drawn = request.entry
        if drawn not in met[instance]:
            met[instance].append(drawn)
        column = (met[instance].index(drawn) + seed) % 4 + 1
        return Outcome(front=table[request.values, (instance, column)])

    problem = Problem(
        space=SPACE,
        settings=TuningSettings(seed=seed, width=32, budget=budget),
        metric=WeightedSum(criteria(), weights),
        criteria=criteria(),
        instances=tuple(met),
    )
    said = list(serve(find_method(method)(problem), run))
    elites = [news for news in said if isinstance(news, RaceEnded)][-1].elites
    return elites if method == "mo-paramils" else elites[:1]


def main(problem, cache, budgets):
    table = fronts(problem, cache)
    means = true_means(table)
    points = np.array(list(means.values()))
    best = moocore.filter_dominated(points)
    boxes = [Box.around([each], None) for each in (points, best)]
    print(f"The exhaustive set has {len(best)} configurations, from {len(table)} runs.")
    print("method, weights, budget: size; share of its hypervolume, wide and tight; best of each")
    for budget in budgets:
        for method, weights in TUNERS:
            sets = [
                np.array([means[values] for values in returned(table, method, weights, budget, s)])
                for s in range(1, SEEDS + 1)
            ]
            shares = np.array(
                [[hypervolume(s, b) / hypervolume(best, b) for b in boxes] for s in sets]
            )
            wide, tight = shares.mean(axis=0)
            print(
                f"{method}, {weights}, {budget}: {np.mean([len(s) for s in sets]):.1f}; "
                f"{wide:.1%} (least {shares[:, 0].min():.1%}, {(shares[:, 0] >= 0.95).sum()} of "
                f"{SEEDS} reach 95%), {tight:.1%}; {np.mean([s.min(0) for s in sets], 0).round(3)}",
                flush=True,
            )
    print(f"exhaustive: best of each {best.min(axis=0).round(3)}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [int(word) for word in sys.argv[3:]] or [960, 300])
