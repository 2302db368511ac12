"""What one run of a target gave."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy
from enum import StrEnum
from math import inf
from typing import Any

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from frontrace.arrays import Flags, Floats, Integers

NO_POINTS: Floats = np.empty((0, 0))
NO_POINTS.flags.writeable = False
# Solvers print the largest double for "no solution". Past these, means and volumes overflow.
LARGEST_COST, LARGEST_COORDINATE = 1e300, 1e100


class Status(StrEnum):
    """How a run ended. Everything but `OK` and `STOPPED` is a failure, and ranks last.

    A stopped run is a scout that fell behind. Its trace is unfinished, so it has no score.
    """

    OK = "ok"
    CRASH = "crash"
    TIMEOUT = "time-out"
    NAN = "nan"
    INFINITE = "infinite"
    JUNK = "junk"
    EMPTY = "empty"
    OVERFLOW = "overflow"
    STOPPED = "stopped"

    @property
    def label(self) -> str:
        """How it ended, in words for people. The values are what archives and JSON hold."""
        words = {"nan": "not a number", "junk": "unreadable output", "empty": "no output"}
        return words.get(self.value, self.value)


Solution = str | list[float] | None
"""A text, a vector of floats, integers or Booleans, or None where a row has no solution."""

Solutions = NDArray[Any] | Sequence[Solution]
"""Shape (rows, variables) if all are vectors of one length, or else a sequence."""


class DeferredSolutions(Sequence[Solution]):
    """Solutions that stay in an archive until they are asked for."""

    __slots__ = ()

    @abstractmethod
    def load(self) -> Solutions: ...

    def __getitem__(self, row: Any) -> Any:
        return self.load()[row]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.load())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.load(), dtype, copy=copy)


class Outcome(Struct, frozen=True, eq=False, gc=False):
    """The result of one run, in the user's units and signs.

    A Python target may return one. Name the fields, or write `Outcome(front, solutions,
    violations)`; a failure is `Outcome(status, problem=...)`. A front of None, as pymoo gives,
    says that nothing feasible was found.

    Its *rows* are those of the front or, without one, of the trace. A single cost is one row.

    Attributes
    ----------
    solutions
        One for each row, or None. Read them with `solution` or `load_solutions`.
    violations
        One number for each row, or None. Above 0 is infeasible. An empty array says that the run
        found nothing at all. A trace that accompanies a front holds feasible points only.
    cost, time
        As the target reported them, or None.
    front
        Shape (points, objectives), infeasible points included.
    trace
        Shape (improvements, 1 + objectives): time or evaluations, then the objective values.
    variables
        The names of the numbers in a solution, if they have any.
    seconds
        Wall time, as Frontrace measured it.
    log
        The tail of everything else that the target printed.
    problem
        For a failure, what went wrong, in one sentence.

    Examples
    --------
    >>> outcome = Outcome(np.array([[1.0, 4], [2, 3]]), ["a", "b"], np.array([0.5, 0]))
    >>> outcome.feasible_front.tolist(), [outcome.solution(row) for row in outcome.scored_rows()]
    ([[2.0, 3.0]], ['b'])
    """

    status: Status = Status.OK
    solutions: Any = None
    violations: Floats | None = None
    cost: float | None = None
    time: float | None = None
    front: Floats = NO_POINTS
    trace: Floats = NO_POINTS
    variables: tuple[str, ...] = ()
    seconds: float = 0.0
    exit_status: int = 0
    log: str = ""
    problem: str = ""

    def __post_init__(self) -> None:
        first: object = self.status
        if not isinstance(first, str):
            if self.front is not NO_POINTS:
                raise TypeError("Outcome was given two fronts. Name each of its fields.")
            structs.force_setattr(self, "front", first)
            structs.force_setattr(self, "status", Status.OK)

    @property
    def failed(self) -> bool:
        return self.status is not Status.OK and self.status is not Status.STOPPED

    @property
    def stopped(self) -> bool:
        return self.status is Status.STOPPED

    @property
    def row_count(self) -> int:
        return count_rows(self.front, self.trace, self.cost)

    def scored_rows(self) -> Integers:
        """Return the numbers of the rows that count, which are the feasible ones."""
        if self.stopped:
            return np.arange(0)
        if self.violations is None:
            return np.arange(self.row_count)
        return np.flatnonzero(self.violations <= 0)

    @property
    def feasible(self) -> bool:
        """Whether the run succeeded and found something that meets the constraints."""
        return not self.failed and (self.violations is None or len(self.scored_rows()) > 0)

    @property
    def infeasible(self) -> bool:
        """Whether the run succeeded, but found nothing that meets the constraints."""
        return self.violations is not None and not self.failed and not self.feasible

    @property
    def least_violation(self) -> float:
        """0 if the run is feasible, and infinite if it failed or found nothing at all."""
        if self.failed or self.violations is None:
            return inf if self.failed else 0.0
        return max(0.0, float(self.violations.min(initial=inf)))

    @property
    def feasible_front(self) -> Floats:
        if self.violations is None or not len(self.front):
            return self.front
        return self.front[self.scored_rows()]

    @property
    def feasible_trace(self) -> Floats:
        """The rows of the trace that count. A stopped run has none."""
        if self.stopped:
            return self.trace[:0]
        if self.violations is None or not len(self.trace):
            return self.trace
        if len(self.front):
            return self.trace if self.feasible else self.trace[:0]
        return self.trace[self.scored_rows()]

    def load_solutions(self) -> Solutions | None:
        """Return all the solutions, reading them from the archive if they are there."""
        solutions = self.solutions
        return solutions.load() if isinstance(solutions, DeferredSolutions) else solutions

    def solution(self, row: int) -> Solution:
        """Return the solution of one row, in plain Python values."""
        found: Any = None if self.solutions is None else self.solutions[row]
        plain: Solution = found.tolist() if isinstance(found, np.ndarray) else copy(found)
        return plain

    def take(self, rows: Sequence[int] | Integers | Flags) -> "Outcome":
        """Return the outcome with only these rows, given by number or as a mask."""
        index = np.arange(self.row_count)[np.asarray(rows) if len(rows) else slice(0)]
        solutions = self.load_solutions()
        if isinstance(solutions, np.ndarray):
            solutions = solutions[index]
        elif solutions is not None:
            solutions = [solutions[row] for row in index]
        violations = None if self.violations is None else self.violations[index]
        taken = structs.replace(self, solutions=solutions, violations=violations)
        if not len(index):
            return structs.replace(taken, cost=None, front=self.front[:0], trace=self.trace[:0])
        if len(self.front):
            return structs.replace(taken, front=self.front[index])
        return structs.replace(taken, trace=self.trace[index]) if len(self.trace) else taken

    def without_front(self) -> "Outcome":
        """Return the trace alone. Its lines that reach the front take over their solutions."""
        if not len(self.front):
            return self
        trace, solutions = self.feasible_trace, self.load_solutions()
        if not self.feasible:
            return structs.replace(self.take([]), violations=np.empty(0))
        if solutions is not None:
            rows = self.scored_rows()
            found = find_rows(trace[:, 1:], self.front[rows])
            solutions = [None if k < 0 else self.solution(rows[k]) for k in found]
            solutions = solutions if (found >= 0).any() else None
        violations = None if self.violations is None else np.zeros(len(trace))
        return structs.replace(self, front=NO_POINTS, solutions=solutions, violations=violations)


def count_rows(front: Floats, trace: Floats, cost: float | None) -> int:
    return len(front) or len(trace) or int(cost is not None)


def find_rows(points: Floats, among: Floats) -> Integers:
    """Return the number of the first row of `among` that equals each point, or -1."""
    first = {tuple(row): k for k, row in reversed(list(enumerate(among.tolist())))}
    return np.array([first.get(tuple(point), -1) for point in points.tolist()], np.int64)


def time_taken(outcome: Outcome, least: float) -> float:
    """Return what a run takes from a time budget: its reported time, or else its wall time."""
    return max(least, outcome.seconds if outcome.time is None else outcome.time)
