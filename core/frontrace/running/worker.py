"""The worker process: it receives a target, then answers calls until its input closes.

On POSIX it first splits in two. The parent stays behind as a supervisor that runs no user code. It
waits for the application's end of the *lifeline* pipe to close, which even `kill -9` causes, and
then ends everything below it.
"""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time

from frontrace.running.process_tree import adopt_orphans, end_descendants, kill_descendants


def main() -> None:
    if sys.platform != "win32":
        lifeline = int(sys.argv[1])
        adopt_orphans()
        if worker := os.fork():
            _supervise(worker, lifeline)
        os.close(lifeline)
        adopt_orphans()
    _serve()


def _supervise(worker: int, lifeline: int) -> None:
    def watch() -> None:
        os.read(lifeline, 1)
        kill_descendants()

    os.close(0)
    os.close(1)
    for name in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(name, lambda *_: kill_descendants())
    threading.Thread(target=watch, daemon=True).start()
    while (ended := os.wait())[0] != worker:
        pass
    end_descendants()
    status = os.waitstatus_to_exitcode(ended[1])
    os._exit(status if status >= 0 else 128 - status)


def _serve() -> None:
    from msgspec import structs

    calls, outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # What a Python target prints belongs in its log.
    faulthandler.enable()
    target = pickle.load(calls)
    while calls.peek(1):
        call = pickle.load(calls)
        start = time.perf_counter()
        outcome = target(call)
        pickle.dump(structs.replace(outcome, seconds=time.perf_counter() - start), outcomes)
        outcomes.flush()


if __name__ == "__main__":
    main()
