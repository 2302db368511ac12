"""The Vorob'ev expectation: a typical front of a configuration, and how far runs stray from it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment.box import Box, Corner
from frontrace.attainment.difference import prepare
from frontrace.attainment.eaf import Attainment
from frontrace.attainment.points import Runs


@dataclass(frozen=True, slots=True)
class Vorobev:
    """The mean of a random attained region, and its spread, in the user's units and signs.

    Attributes
    ----------
    threshold
        The highest percentage whose attainment surface has at least the runs' mean hypervolume.
    expectation
        That surface's corners, shape (k, 2), sorted by x.
    deviation
        The mean area that a run or the expectation attains, but not both.
    mean_hypervolume
        Over all runs, those without points included.
    """

    threshold: float
    expectation: Floats
    deviation: float
    mean_hypervolume: float


def vorobev(
    runs: Attainment | Runs, ref: Corner = None, maximise: Sequence[bool] | None = None
) -> Vorobev:
    """Return the Vorob'ev statistics of two-objective runs, with areas bounded by `ref`.

    The threshold is searched among the whole numbers of runs. moocore's `vorob_t` is not used: it
    stops once two percentages give one hypervolume, and cannot count runs without points.
    """
    [attainment] = prepare({"The runs": runs}, maximise)
    steps = attainment.steps
    _, high = Box.around([attainment.span], attainment.maximise, ref=ref).minimised()

    def area(points: Floats) -> float:
        return float(moocore.hypervolume(points, ref=high)) if len(points) else 0.0

    fronts = attainment.split()
    mean = float(np.mean([area(front) for front in fronts]))
    enough = mean * (1 - 1e-12)  # The mean of equal areas may round upwards.
    levels = range(1, attainment.runs + 1)
    level = max(1, bisect_left(levels, True, key=lambda k: area(steps.surface(k)) < enough))
    surface = steps.surface(level)
    union = float(np.mean([area(np.concatenate([front, surface])) for front in fronts]))
    deviation = max(2 * union - mean - area(surface), 0.0)
    return Vorobev(100 * level / attainment.runs, attainment.as_given(surface), deviation, mean)
