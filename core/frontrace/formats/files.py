"""Finding the files to read, and choosing a reader for each."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from frontrace.errors import InputError
from frontrace.formats.catalogue import FORMATS
from frontrace.formats.delimited import parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.grouping import split_runs
from frontrace.formats.interface import File, Found
from frontrace.formats.naming import natural_order
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import BlankError, RawRun, Source

MOST_FILES = 200_000

# Never results, so not even opened when they lie in a folder.
_CLUTTER = {
    *(".md", ".rst", ".tex", ".html", ".pdf", ".docx", ".png", ".jpg", ".jpeg", ".svg", ".eps"),
    *(".py", ".pyc", ".ipynb", ".r", ".m", ".sh", ".bat", ".toml", ".yaml", ".yml", ".ini", ".xml"),
    *(".log", ".err", ".bak", ".lock", ".db", ".cdat", ".idat", ".tdat"),
}


def list_files(paths: Sequence[Path]) -> tuple[list[File], list[str]]:
    """Return each file that holds runs once, with its companions, and notes on those left out."""
    if not paths:
        raise InputError("There is nothing to import. Name a file or a folder.")
    found: dict[Path, File] = {}
    for path in map(Path, paths):
        if not path.is_dir():
            found[path.resolve()] = File(path)
        elif inside := _list_folder(path):
            for each in inside:
                found.setdefault(each.resolve(), File(each, len(each.relative_to(path).parts) - 1))
        else:
            raise InputError.at(path, None, "this folder holds no result files. Check the path.")
    files, notes = list(found.values()), []
    for kind in FORMATS.values():
        files, more = kind.select(files)
        notes += more
    return files, notes


def _list_folder(folder: Path) -> list[Path]:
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


def read_file(file: File, options: ImportOptions) -> list[Source]:
    found = [
        each
        for whole in open_file(file, options)
        for each in (recognised(whole, file, options) if isinstance(whole, Grid) else [whole])
    ]
    sources = [
        each if isinstance(each, Source) else split_runs(each, options) if len(each) else None
        for each in found
    ]
    model = next((source for source in sources if source), None)
    if model is None:
        problem = "holds no points. Give a file with one point a line."
        raise BlankError.at(file.path, None, problem)
    # An array without rows is a run that found nothing, and it counts.
    nothing = (RawRun("", "", np.empty((0, model.objective_count))),)
    return [
        _placed(
            source or Source(file.path, nothing, each.parts, notes=each.notes, doubt=model.doubt),
            file,
        )
        for source, each in zip(sources, found, strict=True)
    ]


def open_file(file: File, options: ImportOptions) -> Found:
    """Return the runs of a format whose columns are fixed, or else the tables to be mapped."""
    if not file.path.is_file():
        raise InputError.at(file.path, None, "there is no such file. Check the path.")
    file = replace(file)  # So that the text is let go afterwards.
    for kind in FORMATS.values():
        if (found := kind.read(file, options)) is not None:
            return found
    return [parse_table(file.path, file.text, options)]


def recognised(table: Grid, file: File, options: ImportOptions) -> list[Grid]:
    """Return what the formats make of a table."""
    tables = [table]
    for kind in FORMATS.values() if len(table) else ():
        tables = [new for old in tables for new in kind.recognise(old, file, options) or [old]]
    return tables


def _placed(source: Source, file: File) -> Source:
    """Add what the file's name, its folders and its companions say."""
    if file.maximise and len(file.maximise) == source.objective_count:
        source = replace(source, maximise=source.maximise or file.maximise)
    if not file.configuration:
        return source
    runs = tuple(
        run._replace(
            configuration=run.configuration or file.configuration,
            instance=run.instance or file.instance,
        )
        for run in source.runs
    )
    return replace(source, runs=runs, variant=file.variant or source.variant)
