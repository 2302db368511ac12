"""Sweeps over the rectangles on which a two-objective difference is constant.

Cell k lies between the sorted heights k and k + 1. It has had its present value since `since[k]`.
A step closes only the cells that it crosses, and the two at its ends.
"""

from collections.abc import Callable

import numpy as np
from numpy import uint
from numpy.typing import NDArray

from frontrace.arrays import Floats, Integers
from frontrace.attainment.steps import Steps
from frontrace.compiled import kernel

Progress = Callable[[int, int], None]
"""Is told the work done and the work in all. It may raise to cancel."""

Lanes = NDArray[np.int32]

_UPDATES_PER_REPORT = 100_000_000


def rectangles(steps: Steps, weights: Integers, scale: int) -> Floats:
    """Return rows x0, y0, x1, y1, Σ weights / scale for the cells whose sum is not zero."""
    moves = steps.moves
    crossed = int(moves[:, 0].sum() - moves[:, 1].sum())
    rows = np.empty((crossed + 2 * len(moves) + steps.runs + 2, 5))
    since, values = np.full(steps.runs + 1, -np.inf), np.zeros(steps.runs + 1)
    n = _list_cells(
        steps.x, steps.y, steps.run, moves, weights.astype(np.float64), float(scale),
        steps.heights(), since, values, rows,
    )  # fmt: skip
    return rows[:n]


def extremes(steps: Steps, weights: Lanes, progress: Progress | None = None) -> tuple[Lanes, Lanes]:
    """Return the least and greatest sum anywhere, for each column of (runs, m) `weights`.

    The cells do not depend on the weights, so one sweep serves all the columns.
    """
    lanes = weights.shape[1]
    heights, since = steps.heights(), np.full(steps.runs + 1, -np.inf)
    values = np.zeros((steps.runs + 1, lanes), dtype=np.int32)
    least, greatest = np.zeros((2, lanes), dtype=np.int32)
    batch = max(1, _UPDATES_PER_REPORT // (lanes * steps.runs))
    for start in range(0, len(steps.x), batch):
        if progress:
            progress(start, len(steps.x))
        part = slice(start, start + batch)
        _track_extremes(
            steps.x[part], steps.y[part], steps.run[part], steps.moves[part], weights,
            heights, since, values, least, greatest,
        )  # fmt: skip
    last = values[heights[:-1] < heights[1:]]
    return np.minimum(least, last.min(axis=0)), np.maximum(greatest, last.max(axis=0))


@kernel
def _list_cells(
    x: Floats, y: Floats, run: Integers, moves: Integers, weights: Floats, scale: float,
    heights: Floats, since: Floats, values: Floats, rows: Floats,
) -> int:  # fmt: skip
    n = 0
    for i in range(len(x) + 1):
        last = i == len(x)  # One more pass closes every cell at infinity.
        now = np.inf if last else x[i]
        k, target = (len(values) - 1, 1) if last else (moves[i, 0], moves[i, 1])
        weight = 0.0 if last else weights[uint(run[i])]
        top, above = heights[uint(k + 1)], values[uint(k)]
        while True:
            start, bottom, value = since[uint(k)], heights[uint(k)], above
            row = uint(n)
            rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = start, bottom, now, top
            rows[row, 4] = value / scale
            n += (value != 0) & (start < now) & (bottom < top)
            since[uint(k)] = now
            if k < target:
                break
            top, above = bottom, values[uint(k - 1)]
            heights[uint(k)], values[uint(k)] = heights[uint(k - 1)], above + weight
            k -= 1
        if not last:
            heights[uint(target)] = y[i]
    return n


@kernel
def _track_extremes(
    x: Floats, y: Floats, run: Integers, moves: Integers, weights: Lanes,
    heights: Floats, since: Floats, values: Lanes, least: Lanes, greatest: Lanes,
) -> None:  # fmt: skip
    for i in range(len(x)):
        source, target, r = moves[i, 0], moves[i, 1], run[i]
        top = heights[source + 1]
        for k in range(source, target - 2, -1):
            if since[k] < x[i] and heights[k] < top:
                for lane in range(len(least)):
                    least[lane] = min(least[lane], values[k, lane])
                    greatest[lane] = max(greatest[lane], values[k, lane])
            since[k] = x[i]
            top = heights[k]
            if k < source:
                heights[k + 1] = top
                for lane in range(len(least)):
                    values[k + 1, lane] = values[k, lane] + weights[r, lane]
        heights[target] = y[i]
