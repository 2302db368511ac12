"""Other tuners on the benchmark: python tests/benchmarks/peers.py TUNER BUDGET SEEDS TARGET...

TUNER is optuna or smac, installed by pip. Each has its default settings, the target's own space
and any initial configuration. It prints rows of `scores.csv`.
"""

import re
import sys
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from frontrace.benchmark.catalogue import find_task

# Optuna knows no instances, so a trial is the mean over these many fixed ones.
RUNS_A_TRIAL = 5


def parameters(space):
    """Yield each parameter, with its parent and the parent's values that make it active."""
    levels = {p.name: p.levels for p in space.parameters}
    for parameter, row in zip(space.parameters, space.rows(), strict=True):
        if not row.condition:
            yield parameter, None, ()
            continue
        parent, sign, value = re.fullmatch(r'(\w+) ([=!])= "(.*)"', row.condition).groups()
        yield parameter, parent, [v for v in levels[parent] if (v == value) == (sign == "=")]


def optuna(task, budget, seed):
    import optuna

    random, space = Random(seed), task.space
    entries = [(i, random.randrange(1, 10**9)) for i in random.sample(task.training, RUNS_A_TRIAL)]

    def objective(trial):
        given = {}
        for p, parent, active in parameters(space):
            if parent and given.get(parent) not in active:
                continue
            if p.levels:
                given[p.name] = trial.suggest_categorical(p.name, p.levels)
            elif p.kind == "i":
                given[p.name] = trial.suggest_int(p.name, int(p.low), int(p.high), log=p.log)
            else:
                given[p.name] = trial.suggest_float(p.name, p.low, p.high, log=p.log)
        return fmean(task.cost(space.values_of(given), *entry) for entry in entries)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    for values in task.initial:
        study.enqueue_trial(space.as_dict(values))
    study.optimize(objective, budget // RUNS_A_TRIAL)
    return space.values_of(study.best_params)


def smac(task, budget, seed):
    import ConfigSpace
    from smac import AlgorithmConfigurationFacade, Scenario

    space, theirs = task.space, ConfigSpace.ConfigurationSpace(seed=seed)
    defaults = space.as_dict(task.initial[0]) if task.initial else {}
    for p, parent, active in parameters(space):
        default = {"default": defaults[p.name]} if p.name in defaults else {}
        if p.levels:
            theirs.add(ConfigSpace.Categorical(p.name, p.levels, ordered=p.kind == "o", **default))
        elif p.kind == "i":
            theirs.add(ConfigSpace.Integer(p.name, (int(p.low), int(p.high)), log=p.log, **default))
        else:
            theirs.add(ConfigSpace.Float(p.name, (p.low, p.high), log=p.log, **default))
        if parent:
            theirs.add(ConfigSpace.InCondition(theirs[p.name], theirs[parent], active))

    def ours(config):
        return space.values_of(
            {k: v.item() if hasattr(v, "item") else v for k, v in config.items()}
        )

    def target(config, instance, seed):
        return task.cost(ours(config), int(instance), seed + 1)

    with TemporaryDirectory() as folder:
        instances = list(map(str, task.training))
        scenario = Scenario(
            theirs, output_directory=Path(folder), n_trials=budget, instances=instances, seed=seed
        )
        return ours(AlgorithmConfigurationFacade(scenario, target, logging_level=40).optimize())


def main(tuner, budget, seeds, *names):
    for seed in range(1, int(seeds) + 1):
        for name in names:
            task = find_task(name)
            winner = {"optuna": optuna, "smac": smac}[tuner](task, int(budget), seed)
            print(name, tuner, budget, seed, task.score(winner), sep=",", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
