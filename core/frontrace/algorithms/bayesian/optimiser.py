"""A small Bayesian optimiser for two objectives, to be tuned."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import moocore
import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from frontrace.algorithms.bayesian.cube import evolve
from frontrace.algorithms.bayesian.models import KERNELS, interpolate
from frontrace.algorithms.evolution.problems import PROBLEMS
from frontrace.algorithms.settings import Settings, generator, sized_problem
from frontrace.arrays import Floats, Integers
from frontrace.attainment import Box
from frontrace.runs import Outcome

Merit = Callable[[Floats], Floats]
"""From (n, variables) points to how much each is worth evaluating."""

FIRST_DESIGNS = 8
_PROBLEMS = [name for name, problem in PROBLEMS.items() if len(problem.ideal) == 2]
_BATCH, _BATCHES = 50, 4
_OPTIMISM = 2


def run(
    parameters: Mapping[str, object], instance: str, seed: int, *, evaluations: int = 24
) -> Outcome:
    """Minimise a problem such as "zdt3-3", and return the front of the designs evaluated.

    After a Latin hypercube, each design is the one that the inner optimiser finds most worthwhile.
    """
    settings = Settings("The Bayesian optimiser", {**parameters, "evaluations": evaluations})
    kernel, length = settings.choice("kernel", KERNELS), settings.number("length", 0.001, 100)
    acquire = ACQUISITIONS[settings.choice("acquisition", ACQUISITIONS)]
    search = SEARCHES[settings.choice("search", SEARCHES)]
    budget = settings.count("evaluations", FIRST_DESIGNS, 1000)
    name, size = sized_problem(instance, _PROBLEMS, range(2, 101))
    evaluate, rng = PROBLEMS[name].evaluate, generator(seed)
    strata = rng.random((FIRST_DESIGNS, size)).argsort(axis=0)
    designs = (strata + rng.random(strata.shape)) / FIRST_DESIGNS
    values = evaluate(designs)
    while len(designs) < budget:
        unit = Box.around([values], None).to_unit(values)
        process = interpolate(kernel, length, designs, unit)
        front = moocore.filter_dominated(unit)
        merit = partial(
            _merit, process, partial(acquire, front[front[:, 0].argsort()], rng.random())
        )
        design = search(merit, rng.random((_BATCH, size)), rng)[None]
        designs, values = np.vstack([designs, design]), np.vstack([values, evaluate(design)])
    best = np.flatnonzero(moocore.is_nondominated(values))
    best = best[values[best, 0].argsort()]
    return Outcome(front=values[best], solutions=designs[best])


def expected_gain(front: Floats, mean: Floats, spread: Floats) -> Floats:
    """Return the expected gain in hypervolume up to (1, 1), for independent normal objectives.

    The front is sorted by its first objective. What it leaves undominated is a row of strips.
    """

    def below(limits: Floats, k: int) -> Floats:
        deviation = np.maximum(spread[:, [k]], 1e-12)
        z = (limits - mean[:, [k]]) / deviation
        expected: Floats = deviation * (z * ndtr(z) + np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
        return expected

    widths = np.diff(below(np.append(front[:, 0], 1), 0), prepend=0)
    gains: Floats = (widths * below(np.append(1, front[:, 1]), 1)).sum(axis=1)
    return gains


def _merit(process: Any, acquire: Callable[[Floats, Floats], Floats], points: Floats) -> Floats:
    return acquire(*process.predict(points, return_std=True))


def _expected(front: Floats, _weight: float, mean: Floats, spread: Floats) -> Floats:
    return expected_gain(front, mean, spread)


def _optimistic(front: Floats, _weight: float, mean: Floats, spread: Floats) -> Floats:
    return expected_gain(front, mean - _OPTIMISM * spread, 0 * spread)


def _chebyshev(_front: Floats, weight: float, mean: Floats, spread: Floats) -> Floats:
    weighted = (mean - _OPTIMISM * spread) * [weight, 1 - weight]
    merits: Floats = -weighted.max(axis=1) - 0.05 * weighted.sum(axis=1)
    return merits


def _at_random(merit: Merit, first: Floats, rng: Generator) -> Floats:
    points = np.vstack([first, rng.random(((_BATCHES - 1) * _BATCH, first.shape[1]))])
    return np.array(points[merit(points).argmax()])


def _locally(merit: Merit, first: Floats, rng: Generator) -> Floats:
    """Scatter points around the best so far, halving the step each time."""
    best: Floats = first[merit(first).argmax()]
    for step in 0.5 ** np.arange(2, _BATCHES + 1):
        points = np.vstack([best, rng.normal(best, step, (_BATCH - 1, len(best))).clip(0, 1)])
        best = points[merit(points).argmax()]
    return best


def _by_evolution(merit: Merit, first: Floats, rng: Generator) -> Floats:
    def survive(costs: Floats) -> tuple[Integers, Floats]:
        return costs.argsort(kind="stable")[:_BATCH], costs

    return np.array(evolve(lambda points: -merit(points), survive, first, _BATCHES, rng)[0])


ACQUISITIONS = {"ehvi": _expected, "optimistic": _optimistic, "chebyshev": _chebyshev}
SEARCHES = {"random": _at_random, "local": _locally, "evolution": _by_evolution}
