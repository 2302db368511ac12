"""Noticing fronts that were read in the wrong directions."""

from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.formats.results import ImportedRun
from frontrace.objectives import Objective

_MOST_RUNS, _MOST_POINTS = 50, 500
_MOST_OBJECTIVES = 10
_CLEAR_TREND = 3


def doubt_trend(runs: Sequence[ImportedRun], objectives: Sequence[Objective]) -> str:
    """Return a question if most logs of a single objective get worse as they go, beyond chance."""
    sample = runs[:: -(-len(runs) // _MOST_RUNS) or 1] if len(objectives) == 1 else ()
    trends = [
        _trend(r.log.times, r.log.values) for r in sample if r.log and r.log.times is not None
    ]
    sign = -1 if objectives[0].maximise else 1
    if 2 * sum(sign * trend > _CLEAR_TREND for trend in trends) <= len(trends):
        return ""
    way, other = ("falls", "minimised") if sign < 0 else ("rises", "maximised")
    return f"Over time, {objectives[0].name} mostly {way}. Is it {other}?"


def _trend(times: Floats, values: Floats) -> float:
    """Return Spearman's correlation, in standard errors."""
    step = -(-len(times) // _MOST_POINTS) or 1
    x, y = (
        np.sort(each).searchsorted(each) + np.sort(each).searchsorted(each, "right")
        for each in (times[::step], values[::step, 0])
    )
    if not (len(x) and np.ptp(x) and np.ptp(y)):
        return 0.0
    return float(np.corrcoef(x, y)[0, 1] * np.sqrt(len(x) - 1))


def doubt_directions(runs: Sequence[ImportedRun], objectives: Sequence[Objective]) -> str:
    """Return a question if most points are dominated, but hardly any with one objective turned.

    In logs, most evaluations are dominated in any direction, so there only a trend tells.
    """
    if len(objectives) == 1:
        return doubt_trend(runs, objectives)
    if not 2 <= len(objectives) <= _MOST_OBJECTIVES:
        return ""
    sample = runs[:: -(-len(runs) // _MOST_RUNS) or 1]
    fronts = [r.front[:_MOST_POINTS] for r in sample if r.log is None and len(r.front) > 1]
    # One point of each run is nondominated whatever the directions.
    others = sum(len(front) - 1 for front in fronts)
    if others < 3:
        return ""

    def dominated(turned: int | None) -> int:
        maximise = [each.maximise != (k == turned) for k, each in enumerate(objectives)]
        kept = (moocore.is_nondominated(f, maximise=maximise, keep_weakly=True) for f in fronts)
        return sum(int((~flags).sum()) for flags in kept)

    if (count := dominated(None)) < 0.75 * others:
        return ""
    suspects = [
        f"{each.name} {'minimised' if each.maximise else 'maximised'}"
        for k, each in enumerate(objectives)
        if dominated(k) <= 0.2 * others
    ]
    if not suspects:
        return ""
    return (
        f"In these directions, {count / (others + len(fronts)):.0%} of the points are beaten by "
        f"another of their own run. Is {' or '.join(suspects)}?"
    )
