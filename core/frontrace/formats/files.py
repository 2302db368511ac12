"""Finding the files to read, and choosing a reader for each."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from frontrace.errors import InputError
from frontrace.formats import coco, iohprofiler, jmetal, optuna, pisa
from frontrace.formats.columns import Mapping, map_columns
from frontrace.formats.datasets import SAVE_RECIPE, read_hdf5, read_numpy
from frontrace.formats.delimited import first_lines, parse_table
from frontrace.formats.grouping import split_runs
from frontrace.formats.headings import Role
from frontrace.formats.naming import natural_order
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import SIZE_LIMIT, NoResultsError, RawRun, Source
from frontrace.formats.table import Table
from frontrace.formats.workbooks import read_sheets
from frontrace.text import read_text

MOST_FILES = 200_000

_BINARY_READERS = {
    **dict.fromkeys((".xlsx", ".xlsm"), read_sheets),
    **dict.fromkeys((".npy", ".npz"), read_numpy),
    **dict.fromkeys((".h5", ".hdf5", ".hdf"), read_hdf5),
}
_REFUSALS = {
    ".mat": (
        "PlatEMO keeps its populations as MATLAB objects, which only MATLAB can open. There, for "
        "each run: load('file.mat'); writematrix(result{end,2}.objs, 'run1.csv')"
    ),
    **dict.fromkeys(
        (".pkl", ".pickle", ".dill", ".joblib"),
        f"a pickle can run code, so it is never opened. {SAVE_RECIPE}",
    ),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save this workbook as .xlsx or CSV."),
    **dict.fromkeys((".zip", ".gz", ".bz2", ".7z", ".tar", ".tgz"), "unpack this file first."),
    **dict.fromkeys((".rdata", ".rds"), "save this table from R with write.csv."),
}
# Never results, so not even opened when they lie in a folder.
_CLUTTER = {
    *(".md", ".rst", ".tex", ".html", ".pdf", ".docx", ".png", ".jpg", ".jpeg", ".svg", ".eps"),
    *(".py", ".pyc", ".ipynb", ".r", ".m", ".sh", ".bat", ".toml", ".yaml", ".yml", ".ini", ".xml"),
    *(".log", ".err", ".bak", ".lock", ".db", ".cdat", ".idat", ".tdat"),
}


def list_folder(folder: Path) -> list[Path]:
    """Return the files in and below a folder that may hold results, in natural order."""

    def refuse(error: OSError) -> None:
        raise InputError.at(error.filename, None, f"{error.strerror}. Check the folder.") from error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
        if len(found) > MOST_FILES:
            problem = f"holds over {MOST_FILES:,} files. Choose the folder with the results."
            raise InputError.at(folder, None, problem)
    wanted = (path for path in found if path.suffix.lower() not in _CLUTTER and path.is_file())
    return sorted(wanted, key=lambda path: natural_order(str(path)))


def read_file(path: Path, options: ImportOptions) -> Sequence[Source]:
    """Return the runs in any file but an IOHprofiler index."""
    found = open_file(path, options)
    if isinstance(found, Source):
        return [found]
    if jmetal.is_front(path):
        options = replace(options, run_breaks=options.run_breaks or "none")
    sources = [
        split_runs(*mapped(table, options), options) if len(table) else None for table in found
    ]
    model = next((source for source in sources if source), None)
    if model is None:
        raise NoResultsError.at(path, None, "holds no points. Give a file with one point a line.")
    # An array without rows is a run that found nothing, and it counts.
    nothing = (RawRun("", "", np.empty((0, model.objective_count))),)
    return [
        source or Source(path, nothing, table.parts, notes=table.notes)
        for source, table in zip(sources, found, strict=True)
    ]


def open_file(path: Path, options: ImportOptions) -> Source | list[Table]:
    """Return the runs of a format whose columns are fixed, or else the tables to be mapped."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError.at(path, None, "there is no such file. Check the path.")
    if suffix in _REFUSALS:
        raise NoResultsError.at(path, None, _REFUSALS[suffix])
    if suffix in _BINARY_READERS:
        return _BINARY_READERS[suffix](path, options)
    text = read_text(path, SIZE_LIMIT)
    lines = first_lines(text)
    if coco.is_coco(path, lines):
        return coco.read_coco(path, text, lines, options)
    if iohprofiler.is_log(lines):
        return iohprofiler.read_log(path, text, options)
    pisa.refuse_exchange_file(path, text, lines)
    if pisa.is_monitor_file(path):
        options = replace(options, run_breaks=options.run_breaks or "text")
    return [parse_table(path, text, options)]


def mapped(table: Table, options: ImportOptions) -> tuple[Table, Mapping]:
    """Return the rows of a table that count, and the roles of its columns."""
    preset = None
    if optuna.is_study(table):
        table, preset = optuna.completed_trials(table)
    elif jmetal.is_front(table.path) and not any(table.header):
        preset = {column: Role.OBJECTIVE for column, yes in enumerate(table.numeric) if yes}
    return table, map_columns(table, options, preset)
