"""The bridge between the core's work and the GUI thread. Only immutable values cross it."""

import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from frontrace import FrontraceError, Progress
from frontrace.progress import Work, finish

T = TypeVar("T")

# Milliseconds in which the window can paint before a worker competes with it for the interpreter.
_HEAD_START = 15


class _Cancelled(Exception):
    pass


class Job(QThread):
    """Calls a function on its own thread. If that returns `Work`, the job carries it out.

    Read `result`, `error` and `cancelled` once it has finished.
    """

    progressed = Signal(object)

    def __init__(self, function: Callable[[], Any], parent: QObject) -> None:
        super().__init__(parent)
        self._function = function
        self.result: Any = None
        self.error: Exception | None = None
        self.cancelled = False

    def run(self) -> None:
        try:
            result = self._function()
            self.result = finish(result, self.report) if isinstance(result, Generator) else result
        except _Cancelled:
            pass
        except Exception as error:  # Thread boundary: the window reports it.
            self.error = error

    def report(self, progress: Progress) -> None:
        if self.cancelled:
            raise _Cancelled
        self.progressed.emit(progress)

    def cancel(self) -> None:
        """Stop at the next report of progress, ending any running targets."""
        self.cancelled = True


def counter(activity: str, unit: str = "") -> Callable[[int, int], None]:
    """Return a (done, total) callback that reports to the current job, and lets it be cancelled."""
    job = QThread.currentThread()
    assert isinstance(job, Job)
    return lambda done, total: job.report(Progress(activity, done, total, unit))


def end_jobs(owner: QObject) -> None:
    """Cancel every job below an object and wait for them. Call it before the object goes."""
    for latest in owner.findChildren(Latest):
        latest.cancel()
    jobs = owner.findChildren(Job)
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait()


class Latest(QObject):
    """Computes in the background, one thing at a time, and drops what has been superseded.

    A failure goes to `failed` if the request gave one. Otherwise an expected error is signalled,
    and a bug is raised on the GUI thread.
    """

    progressed = Signal(object)
    """A `Progress`, or None when nothing is being computed any more."""
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: Job | None = None
        self._next: tuple[Any, ...] | None = None
        self._handlers: tuple[Any, ...] = ()
        self._began = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._start)

    @property
    def idle(self) -> bool:
        return self._job is None and self._next is None

    def request(
        self,
        function: Callable[[], Work[T]] | Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Cancel whatever is being computed, and compute this."""
        self.cancel()
        self._next = (function, done, failed)
        if not 0 <= self._rest.remainingTime() <= _HEAD_START:
            self._rest.start(_HEAD_START)

    def refresh(self, function: Callable[[], T], done: Callable[[T], object]) -> None:
        """Compute this after the current one. A stream of these uses a fifth of a core at most."""
        self._next = (function, done, None)
        if not self._rest.isActive():
            self._start()

    def cancel(self) -> None:
        self._next = None
        if self._job:
            self._job.cancel()

    def _start(self) -> None:
        if self._job is None and self._next is not None:
            (function, *handlers), self._next = self._next, None
            self._job, self._handlers = Job(function, self), tuple(handlers)
            self._job.progressed.connect(self.progressed)
            self._job.finished.connect(self._deliver)
            self._began = time.monotonic()
            self._job.start()

    def _deliver(self) -> None:
        job, (done, failed), self._job = self._job, self._handlers, None
        assert job is not None
        job.wait()
        job.deleteLater()
        self.progressed.emit(None)
        if job.cancelled:
            self._start()
            return
        self._rest.start(round(min(10_000, max(200, 4000 * (time.monotonic() - self._began)))))
        if job.error is None:
            done(job.result)
        elif failed:
            failed(job.error)
        elif isinstance(job.error, FrontraceError):
            self.refused.emit(job.error)
        else:
            raise job.error
