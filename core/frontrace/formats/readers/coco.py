"""COCO's logs. Each block is another instance of a problem, so blocks are never pooled."""

import re
from dataclasses import replace

from frontrace.formats.delimited import parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.grouping import runs_from
from frontrace.formats.headings import Role
from frontrace.formats.interface import File, Format, Found, Selection, without
from frontrace.formats.layout import Layout, is_blank_or_comment
from frontrace.formats.options import NO_OPTIONS, ImportOptions
from frontrace.formats.readers import indexes
from frontrace.formats.sources import NoResultsError, Source

_BLOCK = re.compile(r"\s*%\s*instance\s*=\s*(\d+)(?:.*\bname\s*=\s*([^\s,]+))?", re.IGNORECASE)
_INDICATOR = re.compile(r"\s*%.*(indicator|reference)\svalue", re.IGNORECASE)
_FITNESS = re.compile(r"\s*%.*noise-free\sfitness(?:\s-\sFopt\s\(([^)]*)\))?", re.IGNORECASE)
_PROBLEM = re.compile(r"\s*%\s*index\s*=.*\bname\s*=\s*([^\s,]+)", re.IGNORECASE)
# Recommendations and restarts.
_NO_RUNS = (".mdat", ".rdat")


def _select(files: list[File]) -> Selection:
    logs = {file.path.with_suffix("") for file in files if file.suffix == ".dat"}
    repeats = [
        file
        for file in files
        if (file.suffix in _NO_RUNS and (len(files) > 1 or not file.named))
        or (file.suffix in (".tdat", ".cdat", ".idat") and file.path.with_suffix("") in logs)
    ]
    files, notes = without(files, repeats, "only the main log of a run is read")
    if any(".adat" in file.path.suffixes for file in files):
        curves = (f for f in files if f.path.name.endswith(("_hyp.dat", "_hyp.tdat", "_hyp.info")))
        files, more = without(files, curves, "import COCO's curves into an archive of their own")
        notes += more
    return files, notes


def _read(file: File, options: ImportOptions) -> Found | None:
    if file.suffix in _NO_RUNS:
        problem = "lists COCO's recommendations or restarts. Import the .adat or the .dat files."
        raise NoResultsError.at(file.path, None, problem)
    top = file.lines[:20]
    options = replace(NO_OPTIONS, decimal=options.decimal)
    if any(map(_FITNESS.match, top)):
        return _read_fitness(file, options)
    if any(map(_INDICATOR.match, top)):
        # The evaluation, the indicator, and the target that it hit.
        table = _table(file, options, {1: Role.OBJECTIVE})
        return [replace(_blocks(table, options), names=("hypervolume gap",), maximise=(False,))]
    if not any(map(_BLOCK.match, top)) and not (".adat" in file.path.suffixes and any(top)):
        return None
    source = _blocks(_table(file, options, dict.fromkeys((1, 2), Role.OBJECTIVE), 3), options)
    at_zero = any(run.times is not None and 0 in run.times for run in source.runs)
    notes = ("Points at evaluation 0 were kept: COCO adds each problem's extreme points there.",)
    return [replace(source, maximise=(False, False), notes=notes if at_zero else ())]


def _read_fitness(file: File, options: ImportOptions) -> list[Source]:
    """Every version has the best value so far, less the optimum, in the third column."""
    table = _table(file, options, {2: Role.OBJECTIVE}, 5)
    blocks = [(row, match[1]) for row, line in table.breaks if (match := _FITNESS.match(line))]
    starts = [row for row, _ in blocks]
    if entries := indexes.entries_of(file):
        sources = indexes.listed_runs(file, table, options, starts, entries)
    else:  # Each instance has its own optimum.
        names = [f"{file.path.stem} Fopt {optimum or k}" for k, (_, optimum) in enumerate(blocks)]
        sources = [runs_from(table, options, starts, names)]
    return [replace(each, names=("gap to optimum",), maximise=(False,)) for each in sources]


def _table(
    file: File, options: ImportOptions, roles: dict[int, Role], variables: int | None = None
) -> Grid:
    """The first column counts evaluations. From `variables` on, a row may hold its solution."""
    needed = width = max(roles) + 1
    if variables is not None:
        rows = (line.split() for line in file.lines if not is_blank_or_comment(line))
        width = max([needed, *map(len, rows)])
        roles = roles | dict.fromkeys(range(variables, width), Role.VARIABLE)
    numeric = tuple(column < needed for column in range(width))
    layout = Layout(None, start=0, header=("",) * width, numeric=numeric, ragged=True)
    table = parse_table(file.path, file.text, options, layout=layout)
    return table.knowing(roles=roles | {0: Role.TIME})


def _blocks(table: Grid, options: ImportOptions) -> Source:
    problem, starts, names = table.path.stem, [], []
    for row, line in table.breaks:
        if match := _PROBLEM.match(line):
            problem = match[1]
        elif match := _BLOCK.match(line):
            starts.append(row)
            names.append(f"{match[2] or problem} i{match[1]}")
    if not starts or starts[0]:
        raise table.error("does not start with an instance. Put '% instance = 1' at the top.")
    return runs_from(table, options, starts, names)


FORMAT = Format(select=_select, read=_read)
