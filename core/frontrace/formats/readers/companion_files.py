"""Files of variables or constraints beside a file of objectives, as pymoo and jMetal leave them."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import moocore
import numpy as np
from numpy.typing import NDArray

from frontrace.errors import InputError
from frontrace.formats.delimited import parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.interface import File, Format, Selection, without
from frontrace.formats.layout import is_blank_or_comment
from frontrace.formats.naming import FRONT_NAME, file_title
from frontrace.formats.options import NO_OPTIONS, ImportOptions
from frontrace.formats.pairs import (
    KINDS,
    VARIABLES,
    VERDICTS,
    find_pairs,
    holds,
    may_pair,
    own_columns,
    with_companion,
)
from frontrace.formats.readers.datasets import load_numpy, rows_beside
from frontrace.formats.variables import read_solutions, refuse_stray_cells

# These may hold whole runs, whatever they are called.
_CONTAINERS = (".npz", ".h5", ".hdf5", ".hdf", ".xlsx", ".xlsm", ".json", ".info")
_VARIABLES = re.compile(r"(?<![A-Z])(X|VAR)(?![A-Za-z])")
_NUMBER = re.compile(r"\d+")

Rows = tuple[NDArray[Any], tuple[str, ...]]


def _select(files: list[File]) -> Selection:
    given = [f for f in files if f.suffix not in _CONTAINERS and not f.companions]
    unnamed = _neighbours([file.path for file in given if file.named and may_pair(file.path)])
    unnamed -= {file.path for file in files}
    names = {
        path: (path.absolute().parent / file_title(path)).as_posix()
        for path in (*(file.path for file in given), *sorted(unnamed))
    }
    count = cache(_row_count)
    found = find_pairs(names, lambda one, other: count(one) == count(other))
    # A file that nobody asked for is taken only if it fits.
    pairs = {
        front: {
            p: kind for p, kind in others.items() if p not in unnamed or count(p) == count(front)
        }
        for front, others in found.items()
        if front not in unnamed
    }
    beside = {path: kind for others in pairs.values() for path, kind in others.items()}
    kept = [
        replace(file, companions=pairs[file.path]) if file.path in pairs else file
        for file in files
        if file.path not in beside
    ]
    # Such as X_seed3 beside X_seed2, where the run ended before it wrote F_seed3.
    series = {_NUMBER.sub("#", names[path]) for path in beside}
    lone = (
        file
        for file in (kept if series else ())
        if not file.named and _NUMBER.sub("#", names.get(file.path, "")) in series
    )
    kept, notes = without(kept, lone, "the file with the objectives of that run is missing")
    examples = {kind == VARIABLES: path.name for path, kind in reversed(beside.items())}
    return kept, notes + [
        f"Read {name} and its like as {'solutions' if variables else 'violations'}, not as runs."
        for variables, name in examples.items()
    ]


def _neighbours(paths: list[Path]) -> set[Path]:
    """Return the files beside these, and those of the same name in a folder such as `../X`."""
    found: set[Path] = set()
    for folder in {path.parent for path in paths}:
        with suppress(OSError):
            found.update(folder.iterdir())
            if FRONT_NAME.fullmatch(folder.name):
                found.update(
                    *(each.glob("*") for each in folder.parent.iterdir() if holds(each.name))
                )
    return {path for path in found if path.suffix.lower() not in _CONTAINERS}


def _row_count(path: Path) -> int | None:
    """Return how many lines hold values, or None for a file that cannot be read."""
    if not path.is_file():
        return None
    try:
        if path.suffix.lower() == ".npy":
            return len(np.atleast_1d(load_numpy(path)[()]))
        text = File(path).text
        with suppress(InputError):
            return len(parse_table(path, text, NO_OPTIONS))
        return sum(not is_blank_or_comment(line) for line in text.splitlines())
    except InputError:
        return None


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid]:
    if file.named and not file.companions and (front := _front_beside(file.path)):
        return [
            table.knowing(
                question=f"seems to hold the variables of {front.name}. Import that file as well, "
                "or name the objectives with --columns."
            )
        ]
    for path, kind in file.companions.items():
        if kind not in KINDS or (kind != VARIABLES and options.violated == "never"):
            continue
        try:
            rows, names = _rows(table, path, kind, options)
        except InputError as error:
            if kind != VARIABLES:
                raise
            table = table.noting(f"Skipped {error}")
        else:
            table = _without_lone_breaks(table, path, options)
            table = with_companion(table, kind, path.name, rows, options, names)
    return [table]


def _front_beside(path: Path) -> Path | None:
    name = _VARIABLES.sub(lambda word: "F" if word[0] == "X" else "FUN", path.name, count=1)
    return path.with_name(name) if name != path.name and path.with_name(name).is_file() else None


def _without_lone_breaks(table: Grid, path: Path, options: ImportOptions) -> Grid:
    """An empty line that the file beside it lacks is mere spacing, if it lies within one front."""
    starts = table.blocks()
    if len(starts) < 2 or options.run_breaks or any(table.header) or path.suffix.lower() == ".npy":
        return table
    if any(map(is_blank_or_comment, File(path).text.strip().splitlines())):
        return table
    points = table.numbers([k for k, yes in enumerate(table.numeric) if yes])
    if table.path.name.startswith("FUN") or moocore.is_nondominated(points).all():
        return table.knowing(run_breaks="none")
    problem = (
        f"the empty row above this one may end a run, but {path.name} has none. "
        "Say which with --run-breaks blank or --run-breaks none."
    )
    raise table.error(problem, starts[1])


def _rows(table: Grid, path: Path, kind: str, options: ImportOptions) -> Rows:
    if path.suffix.lower() == ".npy":
        return rows_beside(table, load_numpy(path)[()], options), ()
    text = File(path).text
    if not text.strip() or text.split(maxsplit=1)[0] == '""':  # pandas' index, without columns.
        return np.empty((0, 0)), ()
    if kind not in (VARIABLES, VERDICTS):
        other, columns = _table(path, text, options)
        return other.values(columns), ()
    found = None
    with suppress(InputError):
        other, columns = _table(path, text, options)
        if len(other) == len(table):
            found = read_solutions(other, columns)
    if found:
        if found[0].dtype == object:
            refuse_stray_cells(other, columns)
        return found
    # Such as truth values, or tours of different lengths.
    lines = [line.strip() for line in text.splitlines() if not is_blank_or_comment(line)]
    words = np.array([line.lower().replace(",", " ").split() for line in lines], dtype=object)
    if words.ndim == 2 and set(words.flat) <= {"true", "false"}:
        return words == "true", ()
    return np.array(lines, dtype=object), ()


def _table(path: Path, text: str, options: ImportOptions) -> tuple[Grid, list[int]]:
    table = parse_table(path, text, options)
    return table, own_columns(table)


FORMAT = Format(select=_select, recognise=_recognise)
