"""A user's executable as a target."""

import errno
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec import structs

from frontrace.running.answers import missing_answer, stand_in
from frontrace.running.command_line import fill, locate
from frontrace.running.expected import Expected
from frontrace.running.live_trace import LineWatch, LiveTrace, unread_of
from frontrace.running.output import read_output
from frontrace.running.process_tree import SUSPENDED
from frontrace.running.supervision import supervise
from frontrace.running.target import LOG_BYTES, OUTPUT_LIMIT, OVERFLOW, Call, Send, log_tail
from frontrace.runs import Outcome, Status

_BATCH_SYNTAX = re.compile(r'[&|<>^%!"\r\n]')
# A program that gives up after this share of its bound has merely run out of time.
_NEARLY = 0.9
_FAULTS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)
_located = cache(locate)


@dataclass(frozen=True, slots=True)
class CommandTarget:
    """Starts a command for each call. It owns all children of the process that calls it."""

    command: tuple[str, ...]
    evaluator: tuple[str, ...]
    folder: str
    expected: Expected
    timeout: float | None
    success_codes: tuple[int, ...] = (0,)
    success_text: tuple[str, ...] | None = None

    def __call__(self, call: Call, send: Send | None = None) -> Outcome:
        template = self.evaluator if call.alive else self.command
        if not any("{output}" in word for word in template):
            return self._run(fill(template, call), call, None, send)
        with tempfile.TemporaryDirectory(
            prefix=f"frontrace-{os.getpid()}-", ignore_cleanup_errors=True
        ) as scratch:
            file = Path(scratch, "output.txt")
            return self._run(fill(template, call, str(file)), call, file, send)

    def _run(self, words: list[str], call: Call, file: Path | None, send: Send | None) -> Outcome:
        try:
            program, start = _located(words[0], self.folder), time.perf_counter()
            process = _start([*program, *words[1:]], self.folder)
        except (OSError, ValueError) as error:
            problem = _explain(error, words[0], self.folder)
            return Outcome(Status.CRASH, exit_status=127, problem=problem)
        live = LiveTrace(self.expected, send) if send and self.expected.kind == "trace" else None
        line = LineWatch(self.expected, call.stop) if call.stop else None

        def watch(printed: bytes | bytearray) -> bool:
            for each in (live, line):
                if each:
                    each.look(unread_of(printed, file))
            return bool(line and line.stopped)

        outcome, output, log = supervise(process, self.timeout, self.success_codes, watch)
        taken = outcome.time if self.expected.measure == "cpu" else time.perf_counter() - start
        if line and watch(output):  # It may have ended, or crashed, before it could be stopped.
            assert line.stopped
            return line.stopped
        if file:
            output, log = _read_file(file), output + log
            outcome = OVERFLOW if len(output) > OUTPUT_LIMIT else outcome
        timed = bool(self.expected.measure)
        late = timed and call.bound and time.perf_counter() - start > _NEARLY * call.bound
        problem = ""
        if not outcome.failed and not call.alive:
            problem = missing_answer(output, log, self.success_text, timed)
        if late and (problem or _ended_by_limit(outcome)):
            taken = max(taken or 0, call.bound or 0)
            outcome = Outcome(exit_status=outcome.exit_status)
        elif problem:
            outcome = structs.replace(outcome, status=Status.CRASH, time=None, problem=problem)
        if outcome.failed:
            return structs.replace(outcome, log=log_tail(output[-LOG_BYTES:] + log))
        if timed:  # Its output comes last, so that endings can be compared.
            said = log_tail(log + b"\n" + output[-LOG_BYTES:])
            return structs.replace(outcome, cost=taken, time=taken, log=said)
        outcome = read_output(output, self.expected, b"" if file else log)
        if file and outcome.status is Status.EMPTY:
            outcome = structs.replace(outcome, problem="It wrote nothing to its {output} file.")
        if self.evaluator and not call.alive:  # The evaluator gives the cost; a number is the time.
            taken = outcome.cost if outcome.time is None else outcome.time
            outcome = Outcome(time=taken, log=outcome.log)
        outcome = structs.replace(outcome, log=log_tail(f"{outcome.log}\n".encode() + log))
        if self.success_text is None and (problem := stand_in(outcome)):
            return Outcome(Status.CRASH, problem=problem, log=outcome.log)
        return outcome


def _ended_by_limit(outcome: Outcome) -> bool:
    """Whether a program's failure may be its way of stopping at its bound, and no plain fault."""
    return outcome.status is Status.CRASH and abs(outcome.exit_status or 0) % 128 not in _FAULTS


def _start(words: list[str], folder: str) -> subprocess.Popen[bytes]:
    is_batch = sys.platform == "win32" and words[0].lower().endswith((".bat", ".cmd"))
    if is_batch and any(_BATCH_SYNTAX.search(word) for word in words[1:]):
        raise ValueError('a batch file would execute an argument with & | < > ^ % ! or "')
    try:
        return subprocess.Popen(
            words,
            bufsize=0,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=SUSPENDED,
        )
    except OSError as error:
        if error.errno == errno.ENOEXEC and sys.platform != "win32":  # A script without "#!".
            return _start(["/bin/sh", *words], folder)
        raise


def _explain(error: OSError | ValueError, program: str, folder: str) -> str:
    if not Path(folder).is_dir():
        return f"Its folder {folder} does not exist. Put it back."
    if isinstance(error, PermissionError):
        return f"{program} is not executable. Allow it with chmod +x."
    if isinstance(error, FileNotFoundError) and Path(folder, program).exists():
        return (
            f"The interpreter on the first line of {program} is missing, or the line ends in CRLF."
        )
    if isinstance(error, FileNotFoundError):
        return f"{program} is neither in {folder} nor on PATH. Check the command."
    return f"{program} cannot start: {error}."


def _read_file(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as stream:
        return stream.read(OUTPUT_LIMIT + 1)
