"""Running calls on a Dask cluster whose workers have Frontrace and see the scenario's folder.

Each thread of a Dask worker drives a `LocalExecutor` of its own, so time-outs, limits and clean-up
are the same as on this machine. A fault of a worker is never an outcome: the run is made again.
"""

import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from distributed import get_worker
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import WorkError
from frontrace.running.cluster.blame import Blame, is_crash
from frontrace.running.cluster.checks import Needs, Reference
from frontrace.running.cluster.connection import Connection
from frontrace.running.cluster.roster import LOOK_SECONDS, Fits, Member, Roster, describe_failure
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Call
from frontrace.running.threaded_executor import ThreadedExecutor
from frontrace.runs import NO_POINTS, Outcome
from frontrace.scenarios import Scenario

_GREETING = f"{Needs.__module__}:__name__"
_MOST_LOSSES = 6
# A batch system ends a job by signalling every process in it, the target perhaps first.
_JOB_SIGNALS = {status for n in (signal.SIGTERM, 9) for status in (-n, 128 + n)}
_DYING_SECONDS = 1
_FETCH_SECONDS = 60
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
        self._reference, self._connection = Reference(scenario), connection
        # As a task's result, a callable reaches each worker once, and outlives any of them.
        self._packed = packed and connection.client.submit(bytes, packed, pure=False)
        self._roster = Roster(connection, workers)
        self._blame = Blame(self._attempt, self._roster.usable)

    def trace_so_far(self, call: Call) -> Floats:
        return NO_POINTS

    def close(self) -> None:
        self.cancel_waiting()
        self._roster.close()
        self._threads.shutdown()
        self._packed = b""

    def _run(self, call: Call) -> Outcome:
        losses = 0
        while losses < _MOST_LOSSES:
            member, made = self._attempt(call, None)
            if member and made:
                member.runs += 1
                if not made.failed or self._counts(member, call, made):
                    return made
            losses += bool(member and member.gone)
        raise WorkError(
            f"One run was lost with its worker {losses} times. Give the cluster's workers more "
            "time or memory than a run needs, then resume."
        )

    def _counts(self, member: Member, call: Call, failure: Outcome) -> bool:
        """Whether a failure stands. It does not if its worker is ending, or is shown faulty."""
        if not is_crash(failure):
            at_fault = self._blame.is_too_slow(member, failure.seconds)
        else:
            if failure.exit_status in _JOB_SIGNALS:
                time.sleep(_DYING_SECONDS)
                self._send(member, resolve_name, _GREETING)
            at_fault = not (member.gone or member.dropped) and self._blame.is_at_fault(member, call)
        if at_fault:
            said = " ".join([failure.problem, *failure.log.splitlines()[-1:]])
            why = f"runs fail on it that have succeeded before or elsewhere. {said}"
            self._roster.drop(member, why)
        return not (member.gone or member.dropped)

    def _attempt(self, call: Call, fits: Fits | None) -> tuple[Member | None, Outcome | None]:
        """Make a run on one worker. There is no outcome if that was lost, or proved unfit."""
        with self._roster.lend(fits) as member:
            if member is None:
                return None, None
            # A task that a worker cannot unpickle ends it without a word, so ask in plain Python.
            if not member.greeted and not self._send(member, resolve_name, _GREETING):
                return member, None
            member.greeted = True
            owners = self._reference.owners(call.instance) - member.checked
            needs, packed = self._reference.needs(owners), self._packed
            result = self._send(member, run_remotely, _Job(self._scenario, call, needs), packed)
            if isinstance(result, dict):
                if objection := self._reference.objection(needs, result):
                    self._roster.drop(member, f"{objection}.")
                    return member, None
                result = self._send(
                    member, run_remotely, _Job(self._scenario, call, Needs()), packed
                )
            if not isinstance(result, Outcome):
                return member, None
            member.checked |= owners
            if self._connection.jobs:
                self._connection.jobs.credit(member.name)
            if is_crash(result):
                member.checked = set()
            self._blame.note(member, call, result)
            return member, result

    def _send(self, member: Member, function: Callable[..., object], *given: object) -> object:
        """Return what a function gives on a worker, or None if that leaves or fails."""
        client = self._connection.client
        try:
            task = client.submit(function, *given, pure=False, workers=[member.address])
        except Exception as error:  # Whatever Dask reports, the target is not at fault.
            raise WorkError(describe_failure(error)) from error
        try:
            while not member.gone:
                self._roster.check()
                with suppress(TimeoutError):
                    return self._fetch(member, task)
            return None
        finally:
            if client.status == "running" and not task.done():
                with suppress(OSError):
                    client.cancel([task])

    def _fetch(self, member: Member, task: Any) -> object:
        try:
            task.exception(timeout=_POLL_SECONDS)  # This waits without starting a transfer.
            return task.result(timeout=_FETCH_SECONDS)
        except TimeoutError:
            raise
        except Exception as error:  # The roster knows, in a moment, whether the worker has left.
            time.sleep(_DYING_SECONDS + LOOK_SECONDS)
            self._roster.check()
            if self._connection.client.status != "running":
                raise WorkError(describe_failure(error)) from error
            if not member.gone:
                self._roster.drop(member, f"Frontrace does not run on it ({error!r:.200}).")
        return None


class _Job:
    """A task's argument, which Dask passes on without looking inside."""

    def __init__(self, scenario: Scenario, call: Call, needs: Needs) -> None:
        self.scenario, self.call, self.needs = scenario, call, needs


_warm = threading.local()


def run_remotely(job: _Job, packed: bytes) -> Outcome | dict[str, str] | None:
    """Make one run on a Dask worker, and end it as soon as nobody wants its result.

    If the worker does not meet the run's needs, return those instead.
    """
    if unmet := job.needs.unmet():
        return unmet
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
