"""Plain hypervolume, as a fraction of the box.

Its exact cost is exponential in the objectives, so with many it is estimated along fixed directions
(Deng and Zhang 2019). The same front always gets the same value.
"""

from collections.abc import Sequence

import moocore
import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.attainment import Box

MOST_EXACT_OBJECTIVES = 5
DIRECTIONS = 2**16
# With more objectives, the largest front whose exact value is about as quick as its estimate.
_SMALL_FRONT, _SMALL_ALWAYS = {6: 200, 7: 70, 8: 40, 9: 25, 10: 20}, 12


def hypervolume(front: ArrayLike, box: Box) -> float:
    """Return HV / V for an (n, d) front in the user's units and signs.

    Points better than the ideal are not clipped, so improving on it still pays and the result may
    exceed 1. Whether it is estimated depends on d alone, so that any two values can be compared.
    """
    return volume(box.to_unit(front))


def hypervolumes(fronts: Sequence[Floats], box: Box) -> Floats:
    """Return the hypervolumes of fronts that are compared with each other only."""
    exact = are_exact(fronts, box)
    return np.array([volume(box.to_unit(front), exact=exact) for front in fronts])


def are_exact(fronts: Sequence[Floats], box: Box) -> bool:
    """Whether `hypervolumes` are all exact. Otherwise they are all estimates."""
    count = len(box.ref)
    largest = max(map(len, fronts), default=0)
    return count <= MOST_EXACT_OBJECTIVES or largest <= _SMALL_FRONT.get(count, _SMALL_ALWAYS)


def volume(points: Floats, ref: float = 1.0, *, exact: bool = False) -> float:
    """Return the volume that minimised points attain, up to `ref` in every objective."""
    points = points[(points < ref).all(axis=1)]
    if not len(points):
        return 0.0
    if exact or points.shape[1] <= MOST_EXACT_OBJECTIVES:
        return float(moocore.hypervolume(points, ref=ref))
    return float(moocore.hv_approx(moocore.filter_dominated(points), ref=ref, nsamples=DIRECTIONS))
