"""Finding the edges beyond which a target often fails."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from frontrace.arrays import Flags, Floats

_MOST_EDGES, _MOST_FEATURES, _TRIED = 3, 4, 2
_LEAST_FAILURES = 5
# The ranges of the chance of a failure before an edge, and beyond it.
_BEFORE, _BEYOND = (0.002, 0.25), (0.3, 0.99)
# The log-likelihood that a feature must add, besides the logarithm of their number. The first also
# pays for the edge's place and height.
_PRICE, _FIRST_PRICE = 2.0, 3.0
_USUAL_SLOPE, _REACH = 5.0, 2.5


class Edge(NamedTuple):
    """Runs have a `chance` to fail where `positions @ direction + offset` exceeds a normal draw."""

    direction: Floats
    offset: float
    chance: float

    def beyond(self, positions: Floats) -> Flags:
        return positions @ self.direction + self.offset > 0

    def explains(self, positions: Floats) -> Flags:
        return positions @ self.direction + self.offset > -_REACH


def find_edges(positions: Floats, failed: Flags) -> Iterator[Edge]:
    """Yield probit regressions on a few features each, which allow for failures anywhere else."""
    for _ in range(_MOST_EDGES):
        if failed.sum() < _LEAST_FAILURES:
            return
        edge = _best_edge(positions, failed)
        beyond = edge.beyond(positions)
        if failed[beyond].sum() < _LEAST_FAILURES or beyond.all():
            return
        yield edge
        left = ~beyond & ~(failed & edge.explains(positions))
        positions, failed = positions[left], failed[left]


def _best_edge(positions: Floats, failed: Flags) -> Edge:
    """Add features one by one. The weights are the two chances, the offset, then the slopes."""
    middle = positions.mean(axis=0)
    centred, columns = positions - middle, list[int]()
    weights = np.array([min(failed.mean() / 2, _BEFORE[1]), 0.8, -1.0])
    rate = np.clip(failed.mean(), 0.01, 0.99)
    loss = -float(np.log(np.where(failed, rate, 1 - rate)).sum()) - _FIRST_PRICE
    for _ in range(_MOST_FEATURES):
        # Candidates are judged at a blurred edge, since few runs lie on a sharp one.
        blur = max(1.0, float(np.abs(weights[3:]).max(initial=0)) / 4)
        errors = failed - weights[1] * ndtr((weights[2] + centred[:, columns] @ weights[3:]) / blur)
        promise = errors @ centred / np.sqrt((centred**2).sum(axis=0) + 1e-9)
        promise[columns] = 0
        fits = []
        for k in np.argsort(-np.abs(promise), kind="stable")[:_TRIED].tolist():
            start = np.array([*weights[:2], *weights[2:] / blur, np.sign(promise[k])])
            bounds = [_BEFORE, _BEYOND, *[(-300, 300)] * (len(start) - 2)]
            data = centred[:, [*columns, k]], failed
            fit = minimize(_loss, start, data, "L-BFGS-B", True, bounds=bounds, tol=1e-5)
            fits.append((fit.fun, k, fit.x))
        least, k, best = min(fits, key=lambda fit: fit[0])
        if k in columns or least > loss - _PRICE - np.log(len(middle)):
            break
        loss, columns, weights = least, [*columns, k], best
    direction = np.zeros(len(middle))
    direction[columns] = weights[3:]
    return Edge(direction, float(weights[2] - middle @ direction), float(weights[1]))


def _loss(weights: Floats, features: Floats, failed: Flags) -> tuple[float, Floats]:
    """Return the negative log posterior, and its gradient. The slopes' prior has heavy tails."""
    (low, high, offset), slopes = weights[:3], weights[3:]
    places = offset + features @ slopes
    beyond = ndtr(places)
    chances = low + (high - low) * beyond
    pull = np.where(failed, -1 / chances, 1 / (1 - chances))
    push = pull * (high - low) * np.exp(-(places**2) / 2) / np.sqrt(2 * np.pi)
    size = 1 + slopes @ slopes / _USUAL_SLOPE**2
    prior = 2 * slopes / _USUAL_SLOPE**2 / size
    gradient = [pull @ (1 - beyond), pull @ beyond, push.sum(), *(push @ features + prior)]
    return float(np.log(np.abs(pull)).sum() + np.log(size)), np.array(gradient)
