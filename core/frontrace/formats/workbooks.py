"""Spreadsheets: each sheet is read as if it had been saved as CSV."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from frontrace.errors import InputError
from frontrace.formats.datasets import check_unpacked_size
from frontrace.formats.delimited import first_lines, parse_table
from frontrace.formats.layout import find_layout
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, describe
from frontrace.formats.table import Table, cell_text

MOST_CELLS = 50_000_000
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


def read_sheets(path: Path, options: ImportOptions) -> list[Table]:
    """Return the table on each visible sheet that has one. Formulas give their stored values."""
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

    tables: list[Table] = []
    skipped = []
    for name, text in texts.items():
        try:
            layout = find_layout(describe(path, (name,)), first_lines(text), options, separator=",")
        except NoResultsError:
            skipped += [f"Skipped {describe(path, (name,))}: no table of numbers."] * bool(text)
        else:
            tables.append(parse_table(path, text, options, (name,), layout))
    if not tables:
        problem = "no sheet holds a table of numbers. Give a workbook with one point a row."
        raise NoResultsError.at(path, None, problem)
    return [replace(tables[0], notes=tuple(skipped)), *tables[1:]]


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
