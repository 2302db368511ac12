"""Checking the solutions and violations that a user gives, and putting them in one form."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.quantities import counted
from frontrace.runs import DeferredSolutions, Outcome, Solution, Solutions, Status

SOLUTIONS_LIMIT = 64 * 2**20
"""The most bytes that one run's solutions may take, at 8 for a number."""

_KINDS = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}


class _UnusableError(Exception):
    def __init__(self, problem: str, status: Status = Status.JUNK) -> None:
        self.problem, self.status = problem, status


def with_solutions(
    outcome: Outcome, solutions: object = None, violations: object = None, variables: object = ()
) -> Outcome:
    """Return an outcome with copies of these added, or a failure that says what is wrong.

    Parameters
    ----------
    outcome
        Its front, trace or cost has been checked already. A failure is returned as it is.
    solutions
        For each row, a text, a vector or None. Vectors may differ in length, and integers and
        Booleans stay what they are. If there is one row, its solution may stand alone.
    violations
        For each row, one number, or one for each constraint. The positive ones are added up.
    variables
        A name for each number in a solution.

    Examples
    --------
    >>> run = with_solutions(Outcome(cost=3.0), [2, 0, 1], [-1.0, 0.25, 0.5])
    >>> run.solution(0), run.least_violation
    ([2, 0, 1], 0.75)
    >>> with_solutions(Outcome(front=np.ones((3, 2))), ["a", "b"]).problem
    'It gave 2 solutions for 3 points. Give one for each.'
    """
    if outcome.failed:
        return outcome
    rows = outcome.row_count
    try:
        found = None if solutions is None else _solutions(solutions, rows)
        return structs.replace(
            outcome,
            solutions=found,
            violations=None if violations is None else _violations(violations, rows),
            variables=_variables(variables, found),
        )
    except _UnusableError as error:
        return Outcome(error.status, problem=error.problem, log=outcome.log)


def _check_count(count: int, noun: str, rows: int) -> None:
    if count != rows:
        given, points = counted(count, noun), counted(rows, "point")
        raise _UnusableError(f"It gave {given} for {points}. Give one for each.")


def _check_size(size: int) -> None:
    if size > SOLUTIONS_LIMIT:
        problem = (
            f"Its solutions take more than the {SOLUTIONS_LIMIT >> 20} MB that a run may keep."
        )
        raise _UnusableError(f"{problem} Give fewer, or the names of files.", Status.OVERFLOW)


def _numbers(given: object) -> NDArray[Any] | None:
    """Return an array of Booleans, integers or floats, or None if it is anything else."""
    try:
        array = np.asarray(given)
        if array.dtype == object:
            array = np.array(array.tolist())
    except (TypeError, ValueError):
        return None
    return array if array.dtype.kind in _KINDS else None


def _violations(given: object, rows: int) -> Floats:
    numbers = _numbers(given)
    if numbers is None or numbers.ndim > 2:
        raise _UnusableError(
            f"Its violations are {given!r:.80}. Give a number or a row of them for each point."
        )
    if numbers.ndim < 2:
        numbers = numbers.reshape((1, -1) if rows == 1 and numbers.size else (-1, 1))
    _check_count(len(numbers), "violation", rows)
    if np.isnan(numbers).any():
        raise _UnusableError("It gave NaN as a violation.", Status.NAN)
    total: Floats = np.maximum(numbers.astype(float), 0).sum(axis=1)
    return total


def _solutions(given: Any, rows: int) -> Solutions | None:
    if isinstance(given, DeferredSolutions):  # They were checked before they were stored.
        _check_count(len(given), "solution", rows)
        return given
    if isinstance(given, str | bytes | Mapping | Set):
        given = [given]
    elif isinstance(given, np.ndarray) and given.dtype.kind in _KINDS:
        _check_size(8 * given.size)
    if (numbers := _table(given, rows)) is not None:
        _check_count(len(numbers), "solution", rows)
        return _vectors(numbers) if numbers.size else None
    try:
        items = list(given)
    except TypeError:
        items = [given]
    _check_count(len(items), "solution", rows)
    found = [_solution(item) for item in items]
    _check_size(sum(len(s.encode()) if isinstance(s, str) else 8 * len(s or ()) for s in found))
    return found if any(each is not None for each in found) else None


def _table(given: Any, rows: int) -> NDArray[Any] | None:
    """Return shape (solutions, variables), if they are all vectors of one length."""
    if isinstance(given, list | tuple) and any(isinstance(each, str) for each in given):
        return None  # NumPy would pad every text to the length of the longest.
    numbers = _numbers(given)
    if numbers is None or numbers.ndim > 2:
        return None
    if numbers.ndim == 2:
        return numbers
    return numbers.reshape((1, -1) if rows == 1 else (-1, 1))


def _solution(given: object) -> Solution:
    if given is None:
        return None
    if isinstance(given, str):
        return given.encode(errors="replace").decode()
    numbers = _numbers(given)
    if numbers is None or numbers.ndim > 1:
        raise _UnusableError(
            f"The solution {given!r:.80} is neither a vector of numbers nor a text. "
            "Flatten it, or give it as text, such as JSON."
        )
    vector: list[float] = _vectors(numbers.ravel()).tolist()
    return vector


def _vectors(numbers: NDArray[Any]) -> NDArray[Any]:
    _check_size(8 * numbers.size)
    if np.isnan(numbers).any():
        raise _UnusableError("It gave NaN in a solution.", Status.NAN)
    if np.isinf(numbers).any():
        raise _UnusableError("It gave an infinite value in a solution.", Status.INFINITE)
    if numbers.dtype.kind == "u" and numbers.max(initial=0) >= 2**63:
        raise _UnusableError("A solution holds an integer of 2**63 or more. Give it as text.")
    return numbers.astype(_KINDS[numbers.dtype.kind], order="C")


def _variables(given: Any, solutions: Solutions | None) -> tuple[str, ...]:
    if given is None or solutions is None:
        return ()
    if isinstance(solutions, DeferredSolutions):
        return tuple(given)
    names = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise _UnusableError(f"Its variables are {given!r:.80}. Give each a name of its own.")
    for each in solutions[:1] if isinstance(solutions, np.ndarray) else solutions:
        if names and each is not None and (isinstance(each, str) or len(each) != len(names)):
            what = "is text" if isinstance(each, str) else f"has {len(each):,} numbers"
            raise _UnusableError(f"It named {len(names):,} variables, but a solution {what}.")
    return tuple(name.encode(errors="replace").decode() for name in names)
