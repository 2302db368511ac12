"""Plain hypervolume, as a fraction of the box."""

import moocore
import numpy as np
from numpy.typing import ArrayLike

from frontrace.attainment.box import Box


def hypervolume(front: ArrayLike, box: Box) -> float:
    """Return HV / V for an (n, d) front in the user's units and signs.

    Points better than the ideal are not clipped, so improving on it still pays and the result may
    exceed 1.
    """
    unit = box.to_unit(front)
    unit = unit[(unit < 1).all(axis=1)]
    return float(moocore.hypervolume(unit, ref=np.ones(unit.shape[1]))) if len(unit) else 0.0
