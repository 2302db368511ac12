"""Noticing fronts that were read in the wrong directions."""

from collections.abc import Sequence

import moocore

from frontrace.formats.results import ImportedRun
from frontrace.objectives import Objective

_MOST_RUNS, _MOST_POINTS = 50, 500
_MOST_OBJECTIVES = 10


def doubt_directions(runs: Sequence[ImportedRun], objectives: Sequence[Objective]) -> str:
    """Return a question if most points are dominated, but hardly any with one objective turned.

    Logs are passed over, since most evaluations are dominated in any direction.
    """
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
