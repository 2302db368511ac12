"""Running calls on a Dask cluster whose workers have Frontrace and see the scenario's folder.

Each thread of a Dask worker drives a `LocalExecutor` of its own, so time-outs, limits and clean-up
are the same as on this machine.
"""

import signal
import threading
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from typing import Any

from distributed import KilledWorker, get_worker
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import WorkError
from frontrace.running.cluster_connection import Connection
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Call
from frontrace.running.threaded_executor import ThreadedExecutor
from frontrace.runs import NO_POINTS, Outcome
from frontrace.scenarios.scenario import Scenario

_SUBMISSIONS = 3
_POLL_SECONDS = 0.25
_IDLE_SECONDS = 20


class ClusterExecutor(ThreadedExecutor):
    """An `Executor` that keeps `workers` calls on a cluster. It shows no traces before they end."""

    def __init__(
        self, scenario: Scenario, workers: int, connection: Connection, packed: bytes = b""
    ) -> None:
        super().__init__(workers)
        self._scenario = structs.replace(
            scenario, parameters="", instances=(), test_instances=(), instance_literals={}
        )
        self._connection = connection
        self._tasks: set[Any] = set()
        self._lock = threading.Lock()
        self._closed = False
        connection.claim(workers)
        # As a task's result, a callable reaches each worker once, and outlives any of them.
        self._packed = packed and connection.client.submit(bytes, packed, pure=False)

    def trace_so_far(self, call: Call) -> Floats:
        return NO_POINTS

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.cancel_waiting()
        if self._connection.client.status == "running":
            self._connection.client.cancel(list(self._tasks.copy()))
        self._threads.shutdown()
        self._packed = b""
        self._connection.release()

    def _run(self, call: Call) -> Outcome:
        """Repeat a run that was lost with its worker. Dask does so itself, but only a few times."""
        for _ in range(_SUBMISSIONS):
            with suppress(KilledWorker):
                outcome = self._attempt(call)
                # A batch system ends a job by signalling every process in it, the target included.
                return self._attempt(call) if outcome.exit_status == -signal.SIGTERM else outcome
        raise WorkError("The cluster's workers keep dying. Check their memory limit, then resume.")

    def _attempt(self, call: Call) -> Outcome:
        try:
            with self._lock:
                if self._closed:
                    raise CancelledError
                task = self._connection.client.submit(
                    run_remotely, _Job(self._scenario, call), self._packed, pure=False
                )
                self._tasks.add(task)
            try:
                outcome: Outcome = task.result()
            finally:
                self._tasks.discard(task)
        except KilledWorker:
            raise
        except Exception as error:  # Whatever Dask reports, the target is not at fault.
            remedy = "Check that it is up and that its workers have this Frontrace, then resume."
            raise WorkError(f"The cluster failed ({error!r:.200}). {remedy}") from error
        return outcome


class _Job:
    """A task's argument, which Dask passes on without looking inside."""

    def __init__(self, scenario: Scenario, call: Call) -> None:
        self.scenario, self.call = scenario, call


_warm = threading.local()


def run_remotely(job: _Job, packed: bytes) -> Outcome | None:
    """Make one run on a Dask worker, and end it as soon as nobody wants its result."""
    target, executor, closer = getattr(_warm, "state", (None, None, None))
    if closer:
        closer.cancel()
        closer.join()
    if executor is None or executor.closed or target != (job.scenario, packed):
        if executor:
            executor.close()
        executor = LocalExecutor(job.scenario, 1, packed)
    worker, future = get_worker(), executor.submit(job.call)
    key = worker.get_current_task()
    while not wait([future], _POLL_SECONDS).done:
        if getattr(worker.state.tasks.get(key), "state", "cancelled") == "cancelled":
            executor.close()
    closer = threading.Timer(_IDLE_SECONDS, executor.close)
    closer.daemon = True
    _warm.state = (job.scenario, packed), executor, closer
    outcome: Outcome | None = None if executor.closed else future.result()
    closer.start()
    return outcome
