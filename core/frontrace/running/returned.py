"""Reading what a Python function returned."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec import structs

from frontrace.running.expected import Expected, nothing_found, read_numbers, read_rows
from frontrace.running.process_tree import cpu_of_children
from frontrace.running.target import OUTPUT_LIMIT, OVERFLOW
from frontrace.runs import NO_POINTS, Outcome, Status
from frontrace.scenarios import Clock, OutputKind

_NUMBER = Expected("cost")


def measured(run: Callable[[], object], clock: Clock | None) -> Callable[[], object]:
    """Return a run whose cost is its time. Of its result, only a failure or violation counts."""

    def now() -> float:
        return time.process_time() + cpu_of_children() if clock == "cpu" else time.perf_counter()

    def timed() -> Outcome:
        start = now()
        result = run()
        seconds = now() - start
        if isinstance(result, float) and not np.isfinite(result):
            return read_result(result, Expected("cost"))
        if not isinstance(result, Outcome):
            return Outcome(cost=seconds, time=seconds)
        if result.status != Status.OK:
            return result
        if _given(result) or result.front is None:
            if (read := read_result(result, Expected(None))).failed:
                return read
            if read.violations is not None:
                result = Outcome(violations=np.array([read.least_violation]))
        return Outcome(cost=seconds, time=seconds, violations=result.violations)

    return timed if clock else run


def read_result(result: object, expected: Expected) -> Outcome:
    """Return the outcome for whatever a function has returned."""
    if result is None:
        return Outcome(Status.EMPTY, problem="It returned None.")
    if not isinstance(result, Outcome):
        return _read_array(result, expected)
    if result.status == Status.STOPPED:
        return Outcome(Status.JUNK, problem="Only Frontrace stops a run. Return what it found.")
    if result.status != Status.OK:
        return Outcome(Status(result.status), problem=result.problem or "It reported a failure.")
    if result.time is not None and (timed := _read_array(result.time, _NUMBER)).failed:
        return timed
    outcome = _read_outcome(result, expected)
    return structs.replace(outcome, time=None if result.time is None else float(result.time))


def _given(result: Outcome) -> list[OutputKind]:
    """Return the kinds of output that an unchecked outcome holds. The first has its rows."""
    kinds: tuple[OutputKind, ...] = ("front", "trace", "cost")
    return [kind for kind in kinds if not _is_empty(getattr(result, kind))]


def _is_empty(given: object) -> bool:
    if isinstance(given, np.ndarray):
        return not given.size
    return given is None or (isinstance(given, list | tuple) and not given)


def _read_outcome(result: Outcome, expected: Expected) -> Outcome:
    given = _given(result)
    constrained = result.violations is not None or expected.constraints
    if not given and (constrained or result.front is None):
        return nothing_found()
    if given == ["front"] and isinstance(result.front, np.ndarray | float | int):
        single = np.size(result.front) == 1 and expected.objectives < 2
        if single and expected.kind in (None, "cost"):  # pymoo's result for one objective.
            cost = np.ravel(result.front)[0]
            result, given = structs.replace(result, front=NO_POINTS, cost=cost), ["cost"]
    result = structs.replace(result, variables=_names(result, expected))
    expected = replace(expected, kind=expected.kind or next(iter(given), "cost"))
    annotated = result.solutions is not None or result.violations is not None
    if annotated and expected.kind in given[1:]:
        return _from_other_rows(result, expected, given[0])
    return _read_kind(result, expected)


def _names(result: Outcome, expected: Expected) -> object:
    return expected.variables if _is_empty(result.variables) else result.variables


def _read_kind(result: Outcome, expected: Expected) -> Outcome:
    kind = expected.kind or "cost"
    main = [result.cost] if kind == "cost" else getattr(result, kind)
    outcome = _read_array(main, expected, result)
    if kind == "front" and not outcome.failed and not _is_empty(result.trace):
        trace = _read_array(result.trace, Expected("trace", outcome.front.shape[1])).trace
        outcome = structs.replace(outcome, trace=trace if len(trace) else NO_POINTS)
    return outcome


def _from_other_rows(result: Outcome, expected: Expected, owner: OutputKind) -> Outcome:
    """Read a trace or a cost, where the solutions and violations are those of a front or trace."""
    if expected.kind == "trace" and expected.objectives == 1 and result.violations is None:
        front = _read_array(result.front, Expected("front"), result)
        if not front.failed and front.front.shape[1] > 1:  # The trace follows its quality.
            return _read_array(result.trace, expected)
    whole = _read_kind(result, replace(expected, kind=owner))
    if whole.failed:  # They may be meant for the output that is asked for.
        alone = _read_kind(result, expected)
        return whole if alone.failed else alone
    if expected.kind == "trace":
        if not len(whole.trace):
            return _read_array(result.trace, Expected("trace", whole.front.shape[1]))
        return whole.without_front()
    values = whole.front if owner == "front" else whole.trace[:, 1:]
    rows = [row for row in whole.scored_rows() if values[row].tolist() == [result.cost]]
    single = Outcome(
        solutions=[whole.solution(rows[-1])] if rows else None,
        violations=None if whole.violations is None else np.array([whole.least_violation]),
        variables=whole.variables,
    )
    return _read_array([result.cost], expected, single)


def _read_array(result: object, expected: Expected, rows: Outcome | None = None) -> Outcome:
    try:
        numbers = np.array(result, dtype=float)
    except (TypeError, ValueError):
        return Outcome(Status.JUNK, problem=f"It returned {result!r:.80}, not numbers.")
    if numbers.nbytes > OUTPUT_LIMIT:
        return OVERFLOW
    if numbers.ndim > 2:
        return Outcome(Status.JUNK, problem=f"It returned an array of shape {numbers.shape}.")
    points = numbers.ndim == 2 or numbers.size == expected.objectives > 1
    kind = expected.kind or ("front" if points else "cost")
    table, plain = np.atleast_2d(numbers), Expected(kind, expected.objectives)
    if expected.constraints and (rows is None or rows.violations is None):
        problem = "It gave no violations, but the scenario has constraints."
        return Outcome(Status.JUNK, problem=f"{problem} Return Outcome(..., violations=...).")
    if rows is None or not table.size or (rows.solutions is None and rows.violations is None):
        return read_numbers(table, plain)
    return read_rows(table, plain, rows.solutions, rows.violations, rows.variables)
