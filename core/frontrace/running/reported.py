"""Following a Python target that yields its trace as it goes."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np
from msgspec import structs

from frontrace.metrics import StopLine
from frontrace.running.expected import Expected
from frontrace.running.live_trace import INTERVAL
from frontrace.running.restoring import restoring
from frontrace.running.returned import measured, read_result
from frontrace.running.target import OUTPUT_LIMIT, OVERFLOW, Send
from frontrace.runs import LARGEST_COORDINATE, Outcome, Status

_FORM = "Yield a time, then the value of each objective."


def outcome_of(
    run: Callable[[], object],
    expected: Expected,
    stop: StopLine | None = None,
    send: Send | None = None,
) -> Outcome:
    """Make a run and read its result.

    A generator's rows are its trace, unless it returns a result of its own at the end. It is
    closed at the row where it crosses `stop`.
    """
    stopped = False

    def whole() -> object:
        nonlocal stopped
        if not isinstance(result := run(), Generator):
            return result
        with closing(result):
            result, stopped = _follow(result, expected, stop, send)
        return result

    given = run.args[-3:] if isinstance(run, partial) else ()  # Parameters, instance and seed.
    with restoring(given):  # The result may be a part of them, so it is read first.
        result = measured(whole, expected.measure)()
        outcome = read_result(result, replace(expected, kind="trace") if stopped else expected)
    if stopped and not outcome.failed:
        return structs.replace(outcome, status=Status.STOPPED)
    return outcome


def _follow(
    steps: Generator[object], expected: Expected, stop: StopLine | None, send: Send | None
) -> tuple[object, bool]:
    """Return the result, and whether the run was stopped."""
    rows: list[list[float]] = []
    due, found = stop.times[0] if stop else inf, False
    sent, next_look = 0, time.monotonic() + INTERVAL
    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            return _rows_alone(rows, expected) if end.value is None else end.value, False
        if (row := _row(step)) is None or len(row) != len(rows[0] if rows else row):
            return Outcome(Status.JUNK, problem=f"It yielded {step!r:.80}. {_FORM}"), False
        rows.append(row)
        if 8 * len(rows) * len(row) > OUTPUT_LIMIT:
            return OVERFLOW, False
        # Until its first solution a run may report infinity, and has no trace to cut.
        if not (found := found or max(map(abs, row[1:])) <= LARGEST_COORDINATE):
            sent = len(rows)
            continue
        if stop and row[0] >= due:
            if stop.stops(rows):
                return Outcome(trace=np.array(rows)), True
            due = stop.due(row[0])
        if send and expected.kind == "trace" and time.monotonic() >= next_look:
            new = np.array(rows[sent:])
            send(new[np.isfinite(new).all(axis=1)])
            sent, next_look = len(rows), time.monotonic() + INTERVAL


def _row(step: object) -> list[float] | None:
    if not isinstance(step, tuple | list | np.ndarray):
        return None
    try:
        row = [float(value) for value in step]
    except (TypeError, ValueError, OverflowError):
        return None
    return row if len(row) > 1 else None


def _rows_alone(rows: list[list[float]], expected: Expected) -> Outcome:
    if not rows:
        return Outcome(Status.EMPTY, problem="It yielded nothing.")
    if expected.kind in ("cost", "front") and not expected.measure:
        problem = f'It yielded a trace, but returned no {expected.kind}. Set output = "trace".'
        return Outcome(Status.JUNK, problem=problem)
    return Outcome(trace=np.array(rows))
