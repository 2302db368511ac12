"""The areas in which each of two configurations is visibly better, for two objectives.

When a side's k-th lowest height falls, that side's count rises from k − 1 to k on the stretch it
uncovers. The difference passes ±1/5 only where the other side's count is in a range that depends
on k alone, so the change in either area is the overlap of two intervals. No cell is visited.
"""

from functools import lru_cache

import numpy as np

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


def areas(left: Steps, right: Steps, low: Floats, high: Floats) -> tuple[float, float]:
    """Return the areas where Δ ≥ 1/5 and where Δ ≤ −1/5, between two corners."""
    return _areas(
        left.x, left.y, left.moves, right.x, right.y, right.moves,
        _limits(left.runs, right.runs), left.runs, low, high,
    )  # fmt: skip


@lru_cache(maxsize=256)
def _limits(left: int, right: int) -> Integers:
    """Return, for each count of each side, two of the other side's counts, as places in `heights`.

    They are the least at which this side no longer leads, and the least at which it trails. Rows
    and places run through the left side's counts 0 … left + 1, then through the right side's.
    """
    margin = least_visible(left * right)
    tables = []
    for own, other, offset in (left, right, left + 2), (right, left, 0):
        total = np.arange(own + 2) * other
        counts = np.column_stack([(total - margin) // own + 1, -(-(total + margin) // own)])
        tables.append(np.clip(counts, 0, other + 1) + offset)
    return np.concatenate(tables)


@kernel
def _areas(
    ax: Floats, ay: Floats, amoves: Integers, bx: Floats, by: Floats, bmoves: Integers,
    limits: Integers, left_runs: int, low: Floats, high: Floats,
) -> tuple[float, float]:  # fmt: skip
    x0, y0, x1, y1 = low[0], low[1], high[0], high[1]
    split = left_runs + 2
    heights = np.empty(len(limits))
    for k in range(len(heights)):
        heights[k] = y0 if k == 0 or k == split else y1
    # Changes are extended only as far as the last step: a distant reference point would drown them.
    end = min(x1, max(ax[-1] if len(ax) else x0, bx[-1] if len(bx) else x0, x0))
    left = right = left_gross = right_gross = 0.0
    i = j = 0
    for _ in range(len(ax) + len(bx)):
        is_left = j == len(bx) or (i < len(ax) and ax[i] <= bx[j])
        if is_left:
            x, y, source, target = ax[i], ay[i], amoves[i, 0], amoves[i, 1]
            i += 1
        else:
            x, y, source, target = bx[j], by[j], bmoves[j, 0] + split, bmoves[j, 1] + split
            j += 1
        if x >= x1:
            break
        bottom = min(max(y, y0), y1)
        won = saved = 0.0
        for k in range(target, source + 1):
            top = heights[k]
            heights[k] = bottom
            won += max(
                min(top, heights[limits[k, 0]]) - max(bottom, heights[limits[k - 1, 0]]), 0.0
            )
            saved += max(
                min(top, heights[limits[k, 1]]) - max(bottom, heights[limits[k - 1, 1]]), 0.0
            )
            bottom = top
        width = end - max(x, x0)
        to_left, to_right = (won, -saved) if is_left else (-saved, won)
        left += to_left * width
        right += to_right * width
        left_gross += abs(to_left) * width
        right_gross += abs(to_right) * width
    left = left if left > ROUNDING * left_gross else 0.0
    right = right if right > ROUNDING * right_gross else 0.0
    for k in range(len(heights) - 1):
        tail = (x1 - end) * max(min(heights[k + 1], heights[limits[k, 0]]) - heights[k], 0.0)
        if k < split:
            left += tail
        else:
            right += tail
    return left, right
