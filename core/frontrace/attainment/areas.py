"""The areas in which each of two configurations is visibly better, for two objectives.

When a side's k-th lowest height falls, that side's count rises from k − 1 to k on the stretch it
uncovers. The difference passes ±1/5 only where the other side's count is in a range that depends
on k alone, so the change in either area is the overlap of two intervals. No cell is visited.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy import uint
from numpy.typing import NDArray

from frontrace.arrays import Floats, Integers
from frontrace.attainment.steps import Steps
from frontrace.compiled import kernel

VISIBLE = 5
"""A difference is shown, weighted and counted in areas from 1 / VISIBLE up."""

ROUNDING = 1e-13
"""A sum this small, relative to the magnitudes of its terms, is zero."""


def least_visible(scale: int) -> int:
    """Return the least whole number that is a visible difference when divided by `scale`."""
    return -(-scale // VISIBLE)


def is_distant(low: float, ceiling: float, high: float, ratio: float = 1000) -> bool:
    """Return whether rounding in the part of a range past all points could drown the rest."""
    return bool(0 < ratio * (ceiling - low) < high - ceiling)


def pair_areas(sides: Sequence[Steps], low: Floats, high: Floats) -> Iterator[Floats]:
    """Yield, for each side in turn, a row for every later side, measured between two corners.

    A row holds the area where Δ ≥ 1/5, then the area where Δ ≤ −1/5.
    """
    ceiling = max(side.ceiling for side in sides)
    if is_distant(low[1], ceiling, high[1]):
        below = pair_areas(sides, low, np.array([high[0], ceiling]))
        above = pair_areas(sides, np.array([low[0], ceiling]), high)
        yield from map(np.add, below, above)
        return
    xs = [side.x[: side.x.searchsorted(high[0])] for side in sides]
    starts = np.cumsum([0, *map(len, xs)])
    x = np.maximum(np.concatenate([*xs, high[:1]]), low[0])  # The merge reads one past the end.
    y = np.concatenate([side.y[: len(kept)] for side, kept in zip(sides, xs, strict=True)])
    y = np.clip(y, low[1], high[1])
    moves = np.concatenate([side.moves[: len(kept)] for side, kept in zip(sides, xs, strict=True)])
    runs = np.array([side.runs for side in sides])
    heights = np.empty(2 * runs.max() + 4)
    limits = np.empty((2, len(heights)), dtype=np.uint64)
    for left in range(len(sides) - 1):
        rows = np.empty((len(sides) - left - 1, 2))
        _sweep_pairs(x, y, moves, starts, runs, left, low, high, heights, limits, rows)
        yield rows


@kernel
def _sweep_pairs(
    x: Floats, y: Floats, moves: Integers, starts: Integers, runs: Integers, left: int,
    low: Floats, high: Floats, heights: Floats, limits: NDArray[np.uint64], rows: Floats,
) -> None:  # fmt: skip
    """`heights` holds the left side's sorted heights, then from `split` on the right side's.

    For the count at place k, `leads[k]` is the place of the other side's least count over which it
    has no visible lead, and `trails[k]` that of the least count which it visibly trails.
    """
    leads, trails = limits[0], limits[1]
    split = runs[left] + 2
    for right in range(left + 1, len(runs)):
        size = split + runs[right] + 2
        margin = -(-runs[left] * runs[right] // VISIBLE)
        for k in range(size):
            count, own, other, offset = k, runs[left], runs[right], split
            if k >= split:
                count, own, other, offset = k - split, other, own, 0
            heights[k] = high[1] if count else low[1]
            leads[k] = offset + min(max((count * other - margin) // own + 1, 0), other + 1)
            trails[k] = offset + min(-((-count * other - margin) // own), other + 1)

        i, i_stop, j, j_stop = starts[left], starts[left + 1], starts[right], starts[right + 1]
        # Changes are extended only as far as the last step, lest a distant reference drown them.
        end = max(x[i_stop - 1] if i < i_stop else low[0], x[j_stop - 1] if j < j_stop else low[0])
        left_area = right_area = gross = 0.0
        for _ in range(i_stop - i + j_stop - j):
            # Arithmetic in place of branches, which a merge would mispredict half the time.
            is_left = 1 * ((j == j_stop) | ((i < i_stop) & (x[uint(i)] <= x[uint(j)])))
            step = uint(j + is_left * (i - j))
            i += is_left
            j += 1 - is_left
            offset = (1 - is_left) * split
            source, k = moves[step, 0] + offset, moves[step, 1] + offset
            bottom = y[step]
            lead, trail = heights[leads[uint(k - 1)]], heights[trails[uint(k - 1)]]
            won = saved = 0.0
            while True:
                top = heights[uint(k)]
                heights[uint(k)] = bottom
                won_from, saved_from = max(bottom, lead), max(bottom, trail)
                lead, trail = heights[leads[uint(k)]], heights[trails[uint(k)]]
                won += max(min(top, lead), won_from) - won_from
                saved += max(min(top, trail), saved_from) - saved_from
                if k == source:
                    break
                bottom = top
                k += 1
            width = end - x[step]
            as_left, as_right = is_left * width, (1 - is_left) * width
            left_area += won * as_left - saved * as_right
            right_area += won * as_right - saved * as_left
            gross += (won + saved) * width

        rows[right - left - 1, 0] = left_area if left_area > ROUNDING * gross else 0.0
        rows[right - left - 1, 1] = right_area if right_area > ROUNDING * gross else 0.0
        for k in range(size - 1):
            length = max(min(heights[k + 1], heights[leads[k]]) - heights[k], 0.0)
            rows[right - left - 1, 1 * (k >= split)] += (high[0] - end) * length
