"""How far a front falls short of each of some targets. All objectives are minimised.

Both distances grow with every coordinate of the front's point, so the best corner of a group of
points bounds them all. A k-d tree then finds the exact nearest point without looking at most.
"""

import numpy as np

from frontrace.arrays import Floats
from frontrace.compiled import kernel

_LEAF = 16


def shortfalls(front: Floats, targets: Floats) -> tuple[float, float]:
    """Return IGD+ and the additive epsilon of a front that has points."""
    points, targets = np.array(front, dtype=float, order="C"), np.ascontiguousarray(targets)
    leaves = 1 << ((len(points) - 1) // _LEAF).bit_length()
    edges = np.arange(leaves + 1) * len(points) // leaves
    for width in (leaves >> level for level in range(leaves.bit_length() - 1)):
        starts, sizes = edges[:-1:width], np.diff(edges[::width])
        spreads = np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts)
        along = points[np.arange(len(points)), np.repeat(spreads.argmax(axis=1), sizes)]
        points = points[np.lexsort((along, np.repeat(starts, sizes)))]
    corners = np.zeros((2 * leaves, points.shape[1]))  # Node k has the children 2k and 2k + 1.
    corners[leaves:] = np.minimum.reduceat(points, edges[:-1])
    for first in (leaves >> level for level in range(1, leaves.bit_length())):
        children = corners[2 * first : 4 * first]
        corners[first : 2 * first] = np.minimum(children[::2], children[1::2])
    squares = _nearest(points, corners, targets, False)
    return float(np.sqrt(squares).mean()), float(_nearest(points, corners, targets, True).max())


@kernel
def _nearest(points: Floats, corners: Floats, targets: Floats, worst: bool) -> Floats:
    """Return each target's least distance. With `worst`, only the greatest of them is exact."""
    leaves, found = len(corners) // 2, np.empty(len(targets))
    nodes, bounds, enough = np.empty(64, np.int64), np.empty(64), -np.inf
    for t in range(len(targets)):
        best, size = np.inf, 1
        nodes[0], bounds[0] = 1, -np.inf
        while size and best > enough:
            size -= 1
            node = nodes[size]
            if bounds[size] >= best:
                continue
            if node >= leaves:
                leaf = node - leaves
                for i in range(leaf * len(points) // leaves, (leaf + 1) * len(points) // leaves):
                    best = min(best, _distance(points, i, targets, t, worst))
                continue
            left = _distance(corners, 2 * node, targets, t, worst)
            right = _distance(corners, 2 * node + 1, targets, t, worst)
            nodes[size], bounds[size] = 2 * node + (left < right), max(left, right)
            nodes[size + 1], bounds[size + 1] = 2 * node + (left >= right), min(left, right)
            size += 2
        found[t] = best
        if worst:
            enough = max(enough, best)
    return found


@kernel
def _distance(points: Floats, i: int, targets: Floats, t: int, worst: bool) -> float:
    """Return the worst shortfall in any objective, or else the sum of the squared shortfalls."""
    total = -np.inf if worst else 0.0
    for k in range(points.shape[1]):
        gap = points[i, k] - targets[t, k]
        total = max(total, gap) if worst else total + max(gap, 0.0) ** 2
    return total
