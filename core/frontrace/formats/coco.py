"""COCO's bbob-biobj archives: a block for each instance, never to be pooled with another."""

import re
from collections.abc import Sequence
from pathlib import Path

from frontrace.formats.delimited import parse_table
from frontrace.formats.layout import Layout
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, RawRun, Source

_BLOCK = re.compile(r"\s*%\s*instance\s*=\s*(\d+)(?:.*\bname\s*=\s*([^\s,]+))?", re.IGNORECASE)
_INDICATOR = re.compile(
    r"\s*%.*(indicator value|reference value|noise-free fitness)", re.IGNORECASE
)
# Evaluation, f1 and f2. Variables may follow.
_LAYOUT = Layout(None, start=0, header=("", "", ""), numeric=(True, True, True), ragged=True)


def is_coco(path: Path, lines: Sequence[str]) -> bool:
    marked = any(_BLOCK.match(line) or _INDICATOR.match(line) for line in lines[:20])
    return marked or ".adat" in path.suffixes


def read_coco(path: Path, text: str, lines: Sequence[str], options: ImportOptions) -> Source:
    if any(map(_INDICATOR.match, lines[:20])):
        problem = (
            "holds COCO's indicator values, but no objective vectors. "
            "Import the .adat files in the experiment's archive folder."
        )
        raise NoResultsError.at(path, None, problem)
    table = parse_table(path, text, options, layout=_LAYOUT)
    rows = table.numbers([0, 1, 2])
    blocks = [(row, match) for row, line in table.breaks if (match := _BLOCK.match(line))]
    if not blocks or blocks[0][0]:
        raise table.error("does not start with an instance. Put '% instance = 1' at the top.")
    ends = [row for row, _ in blocks[1:]] + [len(table)]
    runs = tuple(
        RawRun("", f"{match[2] or path.stem} i{match[1]}", rows[start:end, 1:], rows[start:end, 0])
        for (start, match), end in zip(blocks, ends, strict=True)
    )
    notes = ("Points at evaluation 0 were kept: COCO adds each problem's extreme points there.",)
    return Source(path, runs, maximise=(False, False), notes=notes if 0 in rows[:, 0] else ())
