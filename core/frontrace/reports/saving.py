"""Writing a report or tables, in the format that the file's name asks for."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import msgspec

from frontrace.errors import InputError
from frontrace.figures import csv_bytes
from frontrace.outputs import check_output, write_file
from frontrace.reports.citations import bibtex_bytes
from frontrace.reports.latex import latex_bytes
from frontrace.reports.tables import FINDINGS, TABLES, make_table, rows_of
from frontrace.storage import Contents


def save_report(contents: Contents, path: Path) -> None:
    """Write a `.html` or `.pdf` report."""
    kind = _format(path, ("html", "htm", "pdf"))
    # Importing matplotlib and the page makers is slow.
    from frontrace.reports.content import describe_archive

    if kind == "pdf":
        from frontrace.reports.pdf import pdf_bytes as render
    else:
        from frontrace.reports.html import html_bytes as render
    write_file(path, render(describe_archive(contents)))


def save_tables(contents: Contents, path: Path, table: str | None = None) -> None:
    """Write a table, or to a `.bib` file what to cite.

    By default a `.csv` file gets the runs, a `.tex` file the validation, and a `.json` file all
    of `TABLES` but the solutions, which may be large.
    """
    kind = _format(path, ("csv", "json", "tex", "bib"))
    if kind == "bib":
        if table:
            raise InputError.at(path, None, "it takes citations, not a table. Leave the table out.")
        write_file(path, bibtex_bytes(contents))
        return
    if kind == "tex":
        table = table or "validation"
        write_file(path, latex_bytes(make_table(contents, table), table, rounded=table in FINDINGS))
        return
    if kind == "csv":
        write_file(path, csv_bytes(rows_of(contents, table or "runs")))
        return
    names = [table] if table else [name for name in TABLES if name != "solutions"]
    write_file(path, _json_bytes(contents, names))


def _json_bytes(contents: Contents, names: Sequence[str]) -> bytes:
    """Give each row a line, and hold the text only once."""
    text, encode = BytesIO(), msgspec.json.Encoder().encode
    for place, name in enumerate(names):
        header = next(rows := rows_of(contents, name))
        text.write((b"]," if place else b"{") + encode(name) + b":[")
        for count, row in enumerate(rows):
            text.write(b",\n" * bool(count) + encode(dict(zip(header, row, strict=True))))
    text.write(b"]}\n")
    return text.getvalue()


def _format(path: Path, kinds: Sequence[str]) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in kinds:
        first = ", ".join(f".{each}" for each in kinds[:-1] if each != "htm")
        problem = f"unknown format. End the name in {first} or .{kinds[-1]}."
        raise InputError.at(path, None, problem)
    check_output(path)
    return kind
