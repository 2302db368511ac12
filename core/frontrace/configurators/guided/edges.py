"""Finding the edges beyond which a target nearly always fails."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from frontrace.arrays import Flags, Floats

_MOST_EDGES, _MOST_FEATURES, _TRIED = 3, 4, 2
_LEAST_FAILURES = 5
# The share of runs that fail beyond an edge: what the fit assumes, and the least that it accepts.
_SURE, _LEAST_SHARE = 0.99, 0.85
# The log-likelihood that a feature must add, besides the logarithm of their number.
_PRICE = 2.0
_USUAL_SLOPE = 5.0


class Edge(NamedTuple):
    """Runs fail where `positions @ direction + offset`, plus a standard normal, is positive."""

    direction: Floats
    offset: float

    def beyond(self, positions: Floats) -> Flags:
        return positions @ self.direction + self.offset > 0


def find_edges(positions: Floats, failed: Flags) -> Iterator[Edge]:
    """Yield probit regressions on a few features each, which allow for failures anywhere else."""
    for _ in range(_MOST_EDGES):
        if failed.sum() < _LEAST_FAILURES:
            return
        edge = _best_edge(positions, failed)
        beyond = edge.beyond(positions)
        if beyond.sum() < _LEAST_FAILURES or failed[beyond].mean() < _LEAST_SHARE or beyond.all():
            return
        yield edge
        positions, failed = positions[~beyond], failed[~beyond]


def _best_edge(positions: Floats, failed: Flags) -> Edge:
    """Add features one by one. The weights are the background rate, the offset, then the slopes."""
    middle = positions.mean(axis=0)
    centred, columns = positions - middle, list[int]()
    weights = np.array([failed.mean() / 2, -1.0])
    rate = np.clip(failed.mean(), 0.01, 0.99)
    loss = -float(np.log(np.where(failed, rate, 1 - rate)).sum())
    for _ in range(_MOST_FEATURES):
        # Candidates are judged at a blurred edge, since few runs lie on a sharp one.
        blur = max(1.0, float(np.abs(weights[2:]).max(initial=0)) / 4)
        errors = failed - ndtr((weights[1] + centred[:, columns] @ weights[2:]) / blur)
        promise = errors @ centred / np.sqrt((centred**2).sum(axis=0) + 1e-9)
        promise[columns] = 0
        fits = []
        for k in np.argsort(-np.abs(promise), kind="stable")[:_TRIED].tolist():
            start = np.array([weights[0], *weights[1:] / blur, np.sign(promise[k])])
            bounds = [(0.002, 0.9), *[(-300, 300)] * (len(start) - 1)]
            data = centred[:, [*columns, k]], failed
            fit = minimize(_loss, start, data, "L-BFGS-B", True, bounds=bounds, tol=1e-5)
            fits.append((fit.fun, k, fit.x))
        least, k, best = min(fits, key=lambda fit: fit[0])
        if k in columns or least > loss - _PRICE - np.log(len(middle)):
            break
        loss, columns, weights = least, [*columns, k], best
    direction = np.zeros(len(middle))
    direction[columns] = weights[2:]
    return Edge(direction, float(weights[1] - middle @ direction) if columns else -1.0)


def _loss(weights: Floats, features: Floats, failed: Flags) -> tuple[float, Floats]:
    """Return the negative log posterior, and its gradient. The slopes' prior has heavy tails."""
    rate, slopes = weights[0], weights[2:]
    places = weights[1] + features @ slopes
    beyond = ndtr(places)
    chances = rate + (_SURE - rate) * beyond
    pull = np.where(failed, -1 / chances, 1 / (1 - chances))
    push = pull * (_SURE - rate) * np.exp(-(places**2) / 2) / np.sqrt(2 * np.pi)
    size = 1 + slopes @ slopes / _USUAL_SLOPE**2
    prior = 2 * slopes / _USUAL_SLOPE**2 / size
    gradient = [pull @ (1 - beyond), push.sum(), *(push @ features + prior)]
    return float(np.log(np.abs(pull)).sum() + np.log(size)), np.array(gradient)
