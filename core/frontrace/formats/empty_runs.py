"""Files without points that stand for runs which found nothing. Skipping them would flatter."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from frontrace.formats.interface import File
from frontrace.formats.naming import family, file_title, without_number
from frontrace.formats.sources import RawRun, Source


def empty_runs(blank: Sequence[File], read: Mapping[File, Sequence[Source]]) -> dict[File, Source]:
    """Return a run for each blank file that is numbered like files which hold one run each."""
    fellows = defaultdict(list)
    for file, sources in read.items() if blank else ():
        fellows[_series(file)].append(sources)
    models = {series: _model(found) for series, found in fellows.items() if series}
    runs = {}
    for file in blank:
        if model := models.get(_series(file)):
            first = model.runs[0]
            names = (file.configuration, file.instance) if _is_placed(file) else first[:2]
            times = None if first.times is None else np.empty(0)
            run = RawRun(*names, np.empty((0, model.objective_count)), times)
            runs[file] = replace(model, path=file.path, runs=(run,), notes=(), tuning=None)
    return runs


def _series(file: File) -> Hashable:
    """Return what a file shares with the other runs of its algorithm; None if it has no number."""
    if _is_placed(file):
        return "jMetal"  # Even if no run of this algorithm found anything.
    path = file.path.resolve()
    whole = (*path.parent.parts, file_title(path))
    if (key := family(path)) == whole and not file.named:
        key = without_number(whole)
    return None if key == whole else (key, _ending(path))


def _ending(path: Path) -> str:
    return path.name.removeprefix(file_title(path)).lower()


def _is_placed(file: File) -> bool:
    return bool(file.configuration) and file.path.name.startswith("FUN")


def _model(found: Sequence[Sequence[Source]]) -> Source | None:
    """Return one of a series, unless its files hold several runs, or name different things."""
    if any(len(sources) > 1 or len(sources[0].runs) > 1 for sources in found):
        return None
    first = found[0][0]
    alike = len({sources[0].runs[0][:2] for sources in found}) == 1
    return first if alike or first.path.name.startswith("FUN") else None
