"""Running a Python target in this process, where a short tuning need not wait for workers."""

import io
import re
import sys
import time
from concurrent.futures import Future
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from importlib.machinery import PathFinder
from pathlib import Path

from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.running.binding import Binding
from frontrace.running.expected import Expected
from frontrace.running.function_target import Imported, Prepare, crashed, text_tail
from frontrace.running.reported import outcome_of
from frontrace.running.target import Call
from frontrace.running.target_files import TargetFiles
from frontrace.running.target_modules import forget_if_edited
from frontrace.runs import NO_POINTS, Outcome
from frontrace.scenarios import Scenario


class InProcessExecutor:
    """An `Executor` whose calls have finished by the time they are submitted. It has no time-out.

    Parameters
    ----------
    guarded
        Whether an exception is a failed run, which may be retried. Otherwise it is raised.
    """

    workers = 1

    def __init__(self, scenario: Scenario, binding: Binding | None, *, guarded: bool) -> None:
        target = scenario.target
        self._expected, self._folder = Expected.of(scenario), ""
        self._caught = (Exception, SystemExit) if guarded else ()
        self._retries = target.retries if guarded else 0
        self._prepare: Prepare
        if target.callable and binding:
            self._prepare = binding.prepare
        elif target.function:
            forget_if_edited(TargetFiles(scenario).code.values())
            _put_first(scenario.folder, re.split(r"[.:]", target.function)[0])
            self._folder = scenario.folder
            self._prepare = Imported(target.function, target.options, scenario.folder)
        else:
            raise InputError("Only a Python function can run here. Give a number of workers.")

    def submit(self, call: Call) -> Future[Outcome]:
        for _ in range(1 + self._retries):
            if not (outcome := self._run(call)).failed:
                break
        future: Future[Outcome] = Future()
        future.set_result(outcome)
        return future

    def trace_so_far(self, call: Call) -> Floats:
        return NO_POINTS

    def cancel_waiting(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _run(self, call: Call) -> Outcome:
        log, start = io.StringIO(), time.perf_counter()
        folder = chdir(self._folder) if self._folder else nullcontext()
        try:
            with folder, redirect_stdout(log), redirect_stderr(log):
                outcome = outcome_of(self._prepare(call), self._expected, call.stop)
        except self._caught as error:
            outcome = crashed(error)
        tail = text_tail(log.getvalue() + outcome.log)
        return structs.replace(outcome, seconds=time.perf_counter() - start, log=tail)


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
