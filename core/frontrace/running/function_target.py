"""A Python function as a target."""

import faulthandler
import os
import pkgutil
import sys
import traceback
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import structs

from frontrace.running.output import Expected, read_numbers
from frontrace.running.target import LOG_BYTES, OUTPUT_LIMIT, OVERFLOW, Call, Send, log_tail
from frontrace.runs import NO_POINTS, Outcome, Status

_STANDARD_ERROR = 2
_NUMBER = Expected("cost")


@dataclass(frozen=True, slots=True)
class FunctionTarget:
    """Calls `function(parameters, instance, seed, **options)` in the worker's own process.

    The function returns a cost, a cost and a time, an array of points, or an `Outcome`. With a time
    limit it is also given `bound`. A time-out ends the worker, which is then replaced.
    """

    function: str
    options: dict[str, Any]
    folder: str
    expected: Expected
    timeout: float | None

    def __call__(self, call: Call, send: Send | None = None) -> Outcome:
        os.ftruncate(_STANDARD_ERROR, 0)
        os.lseek(_STANDARD_ERROR, 0, os.SEEK_SET)
        try:
            outcome = self._read(self._call(call))
        except (Exception, SystemExit) as error:  # The target's faults are outcomes.
            traceback.print_exc()
            problem = f"It raised {type(error).__name__}: {str(error)[:200].rstrip('.')}."
            problem = problem.encode(errors="replace").decode()
            outcome = Outcome(Status.CRASH, exit_status=1, problem=problem)
        sys.stderr.flush()
        return structs.replace(outcome, log=read_log(_STANDARD_ERROR))

    def _call(self, call: Call) -> object:
        os.chdir(self.folder)
        if self.folder not in sys.path:
            sys.path.insert(0, self.folder)
        function = pkgutil.resolve_name(self.function)
        # The function may change what it is given.
        parameters, options = dict(call.parameters), deepcopy(self.options)
        if call.bound is not None:
            options["bound"] = call.bound
        if self.timeout is not None:  # Its watchdog works even while the function holds the GIL.
            faulthandler.dump_traceback_later(self.timeout, exit=True)
        try:
            return function(parameters, " ".join(call.instance) or None, call.seed, **options)
        finally:
            faulthandler.cancel_dump_traceback_later()

    def _read(self, result: object) -> Outcome:
        if result is None:
            return Outcome(Status.EMPTY, problem="It returned None.")
        if not isinstance(result, Outcome):
            return self._read_array(result, self.expected)
        if result.status != Status.OK:
            return Outcome(
                Status(result.status), problem=result.problem or "It reported a failure."
            )
        if result.time is not None and (timed := self._read_array(result.time, _NUMBER)).failed:
            return timed
        kind = self.expected.kind or (
            "front" if len(result.front) else "trace" if len(result.trace) else "cost"
        )
        main = [result.cost] if kind == "cost" else getattr(result, kind)
        outcome = self._read_array(main, Expected(kind, self.expected.objectives))
        if kind == "front" and not outcome.failed:
            width = outcome.front.shape[1]
            trace = self._read_array(result.trace, Expected("trace", width)).trace
            outcome = structs.replace(outcome, trace=trace if len(trace) else NO_POINTS)
        return structs.replace(outcome, time=None if result.time is None else float(result.time))

    def _read_array(self, result: object, expected: Expected) -> Outcome:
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
