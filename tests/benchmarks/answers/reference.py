"""Write `reference.json`: each person's best utility on each target, by differential evolution."""

import json
from pathlib import Path

import numpy as np
from people import crowd
from scipy.optimize import differential_evolution
from solvers import PROBLEMS

from frontrace import Categorical, Integer

PATH = Path(__file__).with_name("reference.json")
TEST_SEEDS = range(1000, 1060)


def people_of(name):
    return crowd(len(PROBLEMS[name].scale), list(PROBLEMS).index(name))


def value(problem, parameters, utility, seeds=TEST_SEEDS):
    return np.mean([utility(problem.to_unit(problem.run(parameters, "", s))) for s in seeds])


def best_value(problem, utility):
    def decoded(unit):
        return {name: _at(domain, u) for (name, domain), u in zip(domains, unit, strict=True)}

    def cost(unit):
        return -value(problem, decoded(unit), utility, range(5))

    domains = problem.domains.items()
    bounds = [(0, 1)] * len(domains)
    found = differential_evolution(cost, bounds, maxiter=35, popsize=5, tol=0, polish=False, rng=1)
    return max(value(problem, decoded(unit), utility) for unit in found.population[::3])


def _at(domain, u):
    if isinstance(domain, Categorical):
        return bool(u > 0.5)
    low, high = domain.low, domain.high
    found = low * (high / low) ** u if domain.log else low + (high - low) * u
    return round(found) if isinstance(domain, Integer) else found


if __name__ == "__main__":
    best = {
        name: {kind: round(best_value(problem, u), 5) for kind, u in people_of(name).items()}
        for name, problem in PROBLEMS.items()
    }
    PATH.write_text(json.dumps(best, indent=1) + "\n")
