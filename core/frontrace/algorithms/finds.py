"""Remembering the solutions behind a search's best points."""

import sys
from typing import Any

import moocore
import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.outcome_checks import SOLUTIONS_LIMIT
from frontrace.runs import find_rows

_PRUNE_BYTES = 2**22


class Finds:
    """Solutions and their minimised objectives. The dominated ones are dropped now and then."""

    def __init__(self) -> None:
        self._values: list[Floats] = []
        self._solutions: list[NDArray[Any]] = []
        self._room = _PRUNE_BYTES

    def add(self, values: Floats, solutions: NDArray[Any]) -> None:
        self._values.append(values.copy())
        self._solutions.append(solutions.copy())
        self._room -= solutions.nbytes
        if self._room < 0:
            self._prune()

    def behind(self, front: Floats) -> NDArray[Any] | None:
        """Return a solution for each of these nondominated points."""
        self._prune()
        return within_limit(self._solutions[0][find_rows(front, self._values[0])])

    def _prune(self) -> None:
        values, solutions = np.concatenate(self._values), np.concatenate(self._solutions)
        best = moocore.is_nondominated(values)
        self._values, self._solutions = [values[best]], [solutions[best]]
        self._room = max(_PRUNE_BYTES, self._solutions[0].nbytes)


def within_limit(solutions: NDArray[Any]) -> NDArray[Any] | None:
    """Return the solutions, or None if there are so many that they would fail the run."""
    if 8 * solutions.size <= SOLUTIONS_LIMIT:
        return solutions
    # Standard error is a target's log.
    sys.stderr.write(f"The front's {len(solutions):,} solutions are too large to keep.\n")
    return None
