"""Exact integrals of a two-objective weight function over what a front attains.

The weight w is stored as its *edges*: at x, w changes by some amount between two values of y.
There are about as many as steps, far fewer than rectangles, since w changes alike in all the cells
that a step crosses unless it meets the threshold. Integrating by parts in x, up to the end x₁,

    ∫ w = Σ change · (x₁ − x) · the edge's attained length
        + Σ (x₁ − x) · ∫ w dy along each vertical side of the front.

The first sum is one pass over the edges. The second reads w from the latest *profile*, a copy of
the sweep line that is kept at intervals, and corrects it by the edges since.
"""

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.attainment import ROUNDING, Difference, is_distant
from frontrace.compiled import kernel

_LINES = 256
_POINTS_PER_LINE = 32


class PlaneWeights:
    """w = `favour` · the difference's whole-number sum, where that is at least `least`."""

    total: float
    error = 0.0

    def __init__(
        self, difference: Difference, favour: int, least: int, low: Floats, high: Floats
    ) -> None:
        steps, weights = difference.steps, difference.weights * favour
        if is_distant(low[1], steps.ceiling, high[1]):
            above = PlaneWeights(difference, favour, least, np.array([low[0], steps.ceiling]), high)
            high = high if above.total else np.array([high[0], steps.ceiling])
        spacing = 16 + steps.runs // 4

        def sweep(capacity: int) -> tuple[int, int, bool]:
            self._edges = np.empty((4, capacity))
            self._profiles = np.empty((capacity // spacing + 1, 2, steps.runs + 2))
            self._starts = np.empty(len(self._profiles), dtype=np.int64)
            return _find_edges(
                steps.x, steps.y, steps.run, steps.moves, weights, least, low, high,
                np.clip(steps.heights(), low[1], high[1]), np.zeros(steps.runs + 2, dtype=np.int64),
                spacing, self._edges, self._profiles, self._starts,
            )  # fmt: skip

        edges, _, _ = sweep(0)  # Only counts them.
        _, profiles, open_ended = sweep(edges)
        self._starts = self._starts[:profiles]
        x, bottom, top, change = self._edges
        self._end = float(high[0] if open_ended or not edges else x[-1])
        terms = change * (self._end - x) * (top - bottom)
        total = float(terms.sum())
        self.total = total if total > ROUNDING * np.abs(terms).sum() else 0.0

    def attained(self, front: Floats) -> float:
        """Return the integral of w over the region that (n, 2) minimised points attain."""
        order = front[:, 0].argsort()
        return _integrate(self._edges, self._profiles, self._starts, self._end, front, order)

    def sample(self) -> tuple[Floats, Floats]:
        """Return (m, 2) points with equal shares of the weight, and those shares.

        Vertical lines are placed at quantiles of the weight in x, and points at quantiles along
        each, so a thin region is sampled as well as a wide one.
        """
        x, bottom, top, change = self._edges
        knots = np.append(x, self._end)
        lines = _quantiles(knots, np.cumsum(change * (top - bottom)), _LINES)
        points = []
        for line, stop in zip(lines, np.searchsorted(x, lines, side="right"), strict=True):
            profile = np.searchsorted(self._starts, stop, side="right") - 1
            heights, values = self._profiles[profile]
            since = slice(self._starts[profile], stop)
            ys = np.concatenate([heights, bottom[since], top[since]])
            jumps = np.concatenate([np.diff(values, prepend=0), change[since], -change[since]])
            order = np.argsort(ys)
            along = _quantiles(ys[order], np.cumsum(jumps[order])[:-1], _POINTS_PER_LINE)
            points.append(np.column_stack([np.full(len(along), line), along]))
        return np.concatenate(points), np.ones(_LINES * _POINTS_PER_LINE)


def _quantiles(knots: Floats, density: Floats, n: int) -> Floats:
    """Return the middles of `n` equal shares of a density that is constant between knots."""
    mass = np.append(0.0, np.cumsum(np.maximum(density, 0) * np.diff(knots)))
    middles: Floats = np.interp((np.arange(n) + 0.5) / n * mass[-1], mass, knots)
    return middles


@kernel
def _find_edges(
    x: Floats, y: Floats, run: Integers, moves: Integers, weights: Integers, least: int,
    low: Floats, high: Floats, heights: Floats, values: Integers,
    spacing: int, edges: Floats, profiles: Floats, starts: Integers,
) -> tuple[int, int, bool]:  # fmt: skip
    """Return the numbers of edges and profiles, and whether w is positive after the last edge."""
    n = kept = 0
    for i in range(len(x)):
        if x[i] >= high[0]:
            break
        if kept < len(starts) and n >= kept * spacing:
            starts[kept] = n
            for k in range(len(heights)):
                profiles[kept, 0, k] = heights[k]
                profiles[kept, 1, k] = values[k] if values[k] >= least else 0
            kept += 1
        source, target, weight = moves[i, 0], moves[i, 1], weights[run[i]]
        previous = 0
        for k in range(source, target - 1, -1):
            top = heights[k]
            bottom = heights[k - 1] if k > target else min(max(y[i], low[1]), high[1])
            old = values[k - 1]
            new = old + weight
            heights[k], values[k] = bottom, new
            if bottom < top:
                change = (new if new >= least else 0) - (old if old >= least else 0)
                if change != 0:
                    n += change != previous
                    if n <= edges.shape[1]:
                        edges[0, n - 1], edges[1, n - 1] = max(x[i], low[0]), bottom
                        if change != previous:
                            edges[2, n - 1], edges[3, n - 1] = top, change
                previous = change
    open_ended = False
    for k in range(len(heights) - 1):
        open_ended |= values[k] >= least and heights[k] < heights[k + 1]
    return n, kept, open_ended


@kernel
def _integrate(
    edges: Floats, profiles: Floats, starts: Integers, end: float, front: Floats, order: Integers
) -> float:
    xs, bottoms, tops, changes = edges[0], edges[1], edges[2], edges[3]
    total = 0.0
    height = np.inf
    e = profile = 0
    for i in range(len(order) + 1):
        x, y = (front[order[i], 0], front[order[i], 1]) if i < len(order) else (end, -np.inf)
        if y >= height:
            continue
        while e < len(xs) and xs[e] < x:
            total += changes[e] * (end - xs[e]) * max(tops[e] - max(bottoms[e], height), 0.0)
            e += 1
        if x >= end:
            break
        while profile + 1 < len(starts) and starts[profile + 1] <= e:
            profile += 1
        side = 0.0
        for k in range(starts[profile], e):
            side += changes[k] * max(min(tops[k], height) - max(bottoms[k], y), 0.0)
        k, size = 0, profiles.shape[2] - 1
        while size > 1:
            k += (size >> 1) * (profiles[profile, 0, k + (size >> 1)] <= y)
            size -= size >> 1
        while k < profiles.shape[2] - 1 and profiles[profile, 0, k] < height:
            length = min(profiles[profile, 0, k + 1], height) - max(profiles[profile, 0, k], y)
            side += profiles[profile, 1, k] * max(length, 0.0)
            k += 1
        total += (end - x) * side
        height = y
    return total
