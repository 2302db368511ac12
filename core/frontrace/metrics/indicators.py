"""Unary quality indicators, measured in the unit box so that no objective's units dominate."""

from collections.abc import Sequence
from typing import NamedTuple

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.metrics.distances import shortfalls
from frontrace.preferences import DIRECTIONS, are_exact, hypervolumes

# Each indicator's name, and how to read it.
INDICATORS = {
    "hypervolume": "Hypervolume (more is better)",
    "igd+": "IGD+ (less is better)",
    "epsilon": "Additive epsilon (less is better)",
}
# The reference set is sampled, down to this size at least, when its size times the runs (up to
# three objectives) or times the points (with more, where the search prunes less) passes a limit.
_LEAST_TARGETS, _MOST_BY_RUNS, _MOST_BY_POINTS = 2000, 10**7, 5 * 10**8


class Measured(NamedTuple):
    """Each indicator's value for each front, and sentences on those that are estimates."""

    values: dict[str, Floats]
    caveat: str


def indicators(fronts: Sequence[Floats], box: Box) -> dict[str, Floats]:
    return measure(fronts, box).values


def measure(fronts: Sequence[Floats], box: Box) -> Measured:
    """Return each indicator for each front. An indicator is exact for all of them, or for none.

    The reference set of IGD+ and epsilon is the nondominated points of all the fronts together
    (Ishibuchi et al. 2015; Zitzler et al. 2003). For an empty front they measure the box's worst
    corner, or that of all the points if they reach beyond it.
    """
    units = [box.to_unit(front) for front in fronts]
    pooled = np.concatenate(units)
    targets, worst = moocore.filter_dominated(pooled), pooled.max(axis=0, keepdims=True, initial=1)
    said = []
    if not are_exact(fronts, box):
        said.append(f"Hypervolumes are estimates, along the same {DIRECTIONS:,} directions.")
    most = _MOST_BY_RUNS // len(units)
    if pooled.shape[1] > 3:
        most = min(most, _MOST_BY_POINTS // max(len(pooled), 1))
    if len(targets) > (most := max(most, _LEAST_TARGETS)):
        said.append(
            f"IGD+ and epsilon are estimates, from the same {most:,} of {len(targets):,} "
            "reference points; epsilon may be understated."
        )
        targets = np.random.default_rng(0).choice(targets, most, replace=False)
    igd, epsilon = np.array([shortfalls(u if len(u) else worst, targets) for u in units]).T
    values = {"hypervolume": hypervolumes(fronts, box), "igd+": igd, "epsilon": epsilon}
    return Measured(values, " ".join(said))
