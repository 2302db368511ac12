"""The workers of a cluster: which are there, which are trusted, and which have a free thread."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field

from frontrace.errors import WorkError
from frontrace.running.cluster.connection import Connection

LOOK_SECONDS = 0.5
# Without a usable worker for this long, say so; and stop, if some have been dropped.
_ALONE_SECONDS = 20


@dataclass(eq=False, slots=True)
class Member:
    """One Dask worker.

    Attributes
    ----------
    greeted
        Whether it is known to have Frontrace.
    checked
        The owners, target or instances, whose files it is known to have.
    proven
        Whether a run has succeeded on it.
    crashes
        Those since its last success.
    runs, strikes
        The calls that it was the first to be given, and those that crashed but succeeded elsewhere.
    """

    address: str
    name: str
    host: str
    threads: int
    busy: int = 0
    checked: set[str] = field(default_factory=set)
    greeted: bool = False
    proven: bool = False
    crashes: int = 0
    runs: int = 0
    strikes: int = 0
    gone: bool = False
    dropped: str = ""


Fits = Callable[[Member], bool]


class Roster:
    """Watches a cluster from a thread of its own, and lends out its workers' threads."""

    def __init__(self, connection: Connection, cores: int) -> None:
        self._connection, self._cores = connection, cores
        self._members: dict[str, Member] = {}
        self._queue: list[_Turn] = []
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._problem, self._last_dropped = "", ""
        connection.claim(cores)
        self._watcher = threading.Thread(target=self._watch, name="frontrace-roster", daemon=True)
        self._watcher.start()

    def usable(self) -> list[Member]:
        return [member for member in self._members.copy().values() if not member.dropped]

    @contextmanager
    def lend(self, fits: Fits | None = None) -> Iterator[Member | None]:
        """Wait, in turn, for a free thread. With `fits`, yield None if no such worker is left."""
        turn = _Turn(fits)
        with self._lock:
            self._queue.insert(0 if fits else len(self._queue), turn)
            self._serve()
        turn.come.wait()
        try:
            self.check()
            yield turn.member
        finally:
            with self._lock:
                if turn.member:
                    turn.member.busy -= 1
                self._serve()

    def check(self) -> None:
        """Raise if no run can be made any more."""
        if self._closed.is_set():
            raise CancelledError
        if self._problem:
            raise WorkError(self._problem)

    def drop(self, member: Member, why: str) -> None:
        name = "" if member.name == member.address else f" ({member.name})"
        if not member.dropped:
            member.dropped = f"The worker {member.address}{name} is not used: {why}"
            self._last_dropped = member.dropped
            self._connection.warn(member.dropped)

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            with self._lock:
                self._serve()
            self._connection.release(self._cores, linger=not self._problem)

    def _serve(self) -> None:
        """Give free threads to those who wait. The newest worker's job has the most time left."""
        over, members = self._closed.is_set() or self._problem, self.usable()[::-1]
        free = [member for member in members if member.busy < member.threads]
        for turn in list(self._queue):
            if not (over or free or turn.fits):
                break  # The choosy are at the front.
            turn.member = min(filter(turn.fits, free), key=lambda each: each.busy, default=None)
            if turn.member:
                turn.member.busy += 1
                free = [member for member in free if member.busy < member.threads]
            if turn.member or over or (turn.fits and not any(map(turn.fits, members))):
                self._queue.remove(turn)
                turn.come.set()

    def _watch(self) -> None:
        staffed = time.monotonic()
        while not self._problem and not self._closed.is_set():
            try:
                self._look()
                if self.usable() or not self._queue:
                    staffed = time.monotonic()
                elif time.monotonic() > staffed + _ALONE_SECONDS:
                    if self._last_dropped and not self._connection.jobs:
                        raise WorkError(f"No worker can run the target. {self._last_dropped}")
                    self._connection.warn("Waiting for the cluster's workers to start.")
            except WorkError as error:
                self._problem = str(error)
            except Exception as error:  # Whatever Dask reports, the runs must not wait for ever.
                self._problem = describe_failure(error)
            with self._lock:
                self._serve()
            self._closed.wait(LOOK_SECONDS)

    def _look(self) -> None:
        found = self._connection.look()
        with self._lock:
            for address in self._members.keys() - found.keys():
                self._members.pop(address).gone = True
            for address, each in found.items():
                new = Member(address, str(each["name"]), each["host"], each["nthreads"])
                self._members.setdefault(address, new)
            self._serve()
        members = self._members.values()
        dismissed = {member.name: member.dropped for member in members if member.dropped}
        self._connection.tend([member.name for member in members], dismissed)


@dataclass(eq=False, slots=True)
class _Turn:
    fits: Fits | None
    member: Member | None = None
    come: threading.Event = field(default_factory=threading.Event)


def describe_failure(error: Exception) -> str:
    return f"The cluster failed ({error!r:.200}). Check that it is up, then resume."
