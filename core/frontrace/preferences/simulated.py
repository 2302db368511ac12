"""Decision makers for unattended studies."""

from collections.abc import Sequence
from statistics import fmean

import moocore
import numpy as np
from numpy.typing import ArrayLike

from frontrace.attainment import Box, Corner, Runs, pool
from frontrace.errors import InputError
from frontrace.preferences.answers import DEFAULT_MEAN, Kind, Side
from frontrace.preferences.weights.stated import StatedPreference


class SimulatedDM:
    """Someone with a goal, exponential or uniform preference that the tuner never sees.

    Parameters
    ----------
    runs
        Fronts that set the box, unless `ideal` and `ref` do.
    goal
        By default, the runs' most balanced point: the one whose worst objective is best.

    Examples
    --------
    >>> dm = SimulatedDM("exponential", ideal=(1, 1), ref=(4, 4), mean=0.2)
    >>> round(dm.score([[2, 2]]), 4)
    1.1333
    >>> dm.side([[[2, 2]]], [[[1, 3], [3, 1]]])
    'right'
    """

    def __init__(
        self,
        kind: Kind,
        runs: Runs = (),
        *,
        maximise: Sequence[bool] | None = None,
        ideal: Corner = None,
        ref: Corner = None,
        goal: Sequence[float] | None = None,
        mean: float = DEFAULT_MEAN,
    ) -> None:
        if maximise is None and not len(runs) and ideal is not None:
            maximise = [False] * len(ideal)
        box = Box.around(runs, maximise, ideal, ref)
        if kind == "goal" and goal is None and len(runs):
            goal = balanced_point(runs, box)
        self.preference = StatedPreference(kind, box, None if goal is None else tuple(goal), mean)

    def score(self, front: ArrayLike) -> float:
        """Return the weighted hypervolume: the share attained, times the box's volume."""
        return self.preference.share(front) * self.preference.box.volume

    def satisfaction(self, runs: Runs) -> float:
        """Return the mean share of some fronts, from 0 to 1."""
        if not len(runs):
            raise InputError("There are no runs to judge. Give at least one front.")
        return fmean(map(self.preference.share, runs))

    def side(self, left_runs: Runs, right_runs: Runs) -> Side:
        """Return the side whose leads hold more weight, which is the more satisfying one."""
        return "left" if self.satisfaction(left_runs) >= self.satisfaction(right_runs) else "right"


def balanced_point(runs: Runs, box: Box) -> tuple[float, ...]:
    """Return the nondominated point whose worst coordinate in the box is best."""
    points, _ = pool(runs, len(box.ideal))
    points = points[moocore.is_nondominated(box.to_unit(points))]
    return tuple(points[np.argmin(box.to_unit(points).max(axis=1))].tolist())
