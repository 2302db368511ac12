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
from frontrace.formats.headings import is_verdict
from frontrace.formats.numerals import is_gap, is_number

_INTEGER = re.compile(r"[-+]?\d+")
# As a number, a string of bits would lose its first zeros or its last digits.
_DIGIT_STRING = re.compile(r"0\d+|[01]{6,}|\d{16,}")
_VERDICTS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "1,0", "feasible"), 0.0),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "0,0", "infeasible"), 1.0),
}


def read_solutions(table: Grid, columns: Sequence[int]) -> tuple[NDArray[Any], tuple[str, ...]]:
    """Return vectors with their variables' names or, unless all cells are numbers, texts."""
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


def read_violations(table: Grid, columns: Sequence[int]) -> Floats:
    """Add up the values above 0. A column that says whether a row is feasible counts as 1."""
    amounts = [column for column in columns if not is_verdict(table.header[column])]
    total = total_violation(table.values(amounts)) if amounts else np.zeros(len(table))
    for column in (column for column in columns if column not in amounts):
        codes, texts = table.labels(column)
        for code, text in enumerate(texts):
            if text.lower() not in _VERDICTS:
                problem = f"{table.title(column)} holds '{text[:40]}'. Write true or false."
                raise table.error(problem, np.argmax(codes == code))
        broken = np.array([_VERDICTS[text.lower()] for text in texts])[codes]
        total = np.where(total > 0, total, broken)
    return total


def total_violation(constraints: Floats) -> Floats:
    """Return the sum of each row's values above 0. NaN meets no constraint."""
    total: Floats = np.where(np.isnan(constraints), np.inf, np.maximum(constraints, 0)).sum(axis=1)
    return total


def _are_integers(values: Floats) -> bool:
    return bool(np.abs(values).max(initial=0) < 2**53 and (values == np.rint(values)).all())
