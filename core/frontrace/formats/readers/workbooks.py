"""Spreadsheets: each sheet is read as if it had been saved as CSV."""

import csv
import io
import re
import zipfile
import zlib
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from frontrace.errors import InputError
from frontrace.formats.columns import find_column
from frontrace.formats.delimited import first_lines, parse_table
from frontrace.formats.grid import Grid, cell_text
from frontrace.formats.interface import File, Format
from frontrace.formats.layout import find_layout
from frontrace.formats.options import ImportOptions
from frontrace.formats.pairs import VARIABLES, find_pairs, own_columns, with_companion
from frontrace.formats.readers.datasets import check_unpacked_size
from frontrace.formats.sources import BlankError, NoResultsError, describe
from frontrace.formats.variables import read_solutions

MOST_CELLS = 50_000_000
_SIDE_SHEET = re.compile(
    r"(scratch|notes?|te?mp|calc(ulation)?s?|summary|stat(istic)?s|read ?me|about|info|settings"
    r"|param(eter)?s|pivot|charts?|plots?)([ _]?(pad|sheet|\d+))?",
    re.IGNORECASE,
)
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


def _read(file: File, options: ImportOptions) -> list[Grid] | None:
    """Return the table on each visible sheet that has one. Formulas give their stored values."""
    if file.suffix not in (".xlsx", ".xlsm"):
        return None
    path = file.path
    try:
        _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            texts = {
                name: _as_csv(book.get_sheet_by_name(name, load_merged_cells=False))
                for name in names
            }
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, RuntimeError) as error:
        problem = f"cannot be read as a workbook ({error}). Save it again as .xlsx, unprotected."
        raise InputError.at(path, None, problem) from error

    tables: list[Grid] = []
    skipped, blank = [], True
    for name, text in texts.items():
        try:
            layout = find_layout(describe(path, (name,)), first_lines(text), options, separator=",")
        except NoResultsError as error:
            blank &= isinstance(error, BlankError)
            skipped += [f"Skipped {describe(path, (name,))}: no table of numbers."] * bool(text)
        else:
            tables.append(parse_table(path, text, options, (name,), layout))
    if not tables:
        problem = "no sheet holds a table of numbers. Give a workbook with one point a row."
        raise (BlankError if blank else NoResultsError).at(path, None, problem)
    tables = _paired(tables, options)
    faults = [_fault(table, options) for table in tables]
    sound = [table for table, fault in zip(tables, faults, strict=True) if not fault]
    main = max(
        sound, key=lambda t: (not _is_side_name(t), any(t.header), len(t)), default=tables[0]
    )
    kept = []
    for table, fault in zip(tables, faults, strict=True):
        if sound and (why := fault or _unlike(table, main)):
            skipped.append(f"Skipped {describe(path, table.parts)}: {why}.")
        elif any(main.header) and not any(table.header):
            where = describe(path, table.parts)
            kept.append(table.noting(f"{where} has no headings. If it is rough work, hide it."))
        else:
            kept.append(table)
    return [kept[0].noting(*skipped), *kept[1:]]


def _paired(tables: list[Grid], options: ImportOptions) -> list[Grid]:
    """Join sheets of variables or constraints to the sheet of objectives with as many rows."""
    pairs = find_pairs({t: t.parts[0] for t in tables}, lambda one, other: len(one) == len(other))
    joined = dict(zip(tables, tables, strict=True))
    for front, others in pairs.items():
        for other, kind in others.items():
            if len(other) == len(front):
                columns, name = own_columns(other), other.parts[0]
                rows, names = (
                    read_solutions(other, columns)
                    if kind == VARIABLES
                    else (other.values(columns), ())
                )
                table = with_companion(joined[front], kind, name, rows, options, names)
                joined[front] = table.noting(f"Read the sheet {name} as {kind}, not as runs.")
                joined.pop(other, None)
    return list(joined.values())


def _fault(table: Grid, options: ImportOptions) -> str:
    """Say why a sheet can hold no results."""
    for column in options.columns or ():
        try:
            find_column(table, column, "--columns")
        except InputError:
            return f"it has no column '{column}'"
    return (
        "it has only one column of numbers"
        if sum(table.numeric) < 2 and not options.columns
        else ""
    )


def _unlike(table: Grid, main: Grid) -> str:
    """Say why a sheet is taken for rough work beside the main one."""
    own, usual = ({name.casefold() for name in each.header} - {""} for each in (table, main))
    named_aside = _is_side_name(table) and not _is_side_name(main)
    other_shape = bool(usual) and sum(table.numeric) != sum(main.numeric)
    if (named_aside and not (usual and own >= usual)) or (other_shape and own.isdisjoint(usual)):
        return f"its columns are not those of {main.parts[0]}"
    return ""


def _is_side_name(table: Grid) -> bool:
    return _SIDE_SHEET.fullmatch(table.parts[0]) is not None


def _as_csv(sheet: CalamineSheet) -> str:
    text = io.StringIO()
    if sheet.start is not None:
        writer = csv.writer(text, lineterminator="\n")
        for row in sheet.iter_rows():
            # A line break within a cell would put the row numbers of messages out.
            writer.writerow([cell_text(cell).replace("\n", " ") for cell in row])
    return text.getvalue()


def _check_size(path: Path) -> None:
    """A sheet is held as a full grid, so one stray cell in a far corner could fill the memory."""
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, archive)
        for name in archive.namelist():
            with archive.open(name) as member:
                extent = _EXTENT.search(member.read(4096))
            if extent:
                letters = reversed(extent[1])
                width = sum((letter - 64) * 26**k for k, letter in enumerate(letters))
                if width * int(extent[2]) > MOST_CELLS:
                    problem = (
                        f"a sheet reaches cell {extent[1].decode()}{int(extent[2])}, past the "
                        f"limit of {MOST_CELLS:,} cells. Copy the table into a new workbook."
                    )
                    raise InputError.at(path, None, problem)


FORMAT = Format(read=_read)
