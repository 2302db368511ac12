"""Cutting a table into runs."""

import re
from collections.abc import Sequence
from itertools import pairwise, product, starmap

import moocore
import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.formats.columns import Mapping, map_columns
from frontrace.formats.grid import Grid
from frontrace.formats.headings import Role
from frontrace.formats.layout import FILLING
from frontrace.formats.naming import first_spellings
from frontrace.formats.numerals import is_gap, parse_number
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import RawRun, Source, describe
from frontrace.formats.variables import read_solutions, read_violations, refuse_stray_cells

SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


def read_rows(table: Grid, mapping: Mapping, options: ImportOptions) -> RawRun:
    """Return all the rows, as if they were one run."""
    if mapping.question:
        raise table.error(mapping.question)
    count, preset = len(mapping.objectives), table.preset
    numbers = table.numbers([*mapping.objectives, *mapping.columns(Role.TIME)])
    times = preset.times if options.time_column is None else None
    solutions, variables, violations = preset.solutions, preset.variables, preset.violations
    if solutions is None and (columns := mapping.columns(Role.VARIABLE)):
        solutions, variables = read_solutions(table, columns)
        if solutions.dtype == object:
            refuse_stray_cells(table, columns)
    if options.violated == "never":
        violations = None
    elif violations is None and (columns := mapping.columns(Role.CONSTRAINT)):
        violations = read_violations(table, columns, options.violated)
    if numbers.shape[1] > count:
        times = numbers[:, count]
    return RawRun("", "", numbers[:, :count], times, solutions, variables, violations)


def runs_from(
    table: Grid, options: ImportOptions, starts: Sequence[int], instances: Sequence[str]
) -> Source:
    """Return the runs that begin at given rows. One may be empty."""
    mapping = map_columns(table, options)
    rows = read_rows(table, mapping, options)
    spans = starmap(slice, pairwise([*starts, len(table)]))
    runs = (rows.take(span, instance=name) for span, name in zip(spans, instances, strict=True))
    return Source(table.path, tuple(runs), names=objective_names(table, mapping), notes=table.notes)


def objective_names(table: Grid, mapping: Mapping) -> tuple[str, ...] | None:
    names = tuple(table.header[column] for column in mapping.objectives)
    distinct = len(set(names)) == len(names)
    return names if distinct and all(names) and not "".join(names).isdigit() else None


def split_runs(table: Grid, options: ImportOptions) -> Source:
    """Group rows by configuration, instance and run, in order of first appearance."""
    mapping = map_columns(table, options)
    whole = read_rows(table, mapping, options)
    _refuse_other_orders(table)
    configurations, configuration_names = _keys(table, mapping, Role.CONFIGURATION)
    instances, instance_names = _keys(table, mapping, Role.INSTANCE)
    configurations, respelt = _in_one_case(configurations, configuration_names)
    instances, also = _in_one_case(instances, instance_names)
    numbered = bool(mapping.columns(Role.RUN))
    runs = _keys(table, mapping, Role.RUN)[0] if numbered else np.zeros_like(instances)
    notes, run_breaks = table.notes + respelt + also, options.run_breaks or table.preset.run_breaks
    if not numbered and run_breaks != "none":
        starts = table.blocks()[1:]
        if run_breaks is None:
            starts, assumed = _run_starts(table, whole.values, _changes(configurations, instances))
            notes += assumed
        runs[starts] = 1
        runs = np.cumsum(runs)

    order = np.lexsort((runs, instances, configurations))
    groups = np.split(order, _changes(configurations[order], instances[order], runs[order]))
    groups.sort(key=lambda rows: int(rows[0]))
    found = tuple(
        whole.take(
            rows, configuration_names[configurations[rows[0]]], instance_names[instances[rows[0]]]
        )
        for rows in groups
    )
    return Source(
        table.path,
        found,
        table.parts,
        objective_names(table, mapping),
        notes=notes,
        tentative=table.commented,
        titled=table.preset.titled,
        doubt=table.preset.doubt,
        tuning=table.preset.tuning(whole.values) if table.preset.tuning else None,
    )


def _in_one_case(keys: Integers, names: list[str]) -> tuple[Integers, tuple[str, ...]]:
    spelling, notes = first_spellings(names)
    if not notes:
        return keys, ()
    return np.array([names.index(spelling[name]) for name in names])[keys], notes


def _refuse_other_orders(table: Grid) -> None:
    """Stop at a comment between runs that names the same columns in another order."""
    names = re.findall(r"\w+", " ".join(table.header).casefold())
    for row, text in table.breaks if names else ():
        words = re.findall(r"\w+", text.casefold())
        if 0 < row < len(table) and words != names and sorted(words) == sorted(names):
            problem = f"'{text.strip()[:60]}' changes the order of the columns. Split the file."
            raise table.error(problem, row)


def _changes(*keys: Integers) -> Integers:
    return np.flatnonzero(np.logical_or.reduce([key[1:] != key[:-1] for key in keys])) + 1


def _run_starts(table: Grid, values: Floats, changes: Integers) -> tuple[Integers, tuple[str, ...]]:
    """Return the breaks that start a run, and a note on how that was decided.

    In a spreadsheet an empty row may be mere spacing. It is, if the rows around it make one front;
    it ends a run if they make several.
    """
    starts = table.blocks()[1:]
    marked = np.array([row for row, text in table.breaks if text.strip(FILLING)], dtype=np.int64)
    certain = np.intersect1d(starts, np.union1d(marked, changes))
    doubtful = np.setdiff1d(starts, certain)
    if not table.like_spreadsheet or not len(doubtful):
        return starts, ()
    where = describe(table.path, table.parts)
    if _are_fronts(np.split(values, np.union1d(certain, changes))):
        return certain, (
            f"{where}: ignored the empty rows, as the rows around them make one front.",
        )
    if _are_fronts(np.split(values, np.union1d(starts, changes))):
        return starts, (f"{where}: took each empty row to end a run.",)
    problem = (
        "the empty row above this one may or may not end a run. Say which with "
        "--run-breaks blank or --run-breaks none, or add a column called run."
    )
    raise table.error(problem, doubtful[0])


def _are_fronts(blocks: list[Floats]) -> bool:
    """Whether no row repeats or dominates another of its block, under some choice of directions."""
    count = blocks[0].shape[1]
    if not 2 <= count <= 5:
        return False
    return any(
        all(moocore.is_nondominated(rows, maximise=list(signs)).all() for rows in blocks)
        for signs in product([False, True], repeat=count)
    )


def _keys(table: Grid, mapping: Mapping, role: Role) -> tuple[Integers, list[str]]:
    """Return each row's index into the distinct names that the columns of a role give together."""
    keys, names = np.zeros(len(table), dtype=np.int64), [""]
    for column in mapping.columns(role):
        codes, texts = table.labels(column)
        last = codes[-1]
        if SUMMARY.fullmatch(texts[last]) and np.count_nonzero(codes == last) == 1:
            problem = f"'{texts[last]}' looks like a summary, not a point. Delete that row."
            raise table.error(problem, len(table) - 1)
        if role is Role.RUN:
            texts = [_run_label(text) for text in texts]
            first: dict[str, int] = {}
            codes = np.array([first.setdefault(text, k) for k, text in enumerate(texts)])[codes]
        if texts == [""] and role is not Role.RUN:
            continue
        if "" in texts:
            problem = f"{table.title(column)} is empty. Name the {role} on every row."
            raise table.error(problem, np.argmax(codes == texts.index("")))
        if names == [""]:
            keys, names = codes, texts
        else:
            pairs, keys = np.unique(keys * len(texts) + codes, return_inverse=True)
            names = [f"{names[pair // len(texts)]} {texts[pair % len(texts)]}" for pair in pairs]
    return keys, names


def _run_label(text: str) -> str:
    """Spell 1, 01, 1.0 and 1,0 alike, without rounding a long seed."""
    if text.isascii() and text.isdigit():
        return text.lstrip("0") or "0"
    value = parse_number(text, "," if "," in text else ".")
    if value is not None and value.is_integer():
        return str(int(value))
    return "" if is_gap(text) else text.casefold()
