"""Attainment in any number of objectives, all minimised here: at given points, and sampled.

Runs lie one after another in `points`, with `sizes` points each.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from frontrace.arrays import Flags, Floats, Integers
from frontrace.attainment.areas import least_visible
from frontrace.attainment.cells import Lanes, Progress
from frontrace.compiled import kernel

PAIR_SAMPLES = 2**17
RAYS = 2048
# Many runs make a smooth difference, which fewer lines find: lines × runs is held to this.
_FEWEST_RAYS, _MOST_CROSSINGS = 256, 2**21


def counts(points: Floats, sizes: Integers, queries: Floats) -> Integers:
    """Return exactly how many runs attain each of the (m, d) `queries`.

    Queries are handled in blocks, one bit each. What a point attains is the intersection, over
    the objectives, of the queries that are no better than it.
    """
    result = np.zeros(len(queries), dtype=np.int64)
    if not len(points):
        return result
    starts = (np.cumsum(sizes) - sizes)[sizes > 0]
    block = 64 * min(max(2**21 // len(points), 1), 8 if len(points) < 1000 else 32)
    for start in range(0, len(queries), block):
        part = queries[start : start + block]
        bits = np.full((len(points), -(-len(part) // 64)), ~np.uint64(0))
        for own, asked in zip(points.T, part.T, strict=True):
            order = np.argsort(-asked)
            worst = np.zeros((len(part) + 1, bits.shape[1]), dtype=np.uint64)
            worst.view(np.uint8)[np.arange(len(part)) + 1, order // 8] = 1 << order % 8
            np.bitwise_or.accumulate(worst, out=worst)
            bits &= worst.take(np.searchsorted(-asked[order], -own, side="right"), axis=0)
        attained = np.bitwise_or.reduceat(bits, starts).view(np.uint8)
        flags = np.unpackbits(attained, axis=1, count=len(part), bitorder="little")
        result[start : start + block] = flags.sum(axis=0)
    return result


def pair_volumes(
    sides: Sequence[tuple[Floats, Integers]], low: Floats, high: Floats
) -> Iterator[Floats]:
    """Estimate what `pair_areas` yields, from one seeded uniform sample shared by all pairs."""
    queries = np.random.default_rng(0).uniform(low, high, (PAIR_SAMPLES, len(low)))
    unit = np.prod(high - low) / PAIR_SAMPLES
    attained = [counts(points, sizes, queries).astype(np.int32) for points, sizes in sides]
    for i, (_, left) in enumerate(sides[:-1]):
        rows = []
        for (_, right), theirs in zip(sides[i + 1 :], attained[i + 1 :], strict=True):
            lead = attained[i] * len(right) - theirs * len(left)
            margin = least_visible(len(left) * len(right))
            rows.append([np.count_nonzero(lead >= margin), np.count_nonzero(lead <= -margin)])
        yield np.array(rows) * unit


class Rays:
    """Diagonal lines through a seeded sample of the points, chosen without regard to their side.

    Along each line the runs attain in some order, which gives the difference all along it.
    """

    def __init__(
        self, points: Floats, sizes: Integers, seed: int, progress: Progress | None = None
    ) -> None:
        count = min(RAYS, max(_FEWEST_RAYS, _MOST_CROSSINGS // len(sizes)))
        anchors = np.random.default_rng([seed, 1]).permutation(len(points))[:count]
        arrivals = np.full((len(anchors), len(sizes) + 1), np.inf)
        if len(points):
            columns = np.array([(c - c.min()) / (np.ptp(c) or 1.0) for c in points.T])
            filled = np.flatnonzero(sizes)
            starts = (np.cumsum(sizes) - sizes)[filled]
            if len(columns) == 2:
                through = columns[:, anchors]
                for run, own in zip(filled, np.split(columns, starts[1:], axis=1), strict=True):
                    arrivals[:, run] = _crossings(own, through)
            else:
                for ray, anchor in enumerate(anchors):
                    if progress:
                        progress(0, 1)
                    distances = (columns - columns[:, anchor, None]).max(axis=0)
                    arrivals[ray, filled] = np.minimum.reduceat(distances, starts)
        self._order = np.argsort(arrivals[:, :-1], axis=1)
        arrivals.sort(axis=1)
        self._distinct = arrivals[:, :-1] < arrivals[:, 1:]

    def extremes(self, weights: Lanes, progress: Progress | None = None) -> tuple[Lanes, Lanes]:
        """Return the least and greatest sum on any line, for each column of (runs, m) `weights`."""
        least, greatest = np.zeros((2, weights.shape[1]), dtype=np.int32)
        for start in range(0, len(self._order), 16):
            if progress:
                progress(start, len(self._order))
            part = slice(start, start + 16)
            _follow(self._order[part], self._distinct[part], weights, least, greatest)
        return least, greatest


@kernel
def _follow(
    order: Integers, distinct: Flags, weights: Lanes, least: Lanes, greatest: Lanes
) -> None:
    for ray in range(len(order)):
        sums = np.zeros(len(least), dtype=np.int32)
        for k in range(order.shape[1]):
            run = order[ray, k]
            for lane in range(len(sums)):
                sums[lane] += weights[run, lane]
            if distinct[ray, k]:
                for lane in range(len(sums)):
                    least[lane] = min(least[lane], sums[lane])
                    greatest[lane] = max(greatest[lane], sums[lane])


def _crossings(run: Floats, anchors: Floats) -> Floats:
    """Return how far from each anchor its line meets a run's staircase. Both are (2, points)."""
    xs, ys = run[:, np.argsort(run[0])]
    ys = np.minimum.accumulate(ys)
    after = np.searchsorted(xs - ys, anchors[0] - anchors[1])
    corners = np.clip([after - 1, after], 0, len(xs) - 1)
    found: Floats = np.maximum(xs[corners] - anchors[0], ys[corners] - anchors[1]).min(axis=0)
    return found
