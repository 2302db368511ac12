"""A shaded grid as polygons, which stay sharp at any magnification."""

from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

# With more corners than this, a file would be slow to show, and an image is smaller.
_MOST_CORNERS = 200_000


def outlines(bins: NDArray[Any]) -> dict[int, Path] | None:
    """Return where each level is reached, in fractions of the grid; None if that is too intricate.

    Each level lies within the one before it, so drawing them in order leaves no seams.
    """
    rows = np.flatnonzero(np.r_[True, (bins[1:] != bins[:-1]).any(axis=1)])
    columns = np.flatnonzero(np.r_[True, (bins[:, 1:] != bins[:, :-1]).any(axis=0)])
    cells = bins[np.ix_(rows, columns)]
    x, y = np.r_[columns / bins.shape[1], 1], np.r_[rows / bins.shape[0], 1]
    paths, room = {}, _MOST_CORNERS
    for level in (*range(1, cells.max() + 1), *range(-1, cells.min() - 1, -1)):
        mask = np.pad(cells >= level if level > 0 else cells <= level, 1).view(np.int8)
        turns = np.diff(np.diff(mask, axis=0), axis=1)
        if (room := room - int(np.count_nonzero(turns))) < 0:
            return None
        paths[level] = _traced(mask, turns, x, y)
    return paths


def _traced(mask: NDArray[Any], turns: NDArray[Any], x: NDArray[Any], y: NDArray[Any]) -> Path:
    """Join the corners. Along any grid line, they pair off into the edges of the region."""
    up, across = np.nonzero(turns)
    twice = np.abs(turns[up, across])  # Where two cells touch at a corner, it counts for both.
    up, across = np.repeat(up, twice), np.repeat(across, twice)
    by_column = np.lexsort((up, across))
    above = np.empty_like(by_column)
    above[by_column] = by_column[np.arange(len(up)) ^ 1]
    # A ring is followed with the inside on its left, so that holes wind the other way.
    lefts = np.arange(0, len(up), 2)
    starts = lefts + (mask[up[lefts] + 1, across[lefts] + 1] == 0)
    seen, order, codes = set[int](), list[int](), list[Any]()
    for start in starts.tolist():
        corner, ring = start, []
        while corner // 2 not in seen:
            seen.add(corner // 2)
            ring += [corner, corner ^ 1]
            corner = int(above[corner ^ 1])
        if ring:
            order += [*ring, start]
            codes += [Path.MOVETO, *[Path.LINETO] * (len(ring) - 1), Path.CLOSEPOLY]
    return Path(np.column_stack((x[across[order]], y[up[order]])), codes)
