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
from frontrace.running.cluster.checks import Needs, Reference
from frontrace.running.cluster.connection import Connection
from frontrace.running.cluster.roster import LOOK_SECONDS, Fits, Member, Roster, describe_failure
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Call
from frontrace.running.threaded_executor import ThreadedExecutor
from frontrace.runs import NO_POINTS, Outcome, Status
from frontrace.scenarios import Scenario

_GREETING = f"{Needs.__module__}:__name__"
_MOST_LOSSES = 6
# While no worker has had a success, a crash is believed once this many have had it.
_MOST_OPINIONS = 4
# The strikes at which a worker is dropped. A target may crash at random, so a proven one gets more.
_MOST_STRIKES = {False: 3, True: 10}
_MOST_CRASHES = 3  # In a row, before a proven worker is in doubt again.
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
        self._control: tuple[float, Call] | None = None  # The quickest success so far.
        self._roster = Roster(connection, workers)

    def trace_so_far(self, call: Call) -> Floats:
        return NO_POINTS

    def close(self) -> None:
        self.cancel_waiting()
        self._roster.close()
        self._threads.shutdown()
        self._packed = b""

    def _run(self, call: Call) -> Outcome:
        crashes: dict[Member, Outcome] = {}
        losses = 0
        while losses < _MOST_LOSSES:
            crashes = {m: crash for m, crash in crashes.items() if not (m.gone or m.dropped)}
            fits = self._second_opinion(crashes) if crashes else None
            if crashes and not fits:
                last, outcome = list(crashes.items())[-1]
                if self._is_sound(last):
                    return outcome
                continue
            member, made = self._attempt(call, fits)
            if made and _is_crash(made) and made.exit_status in _JOB_SIGNALS:
                time.sleep(_DYING_SECONDS)
                member, made = self._attempt(call, fits)
            if member and made and _is_crash(made):
                crashes[member] = made
            elif made:
                for suspect, crash in () if made.failed else crashes.items():
                    suspect.strikes += 1
                    if suspect.strikes >= _MOST_STRIKES[suspect.proven]:
                        self._drop(suspect, crash)
                return made
            else:
                losses += bool(member and member.gone)
        raise WorkError(
            f"One run was lost with its worker {losses} times. Give the cluster's workers more "
            "time or memory than a run needs, then resume."
        )

    def _second_opinion(self, crashes: dict[Member, Outcome]) -> Fits | None:
        """Return which workers could tell whether a crash is the fault of those that had it."""
        others = {member for member in self._roster.usable() if member not in crashes}
        trusted = {member for member in others if member.proven and not member.strikes}
        if len(crashes) >= (2 if any(m.proven for m in list(crashes)[1:]) else _MOST_OPINIONS):
            return None
        hosts, others = {member.host for member in crashes}, trusted or others
        others = {member for member in others if member.host not in hosts} or others
        return others.__contains__ if others else None

    def _is_sound(self, member: Member) -> bool:
        """Whether a crash counts. A worker in doubt must first repeat a known success."""
        if self._control and (not member.proven or member.crashes >= _MOST_CRASHES):
            for _ in range(_MOST_STRIKES[member.proven]):
                _, outcome = self._attempt(self._control[1], lambda each: each is member)
                if not outcome or not _is_crash(outcome):
                    break
            if outcome and _is_crash(outcome):
                self._drop(member, outcome)
        return not (member.gone or member.dropped)

    def _drop(self, member: Member, crash: Outcome) -> None:
        said = " ".join([crash.problem, *crash.log.splitlines()[-1:]])
        self._roster.drop(
            member, f"runs fail on it that have succeeded before or elsewhere. {said}"
        )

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
            if _is_crash(result):
                member.checked, member.crashes = set(), member.crashes + 1
            elif not result.failed:
                member.proven, member.strikes, member.crashes = True, 0, 0
                if not call.alive and (not self._control or result.seconds < self._control[0]):
                    self._control = result.seconds, call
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


def _is_crash(outcome: Outcome) -> bool:
    """Whether a run failed in a way that its worker may have caused, and that is cheap to check."""
    return outcome.failed and outcome.status is not Status.TIMEOUT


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
