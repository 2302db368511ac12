"""The evolutionary loop. Python drives it, and each step handles a whole generation at once."""

from collections.abc import Callable, Iterator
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
        population, log = first, []
        for population, values in self.generations(first, evaluations, rng):  # noqa: B007
            log.append(values)
        return population, np.concatenate(log)

    def generations(
        self, first: Floats, evaluations: int, rng: Generator
    ) -> Iterator[tuple[Floats, Floats]]:
        """Yield each generation's survivors, and the objectives of its evaluations."""
        population = first[:evaluations]
        values = new = self.evaluate(population)
        left = evaluations - len(population)
        while True:
            kept, fitness = self.survive(values)
            population, values = population[kept], values[kept]
            yield population, new
            if not left:
                return
            count = min(len(first), left)
            children = population[self.select(fitness[kept], count + count % 2, rng)]
            self.vary(children)
            new = self.evaluate(children[:count])
            population = np.concatenate((population, children[:count]))
            values = np.concatenate((values, new))
            left -= count
