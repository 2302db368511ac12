"""Watching one run of a program: reading its pipes, and holding it to its limits."""

import os
import select
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from subprocess import Popen, TimeoutExpired

from msgspec import structs

from frontrace.running.process_tree import ProcessTree, describe_exit, end_descendants
from frontrace.running.target import LOG_BYTES, LOG_LIMIT, OUTPUT_LIMIT, OVERFLOW
from frontrace.runs import Outcome, Status

# After the target exits, how long what it left in the background may go on writing, in seconds.
_GRACE = 1.0
_TICK = 0.05


def supervise(
    process: Popen[bytes],
    timeout: float | None,
    success_codes: Collection[int],
    watch: Callable[[bytearray], bool] | None = None,
) -> tuple[Outcome, bytes, bytes]:
    """Wait for a process and end what it leaves behind. Return how it ended, its output and log.

    A success's `time` is the CPU time of the process and its descendants. `watch` is shown
    the output so far, many times a second, and returns whether to stop the process.
    """
    assert process.stdout and process.stderr
    tree, output, log, logged = ProcessTree(process), bytearray(), bytearray(), 0
    pipes = {process.stdout.fileno(): output, process.stderr.fileno(): log}
    deadline, overflowed = time.monotonic() + (timeout or inf), False
    stopped = False
    with process:
        while pipes and not overflowed and time.monotonic() < deadline:
            for pipe in _readable(pipes):
                chunk = os.read(pipe, 2**16)
                pipes[pipe] += chunk
                logged += len(chunk) * (pipes[pipe] is log)
                if not chunk:
                    del pipes[pipe]
            del log[:-LOG_BYTES]
            if stopped := bool(watch and watch(output)):
                break
            overflowed = len(output) > OUTPUT_LIMIT or logged > LOG_LIMIT
            if pipes and process.returncode is None and process.poll() is not None:
                deadline = time.monotonic() + _GRACE
        if not (overflowed or stopped):
            with suppress(TimeoutExpired):
                process.wait(timeout and max(0, deadline - time.monotonic()))
        timed_out = process.returncode is None
        tree.kill()
    end_descendants()
    status = process.returncode
    if stopped:
        outcome = Outcome(Status.STOPPED)
    elif overflowed:
        outcome = OVERFLOW
    elif timed_out:
        outcome = Outcome(Status.TIMEOUT, problem=f"It was stopped after {timeout:g} s.")
    elif status not in success_codes:
        unlisted = "It exited with status 0, which is not among its success_codes."
        outcome = Outcome(Status.CRASH, problem=describe_exit(status) if status else unlisted)
    else:
        outcome = Outcome(time=tree.cpu_seconds())
    return structs.replace(outcome, exit_status=status), bytes(output), bytes(log)


def _readable(pipes: Collection[int]) -> list[int]:
    """Wait a moment for pipes that have data or are closed, and return those."""
    if sys.platform == "win32":  # It has no way to wait on anonymous pipes.
        import msvcrt

        import win32api
        import win32pipe

        def is_ready(pipe: int) -> bool:
            with suppress(win32api.error):
                return bool(win32pipe.PeekNamedPipe(msvcrt.get_osfhandle(pipe), 0)[1])
            return True

        ready = list(filter(is_ready, pipes))
        time.sleep(0 if ready else 0.001)
    else:
        ready = select.select(pipes, (), (), _TICK)[0]
    return ready
