"""Reading irace's table of initial configurations."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from frontrace.errors import InputError
from frontrace.spaces import (
    ForbiddenError,
    Parameter,
    Space,
    Value,
    Values,
    closest,
    located,
    quote,
    suggest,
)
from frontrace.text import MEGABYTE, read_text

MAX_LINE = 100_000
MAX_ROWS = 20_000

_CELL = re.compile(r""""([^"]*)"|'([^']*)'|(#.*)|([^\s#]+)""")
# 1,234 might be a thousand or a little over one, so it is not matched.
_DECIMAL_COMMA = re.compile(r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?\d*,\d+([eE][-+]?\d+)?")
_BOOKKEEPING = ("", ".ID.", ".PARENT.", ".ALIVE.", ".RANK.", ".WEIGHT.")
_TITLE_LINES = 10


def read_configurations(path: Path, space: Space) -> tuple[list[dict[str, Value]], list[str]]:
    """Return the configurations, and notes on the rows and columns that were left out."""
    found: dict[Values, int] = {}
    rows, notes = _read_rows(path, space, named=False)
    for number, _, values in rows:
        if found.setdefault(values, number) != number:
            raise InputError.at(path, number, f"this row repeats line {found[values]}. Remove one.")
    return [space.as_dict(values) for values in found], notes


def read_named_configurations(path: Path, space: Space) -> tuple[dict[str, Values], list[str]]:
    """Return the configurations by the text in their `name` column, or else as "rival 1" on.

    Other tuners list values for inactive parameters too, so those are dropped.
    """
    found: dict[str, Values] = {}
    rows, notes = _read_rows(path, space, named=True)
    for count, (number, given, values) in enumerate(rows, 1):
        if (name := " ".join(given.split()) or f"rival {count}") in found:
            raise InputError.at(path, number, f"{quote(name)} names two rows. Rename one.")
        found[name] = values
    return found, notes


def _read_rows(
    path: Path, space: Space, *, named: bool
) -> tuple[list[tuple[int, str, Values]], list[str]]:
    """Return each row's line, name and values, and the notes."""
    numbered = list(enumerate(read_text(path, 4 * MEGABYTE).splitlines(), 1))
    lines = [(k, line) for k, line in numbered if line.strip(" \t,;")[:1] not in ("", "#")]
    if len(lines) < 2:
        problem = "no configurations here. Write a line of parameter names, then rows of values."
        raise InputError.at(path, None, problem)
    if len(lines) > MAX_ROWS or any(len(line) > MAX_LINE for _, line in lines):
        problem = f"more than the limit of {MAX_ROWS} rows, or of {MAX_LINE} characters a row."
        raise InputError.at(path, None, problem)
    start, separator, columns, others, naming = _header(lines, space, path, named)
    rows = [(number, _split(line, separator)) for number, line in lines[start + 1 :]]
    if all(len(cells) == len(columns) + 1 and cells[-1] for _, cells in rows):
        columns.insert(0, None)  # R writes row labels without a heading.
        naming = None if naming is None else naming + 1
    found = []
    notes = [
        f"{path}: the column {quote(name)} is no parameter, and is ignored." for name in others
    ]
    if naming == 0:
        notes += [
            f"{path}, line {number}: this is taken as a comment. Put a name with # in quotes."
            for number, line in numbered[lines[start][0] :]
            if re.match(r"\s*#\S", line)
        ]
    for number, cells in rows:
        with located(path, number):
            while separator and len(cells) > len(columns) and not cells[-1]:
                cells.pop()
            if separator and not any(columns[len(cells) :]):
                cells += [""] * (len(columns) - len(cells))  # A row without a remark.
            if len(cells) != len(columns):
                raise InputError(
                    f"{len(cells)} values under {len(columns)} headings. Write NA for an inactive "
                    "parameter, and put values with blanks in quotes."
                )
            row = {p.name: _value(cell, p) for p, cell in zip(columns, cells, strict=True) if p}
            try:
                values = space.values_of(row, prune=named)
            except ForbiddenError as error:
                if named:
                    raise
                notes.append(f"{path}, line {number}: this row is left out, because {error}")
                continue
            found.append((number, "" if naming is None else cells[naming], values))
    return found, notes


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [a + b + bare for a, b, comment, bare in _CELL.findall(line) if not comment]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _header(
    lines: Sequence[tuple[int, str]], space: Space, path: Path, named: bool
) -> tuple[int, str | None, list[Parameter | None], list[str], int | None]:
    """Find the line and separator that give most parameter names.

    Return them with each column's parameter, the headings that name none, and the place of the
    rows' names.
    """
    known = {each.name.lower(): each for each in space.parameters}
    known |= {each.name: each for each in space.parameters}

    def score(start: int, separator: str | None) -> tuple[int, int]:
        line = lines[start][1]
        # Tabs that merely align columns vary in number from row to row.
        if separator == "\t" and {row.count("\t") for _, row in lines[start:]} != {
            line.count("\t") or -1
        }:
            return -1, 0
        cells = [cell for cell in _split(line, separator) if cell not in _BOOKKEEPING]
        names = sum(cell.lower() in known for cell in cells)
        return names, names - len(cells) if names else 0

    starts = range(min(len(lines), _TITLE_LINES))
    choices = [(start, separator) for start in starts for separator in ("\t", None, ",", ";")]
    start, separator = max(choices, key=lambda choice: score(*choice))
    columns: list[Parameter | None] = []
    seen, others = set(), []
    cells = _split(lines[start][1], separator)
    headed = {each.name for cell in cells if (each := known.get(cell) or known.get(cell.lower()))}
    missing = [each for each in space.parameters if each.name not in headed]
    # While a tuned parameter has no column, an unknown heading may be meant for it.
    complete = headed and all(each.fixed or each.condition for each in missing)
    titles = [k for k, cell in enumerate(cells) if cell.lower() == "name"]
    # If a parameter is called that too, the first of two such columns names the rows.
    naming = titles[0] if named and len(titles) > ("name" in known) else None
    with located(path, lines[start][0]):
        for place, cell in enumerate(cells):
            if place == naming:
                columns.append(None)
                continue
            parameter = known.get(cell) or known.get(cell.lower())
            if parameter is None and cell not in _BOOKKEEPING:
                unused = [each.name for each in missing]
                if not complete or closest(cell, unused):
                    remedy = suggest(cell, unused, "Head each column with a parameter's name.")
                    raise InputError(f"there is no parameter {quote(cell)}. {remedy}")
                others.append(cell)
            if parameter and parameter.name in seen:
                raise InputError(f"two columns are headed {quote(cell)}. Remove one.")
            seen.add(parameter and parameter.name)
            columns.append(parameter)
    return start, separator, columns, others, naming


def _value(cell: str, parameter: Parameter) -> Value:
    if cell in parameter.levels:
        return cell
    if cell in ("", "NA", "<NA>"):
        return None
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell
