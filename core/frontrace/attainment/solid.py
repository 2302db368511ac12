"""Exact differences for three objectives, all minimised here.

A plane sweeps upwards in z, holding each run's two-objective staircase. A point that enters adds a
patch to its run's staircase, and the difference changes only there, so only the runs that cut the
patch are looked at. The result is a sum of *corners*: orthants, each with a whole-number factor.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.attainment.areas import is_distant
from frontrace.compiled import kernel

_HEIGHT, _FLAT, _PEAK = range(3)
_integer = cast("Callable[[int], int]", np.int64)


@dataclass(frozen=True)
class Corners:
    """The function Σ factor · [z ≥ corner] within a box.

    Attributes
    ----------
    depths
        For each objective, the distances that corners have from the box's far side.
    rows
        Shape (m, 4), by ascending z: three indices into `depths`, then the factor.
    """

    depths: tuple[Floats, ...]
    rows: Integers

    def depth(self, axis: int) -> Floats:
        return self.depths[axis][self.rows[:, axis]]

    def integral(self) -> float:
        return float((self.rows[:, 3] * self.depth(0) * self.depth(1) * self.depth(2)).sum())


@dataclass(frozen=True)
class Solid:
    """The sum of the attaining runs' `weights`, for runs lying one after another in `points`."""

    points: Floats
    sizes: Integers
    weights: Integers

    def peak(self) -> int:
        """Return the greatest sum anywhere."""
        return self._sweep(np.full(3, -np.inf), np.full(3, np.inf), 1, _PEAK)[1]

    def corners(self, low: Floats, high: Floats, least: int) -> Corners:
        """Return the sum where it is at least `least`, and 0 elsewhere, between two corners."""
        return self._sweep(low, high, least, _HEIGHT)[0]

    def volume(self, low: Floats, high: Floats, least: int) -> float:
        """Return the volume between two corners in which the sum is at least `least`."""
        return sum(self._sweep(*part, least, _FLAT)[0].integral() for part in self.parts(low, high))

    def parts(self, low: Floats, high: Floats) -> list[tuple[Floats, Floats]]:
        """Split a box where it reaches so far past the points that rounding would drown them."""
        ceilings = self.points.max(axis=0, initial=-np.inf)
        cuts = [
            (a, ceiling, b) if is_distant(a, ceiling, b, ratio=10) else (a, b)
            for a, ceiling, b in zip(low, ceilings, high, strict=True)
        ]
        boxes = np.array(list(itertools.product(*map(itertools.pairwise, cuts))))
        return [(box[:, 0], box[:, 1]) for box in boxes]

    def _sweep(self, low: Floats, high: Floats, least: int, mode: int) -> tuple[Corners, int]:
        inside = (self.points < high).all(axis=1)
        run = np.repeat(np.arange(len(self.sizes)), self.sizes)[inside]
        axes = [np.unique(c, return_inverse=True) for c in np.maximum(self.points[inside], low).T]
        x, y, z = (ranks for _, ranks in axes)
        # Negative weights go first, so the sum never passes its true peak within a tie in z.
        order = np.lexsort((x, self.weights[run], z))
        table = np.column_stack([x, y, z, run])[order]
        starts = np.cumsum(self.sizes + 2) - self.sizes - 2
        room = len(self.points) + 2 * len(self.sizes)
        capacity = 32 * len(table)
        while True:
            stairs, work = np.full((2, room), len(table)), np.empty((7, room), dtype=np.int64)
            stairs[0, starts] = stairs[1, starts + 1] = -1
            rows = np.empty((capacity, 4), dtype=np.int64)
            n, peak = _sweep(
                table, self.weights, least, mode, stairs, starts, starts + 2, work, rows
            )
            if n <= capacity:
                break
            capacity = n
        depths = tuple(end - values for end, (values, _) in zip(high, axes, strict=True))
        return Corners(depths, rows[: n if peak >= least else 0].copy()), peak


@kernel
def _first_past(values: Integers, start: int, stop: int, sign: int, limit: int) -> int:
    """Return the first index at which the ascending sign · values exceed `limit`."""
    while start < stop:
        middle = (start + stop) >> 1
        if sign * values[middle] > limit:
            stop = middle
        else:
            start = middle + 1
    return start


@kernel
def _sweep(
    table: Integers, weights: Integers, least: int, mode: int,
    stairs: Integers, starts: Integers, stops: Integers, work: Integers, rows: Integers,
) -> tuple[int, int]:  # fmt: skip
    """Return the number of corners, and the peak (exact in that mode, else as far as `least`).

    Coordinates are ranks, with len(table) for ∞. Run r's staircase is `stairs` from `starts[r]` to
    `stops[r]`, between the sentinels (−1, ∞) and (∞, −1).
    """
    xs, ys, firsts, owners = stairs[0], stairs[1], work[0], work[1]
    # Bare literals would have each callee compiled once more for every value.
    zero, up, down = _integer(0), _integer(1), _integer(-1)
    n = peak = zero
    for p in range(len(table)):
        px, py, own = table[p, 0], table[p, 1], table[p, 3]
        first = _first_past(xs, starts[own], stops[own], up, px)
        if ys[first - 1] <= py:
            continue
        last = _first_past(ys, first, stops[own], down, -py - 1)
        right, top, weight = xs[last], ys[first - 1], weights[own]
        if mode == _PEAK:
            least = peak + 1

        # Bound the sum on the patch, from the runs that cover it and those that cut it.
        base = gains = losses = cutting = zero
        for r in range(len(weights)):
            k = _first_past(xs, starts[r], stops[r], up, px) - 1
            if ys[k] <= py:
                base += weights[r]
                continue
            k = _first_past(ys, k, stops[r], down, -top)
            if xs[k] < right and r != own:
                gains += max(weights[r], 0)
                losses += min(weights[r], 0)
                firsts[cutting], owners[cutting] = k, r
                cutting += 1
        if base + gains + max(weight, 0) >= least and (mode != _PEAK or weight > 0):
            if base + losses + min(weight, 0) >= least:
                cutting = 0  # Wholly above the threshold, so the others change nothing.
            firsts[cutting], owners[cutting] = first, own
            steps, heights = _gather(xs, ys, weights, cutting, last, py, top, work)
            n, highest = _patch(
                xs, ys, table, p, weight, base, least, mode, steps, heights, work, rows, n
            )
            peak = max(peak, highest)
        stops[own] = _replace(xs, ys, first, last, stops[own], px, py)
    return n, peak


@kernel
def _gather(
    xs: Integers, ys: Integers, weights: Integers, cutting: int, last: int,
    bottom: int, top: int, work: Integers,
) -> tuple[int, int]:  # fmt: skip
    """Insertion-sort a patch's steps by x and their heights by y, and return how many there are.

    The entering run comes after the `cutting` ones. Its steps bound the patch, and get weight 0.
    """
    firsts, owners, steps, step_weights, heights = work[0], work[1], work[2], work[3], work[4]
    heights[0], heights[1] = bottom, top
    n_steps, n_heights = 0, 2
    for c in range(cutting + 1):
        k = firsts[c]
        while (k <= last) if c == cutting else (xs[k] < xs[last] and ys[k - 1] > bottom):
            j = n_steps
            while j and xs[steps[j - 1]] > xs[k]:
                steps[j] = steps[j - 1]
                j -= 1
            steps[j], step_weights[k] = k, 0 if c == cutting else weights[owners[c]]
            n_steps += 1
            if ys[k] > bottom:
                j = n_heights
                while heights[j - 1] > ys[k]:
                    heights[j] = heights[j - 1]
                    j -= 1
                heights[j] = ys[k]
                n_heights += 1
            k += 1
    return n_steps, n_heights


@kernel
def _patch(
    xs: Integers, ys: Integers, table: Integers, p: int, weight: int, base: int, least: int,
    mode: int, n_steps: int, n_heights: int, work: Integers, rows: Integers, n: int,
) -> tuple[int, int]:  # fmt: skip
    """Append the corners of what point `p` changes; return the new total and the patch's peak."""
    steps, step_weights, heights, sums, changes = work[2], work[3], work[4], work[5], work[6]
    for j in range(n_heights):
        sums[j], changes[j] = base, 0
    far, x, ceiling = len(table), table[p, 0], heights[n_heights - 1]
    peak = done = 0
    while x < far:
        while done < n_steps and xs[steps[done]] <= x:
            k = steps[done]
            after, before = ys[k], ys[k - 1] if xs[k] > table[p, 0] else far
            step = step_weights[k]
            if step == 0:
                ceiling = after
            for j in range(n_heights):
                sums[j] += step * ((after <= heights[j]) & (heights[j] < before))
            done += 1
        below = 0
        for j in range(n_heights):
            change = 0
            if heights[j] < ceiling:
                old, new = sums[j], sums[j] + weight
                peak = max(peak, new)
                if mode == _HEIGHT:
                    change = new * (new >= least) - old * (old >= least)
                elif mode == _FLAT:
                    change = 1 * (new >= least) - 1 * (old >= least)
            jump, changes[j] = change - changes[j], change
            if jump != below and heights[j] < far:
                if n < len(rows):
                    rows[n, 0], rows[n, 1], rows[n, 2] = x, heights[j], table[p, 2]
                    rows[n, 3] = jump - below
                n += 1
            below = jump
        x = xs[steps[done]] if done < n_steps else far
    return n, peak


@kernel
def _replace(xs: Integers, ys: Integers, first: int, last: int, stop: int, x: int, y: int) -> int:
    """Put a point in a staircase in place of those that it dominates; return the new stop."""
    first -= xs[first - 1] == x
    last += ys[last] == y
    shift = first + 1 - last
    if shift > 0:
        for k in range(stop - 1, last - 1, -1):
            xs[k + 1], ys[k + 1] = xs[k], ys[k]
    else:
        for k in range(last, stop):
            xs[k + shift], ys[k + shift] = xs[k], ys[k]
    xs[first], ys[first] = x, y
    return int(stop + shift)
