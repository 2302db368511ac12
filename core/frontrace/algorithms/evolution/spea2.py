"""Survival in SPEA2 (Zitzler, Laumanns and Thiele 2001): by strength, then by density.

The kernels take `columns`, shape (objectives, members), so that their inner loops vectorise.
Distances in them are squared, and measure each objective against its range in the pool.
"""

import numpy as np

from frontrace.algorithms.evolution.scaling import per_range
from frontrace.arrays import Flags, Floats, Integers
from frontrace.compiled import kernel


def survive(values: Floats, size: int, k: int) -> tuple[Integers, Floats]:
    """Return the next archive, as rows of minimised objectives, and each row's fitness."""
    values = per_range(values)
    order = np.lexsort(values.T[::-1])
    columns = np.ascontiguousarray(values[order].T)
    fitness = np.empty(len(values))
    raw = _raw_fitness(columns)
    ranked = np.sort(raw)
    tied = ranked.searchsorted(raw, "right") - ranked.searchsorted(raw) > 1
    fitness[order] = raw + _density(columns, tied, min(k, len(values) - 1))
    nondominated = order[fitness[order] < 1]
    if len(nondominated) <= size:
        return fitness.argsort(kind="stable")[:size], fitness
    return nondominated[_truncate(np.ascontiguousarray(values[nondominated].T), size)], fitness


@kernel
def _raw_fitness(columns: Floats) -> Floats:
    """Sum the strengths of each member's dominators. Members are in lexicographic order."""
    objectives, n = columns.shape
    raw, dominated = np.zeros(n), np.empty(n, np.bool_)
    for i in range(n):
        start = i + 1  # Only later members can be dominated, and copies are not.
        while start < n and _equal(columns, i, start):
            start += 1
        later = raw[start:]
        for j in range(len(later)):
            dominated[j] = True
        for k in range(1, objectives):
            own, others = columns[k, i], columns[k, start:]
            for j in range(len(later)):
                dominated[j] &= own <= others[j]
        strength = 0
        for j in range(len(later)):
            strength += dominated[j]
        for j in range(len(later)):
            later[j] += strength * dominated[j]
    return raw


@kernel
def _density(columns: Floats, tied: Flags, k: int) -> Floats:
    """Return 1 / (2 + distance to the k-th neighbour). Members are in lexicographic order.

    Density is costly and can only break ties in raw fitness, so members without one get 0.
    """
    n = columns.shape[1]
    density, distances = np.zeros(n), np.empty(n)
    nearest = np.empty(k + 1)  # Ascending, from the member itself.
    for i in range(n):
        if not tied[i]:
            continue
        _distances(columns, i, distances)
        for place in range(k + 1):
            nearest[place] = np.inf
        for offset in range(n):  # Outwards: near members come early, so few later ones get in.
            j = i + (offset + 1) // 2 if offset % 2 else i - offset // 2
            distance = distances[j - n if j >= n else j]
            if distance < nearest[k]:
                place = k
                while place and nearest[place - 1] > distance:
                    nearest[place] = nearest[place - 1]
                    place -= 1
                nearest[place] = distance
        density[i] = 1 / (2 + np.sqrt(nearest[k]))
    return density


@kernel
def _truncate(columns: Floats, size: int) -> Flags:
    """Drop the member with the lexicographically smallest distances, until `size` are left.

    Members are in lexicographic order. The first of equal members stands for all its `copies`.
    """
    n = columns.shape[1]
    distances, gaps = np.empty((n, n)), np.empty(n)
    copies, kept = np.zeros(n, np.int64), np.empty(n, np.bool_)
    first = 0
    for i in range(n):
        _distances(columns, i, distances[i])
        if not _equal(columns, i, first):
            first = i
        copies[first] += 1
        kept[i] = True
    for i in range(n):
        gaps[i] = _next_neighbours(distances[i], copies, 0.0)[0]
    for _ in range(n - size):
        worst = 0
        for i in range(1, n):
            if not copies[i] or copies[i] < copies[worst]:
                continue
            if (
                copies[i] > copies[worst]
                or gaps[i] < gaps[worst]
                or (gaps[i] == gaps[worst] and _closer(distances[i], distances[worst], copies))
            ):
                worst = i
        copies[worst] -= 1
        kept[worst + copies[worst]] = False
        for i in range(n):
            if not copies[worst] and copies[i] and gaps[i] == distances[worst, i]:
                gaps[i] = _next_neighbours(distances[i], copies, 0.0)[0]
    return kept


@kernel
def _closer(first: Floats, second: Floats, copies: Integers) -> bool:
    """Return whether one row of distances would precede another if both were sorted."""
    distance = 0.0
    while distance < np.inf:
        other, other_count = _next_neighbours(second, copies, distance)
        distance, count = _next_neighbours(first, copies, distance)
        if distance != other:
            return distance < other
        if count != other_count:
            return count > other_count
    return False


@kernel
def _next_neighbours(distances: Floats, copies: Integers, beyond: float) -> tuple[float, int]:
    """Return the least distance above `beyond`, and how many members lie at it."""
    least, count = np.inf, 0
    for j in range(len(distances)):
        if distances[j] <= least and distances[j] > beyond and copies[j]:
            count = copies[j] + (count if distances[j] == least else 0)
            least = distances[j]
    return least, count


@kernel
def _distances(columns: Floats, i: int, out: Floats) -> None:
    for j in range(len(out)):
        out[j] = 0
    for k in range(len(columns)):
        own = columns[k, i]
        for j in range(len(out)):
            out[j] += (columns[k, j] - own) ** 2


@kernel
def _equal(columns: Floats, i: int, j: int) -> bool:
    equal = True
    for k in range(len(columns)):
        equal &= columns[k, i] == columns[k, j]
    return equal
