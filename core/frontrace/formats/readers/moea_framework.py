"""The MOEA Framework's result files: variables, objectives and constraints, in entries."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from frontrace.arrays import Floats
from frontrace.formats.delimited import parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.grouping import runs_from
from frontrace.formats.headings import Role
from frontrace.formats.interface import File, Format, Found
from frontrace.formats.layout import Layout, is_blank_or_comment
from frontrace.formats.numerals import parse_number
from frontrace.formats.options import ImportOptions

_SETTING = re.compile(r"\s*#\s*(?:NumberOf)?([\w.]+)\s*=\s*(.*?)\s*$")
_DEFINITION = re.compile(r'(?:\w+\.)*(\w*)(?:\((?:"([^"]*)",?)?(.*)\))?')
_PROPERTY = re.compile(r"^[ \t]*//", re.MULTILINE)
_EVALUATIONS = re.compile(r"%\s*NFE\s*=\s*(\d+)")
_EPSILON = 1e-10


def _read(file: File, options: ImportOptions) -> Found | None:
    top = takewhile(is_blank_or_comment, file.lines)
    settings = {match[1]: match[2] for line in top if (match := _SETTING.match(line))}
    counts = [settings.get(key, "0") for key in ("Variables", "Objectives", "Constraints")]
    headed = all(re.fullmatch(r"\d{1,5}", count) for count in counts) and int(counts[1]) > 0
    if not headed and file.suffix not in (".set", ".runtime"):
        return None
    text = _PROPERTY.sub("%", file.text) if "//" in file.text else file.text
    if not headed:
        return [_without_header(parse_table(file.path, text, options))]
    variables, objectives, constraints = map(int, counts)
    rows = (line for line in file.lines if not is_blank_or_comment(_PROPERTY.sub("%", line)))
    width = len(next(rows, "").split()) or variables + objectives + constraints
    if width == objectives:  # Merged and reference sets keep the header, but only the objectives.
        variables = constraints = 0
    elif width == variables + objectives:
        constraints = 0
    elif width != variables + objectives + constraints and not settings.keys() & {
        "Problem",
        "Version",
    }:
        return None

    definitions = {
        noun: [_definition(settings.get(f"{noun}.{k + 1}.Definition", "")) for k in range(count)]
        for noun, count in (
            ("Variable", variables),
            ("Objective", objectives),
            ("Constraint", constraints),
        )
    }
    header = tuple(name for each in definitions.values() for _, name, _ in each)
    layout = Layout(None, 0, header, tuple(k >= variables for k in range(len(header))))
    # Commas belong to permutations.
    table = parse_table(file.path, text, replace(options, decimal="."), layout=layout)
    end = variables + objectives
    table = table.knowing(
        roles={k: Role.VARIABLE if k < variables else Role.OBJECTIVE for k in range(end)}
    )
    if constraints:
        kinds = enumerate(definitions["Constraint"], end)
        table = table.knowing(
            violations=sum(_violation(table, k, kind, limits) for k, (kind, _, limits) in kinds)
        )
    table, starts = _runs(table, options)
    source = runs_from(table, options, starts, _problems(table, starts, settings))
    senses = [kind for kind, _, _ in definitions["Objective"]]
    if all(senses) and not options.columns:
        source = replace(source, maximise=tuple(kind == "Maximize" for kind in senses))
    return [source]


def _problems(table: Grid, starts: list[int], settings: dict[str, str]) -> list[str]:
    """Return the problem of each run. Files that were joined repeat their header."""
    rows, names = [0], [""]
    for row, line in table.breaks:
        key, value = match.groups() if (match := _SETTING.match(line)) else ("", "")
        if key == "Problem":
            rows.append(row)
            names.append(value)
        elif (
            key.startswith(("Variables", "Objective", "Constraint")) and settings.get(key) != value
        ):
            raise table.error(f"'{line.strip()[:60]}' changes the columns. Split the file.")
    return [names[bisect_right(rows, start) - 1] for start in starts]


def _without_header(table: Grid) -> Grid:
    if sum(table.numeric) <= 3 or any(table.header):
        return table
    return table.knowing(
        question="has no '# Objectives = …' line, so its first columns may be variables. "
        "Say which are not: name the objectives with --columns."
    )


def _definition(text: str) -> tuple[str, str, list[float | None]]:
    """Return the kind, the name and the numbers of a text such as `Between("load",1.0,2.0)`."""
    match = _DEFINITION.fullmatch(text)
    kind, name, numbers = match.groups("") if match else (text, "", "")
    return kind, name, [parse_number(each.strip(), ".") for each in numbers.split(",") if each]


def _violation(table: Grid, column: int, kind: str, numbers: list[float | None]) -> Floats:
    values = table.values([column])[:, 0]
    count = 2 if kind in ("Between", "Outside") else 1
    given = [number for number in numbers if number is not None] if kind else [0.0]
    known = re.fullmatch(r"|(Less|Greater)Than(OrEqual)?|(Not)?Equal|Between|Outside", kind)
    if not known or len(given) < count:
        problem = f"has a constraint of an unknown kind, '{kind[:40]}'. Save the points as CSV."
        raise table.error(problem)
    low, high, epsilon = given[0], given[count - 1], [*given[count:], _EPSILON][0]
    if kind.startswith("Less"):
        low = -np.inf
    elif kind.startswith("Greater"):
        high = np.inf
    outside = np.maximum(low - values, values - high)
    if kind in ("NotEqual", "Outside"):
        outside = -outside
    if kind in ("NotEqual", "Outside", "LessThan", "GreaterThan"):  # The limit itself is broken.
        return np.where(outside >= -epsilon, np.maximum(outside, _EPSILON), 0)
    return np.where(outside > epsilon, outside, 0)


def _entries(table: Grid) -> Iterator[tuple[int, int | None]]:
    """Yield the first row of each entry, and the evaluations that it had used."""
    start, evaluations, has_properties = 0, None, False
    for row, line in (*table.breaks, (len(table), "#")):
        if line.startswith("%"):
            has_properties = True
            if match := _EVALUATIONS.match(line):
                evaluations = int(match[1])
        elif row > start or (has_properties and line.strip()):
            yield start, evaluations
            start, evaluations, has_properties = row, None, False


def _runs(table: Grid, options: ImportOptions) -> tuple[Grid, list[int]]:
    """An entry is a run, unless the evaluations show that entries are snapshots of runs."""
    entries = list(_entries(table)) or [(0, None)]
    starts = [start for start, _ in entries]
    if options.run_breaks == "none":
        return table, [0]
    times = np.array([count for _, count in entries if count is not None], dtype=float)
    if options.run_breaks or len(times) < len(entries):
        return table, starts
    firsts = np.flatnonzero(np.diff(times, prepend=np.inf) <= 0)
    if not all(run[-1] >= 2 * run[0] and len(run) > 1 for run in np.split(times, firsts[1:])):
        return table, starts
    table = table.knowing(times=np.repeat(times, np.diff([*starts, len(table)])))
    note = "Took entries whose NFE rises as snapshots of one run."
    return table.noting(note), [starts[k] for k in firsts]


FORMAT = Format(read=_read)
