"""COCO's bbob-biobj points and indicator logs: a block for each instance, never to be pooled."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from frontrace.arrays import Floats
from frontrace.formats.delimited import parse_table
from frontrace.formats.layout import Layout
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, RawRun, Source

_BLOCK = re.compile(r"\s*%\s*instance\s*=\s*(\d+)(?:.*\bname\s*=\s*([^\s,]+))?", re.IGNORECASE)
_INDICATOR = re.compile(
    r"\s*%.*(indicator value|reference value|noise-free fitness)", re.IGNORECASE
)
_PROBLEM = re.compile(r"\s*%\s*index\s*=.*\bname\s*=\s*([^\s,]+)", re.IGNORECASE)
_CURVE_NAMES = ("hypervolume gap",)
# Evaluation, then f1 and f2 with any variables, or the indicator and the target that it hit.
_LAYOUT = Layout(None, start=0, header=("", "", ""), numeric=(True, True, True), ragged=True)


def is_coco(path: Path, lines: Sequence[str]) -> bool:
    marked = any(_BLOCK.match(line) or _INDICATOR.match(line) for line in lines[:20])
    return marked or ".adat" in path.suffixes


def without_repeats(sources: list[Source]) -> list[Source]:
    """Leave out the indicator logs where the points behind them were read too."""
    return [source for source in sources if source.names != _CURVE_NAMES] or sources


def read_coco(path: Path, text: str, lines: Sequence[str], options: ImportOptions) -> Source:
    if any(map(_INDICATOR.match, lines[:20])):
        return _read_curves(path, text, lines, options)
    runs = tuple(
        RawRun("", instance, rows[:, 1:], rows[:, 0])
        for instance, rows in _blocks(path, text, options)
    )
    at_zero = any(run.times is not None and 0 in run.times for run in runs)
    notes = ("Points at evaluation 0 were kept: COCO adds each problem's extreme points there.",)
    return Source(path, runs, maximise=(False, False), notes=notes if at_zero else ())


def _read_curves(path: Path, text: str, lines: Sequence[str], options: ImportOptions) -> Source:
    if not any(map(_BLOCK.match, lines[:20])):
        problem = "is not a bbob-biobj log. From COCO, import the .adat or the _hyp.dat files."
        raise NoResultsError.at(path, None, problem)
    blocks = _blocks(path, text, options)
    runs = tuple(RawRun("", instance, rows[:, 1:2], rows[:, 0]) for instance, rows in blocks)
    return Source(path, runs, names=_CURVE_NAMES, maximise=(False,))


def _blocks(path: Path, text: str, options: ImportOptions) -> list[tuple[str, Floats]]:
    """Return each block's instance, and its first three columns."""
    table = parse_table(path, text, options, layout=_LAYOUT)
    rows = table.numbers([0, 1, 2])
    problem, starts, names = path.stem, [], []
    for row, line in table.breaks:
        if match := _PROBLEM.match(line):
            problem = match[1]
        elif match := _BLOCK.match(line):
            starts.append(row)
            names.append(f"{match[2] or problem} i{match[1]}")
    if not starts or starts[0]:
        raise table.error("does not start with an instance. Put '% instance = 1' at the top.")
    return list(zip(names, np.split(rows, starts[1:]), strict=True))
