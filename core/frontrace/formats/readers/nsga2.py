"""The populations that Deb's NSGA-II in C writes, under a comment that counts their columns."""

import re
from collections import defaultdict

import numpy as np

from frontrace.formats.delimited import parse_table
from frontrace.formats.grouping import runs_from
from frontrace.formats.headings import Role
from frontrace.formats.interface import File, Format, Found, Selection, without
from frontrace.formats.layout import Layout, is_blank_or_comment
from frontrace.formats.options import ImportOptions
from frontrace.formats.variables import total_violation

_COUNTS = re.compile(
    r"of objectives = (\d{1,4}), # of constraints = (\d{1,4}), # of real_var = (\d{1,5})"
    r"(?:, # of bits of bin_var = (\d{1,5}))?".replace(" ", r"\s*")
)
_GENERATION = re.compile(r"\s*#\s*gen\s*=\s*(\d+)")
# One run writes them all. The first that is there stands for it.
_POPULATIONS = ("best_pop", "final_pop", "all_pop", "initial_pop")
_POPULATION = re.compile("|".join(_POPULATIONS))


def _select(files: list[File]) -> Selection:
    runs = defaultdict(list)
    for file in files:
        if file.suffix == ".out" and (match := _POPULATION.search(file.path.name)):
            key = file.path.parent, _POPULATION.sub("", file.path.name)
            runs[key].append((_POPULATIONS.index(match[0]), file))
    folders = {folder for folder, _ in runs}
    others = [file for run in runs.values() for _, file in sorted(run, key=lambda r: r[0])[1:]]
    others += (
        file
        for file in files
        if file.path.parent in folders and file.path.name in ("params.out", "plot.out")
    )
    return without(files, others, "one population stands for each run of NSGA-II")


def _read(file: File, options: ImportOptions) -> Found | None:
    counts = next(filter(None, map(_COUNTS.search, file.lines[:20])), None)
    if counts is None:
        return None
    objectives, constraints, reals, bits = (int(count or 0) for count in counts.groups())
    first, end = objectives + constraints, objectives + constraints + reals + bits
    # After the variables come the total violation, the rank and the crowding distance.
    cells = next((len(line.split()) for line in file.lines if not is_blank_or_comment(line)), 0)
    width = end + 1 if cells > end else end
    layout = Layout(None, 0, ("",) * width, numeric=(True,) * width, ragged=True)
    table = parse_table(file.path, file.text, options, layout=layout)
    roles = dict.fromkeys(range(objectives), Role.OBJECTIVE)
    table = table.knowing(roles=roles | dict.fromkeys(range(first, end), Role.VARIABLE))
    if constraints:  # Here, a constraint is broken below 0.
        table = table.knowing(violations=total_violation(-table.values(range(objectives, first))))
    elif width > end and (total := np.abs(table.values([end]))).any():
        table = table.knowing(violations=total_violation(total))

    # Files of several runs may have been joined, and all_pop.out has a block for each generation.
    starts = [row for row, line in table.breaks if _COUNTS.search(line)]
    marks = [(row, match[1]) for row, line in table.breaks if (match := _GENERATION.match(line))]
    if marks:
        times = np.zeros(len(table))
        for row, generation in marks:
            times[row:] = float(generation)
        table = table.knowing(times=times)
    return [runs_from(table, options, starts, [""] * len(starts))]


FORMAT = Format(select=_select, read=_read)
