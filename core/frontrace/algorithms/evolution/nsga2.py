"""Survival in NSGA-II (Deb et al. 2002): by nondominated rank, then by crowding distance."""

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.compiled import kernel


def survive(values: Floats, size: int) -> tuple[Integers, Floats]:
    """Return the best `size` rows of minimised objectives, and each row's fitness."""
    fitness = _fitness(values, values.argsort(axis=0))
    return fitness.argsort(kind="stable")[:size], fitness


@kernel
def _fitness(values: Floats, order: Integers) -> Floats:
    """Return rank + 1 / (2 + crowding distance), given the order by each objective."""
    _settle_ties(values, order)
    ranks = _ranks(values, order)
    fitness = _crowding(values, ranks, order)
    for i in range(len(values)):
        fitness[i] = ranks[i] + 1 / (2 + fitness[i])
    return fitness


@kernel
def _settle_ties(values: Floats, order: Integers) -> None:
    """Put ties in lexicographic order. numpy's fast sort leaves them to the processor's make."""
    n, objectives = values.shape
    for k in range(objectives):
        for start in range(1, n):
            i, place = order[start, k], start
            while place and values[order[place - 1, k], k] == values[i, k]:
                j, m = order[place - 1, k], 0
                while m < objectives and values[j, m] == values[i, m]:
                    m += 1
                if j < i if m == objectives else values[j, m] < values[i, m]:
                    break
                order[place, k] = j
                place -= 1
            order[place, k] = i


@kernel
def _ranks(values: Floats, order: Integers) -> Integers:
    """Put each row in the first front that does not dominate it (Zhang et al. 2015).

    Rows come in lexicographic order, so a row's dominators have all been placed.
    """
    n, objectives = values.shape
    ranks = np.empty(n, np.int64)
    latest, earlier = np.empty(n, np.int64), np.empty(n, np.int64)  # Each front is a linked list.
    fronts = 0
    for place in range(n):
        i, low, high = order[place, 0], 0, fronts
        while low < high:
            middle = (low + high) // 2
            j = latest[middle]
            while j >= 0:
                covered, better = True, values[j, 0] < values[i, 0]
                for k in range(1, objectives):
                    covered &= values[j, k] <= values[i, k]
                    better |= values[j, k] < values[i, k]
                if covered & better:
                    break
                j = earlier[j] if objectives > 2 else -1  # In a plane, only the latest can.
            low, high = (middle + 1, high) if j >= 0 else (low, middle)
        earlier[i] = latest[low] if low < fronts else -1
        ranks[i], latest[low], fronts = low, i, max(fronts, low + 1)
    return ranks


@kernel
def _crowding(values: Floats, ranks: Integers, order: Integers) -> Floats:
    """Return the crowding distances within all fronts at once."""
    n = len(values)
    distances, low, high = np.zeros(n), np.zeros(n + 1), np.zeros(n + 1)
    previous = np.empty(n + 1, np.int64)  # Like `low` and `high`, one for each front.
    for k in range(values.shape[1]):
        for place in range(n):
            rising, falling = order[place, k], order[n - 1 - place, k]
            high[ranks[rising]], low[ranks[falling]] = values[rising, k], values[falling, k]
            previous[ranks[rising]] = -1
        for place in range(n):
            i = order[place, k]
            front, before = ranks[i], previous[ranks[i]]
            if before < 0:
                distances[i] = np.inf
            elif high[front] > low[front]:
                gap = (values[i, k] - values[before, k]) / (high[front] - low[front])
                distances[i] += gap
                distances[before] += gap
            previous[front] = i
        for i in range(n):
            if previous[ranks[i]] == i:
                distances[i] = np.inf
    return distances
