"""A Python function as a target."""

import faulthandler
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from msgspec import structs

from frontrace.running.binding import Binding, unpack
from frontrace.running.output import Expected, read_numbers
from frontrace.running.target import LOG_BYTES, OUTPUT_LIMIT, OVERFLOW, Call, Send, log_tail
from frontrace.runs import NO_POINTS, Outcome, Status

_STANDARD_ERROR = 2
_NUMBER = Expected("cost")

Prepare = Callable[[Call], Callable[[], object]]
"""Loads a function, and gives it the arguments of a call."""


@dataclass(frozen=True, slots=True)
class Imported:
    """Calls `module:name(parameters, instance, seed, **options)` in a scenario's folder."""

    function: str
    options: dict[str, Any]
    folder: str

    def __call__(self, call: Call) -> Callable[[], object]:
        os.chdir(self.folder)
        if self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        # The function may change what it is given.
        function = partial(pkgutil.resolve_name(self.function), **deepcopy(self.options))
        return Binding(function).prepare(call)


class Packed:
    """A callable on its way to a worker. It is loaded there, so that a failure is an outcome."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self._binding: Binding | None = None

    def __call__(self, call: Call) -> Callable[[], object]:
        self._binding = self._binding or unpack(self._packed)
        return self._binding.prepare(call)


@dataclass(frozen=True, slots=True)
class FunctionTarget:
    """Calls a function in the worker's own process.

    The function returns a cost, a cost and a time, an array of points, or an `Outcome`. With a time
    limit it is also given `bound`. A time-out ends the worker, which is then replaced.
    """

    prepare: Prepare
    expected: Expected
    timeout: float | None

    def __call__(self, call: Call, send: Send | None = None) -> Outcome:
        os.ftruncate(_STANDARD_ERROR, 0)
        os.lseek(_STANDARD_ERROR, 0, os.SEEK_SET)
        try:
            outcome = read_result(self._call(call), self.expected)
        except (Exception, SystemExit) as error:  # The target's faults are outcomes.
            traceback.print_exc()
            outcome = crashed(error)
        sys.stderr.flush()
        return structs.replace(outcome, log=read_log(_STANDARD_ERROR))

    def _call(self, call: Call) -> object:
        run = self.prepare(call)
        if self.timeout is not None:  # Its watchdog works even while the function holds the GIL.
            faulthandler.dump_traceback_later(self.timeout, exit=True)
        try:
            return run()
        finally:
            faulthandler.cancel_dump_traceback_later()


def crashed(error: BaseException) -> Outcome:
    """Return the outcome of a run that raised an exception, with the traceback as its log."""
    problem = f"It raised {type(error).__name__}: {str(error)[:200].rstrip('.')}."
    log = "".join(traceback.format_exception(error))
    return Outcome(Status.CRASH, exit_status=1, problem=text_tail(problem), log=text_tail(log))


def text_tail(text: str) -> str:
    """Return as much of a text as a log keeps, in characters that can be stored."""
    return log_tail(text[-LOG_BYTES:].encode(errors="replace"))


def read_result(result: object, expected: Expected) -> Outcome:
    """Return the outcome for whatever a function has returned."""
    if result is None:
        return Outcome(Status.EMPTY, problem="It returned None.")
    if not isinstance(result, Outcome):
        return _read_array(result, expected)
    if result.status != Status.OK:
        return Outcome(Status(result.status), problem=result.problem or "It reported a failure.")
    if result.time is not None and (timed := _read_array(result.time, _NUMBER)).failed:
        return timed
    kind = expected.kind or (
        "front" if len(result.front) else "trace" if len(result.trace) else "cost"
    )
    main = [result.cost] if kind == "cost" else getattr(result, kind)
    outcome = _read_array(main, Expected(kind, expected.objectives))
    if kind == "front" and not outcome.failed:
        width = outcome.front.shape[1]
        trace = _read_array(result.trace, Expected("trace", width)).trace
        outcome = structs.replace(outcome, trace=trace if len(trace) else NO_POINTS)
    return structs.replace(outcome, time=None if result.time is None else float(result.time))


def _read_array(result: object, expected: Expected) -> Outcome:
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
    return read_numbers(np.atleast_2d(numbers), Expected(kind, expected.objectives))


def read_log(descriptor: int) -> str:
    """Return the tail of the file to which a worker's standard output and error go."""
    os.lseek(descriptor, max(0, os.fstat(descriptor).st_size - LOG_BYTES), os.SEEK_SET)
    return log_tail(os.read(descriptor, LOG_BYTES))
