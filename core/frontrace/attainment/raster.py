"""Exact pictures of attainment, at a cost of one addition a step and one a pixel."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats, Integers
from frontrace.attainment.steps import Steps
from frontrace.compiled import kernel
from frontrace.errors import InputError

Range = tuple[float, float]

MAX_PIXELS = 2**27


def pixel_centres(
    x_range: Range, y_range: Range, shape: tuple[int, int], log: tuple[bool, bool]
) -> tuple[Floats, Floats]:
    """Return the x of each column and the y of each row, for `shape` = (rows, columns)."""
    whole = len(shape) == 2 and all(isinstance(n, int | np.integer) and n > 0 for n in shape)
    if not whole or math.prod(map(int, shape)) > MAX_PIXELS:
        raise InputError(
            f"A picture cannot have the shape {shape}. "
            f"Give whole numbers of rows and columns, with at most {MAX_PIXELS:,} pixels."
        )
    return _centres(x_range, shape[1], log[0]), _centres(y_range, shape[0], log[1])


def paint(
    sides: Sequence[tuple[Steps, int]], scale: int, xs: Floats, ys: Floats, signs: Floats
) -> Floats:
    """Return Σ weight · (runs attaining the pixel) / scale over the (steps, weight) `sides`.

    `xs` and `ys` are monotonic and in the user's signs. The result has shape (len(ys), len(xs)).
    """
    xs, ys = xs * signs[0], ys * signs[1]
    across = -1 if xs[0] > xs[-1] else 1
    up = -1 if ys[0] > ys[-1] else 1
    xs, ys = xs[::across], ys[::up]
    picture = np.zeros((len(ys) + 1, len(xs)))  # The spare row takes what is above the view.
    for steps, weight in sides:
        levels, ranks = steps.ranking
        per_row = np.diff(levels.searchsorted(ys, "right"), prepend=0, append=len(levels))
        row_of_rank = np.repeat(np.arange(len(per_row), dtype=np.int32), per_row)
        stops = steps.x.searchsorted(xs, "right")
        rows = np.full(steps.runs, len(ys))
        _mark_corners(stops, ranks, steps.run, row_of_rank, float(weight), rows, picture)
    _accumulate(picture[:-1], np.zeros(len(xs)), float(scale))
    return np.ascontiguousarray(picture[:-1][::up, ::across])


def _centres(limits: Range, n: int, log: bool) -> Floats:
    low, high = map(float, limits)
    if not 0 < high - low < math.inf:
        raise InputError(f"Cannot draw the range {low} to {high}. Give finite limits, low first.")
    if log and low <= 0:
        raise InputError(f"A log axis cannot start at {low}. Use a linear axis.")
    if log:
        low, high = math.log10(low), math.log10(high)
    centres = low + (np.arange(n) + 0.5) * ((high - low) / n)
    return np.maximum.accumulate(10.0**centres) if log else centres


@kernel
def _mark_corners(
    stops: Integers, ranks: Integers, run: Integers, row_of_rank: NDArray[np.int32],
    weight: float, rows: Integers, picture: Floats,
) -> None:  # fmt: skip
    """Move each run's mark to its new row, for the steps up to each column's stop."""
    start = 0
    for column in range(len(stops)):
        for i in range(start, stops[column]):
            row, before = row_of_rank[ranks[i]], rows[run[i]]
            if row != before:
                picture[row, column] += weight
                picture[before, column] -= weight
                rows[run[i]] = row
        start = stops[column]


@kernel
def _accumulate(picture: Floats, totals: Floats, scale: float) -> None:
    """Sum over both axes. The sums are whole numbers, so only the last division rounds."""
    for row in range(picture.shape[0]):
        total = 0.0
        for column in range(picture.shape[1]):
            total += picture[row, column]
            totals[column] += total
        for column in range(picture.shape[1]):
            picture[row, column] = totals[column] / scale
