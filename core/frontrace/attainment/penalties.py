"""Recognising the huge values that solvers print for "infeasible".

Left in, one such point would stretch an automatic box until all real fronts score the same.
"""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats

_GAP = 1e4


def without_penalties(
    runs: Sequence[Floats], maximise: Sequence[bool], least: float = 999_999_999
) -> Sequence[Floats]:
    """Return the runs' points, less those with a penalty.

    A penalty is a bad value of `least` or more in size, 10⁴ times that of any better value.
    """
    filled = [run for run in runs if len(run)]
    if not filled or np.abs(points := np.concatenate(filled)).max() < least:
        return runs
    kept = np.ones(len(points), bool)
    for column in (points * np.where(maximise, -1, 1)).T:
        values = np.unique(column)
        sizes = np.maximum.accumulate(np.abs(values))
        # The first two values are spared: a lone 0, say, tells nothing about the scale.
        beyond = values[2:][(values[2:] >= least) & (values[2:] >= _GAP * sizes[1:-1])]
        kept &= column < beyond.min(initial=np.inf)
    return [points[kept]] if kept.any() else runs
