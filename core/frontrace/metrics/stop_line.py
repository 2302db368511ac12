"""The line that a scout's trace must keep up with, and the one rule that applies it."""

from bisect import bisect_right
from collections.abc import Sequence
from math import inf

import numpy as np
from msgspec import Struct

from frontrace.arrays import Floats


class StopLine(Struct, frozen=True):
    """The quality that a run must have reached by some moments of its trace's own time.

    A run stops at its first row at or after a moment, if its rows so far, that one included, fall
    short of that moment's level. Only the rows decide, so the clock cannot change where it stops.

    Attributes
    ----------
    times, levels
        The moments, ascending, and the `quality` that each asks for.
    until
        A run that has got this far is left to finish.
    signs
        For each objective, 1 if it is minimised and -1 if it is maximised.
    corner
        With several objectives, the hypervolume's reference point, after `signs`.

    Examples
    --------
    >>> line = StopLine(times=(2.0,), levels=(5.0,), until=9.0, signs=(1.0,))
    >>> line.crossing(np.array([[1.0, 9], [3, 6], [4, 1]])), line.crossing(np.array([[3.0, 5]]))
    (1, None)
    """

    times: tuple[float, ...]
    levels: tuple[float, ...]
    until: float
    signs: tuple[float, ...]
    corner: tuple[float, ...] = ()

    def quality(self, rows: Floats) -> float:
        """Return the best value in some rows, or minus their hypervolume. Lower is better."""
        points = rows[:, 1:] * self.signs
        if not self.corner:
            return float(points.min(initial=inf))
        import moocore  # Every worker loads this module, and few need that one.

        points = points[(points < self.corner).all(axis=1) & np.isfinite(points).all(axis=1)]
        return -moocore.hypervolume(points, ref=self.corner) if len(points) else 0.0

    def due(self, passed: float) -> float:
        """Return the first moment after a time."""
        return (*self.times, inf)[bisect_right(self.times, passed)]

    def stops(self, rows: Floats | Sequence[Sequence[float]]) -> bool:
        """Whether a run stops at the last of these rows, the first at or after a moment."""
        table = np.asarray(rows, float)
        if table.shape[1] != 1 + len(self.signs) or not self.times[0] <= table[-1, 0] < self.until:
            return False
        level = self.levels[bisect_right(self.times, table[-1, 0]) - 1]
        # A target may round the same value in two ways.
        return self.quality(table) > level + 1e-12 * abs(level)

    def crossing(self, trace: Floats) -> int | None:
        """Return the row at which a whole trace would have been stopped."""
        rows = np.unique(np.searchsorted(np.maximum.accumulate(trace[:, 0]), self.times))
        return next(
            (k for k in rows.tolist() if k < len(trace) and self.stops(trace[: k + 1])), None
        )
