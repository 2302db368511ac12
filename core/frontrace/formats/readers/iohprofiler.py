"""IOHprofiler's data files, in which each repeat of the header starts a run."""

import re
from dataclasses import replace

import numpy as np

from frontrace.errors import InputError
from frontrace.formats.delimited import parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.grouping import runs_from
from frontrace.formats.headings import Role, role_of
from frontrace.formats.interface import File, Format, Found
from frontrace.formats.layout import Layout, split_cells
from frontrace.formats.options import ImportOptions
from frontrace.formats.readers import indexes

_HEADER = re.compile(r'\s*"?(evaluations"?\s+"?raw_y|function evaluation")', re.IGNORECASE)
_SUITES = {"PBO": True, "BBOB": False}  # Whether they maximise.


def _read(file: File, options: ImportOptions) -> Found | None:
    if indexes.is_index(file.path):
        indexes.read_index(file.path)  # It says why this is no index, or it would not be here.
    heading = next((line for line in file.lines if line.strip()), "")
    if not _HEADER.match(heading):
        if indexes.INDEX not in file.companions.values():
            return None
        problem = "does not start with 'evaluations raw_y'. Restore the file IOHprofiler wrote."
        raise InputError.at(file.path, 1, problem)
    header = tuple(split_cells(heading, None))
    layout = Layout(None, 0, header, numeric=(True,) * len(header), header_line=heading)
    kept = (Role.OBJECTIVE, Role.VARIABLE)
    roles = {k: role for k, name in enumerate(header) if (role := role_of(name)) in kept}
    table = parse_table(file.path, file.text, options, layout=layout)
    table = table.knowing(roles=roles | {0: Role.TIME, 1: Role.OBJECTIVE})
    starts = [row for row, line in table.breaks if _HEADER.match(line)]
    entries = indexes.entries_of(file)
    if entries:
        sources = indexes.listed_runs(file, table, options, starts, entries)
    else:
        sources = [runs_from(table, options, starts, [""] * len(starts))]
    maximise = _maximises(table, starts, entries)
    if maximise is None:
        return sources
    return [replace(each, maximise=(maximise,) * each.objective_count) for each in sources]


def _maximises(table: Grid, starts: list[int], entries: list[indexes.Entry]) -> bool | None:
    """Follow the index, or else the way in which the best value moves, or else the suite."""
    for entry in entries:
        if entry.maximise is not None:
            return entry.maximise
    best = [k for k, name in enumerate(table.header) if name.startswith("best")]
    runs = np.split(table.values([0, best[0] if best else 1], gaps=True), starts[1:])
    # Only improvements are logged as a rule, but for the last evaluation.
    steps = np.concatenate([np.diff(run if best else run[:-1], axis=0) for run in runs])
    rises, falls = (steps[:, 1] > 0).any(), (steps[:, 1] < 0).any()
    single = sum(role_of(name) is Role.OBJECTIVE for name in table.header) < 2
    if rises != falls and (best or (single and rises and (steps[:, 0] > 1).any())):
        return bool(rises)
    if entries:  # The first versions, which name no suite, could only maximise.
        return _SUITES.get(entries[0].suite.upper() or ("PBO" if best else ""))
    return None


FORMAT = Format(select=indexes.select, read=_read, variants=indexes.variants)
