"""Finding a step in the mean cost along one feature, or a few together.

Frequent disasters show in a comparison of runs on the same entries. Rare ones show only in that
they have spared one side so far.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from frontrace.arrays import Flags, Floats, Integers
from frontrace.configurators.guided.evidence import medians

_MOST_STEPS, _CUTS, _SHUFFLES = 4, 8, 99
_LEVEL = 0.03
_EDGES = 64
_CLEAR = 2.5  # Standard errors.


class Step(NamedTuple):
    """One side of a direction costs `excess` more, on average, than the other's `level`.

    Attributes
    ----------
    knots, chances
        Places along the `direction`, and the chance that each lies on the costly side.
    probability
        That there is such a step.
    """

    direction: Floats
    knots: Floats
    chances: Floats
    level: float
    excess: float
    probability: float = 1.0

    def chance(self, positions: Floats) -> Floats:
        return np.interp(positions @ self.direction, self.knots, self.chances)


def frequent_steps(
    positions: Floats, groups: Integers, costs: Floats, random: np.random.Generator
) -> Iterator[Step]:
    """Yield the steps that a permutation test, over all that could be taken, says are no luck.

    Parameters
    ----------
    positions, groups, costs
        One row a run. Typical differences have been taken out of the costs.
    """
    sizes = np.bincount(groups)
    order = np.argsort(groups, kind="stable")
    positions, groups, costs = positions[order], groups[order], costs[order]
    cuts = np.quantile(positions, np.arange(1, _CUTS) / _CUTS, axis=0, method="lower")
    columns = [(k, cut) for k, own in enumerate(cuts.T) for cut in {*own, positions[:, k].min()}]
    sides = np.array([positions[:, k] <= cut for k, cut in columns], float)
    shuffles = np.argsort(groups + random.random((_SHUFFLES, len(groups))), axis=1)
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    for _ in range(_MOST_STEPS):
        gaps = costs - (np.bincount(groups, costs) / sizes)[groups]
        if not gaps.any():
            return
        gaps /= np.abs(gaps).max()
        squares = np.bincount(groups, gaps**2) / np.maximum(1, sizes * (sizes - 1))
        counts = (members @ sides.T).T
        errors = np.sqrt((counts * (sizes - counts)) @ squares) + 1e-9
        scores = np.abs(sides @ gaps) / errors
        by_luck = (np.abs(gaps[shuffles] @ sides.T) / errors).max(axis=1)
        p_value = (1 + (by_luck >= scores.max() - 1e-9).sum()) / (1 + _SHUFFLES)
        if p_value > _LEVEL:
            return
        axis = np.eye(positions.shape[1])[columns[int(scores.argmax())][0]]
        slanted = _slope(
            positions - (np.asarray(members @ positions) / sizes[:, None])[groups], gaps
        )
        edges = [
            (_edge(positions @ d, groups, gaps, squares), d) for d in (axis, slanted) if d.any()
        ]
        (_, knots, chances), direction = max(edges, key=lambda edge: edge[0][0])
        costly = np.interp(positions @ direction, knots, chances) > 0.5
        level, high = (_mean(costs, groups, side) for side in (~costly, costly))
        if high <= level:
            return
        yield Step(direction, knots, chances, level, high - level)
        costs = np.where(costly, _typical(costs, groups, ~costly)[groups], costs)


def rare_steps(positions: Floats, groups: Integers, costs: Floats, disasters: Flags) -> list[Step]:
    """Return the steps beyond which no disaster has happened, with their posterior probabilities.

    Beforehand, it is as likely that disasters strike anywhere as that some step bounds them.
    Those on one entry may share a cause, so they count as the root of their number.
    """
    events, level = np.sqrt(np.bincount(groups, disasters)).sum(), float(costs[~disasters].mean())
    total, steps = float((costs[disasters] - level).sum()), []
    varying = np.flatnonzero(np.ptp(positions, axis=0))
    for column, sign in product(varying.tolist(), (1, -1)):
        values = sign * positions[:, column]
        edge, top = values[disasters].max(), values.max()
        if edge < top and total > 0:
            knots = np.linspace(edge, top, _EDGES + 1)
            exposed = np.searchsorted(np.sort(values), knots[:-1], "right")
            odds = np.minimum(events * np.log(len(values) / exposed), 500)
            odds = np.exp(odds) * (top - edge) / np.ptp(values) / (2 * len(varying) * _EDGES)
            chances = np.append(np.cumsum(odds[::-1])[::-1] / odds.sum(), 0)
            place = (sign * knots)[::sign], chances[::sign]
            steps.append(
                Step(
                    np.eye(positions.shape[1])[column],
                    *place,
                    level,
                    total / exposed[0],
                    float(odds.sum()),
                )
            )
    evidence = 1 + sum(step.probability for step in steps)
    return [step._replace(probability=step.probability / evidence) for step in steps]


def _slope(positions: Floats, gaps: Floats) -> Floats:
    """Return the gaps' regression on the features that clearly matter."""
    spread = np.linalg.inv(positions.T @ positions + np.eye(positions.shape[1]))
    slope = spread @ positions.T @ gaps
    return np.where(slope**2 > _CLEAR**2 * gaps.var() * spread.diagonal(), slope, 0)


def _edge(
    values: Floats, groups: Integers, gaps: Floats, squares: Floats
) -> tuple[float, Floats, Floats]:
    """Return the best step's score, and a step that weighs every place by its likelihood.

    That leaves a margin where runs are few.
    """
    order = np.argsort(values, kind="stable")
    values, groups, sizes = values[order], groups[order], np.bincount(groups)
    before = np.empty(len(groups))  # How many of its group each run follows.
    before[np.argsort(groups, kind="stable")] = np.concatenate([np.arange(n) for n in sizes])
    variances = np.cumsum((sizes[groups] - 2 * before - 1) * squares[groups])
    last = np.flatnonzero(np.diff(values))
    scores = np.cumsum(gaps[order])[last] / (np.sqrt(np.maximum(variances[last], 0)) + 1e-9)
    sign = np.sign(scores[np.abs(scores).argmax()])
    squared = np.maximum(sign * scores, 0) ** 2
    weights = np.exp((squared - squared.max()) / 2)
    above = np.append(0, np.cumsum(weights)) / weights.sum()
    return squared.max(), np.append(values[last], values[-1]), 1 - above if sign > 0 else above


def _typical(costs: Floats, groups: Integers, side: Flags) -> Floats:
    """Return each group's mean on one side or, if it has no run there, its median."""
    middle = np.empty(groups.max() + 1)
    middle[groups] = medians(costs, groups)
    counts = np.bincount(groups, side)
    return np.where(counts > 0, np.bincount(groups, costs * side) / np.maximum(counts, 1), middle)


def _mean(costs: Floats, groups: Integers, side: Flags) -> float:
    return float(_typical(costs, groups, side).mean())
