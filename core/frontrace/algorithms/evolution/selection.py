"""Choosing parents. Lower fitness is better."""

import numpy as np
from numpy.random import Generator

from frontrace.arrays import Floats, Integers


def binary_tournament(fitness: Floats, count: int, rng: Generator) -> Integers:
    """Return the winners of `count` duels, which every member enters about equally often."""
    rounds = range(-(-2 * count // len(fitness)))
    entrants = np.concatenate([rng.permutation(len(fitness)) for _ in rounds])
    first, second = entrants[0 : 2 * count : 2], entrants[1 : 2 * count : 2]
    return np.where(fitness[first] <= fitness[second], first, second)


def at_random(fitness: Floats, count: int, rng: Generator) -> Integers:
    return rng.integers(len(fitness), size=count)
