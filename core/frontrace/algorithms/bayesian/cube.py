"""Evolution in the unit cube, for searching a model rather than the real problem."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from frontrace.algorithms.evolution.loop import Evolution, Survival
from frontrace.algorithms.evolution.selection import binary_tournament
from frontrace.algorithms.evolution.variation import polynomial_mutation, simulated_binary_crossover
from frontrace.arrays import Floats


def evolve(
    evaluate: Callable[[Floats], Floats],
    survive: Survival,
    first: Floats,
    generations: int,
    rng: Generator,
) -> Floats:
    """Return the last of some generations, counting the first."""
    upper = np.ones(first.shape[1])

    def vary(children: Floats) -> None:
        simulated_binary_crossover(children, upper, 0.9, 5, rng)
        polynomial_mutation(children, upper, 1.0, 1 / len(upper), 5, rng)

    evolution = Evolution(evaluate, binary_tournament, vary, survive)
    return evolution.run(first, generations * len(first), rng)[0]
