"""Reading irace's table of initial configurations."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from frontrace.errors import InputError
from frontrace.spaces.messages import closest, located, quote, suggest
from frontrace.spaces.parameter import Parameter, Value
from frontrace.spaces.space import ForbiddenError, Space, Values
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
    numbered = enumerate(read_text(path, 4 * MEGABYTE).splitlines(), 1)
    lines = [(k, line) for k, line in numbered if line.strip(" \t,;")[:1] not in ("", "#")]
    if len(lines) < 2:
        problem = "no configurations here. Write a line of parameter names, then rows of values."
        raise InputError.at(path, None, problem)
    if len(lines) > MAX_ROWS or any(len(line) > MAX_LINE for _, line in lines):
        problem = f"more than the limit of {MAX_ROWS} rows, or of {MAX_LINE} characters a row."
        raise InputError.at(path, None, problem)
    start, separator, columns, others = _header(lines, space, path)
    rows = [(number, _split(line, separator)) for number, line in lines[start + 1 :]]
    if all(len(cells) == len(columns) + 1 and cells[-1] for _, cells in rows):
        columns.insert(0, None)  # R writes row labels without a heading.
    found: dict[Values, int] = {}
    notes = [
        f"{path}: the column {quote(name)} is no parameter, and is ignored." for name in others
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
                values = space.values_of(row)
            except ForbiddenError as error:
                notes.append(f"{path}, line {number}: this row is left out, because {error}")
                continue
            if found.setdefault(values, number) != number:
                raise InputError(f"this row repeats line {found[values]}. Remove one.")
    return [space.as_dict(values) for values in found], notes


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [a + b + bare for a, b, comment, bare in _CELL.findall(line) if not comment]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _header(
    lines: Sequence[tuple[int, str]], space: Space, path: Path
) -> tuple[int, str | None, list[Parameter | None], list[str]]:
    """Find the line and separator that give most parameter names.

    Return them with each column's parameter, and the headings that name none.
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
    with located(path, lines[start][0]):
        for cell in cells:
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
    return start, separator, columns, others


def _value(cell: str, parameter: Parameter) -> Value:
    if cell in parameter.levels:
        return cell
    if cell in ("", "NA", "<NA>"):
        return None
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell
