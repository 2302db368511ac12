"""The worker process: it receives a target, then answers calls until its input closes.

On POSIX it first splits in two. The parent stays behind as a supervisor that runs no user code. It
waits for the application's end of the *lifeline* pipe to close, which even `kill -9` causes, and
then ends everything below it. It does the same if the worker's log grows past its limit.
"""

import faulthandler
import os
import pickle
import select
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

from frontrace.running.process_tree import (
    adopt_orphans,
    become_worker,
    end_descendants,
    kill_descendants,
)

_WATCH_INTERVAL = 500  # Milliseconds.


def main() -> None:
    if sys.platform != "win32":
        lifeline, log_limit = map(int, sys.argv[1:])
        become_worker()
        adopt_orphans()
        if worker := os.fork():
            _supervise(worker, lifeline, log_limit)
        os.close(lifeline)
        adopt_orphans()
    _serve()


if sys.platform != "win32":

    def _supervise(worker: int, lifeline: int, log_limit: int) -> None:
        def watch() -> None:
            closed = select.poll()
            closed.register(lifeline)
            while not closed.poll(_WATCH_INTERVAL) and os.fstat(2).st_size <= log_limit:
                pass
            with killing:
                kill_descendants()

        killing = threading.Lock()
        os.close(0)
        os.close(1)
        for name in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(name, lambda *_: kill_descendants())
        threading.Thread(target=watch, daemon=True).start()
        while (ended := os.wait())[0] != worker:
            pass
        killing.acquire()  # The worker may be only the first of those that are being killed.
        end_descendants()
        for scratch in Path(tempfile.gettempdir()).glob(f"frontrace-{worker}-*"):
            shutil.rmtree(scratch, ignore_errors=True)
        status = os.waitstatus_to_exitcode(ended[1])
        os._exit(status if status >= 0 else 128 - status)


def _serve() -> None:
    from msgspec import structs

    calls, outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What a Python target prints belongs in its log.
    sys.stdout = sys.stderr  # Written line by line, so a crash loses nothing.
    faulthandler.enable()

    def send(message: object) -> None:
        pickle.dump(message, outcomes)
        outcomes.flush()

    target = pickle.load(calls)
    while calls.peek(1):
        call = pickle.load(calls)
        start = time.perf_counter()
        outcome = target(call, send)
        send(structs.replace(outcome, seconds=time.perf_counter() - start))


if __name__ == "__main__":
    main()
