"""Configurations' quality over time, summarised across their runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats
from frontrace.figures.chart import Chart, Curve
from frontrace.metrics.scales import Extent, Scale
from frontrace.storage.contents import Contents

_TIMES = 60
_MOST_RUNS = 15


@dataclass(frozen=True, slots=True)
class Bands:
    """For each named configuration, its lower quartile, median and upper quartile at `times`."""

    quality: str
    times: Floats
    quartiles: dict[str, Floats]


def quality_name(contents: Contents) -> str:
    objectives = contents.header.objectives
    return objectives[0].name if len(objectives) == 1 else "Hypervolume"


def time_name(scale: Scale) -> str:
    return "Evaluations or iterations" if scale.counts else "Time"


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
    if not found:
        return None
    extent = Extent(contents.header.objectives, contents.metric())
    found = {name: list(map(extent.add, traces)) for name, traces in found.items()}
    scale = extent.scale(targets=False)
    times = np.linspace(0, scale.horizon, _TIMES)
    quartiles = {
        name: np.quantile(
            [scale.curve(lines).at(times) for lines in runs], [0.25, 0.5, 0.75], 0, method="nearest"
        )
        for name, runs in found.items()
    }
    return Bands(quality_name(contents), times, quartiles)


def live_chart(contents: Contents, traces: Sequence[tuple[str, Floats]]) -> Chart:
    """Return the curves of named runs that are still going, each up to its latest line."""
    extent = Extent(contents.header.objectives, contents.metric())
    improved = [extent.add(trace) for _, trace in traces]
    scale, curves = extent.scale(targets=False), []
    for (name, trace), lines in zip(traces, improved, strict=True):
        curve = scale.curve(lines)
        times = np.append(curve.times, min(trace[:, 0].max(), contents.metric().horizon or np.inf))
        curves.append(Curve(name, times, curve.at(times)))
    return Chart(tuple(curves), time_name(scale), quality_name(contents))
