"""Reading columns of decision variables as solutions, and columns of constraints as violations."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.formats.grid import Grid
from frontrace.formats.headings import is_equality, is_verdict, is_violation
from frontrace.formats.naming import natural_order
from frontrace.formats.numerals import is_gap, is_number
from frontrace.formats.options import Violated

EQUALITY_TOLERANCE = 1e-4  # pymoo's.
_INTEGER = re.compile(r"[-+]?\d+")
# As a number, a string of bits would lose its first zeros or its last digits.
_DIGIT_STRING = re.compile(r"0\d+|[01]{6,}|\d{16,}")
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
_LIST = re.compile(r"(array)?[(\[].*\d.*[)\]]")
_MISTYPED = re.compile(r"^#|\d[.,]\d")
_VERDICTS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "1,0", "feasible"), 0.0),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "0,0", "infeasible"), 1.0),
}


def read_solutions(table: Grid, columns: Sequence[int]) -> tuple[NDArray[Any], tuple[str, ...]]:
    """Return vectors with their variables' names or, unless all cells are numbers, texts."""
    if len({re.sub(r"\d+", "0", table.header[column]) for column in columns}) == 1:
        columns = sorted(columns, key=lambda k: natural_order(table.header[k]))  # x2 before x10
    names = tuple(table.header[column] for column in columns)
    if not all(names) or len(set(names)) < len(names) or "".join(names).isdigit():
        names = ()
    sample = {row[column] for row in table.sample() for column in columns}
    if all(is_gap(c) or (is_number(c) and not _DIGIT_STRING.fullmatch(c)) for c in sample):
        with suppress(InputError):
            values = table.values(columns, gaps=True)
            if not np.isfinite(values).all():
                if (np.isfinite(values).all(axis=1) | np.isnan(values).all(axis=1)).all():
                    return values, names
            elif all(map(_INTEGER.fullmatch, sample)) and _are_integers(values):
                return values.astype(np.int64), names
            else:
                return values, names
    cells = [[cell.strip() for cell in chain.from_iterable(table.texts(k))] for k in columns]
    if all(set(map(str.lower, column)) <= {"true", "false"} for column in cells):
        return np.array([[cell.lower() == "true" for cell in each] for each in cells]).T, names
    rows = zip(*cells, strict=True)
    if len(names) > 1:
        texts = [
            "; ".join(f"{n}={c}" for n, c in zip(names, row, strict=True) if c) for row in rows
        ]
    else:
        texts = [" ".join(filter(None, row)) for row in rows]
    return np.array(texts, dtype=object), ()


def refuse_stray_cells(table: Grid, columns: Sequence[int]) -> None:
    """Stop at a mistyped number, which would turn every solution into a text."""
    for column in (column for column in columns if table.numeric[column]):
        codes, texts = table.labels(column)
        for code, text in enumerate(texts):
            if _MISTYPED.search(text) and not is_number(text):
                problem = f"{table.title(column)} holds '{text[:40]}', which is not a number."
                raise table.error(f"{problem} Correct or delete it.", np.argmax(codes == code))


def is_constraint(table: Grid, column: int) -> bool:
    """Whether a column holds what a constraint's may: numbers, lists of them, or yes and no."""
    if not is_verdict(table.header[column]):
        return table.numeric[column] or has_lists(table, column)
    cells = {row[column].lower() for row in table.sample()}
    return "feas" in table.header[column].lower() or cells <= _VERDICTS.keys()


def has_lists(table: Grid, column: int) -> bool:
    return any(_LIST.fullmatch(row[column]) for row in table.sample())


def listed_violations(table: Grid, column: int, violated: Violated | None = None) -> Floats:
    """Return the violations of cells that each list several constraints, as `[0.5 -1.]` does."""
    codes, cells = table.labels(column)
    lists = (np.array([_NUMBER.findall(cell)], dtype=float) for cell in cells)
    totals: Floats = np.concatenate([total_violation(each, violated) for each in lists])[codes]
    return totals


def read_violations(table: Grid, columns: Sequence[int], violated: Violated | None) -> Floats:
    """Add up the violations. A column that says whether a row is feasible counts as 1."""
    verdicts = [column for column in columns if is_verdict(table.header[column])]
    amounts = [column for column in columns if column not in verdicts and table.numeric[column]]
    total = _amounts(table, amounts, violated) if amounts else np.zeros(len(table))
    for column in sorted({*columns} - {*verdicts, *amounts}):
        total += listed_violations(table, column, violated)
    for column in verdicts:
        codes, texts = table.labels(column)
        for code, text in enumerate(texts):
            if text.lower() not in _VERDICTS:
                problem = f"{table.title(column)} holds '{text[:40]}'. Write true or false."
                raise table.error(problem, np.argmax(codes == code))
        broken = np.array([_VERDICTS[text.lower()] for text in texts])[codes]
        if "infeas" in table.header[column].lower():
            broken = 1 - broken
        total = np.where(total > 0, total, broken)
    return total


def _amounts(table: Grid, columns: list[int], violated: Violated | None) -> Floats:
    values = table.values(columns)
    if not violated and _is_moea_table(table.header):
        if (values == 0).all(axis=1).any():
            return total_violation(values, "nonzero")
        raise table.error(
            f"{table.title(columns[0])} holds the MOEA Framework's raw values, without their "
            "limits. Say when it is violated with --violated positive, negative, nonzero or never."
        )
    for k, name in enumerate(table.header[column] for column in columns):
        if is_equality(name):
            excess = np.abs(values[:, k]) - EQUALITY_TOLERANCE
            values[:, k] = np.maximum(excess, 0) * (-1 if violated == "negative" else 1)
        elif not violated and is_violation(name) and values[:, k].max() == 0:
            values[:, k] *= -1  # jMetal and Deb's NSGA-II count a violation down from 0.
    return total_violation(values, violated)


def _is_moea_table(header: Sequence[str]) -> bool:
    """Its constraints are met at 0 alone, unless the problem gives them limits."""
    return "Constr1" in header or {"var1", "obj1", "constr1"} <= set(map(str.lower, header))


def total_violation(constraints: Floats, violated: Violated | None = None) -> Floats:
    """Return the sum of each row's violations, by default those above 0. NaN meets none."""
    if violated in ("negative", "nonzero"):
        constraints = -constraints if violated == "negative" else np.abs(constraints)
    total: Floats = np.where(np.isnan(constraints), np.inf, np.maximum(constraints, 0)).sum(axis=1)
    return total


def _are_integers(values: Floats) -> bool:
    return bool(np.abs(values).max(initial=0) < 2**53 and (values == np.rint(values)).all())
