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

from msgspec import structs

from frontrace.running.binding import Binding, unpack
from frontrace.running.expected import Expected
from frontrace.running.reported import outcome_of
from frontrace.running.target import LOG_BYTES, Call, Send, log_tail
from frontrace.runs import Outcome, Status

_STANDARD_ERROR = 2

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

    The function returns a cost, a cost and a time, an array of points, or an `Outcome`, or yields a
    trace. With a time limit it is also given `bound`. A time-out ends and replaces the worker.
    """

    prepare: Prepare
    expected: Expected
    timeout: float | None

    def __call__(self, call: Call, send: Send | None = None) -> Outcome:
        os.ftruncate(_STANDARD_ERROR, 0)
        os.lseek(_STANDARD_ERROR, 0, os.SEEK_SET)
        try:
            outcome = self._call(call, send)
        except (Exception, SystemExit) as error:  # The target's faults are outcomes.
            traceback.print_exc()
            outcome = crashed(error)
        sys.stderr.flush()
        return structs.replace(outcome, log=read_log(_STANDARD_ERROR))

    def _call(self, call: Call, send: Send | None) -> Outcome:
        run = self.prepare(call)
        if self.timeout is not None:  # Its watchdog works even while the function holds the GIL.
            faulthandler.dump_traceback_later(self.timeout, exit=True)
        try:
            return outcome_of(run, self.expected, call.stop, send)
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


def read_log(descriptor: int) -> str:
    """Return the tail of the file to which a worker's standard output and error go."""
    os.lseek(descriptor, max(0, os.fstat(descriptor).st_size - LOG_BYTES), os.SEEK_SET)
    return log_tail(os.read(descriptor, LOG_BYTES))
