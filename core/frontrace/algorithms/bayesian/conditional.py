"""Conditional Pareto fronts: the fronts that a model finds plausible, given some evaluations.

The idea is that of Binois, Ginsbourger and Roustant (2015).
"""

from functools import partial
from typing import Any

import moocore
import numpy as np
from numpy.random import Generator

from frontrace.algorithms.bayesian.cube import evolve
from frontrace.algorithms.bayesian.models import Model
from frontrace.algorithms.evolution import nsga2
from frontrace.arrays import Floats

_SCATTERED, _POPULATION, _GENERATIONS = 400, 100, 40
# Standard deviations below the mean at which promising designs are sought.
_OPTIMISMS = (0, 2)


def sample_fronts(
    designs: Floats, values: Floats, model: Model, count: int, rng: Generator
) -> list[Floats]:
    """Return the fronts of `count` functions drawn from one process for each objective.

    Designs lie in the unit cube, and values are minimised. A function is drawn at the best designs,
    at random points, and at points that NSGA-II finds promising, since in many variables random
    ones all lie far from the front.
    """
    processes = [model.fit(designs, column) for column in values.T]
    scattered = rng.random((_SCATTERED, designs.shape[1]))
    best = designs[nsga2.survive(values, _POPULATION)[0]]
    first = np.vstack([best, scattered])[:_POPULATION]
    survive = partial(nsga2.survive, size=_POPULATION)
    promising = [
        evolve(partial(_bound, processes, optimism), survive, first, _GENERATIONS, rng)
        for optimism in _OPTIMISMS
    ]
    points = np.vstack([best, scattered, *promising])
    draws = np.stack([_draw(process, points, count, rng) for process in processes], axis=-1)
    return [moocore.filter_dominated(draw) for draw in draws]


def _bound(processes: list[Any], optimism: float, points: Floats) -> Floats:
    beliefs = (process.predict(points, return_std=True) for process in processes)
    return np.column_stack([mean - optimism * spread for mean, spread in beliefs])


def _draw(process: Any, points: Floats, count: int, rng: Generator) -> Floats:
    """Rounding leaves the covariance slightly indefinite, which Cholesky's method would refuse."""
    mean, covariance = process.predict(points, return_cov=True)
    return rng.multivariate_normal(mean, covariance, count, check_valid="ignore", method="eigh")
