"""Choosing diverse elites when a race leaves more survivors than places (Ye et al. 2022)."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np

from frontrace.arrays import Floats
from frontrace.scenarios import EliteRule
from frontrace.spaces import Space, Values

_MOST_SUBSETS = 10_000


def diversity(space: Space, configurations: Sequence[Values]) -> float:
    """Return the mean Gower distance between pairs: 0 if all are alike, and at most 1."""
    size = len(configurations)
    if size < 2:
        return 0.0
    units, unordered = _units(space, configurations)
    return sum(float(_distances(units, row, unordered).sum()) for row in units) / (size**2 - size)


def choose_elites(
    space: Space, rule: EliteRule, random: np.random.Generator, ranked: list[Values], places: int
) -> list[Values]:
    """Return at most `places` of the survivors, in their order, and always the first."""
    if rule == "best" or not 1 < places < len(ranked):
        return ranked[:places]
    if rule == "random":
        chosen = [0, *(1 + random.choice(len(ranked) - 1, places - 1, replace=False)).tolist()]
    else:
        choose = _by_entropy if rule == "entropy" else _by_distance
        chosen = choose(*_units(space, ranked), places)
    return [ranked[k] for k in sorted(chosen)]


def _units(space: Space, configurations: Sequence[Values]) -> tuple[Floats, list[bool]]:
    """Return the tuned parameters' coordinates, and which of those parameters are categorical."""
    tuned = [k for k, parameter in enumerate(space.parameters) if not parameter.fixed]
    units = np.array([space.to_unit(values) for values in configurations])
    return units[:, tuned], [space.parameters[k].kind == "c" for k in tuned]


def _distances(units: Floats, row: Floats, unordered: list[bool]) -> Floats:
    gaps = np.abs(units - row)
    gaps = np.where(unordered, gaps > 0, np.nan_to_num(gaps))
    distances: Floats = np.maximum(gaps, np.isnan(units) != np.isnan(row)).mean(axis=1)
    return distances


def _by_distance(units: Floats, unordered: list[bool], places: int) -> list[int]:
    """Repeatedly add the survivor farthest from its nearest chosen one."""
    chosen, nearest = [0], np.full(len(units), np.inf)
    while len(chosen) < places:
        nearest = np.minimum(nearest, _distances(units, units[chosen[-1]], unordered))
        nearest[chosen] = -1
        chosen.append(int(nearest.argmax()))
    return chosen


def _by_entropy(units: Floats, unordered: list[bool], places: int) -> list[int]:
    """Maximise the parameters' mean entropy, with a bin of each numeric domain for each place."""
    bins = np.where(unordered, units, np.minimum(np.floor(units * places), places - 1))
    bins = np.nan_to_num(bins, nan=-1)

    def best(subsets: list[list[int]]) -> list[int]:
        values = bins[subsets]
        crowding = np.zeros(len(subsets))
        for place in range(values.shape[1]):
            crowding += np.log((values == values[:, [place]]).sum(axis=1)).sum(axis=1)
        return subsets[int(np.lexsort((np.sum(subsets, axis=1), crowding.round(9)))[0])]

    others = range(1, len(units))
    if comb(len(others), places - 1) <= _MOST_SUBSETS:
        return best([[0, *subset] for subset in combinations(others, places - 1)])
    chosen = [0]
    while len(chosen) < places:
        chosen = best([[*chosen, k] for k in others if k not in chosen])
    return chosen
