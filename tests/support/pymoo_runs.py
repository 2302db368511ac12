"""pymoo's NSGA-II and SPEA2, set up as ours are by default."""

import time

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.spea2 import SPEA2, SPEA2Survival
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from frontrace.algorithms.evolution.moea import bounds
from frontrace.preferences.volumes import hypervolume


def run_pymoo(algorithm, instance, seed):
    """Return the hypervolume of every point evaluated, and the processor time of the search."""
    name, size = instance.split("-")
    problem, log = get_problem(name, n_var=int(size)), []
    problem.callback = lambda _, out: log.append(out["F"])
    operators = {"crossover": SBX(prob=1, eta=15), "mutation": PM(prob=1, prob_var=0.083, eta=20)}
    if algorithm == "nsga2":
        method = NSGA2(100, **operators)
    else:  # The default survival is one shared object, which remembers earlier problems.
        method = SPEA2(100, survival=SPEA2Survival(normalize=True), **operators)
    start = time.process_time()
    minimize(problem, method, ("n_evals", 100 * int(size)), seed=seed, copy_algorithm=False)
    seconds = time.process_time() - start
    points = np.concatenate(log)
    assert len(points) == 100 * int(size)
    return hypervolume(points, bounds(name, int(size))), seconds
