"""Two-objective runs as one list of steps, which every sweep starts from.

Both objectives are minimised here. A vertical line moves towards larger x. Each run has a
*height* on it, the least y that the run has attained so far, and a *step* lowers one run's height.

The hottest loops index with `uint`, which spares numba its check for negative indices.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import uint

from frontrace.arrays import Floats, Integers
from frontrace.compiled import kernel
from frontrace.errors import InputError


@dataclass(frozen=True)
class Steps:
    """At `x[i]`, which ascends, the height of run `run[i]` falls to `y[i]`."""

    x: Floats
    y: Floats
    run: Integers
    runs: int

    @classmethod
    def of(cls, points: Floats, sizes: Integers) -> "Steps":
        """Return the steps of runs that lie one after another in `points`, in any order."""
        if points.shape[1] != 2:
            raise InputError(
                f"This needs two objectives, not {points.shape[1]}. Take a slice through two."
            )
        owner = np.repeat(np.arange(len(sizes)), sizes)
        x, y, run = np.empty(len(owner)), np.empty(len(owner)), np.empty_like(owner)
        heights = np.full(len(sizes), np.inf)
        n = _keep_improving(points, owner, np.argsort(points[:, 0]), heights, x, y, run)
        return cls(x[:n], y[:n], run[:n], len(sizes))

    def heights(self) -> Floats:
        """Return the heights before the first step, sorted, between the sentinels −∞ and ∞."""
        heights = np.full(self.runs + 2, np.inf)
        heights[0] = -np.inf
        return heights

    @cached_property
    def ceiling(self) -> float:
        """The greatest y of any step."""
        return float(self.y.max(initial=-np.inf))

    @cached_property
    def ranking(self) -> tuple[Floats, Integers]:
        """The sorted values of `y`, and each step's place among them."""
        order = np.argsort(self.y)
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        return self.y[order], ranks

    @cached_property
    def moves(self) -> Integers:
        """Shape (n, 2): the place in the sorted `heights` that each step leaves, then takes."""
        moves = np.empty((len(self.x), 2), dtype=np.int64)
        places = np.zeros(self.runs, dtype=np.int64)
        owners = np.zeros(self.runs + 2, dtype=np.int64)
        _trace_moves(self.y, self.run, self.heights(), places, owners, moves)
        return moves

    def counts(self, points: Floats) -> Integers:
        """Return how many runs attain each of (m, 2) points."""
        counts = np.empty(len(points), dtype=np.int64)
        heights = np.full(self.runs, np.inf)
        _count(self.x, self.y, self.run, heights, points, np.argsort(points[:, 0]), counts)
        return counts

    def surface(self, level: int) -> Floats:
        """Return the corners, by ascending x, of the region that `level` or more runs attain."""
        corners = np.empty((len(self.x), 2))
        n = _surface(self.x, self.y, self.run, np.full(self.runs, np.inf), level, corners)
        return corners[:n].copy()


@kernel
def _keep_improving(
    points: Floats, owner: Integers, order: Integers, heights: Floats,
    x: Floats, y: Floats, run: Integers,
) -> int:  # fmt: skip
    n = 0
    for k in range(len(order)):
        i = uint(order[k])
        px, py, r = points[i, 0], points[i, 1], owner[i]
        if py < heights[uint(r)]:
            heights[uint(r)] = py
            x[uint(n)], y[uint(n)], run[uint(n)] = px, py, r
            n += 1
    return n


@kernel
def _trace_moves(
    y: Floats, run: Integers, heights: Floats, places: Integers, owners: Integers, moves: Integers
) -> None:
    started = 0
    for i in range(len(y)):
        mover, height = run[i], y[i]
        k = places[uint(mover)]
        if k == 0:
            started += 1
            k = started
        moves[i, 0] = k
        while heights[uint(k - 1)] > height:
            passed = owners[uint(k - 1)]
            heights[uint(k)], owners[uint(k)] = heights[uint(k - 1)], passed
            places[uint(passed)] = k
            k -= 1
        heights[uint(k)], owners[uint(k)] = height, mover
        places[uint(mover)] = k
        moves[i, 1] = k


@kernel
def _count(
    x: Floats, y: Floats, run: Integers, heights: Floats,
    points: Floats, order: Integers, counts: Integers,
) -> None:  # fmt: skip
    i = 0
    for q in order:
        px, py = points[q, 0], points[q, 1]
        while i < len(x) and x[i] <= px:
            heights[run[i]] = y[i]
            i += 1
        count = 0
        for r in range(len(heights)):
            count += heights[r] <= py
        counts[q] = count


@kernel
def _surface(
    x: Floats, y: Floats, run: Integers, heights: Floats, level: int, corners: Floats
) -> int:
    """The surface falls whenever `level` runs are strictly below it."""
    surface = np.inf
    below = n = 0
    for i in range(len(x)):
        below += (y[i] < surface) & (surface <= heights[run[i]])
        heights[run[i]] = y[i]
        if below == level:
            highest = -np.inf
            for height in heights:
                if highest < height < surface:
                    highest = height
            surface = highest
            below = 0
            for r in range(len(heights)):
                below += heights[r] < surface
            if n == 0 or corners[n - 1, 0] < x[i]:
                n += 1
            corners[n - 1, 0], corners[n - 1, 1] = x[i], surface
    return n
