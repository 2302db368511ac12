"""The numbers that a scenario expects of a run, and checking those that it gave."""

from dataclasses import dataclass

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.outcome_checks import with_solutions
from frontrace.runs import LARGEST_COORDINATE, LARGEST_COST, Outcome, Status
from frontrace.scenarios import Clock, OutputKind, Scenario


@dataclass(frozen=True, slots=True)
class Expected:
    """The output that a scenario expects.

    Attributes
    ----------
    kind
        None takes several equally wide lines for a front, as it does one with a value for each of
        several objectives, and anything else for a cost.
    objectives
        How many there are, or 0 if the output decides.
    cost_after, objectives_after, measure, constraints, solutions, variables
        As in `TargetSettings`.
    irace
        Whether a cost and a time may be spread over lines, and over standard output and error.
    """

    kind: OutputKind | None
    objectives: int = 0
    cost_after: str = ""
    irace: bool = False
    objectives_after: tuple[str, ...] = ()
    measure: Clock | None = None
    constraints: int = 0
    solutions: bool = False
    variables: tuple[str, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario) -> "Expected":
        target = scenario.target
        return cls(
            target.output,
            len(scenario.objectives),
            target.cost_after,
            target.irace_output,
            target.objectives_after,
            target.measure,
            target.constraints,
            target.solutions,
            target.variables,
        )

    @property
    def width(self) -> int:
        """How many values a point or a line of a trace has, or 0 if the output decides."""
        if self.kind == "cost" or not self.objectives:
            return 0
        return self.objectives + (self.kind == "trace")


def read_numbers(numbers: Floats, expected: Expected) -> Outcome:
    """Return the outcome for a table of shape (lines, values) of a known kind."""
    if not numbers.size:
        return Outcome(Status.EMPTY, problem="It gave no points.")
    if expected.kind == "trace":  # Until its first solution, a solver may report infinity.
        numbers = numbers[np.argmin((np.abs(numbers[:, 1:]) > LARGEST_COORDINATE).any(axis=1)) :]
    if np.isnan(numbers).any():
        return Outcome(Status.NAN, problem="It gave NaN.")
    if np.isinf(numbers).any():
        return Outcome(Status.INFINITE, problem="It gave an infinite value.")
    extreme = np.abs(numbers).max()
    if extreme > (LARGEST_COST if expected.kind == "cost" else LARGEST_COORDINATE):
        problem = f"It gave a value of size {extreme:.3g}, which counts as infinite."
        return Outcome(Status.INFINITE, problem=problem)
    width = numbers.shape[1]
    if expected.kind == "cost":
        if numbers.size > 2:
            problem = f"It gave {numbers.size} numbers, not a cost or a cost and a time."
            return Outcome(Status.JUNK, problem=problem)
        cost, *time = numbers.ravel().tolist()
        return Outcome(cost=cost, time=time[0] if time else None)
    if width != (wanted := expected.width or max(width, 2)):
        return Outcome(Status.JUNK, problem=f"Its points have {width} values, not {wanted}.")
    return Outcome(front=numbers) if expected.kind == "front" else Outcome(trace=numbers)


def read_rows(
    numbers: Floats, expected: Expected, solutions: object, violations: object, variables: object
) -> Outcome:
    """Return the outcome for a table whose lines have solutions or violations, or both."""
    whole = Outcome(cost=0.0) if expected.kind == "cost" else Outcome(front=numbers)
    rows = with_solutions(whole, solutions, violations, variables)
    if rows.failed:
        return rows
    if rows.violations is not None and len(rows.violations) == len(numbers):
        # The values of an infeasible point never count, so they need not be finite.
        void = (rows.violations > 0)[:, None] & ~(np.abs(numbers) <= LARGEST_COORDINATE)
        numbers = np.where(void, LARGEST_COORDINATE, numbers)
    if (outcome := read_numbers(numbers, expected)).failed:
        return outcome
    if dropped := rows.row_count - outcome.row_count:
        rows = rows.take(range(dropped, rows.row_count))
    return structs.replace(
        outcome, solutions=rows.solutions, violations=rows.violations, variables=rows.variables
    )


def nothing_found() -> Outcome:
    """Return the outcome of a run that worked, and has not even an infeasible point to show."""
    return Outcome(violations=np.empty(0))
