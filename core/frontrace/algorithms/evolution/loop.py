"""The evolutionary loop. Python drives it, and each step handles a whole generation at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from frontrace.arrays import Floats, Integers

# From the objectives of a pool to the members that survive, and every member's fitness.
Survival = Callable[[Floats], tuple[Integers, Floats]]
# From fitness and a number of parents to those parents.
Selection = Callable[[Floats, int, Generator], Integers]


@dataclass(frozen=True, slots=True)
class Evolution:
    """An algorithm, as its components. Objectives and fitness are minimised.

    Attributes
    ----------
    evaluate
        From solutions, shape (n, variables), to their objectives.
    vary
        Turns copies of parents into children, in place. Rows 0 and 1 are mates, and so on.
    """

    evaluate: Callable[[Floats], Floats]
    select: Selection
    vary: Callable[[Floats], None]
    survive: Survival

    def run(self, first: Floats, evaluations: int, rng: Generator) -> tuple[Floats, Floats]:
        """Breed generations as large as the first, cutting the last one short.

        Returns
        -------
        population, log
            The last survivors, and the objectives of every evaluation, in order.
        """
        population = first[:evaluations]
        values = self.evaluate(population)
        log = [values]
        left = evaluations - len(population)
        while True:
            kept, fitness = self.survive(values)
            population, values = population[kept], values[kept]
            if not left:
                return population, np.concatenate(log)
            count = min(len(first), left)
            children = population[self.select(fitness[kept], count + count % 2, rng)]
            self.vary(children)
            log.append(self.evaluate(children[:count]))
            population = np.concatenate((population, children[:count]))
            values = np.concatenate((values, log[-1]))
            left -= count
