"""Telling a column that numbers runs or rows, or holds a setting, from one more objective."""

from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Flags, Floats
from frontrace.formats.grid import Grid
from frontrace.formats.numerals import parse_number

# Fewer points than this form a front too easily for it to show anything.
_TELLING = 10
_MOST_COMPARED = 2000


def may_count(table: Grid, column: int, measures: Sequence[int]) -> bool:
    """Whether one of the columns that seem to be objectives may be such a label instead."""
    if not table.header[column] and column not in (measures[0], measures[-1]):
        return False
    cells = [row[column] for row in table.sample()]
    readings = ([parse_number(cell, mark) for cell in cells] for mark in ".,")
    whole = any(all(x is not None and x.is_integer() for x in xs) for xs in readings)
    if not whole and 2 * len(set(cells)) > len(cells):
        return False
    values = table.numbers([column])[:, 0] if whole else None
    if values is None or (values % 1).any() or values.min() < 0:
        return _may_be_setting(table, column, measures)

    steps, count = np.diff(values), len(values)
    starts = np.flatnonzero(steps) + 1
    blocks = table.blocks()
    if len(blocks) > 1 and not any(table.header) and not np.isin(starts, blocks).all():
        return False
    distinct = len(np.unique(values))
    consecutive = values.min() in (0, 1) and np.ptp(values) == distinct - 1
    in_order = bool((steps >= 0).all())
    if not consecutive and 2 * (len(starts) + 1) > count:
        return False
    points = _points(table, measures)
    if not np.ptp(np.sort(points, axis=0), axis=1).any() and _is_front(points):
        return False  # A lattice, with the same values in every column.
    if distinct == count:  # The rows' numbers, which sorting may have shuffled.
        return in_order or count > 5
    if in_order and (count < _TELLING or not np.ptp(np.diff([0, *starts, count]))):
        return True
    if not _is_front(points):
        return True
    # Runs that have all converged make one front as well, but then it does not need this column.
    others = np.delete(points, measures.index(column), axis=1)
    needed = min(np.mean(~_nondominated(others, sense)) for sense in (False, True))
    return bool(count >= _TELLING and needed < 0.25)


def _may_be_setting(table: Grid, column: int, measures: Sequence[int]) -> bool:
    """Whether a named column keeps its value for long stretches, and not as in a regular front."""
    if not table.header[column] or len(table.blocks()) > 1:
        return False
    codes, _ = table.labels(column)
    if 4 * int(np.count_nonzero(np.diff(codes))) >= len(codes):
        return False
    return not (codes.any() and _is_front(_points(table, measures)))


def _points(table: Grid, measures: Sequence[int]) -> Floats:
    return table.numbers(measures)[:: -(-len(table) // _MOST_COMPARED)]


def _is_front(points: Floats) -> bool:
    return any(_nondominated(points, sense).all() for sense in (False, True))


def _nondominated(points: Floats, maximise: bool) -> Flags:
    flags: Flags = moocore.is_nondominated(points, maximise=maximise, keep_weakly=True)
    return flags
