"""Running calls in warm worker processes on this machine."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import WorkError
from frontrace.running.command_target import CommandTarget
from frontrace.running.expected import Expected
from frontrace.running.function_target import FunctionTarget, Imported, Packed, read_log
from frontrace.running.process_tree import SUSPENDED, ProcessTree, describe_exit, marked_environment
from frontrace.running.target import LOG_LIMIT, OVERFLOW, Call, Target
from frontrace.running.threaded_executor import ThreadedExecutor
from frontrace.runs import NO_POINTS, Outcome, Status
from frontrace.scenarios import Scenario


def make_target(scenario: Scenario, packed: bytes = b"") -> Target:
    target = scenario.target
    expected = Expected.of(scenario)
    if target.callable:
        return FunctionTarget(Packed(packed), expected, target.timeout)
    if target.function:
        imported = Imported(target.function, target.options, scenario.folder)
        return FunctionTarget(imported, expected, target.timeout)
    return CommandTarget(
        target.command,
        target.evaluator,
        scenario.folder,
        expected,
        target.timeout,
        target.success_codes,
        (texts,) if isinstance(texts := target.success_text, str) else texts,
    )


class LocalExecutor(ThreadedExecutor):
    """An `Executor` with one thread and one process a worker, each started when first needed."""

    def __init__(self, scenario: Scenario, workers: int, packed: bytes = b"") -> None:
        super().__init__(workers)
        self._target = make_target(scenario, packed)
        self._settings = scenario.target
        self._processes: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self.closed = False

    def trace_so_far(self, call: Call) -> Floats:
        reports = [process.report for process in self._processes.copy().values()]
        return next((trace for running, trace in reports if running is call), NO_POINTS)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._processes:
            self._processes.popitem()[1].reap()

    def _run(self, call: Call) -> Outcome:
        for _ in range(self._settings.retries):
            if not (outcome := self._attempt(call)).failed:
                return outcome
        return self._attempt(call)

    def _attempt(self, call: Call) -> Outcome:
        thread, start = threading.get_ident(), time.perf_counter()
        with self._lock:
            if self.closed:
                raise CancelledError
            if thread not in self._processes:
                try:
                    self._processes[thread] = _Worker(self._target)
                except OSError as error:
                    remedy = "Use fewer workers, or free some space in the temporary folder."
                    raise WorkError(f"A worker cannot start ({error}). {remedy}") from error
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            return self._processes[thread].run(call)
        with self._lock:
            if self.closed:
                raise CancelledError
            process = self._processes.pop(thread)
        status, log, overflowed = process.reap()
        seconds, timeout = time.perf_counter() - start, self._settings.timeout
        if overflowed:
            outcome = OVERFLOW
        elif status == 1 and timeout is not None and seconds >= timeout:
            outcome = Outcome(Status.TIMEOUT, problem=f"It was stopped after {timeout:g} s.")
        else:
            outcome = Outcome(Status.CRASH, problem=describe_exit(status))
        return structs.replace(outcome, seconds=seconds, exit_status=status, log=log)


class _Worker:
    """The application's end of one worker process."""

    def __init__(self, target: Target) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        watched, lifeline = os.pipe()
        self._lifeline = os.fdopen(lifeline, "wb")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "frontrace.running.worker", str(watched), str(LOG_LIMIT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            pass_fds=() if sys.platform == "win32" else (watched,),
            env=marked_environment(),
            start_new_session=True,
            creationflags=SUSPENDED | getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        os.close(watched)
        self._tree = ProcessTree(self._process)
        self._greeting = pickle.dumps(target)
        self.report: tuple[Call | None, Floats] = None, NO_POINTS

    def run(self, call: Call) -> Outcome:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(self._greeting + pickle.dumps(call))
        self._process.stdin.flush()
        self._greeting = b""
        while not isinstance(message := pickle.load(self._process.stdout), Outcome):
            earlier = self.report[1]
            fits = earlier.shape[1] == message.shape[1]
            self.report = call, np.vstack((earlier, message)) if fits else message
        self.report = None, NO_POINTS
        return message

    def kill(self) -> None:
        self._lifeline.close()
        if sys.platform != "win32":  # A supervisor that was just killed takes a moment to go.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2)
        if sys.platform == "win32" or self._process.poll() == -signal.SIGKILL:  # No supervisor.
            self._tree.kill()

    def reap(self) -> tuple[int, str, bool]:
        """Wait for the end; return the exit status, the log and whether the log overflowed."""
        with suppress(OSError), self._process:  # Leaving closes the pipes and waits.
            pass
        self.kill()
        status = self._process.wait()
        with self._log:
            log = self._log.fileno()
            status = 128 - status if 128 < status < 160 else status  # The supervisor's signals.
            return status, read_log(log), os.fstat(log).st_size > LOG_LIMIT
