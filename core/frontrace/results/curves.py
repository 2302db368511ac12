"""The axes of quality over time, and the curves of runs that are still going."""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats
from frontrace.figures import Chart, Curve
from frontrace.metrics import Extent, Scale
from frontrace.storage import Contents


def quality_name(contents: Contents) -> str:
    objectives = contents.header.objectives
    return objectives[0].name if len(objectives) == 1 else "Hypervolume"


def time_name(scale: Scale) -> str:
    return "Evaluations or iterations" if scale.counts else "Time"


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
