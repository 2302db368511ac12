"""Running a Python target in this process, where a short tuning need not wait for workers."""

import io
import re
import sys
import time
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.machinery import PathFinder
from pathlib import Path

from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.running.function_target import FunctionTarget
from frontrace.running.output import Expected
from frontrace.running.resources import Resources
from frontrace.running.target import Call, Executor, Send, log_tail
from frontrace.running.target_files import TargetFiles
from frontrace.running.target_modules import forget_if_edited
from frontrace.runs import NO_POINTS, Outcome
from frontrace.scenarios.scenario import Scenario


class InProcess(Resources):
    """One run at a time, with no time-out and no retries. What the target raises is raised."""

    def worker_count(self, scenario: Scenario) -> int:
        return 1

    def executor(self, scenario: Scenario) -> Executor:
        target = scenario.target
        if not target.function:
            raise InputError("Only a Python function can run here. Give a number of workers.")
        forget_if_edited(TargetFiles(scenario).code.values())
        _put_first(scenario.folder, re.split(r"[.:]", target.function)[0])
        expected = Expected(target.output, len(scenario.objectives))
        return _Immediate(
            _Unguarded(target.function, target.options, scenario.folder, expected, None)
        )


def _put_first(folder: str, module: str) -> None:
    """Make a name mean this folder's module, even if another scenario's was imported under it."""
    sys.path[:] = [folder, *(entry for entry in sys.path if entry != folder)]
    own, held = PathFinder.find_spec(module, [folder]), sys.modules.get(module)
    if (
        own
        and own.origin
        and Path(own.origin).resolve() != Path(getattr(held, "__file__", None) or "").resolve()
    ):
        for name in [name for name in sys.modules if name.partition(".")[0] == module]:
            del sys.modules[name]


class _Unguarded(FunctionTarget):
    def __call__(self, call: Call, send: Send | None = None) -> Outcome:
        log, start = io.StringIO(), time.perf_counter()
        with chdir(self.folder), redirect_stdout(log), redirect_stderr(log):
            outcome = self._read(self._call(call))
        tail = log_tail(log.getvalue().encode(errors="replace"))
        return structs.replace(outcome, seconds=time.perf_counter() - start, log=tail)


class _Immediate:
    """An `Executor` whose calls have finished by the time they are submitted."""

    workers = 1

    def __init__(self, target: FunctionTarget) -> None:
        self._target = target

    def submit(self, call: Call) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(self._target(call))
        return future

    def trace_so_far(self, call: Call) -> Floats:
        return NO_POINTS

    def cancel_waiting(self) -> None:
        pass

    def close(self) -> None:
        pass
