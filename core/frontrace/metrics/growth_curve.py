"""An unbounded archive that takes points one by one, and its hypervolume. All is minimised."""

import math
from functools import cache

import moocore
import numpy as np

from frontrace.arrays import Flags, Floats, Integers
from frontrace.compiled import kernel
from frontrace.preferences import MOST_EXACT_OBJECTIVES

# Past this many points of three objectives, and with four or five, the hypervolume is measured
# at checkpoints: this many evenly spaced in time, and as many on a log scale.
_MOST_EXACT, _CHECKPOINTS = 5000, 100
# With four or five objectives exact values take quadratic time, so longer traces are estimated.
_MOST_SWEPT = 1000
_REFUSED = -1.0
_DIRECTIONS = 2**15


def entering(times: Floats, points: Floats) -> Flags:
    """Return which points no other weakly dominates by their time. `times` is ascending."""
    if points.shape[1] > 2:
        return np.asarray(moocore.is_nondominated(np.column_stack((times, points))))
    top = float(points.max())
    ref = top + abs(top) + 1
    kept: Flags = _gains(points, ref) != _REFUSED
    tied = np.flatnonzero(kept)
    if (np.diff(times[tied]) == 0).any():  # A later line of the same moment may dominate.
        tied = tied[np.lexsort((points[tied].sum(axis=1), times[tied]))]
        kept[tied] = _gains(points.take(tied, axis=0), ref) != _REFUSED
    return kept


def growth(times: Floats, points: Floats, ref: float) -> tuple[Floats, Floats]:
    """Return ascending times, and the hypervolume of all points up to each. It never falls.

    Beyond `MOST_EXACT_OBJECTIVES` it is an estimate, along the same directions for every trace.
    """
    points = np.minimum(points, ref)
    count, objectives = points.shape
    if not count:
        return times, times
    if objectives == 2 or (objectives == 3 and count <= _MOST_EXACT):
        return times, np.cumsum(np.maximum(_gains(points, ref), 0))
    if objectives > MOST_EXACT_OBJECTIVES:
        return times, _estimates(points, ref)
    fractions = np.append(np.linspace(0, 1, _CHECKPOINTS), np.geomspace(1e-5, 1, _CHECKPOINTS))
    ends = np.searchsorted(times, times[0] + fractions * (times[-1] - times[0]), "right")
    ends, archive, volumes = np.unique(np.append(ends, count)), points[:0], []
    if objectives > 3 and count > _MOST_SWEPT:
        return times[ends - 1], _estimates(points, ref)[ends - 1]
    for batch in np.split(points, ends[:-1]):
        archive = moocore.filter_dominated(np.vstack((archive, batch)))
        volumes.append(moocore.hypervolume(archive, ref=ref))
    return times[ends - 1], np.maximum.accumulate(volumes)


def _estimates(points: Floats, ref: float) -> Floats:
    objectives = points.shape[1]
    orthant = (math.pi / 4) ** (objectives / 2) / math.gamma(objectives / 2 + 1)
    gains = _ray_gains(np.ascontiguousarray(ref - points), _slopes(objectives))
    volumes: Floats = np.cumsum(gains) * orthant / _DIRECTIONS
    return volumes


def _gains(points: Floats, ref: float) -> Floats:
    """Return the volume that each point adds, or `_REFUSED` if an earlier one covers it."""
    points = np.ascontiguousarray(points)
    if points.shape[1] == 2:
        return _plane_gains(points, np.argsort(points[:, 0]), ref)
    return _solid_gains(points, ref)


@cache
def _slopes(objectives: int) -> Floats:
    """Return the reciprocals of unit vectors, one a column, spread evenly over the orthant."""
    from scipy.special import ndtri
    from scipy.stats import qmc

    normal = ndtri((1 + qmc.Sobol(objectives, seed=0).random(_DIRECTIONS).clip(1e-12)) / 2)
    return np.ascontiguousarray(np.linalg.norm(normal, axis=1) / normal.T)


@kernel
def _ray_gains(depths: Floats, slopes: Floats) -> Floats:
    """Return what each point adds to the sum of reach ** objectives (Deng and Zhang 2019).

    A reach is how far a ray from the reference point runs within what has been attained.
    """
    objectives, rays = slopes.shape
    gains, reach, own = np.zeros(len(depths)), np.zeros(rays), np.empty(rays)
    for i in range(len(depths)):
        own[:] = np.inf
        for k in range(objectives):
            depth = depths[i, k]
            for ray in range(rays):
                own[ray] = min(own[ray], depth * slopes[k, ray])
        for ray in range(rays):
            if own[ray] > reach[ray]:
                gains[i] += own[ray] ** objectives - reach[ray] ** objectives
                reach[ray] = own[ray]
    return gains


@kernel
def _plane_gains(points: Floats, by_x: Integers, ref: float) -> Floats:
    """Take O(n log n): the staircase is a linked list, entered through a Fenwick tree.

    Points are known by their rank in x, from 1. Ranks 0 and n + 1 are the staircase's two ends.
    """
    n = len(points)
    x, y = np.full(n + 2, ref), np.full(n + 2, ref)
    ranks, rank = np.zeros(n, np.int64), 0
    for k in range(n):
        if k == 0 or points[by_x[k], 0] > x[rank]:
            rank += 1
            x[rank] = points[by_x[k], 0]
        ranks[by_x[k]] = rank
    y[n + 1] = -np.inf
    following, lowest = np.zeros(n + 2, np.int64), np.zeros(n + 2, np.int64)
    following[0] = n + 1
    gains = np.full(n, _REFUSED)
    for k in range(n):
        rank, height, before = ranks[k], points[k, 1], 0
        node = rank
        while node:
            other = lowest[node]
            if y[other] < y[before] or (y[other] == y[before] and other < before):
                before = other
            node &= node - 1
        if y[before] <= height:
            continue
        after = following[before]
        gain = (x[after] - x[rank]) * (y[before] - height)
        while y[after] >= height:
            gain += (x[following[after]] - x[after]) * (y[after] - height)
            after = following[after]
        following[before] = rank
        following[rank], y[rank], gains[k] = after, height, gain
        node = rank
        while node <= n:
            other = lowest[node]
            if height < y[other] or (height == y[other] and rank < other):
                lowest[node] = rank
            node += node & -node
    return gains


@kernel
def _solid_gains(points: Floats, ref: float) -> Floats:
    """Take O(archive) a point: sweep the archive upwards, shrinking what only the point covers.

    That part of each level is a row of columns: number j spans `edges[j : j + 2]` up to `tops[j]`.
    """
    n, size = len(points), 0
    xs, ys, zs = np.full(n + 1, ref), np.full(n + 1, ref), np.full(n + 1, ref)
    edges, tops = np.full(n + 2, ref), np.full(n + 2, ref)
    gains = np.full(n, _REFUSED)
    for k in range(n):
        x, y, z = points[k, 0], points[k, 1], points[k, 2]
        if max(x, y, z) >= ref:
            continue
        edges[0], edges[1], tops[0], columns = x, ref, ref, 1
        area, level, gain = (ref - x) * (ref - y), z, 0.0
        right, top, covered = ref, ref, False
        for m in range(size):
            if (xs[m] >= right) | (ys[m] >= top):
                continue
            if zs[m] > level:
                gain, level = gain + area * (zs[m] - level), zs[m]
            a, b = max(xs[m], x), max(ys[m], y)
            if a == x and b == y:
                area, covered = 0.0, zs[m] <= z
                break
            first = 0
            while edges[first + 1] <= a:
                first += 1
            if tops[first] <= b:
                continue
            last = first
            while last < columns and tops[last] >= b:
                area -= (edges[last + 1] - max(edges[last], a)) * (tops[last] - b)
                last += 1
            first += edges[first] < a
            shift = first + 1 - last
            for step in range(columns + 1 - last):
                j = columns - step if shift > 0 else last + step
                edges[j + shift], tops[j + shift] = edges[j], tops[j]
            edges[first], tops[first], columns = a, b, columns + shift
            right, top = a if b == y else right, tops[0]
        if covered:
            continue
        gains[k] = max(gain + area * (ref - level), 0.0)
        place = size
        while place and zs[place - 1] >= z:
            place -= 1
        kept = place
        for m in range(place, size + 1):  # Shift up to make room, dropping what it dominates.
            a, b, c = xs[m], ys[m], zs[m]
            if m == place or (x < points[k, 0]) | (y < points[k, 1]):
                xs[kept], ys[kept], zs[kept] = x, y, z
                kept += 1
            x, y, z = a, b, c
        size = kept
    return gains
