"""Configurations' quality over time, summarised across their runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frontrace.archive.contents import Contents
from frontrace.arrays import Floats
from frontrace.metrics.anytime import best_so_far, hypervolume_so_far
from frontrace.metrics.front_metric import box_of

_TIMES = 60
_MOST_RUNS = 15


@dataclass(frozen=True, slots=True)
class Bands:
    """For each named configuration, its lower quartile, median and upper quartile at `times`."""

    quality: str
    times: Floats
    quartiles: dict[str, Floats]


def anytime_bands(contents: Contents, configurations: Sequence[int]) -> Bands | None:
    """Return curves on the instance where these have the most traces, or None without any."""
    by_instance = [
        {
            contents.name(c): traces[:_MOST_RUNS]
            for c in configurations
            if (traces := [t for r in group.get(c, []) if len(t := contents.runs[r].outcome.trace)])
        }
        for group in contents.groups.values()
    ]
    found = max(by_instance, key=lambda each: (len(each), sum(map(len, each.values()))), default={})
    traces = [trace for runs in found.values() for trace in runs]
    if not traces:
        return None
    times = np.linspace(0, max(trace[:, 0].max() for trace in traces), _TIMES)
    objectives = contents.header.objectives
    box = box_of(objectives, [trace[:, 1:] for trace in traces])

    def quality(trace: Floats) -> Floats:
        if len(objectives) == 1:
            return best_so_far(trace, times, objectives[0].maximise)
        return hypervolume_so_far(trace, times, box)

    quartiles = {
        name: np.quantile([quality(t) for t in runs], [0.25, 0.5, 0.75], axis=0, method="nearest")
        for name, runs in found.items()
    }
    return Bands(objectives[0].name if len(objectives) == 1 else "Hypervolume", times, quartiles)
