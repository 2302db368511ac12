"""Unary quality indicators, measured in the unit box so that no objective's units dominate."""

from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment.box import Box
from frontrace.preferences.hypervolume import hypervolume

# Each indicator's name, and how to read it.
INDICATORS = {
    "hypervolume": "Hypervolume (more is better)",
    "igd+": "IGD+ (less is better)",
    "epsilon": "Additive epsilon (less is better)",
}


def indicators(fronts: Sequence[Floats], box: Box) -> dict[str, Floats]:
    """Return each indicator for each front.

    The reference set of IGD+ and epsilon is the nondominated points of all the fronts together
    (Ishibuchi et al. 2015; Zitzler et al. 2003). For an empty front they measure the box's worst
    corner, or that of all the points if they reach beyond it.
    """
    units = [box.to_unit(front) for front in fronts]
    reference = moocore.filter_dominated(np.concatenate(units))
    worst = np.concatenate(units).max(axis=0, keepdims=True, initial=1)
    distances = {"igd+": moocore.igd_plus, "epsilon": moocore.epsilon_additive}
    return {"hypervolume": np.array([hypervolume(front, box) for front in fronts])} | {
        name: np.array([distance(unit if len(unit) else worst, reference) for unit in units])
        for name, distance in distances.items()
    }
