"""Reaching a Dask cluster: one that is running, or one started through a batch system."""

import atexit
import logging
import threading
from typing import Any

from frontrace.errors import InputError
from frontrace.running.cluster.jobs import BATCH_SYSTEMS, BatchJobs

_CONNECT_SECONDS = 10
# Batch jobs are kept this long after use, so that tuning does not queue again after pre-flight.
_LINGER_SECONDS = 30

_connections: dict[str, "Connection"] = {}


class Connection:
    """A client, and the batch jobs behind it if Frontrace started them."""

    def __init__(self, scheduler: str) -> None:
        from distributed import Client

        self.jobs = BatchJobs(scheduler, self.warn) if scheduler in BATCH_SYSTEMS else None
        place = self.jobs.cluster if self.jobs else scheduler
        self.client = Client(place, timeout=_CONNECT_SECONDS, set_as_default=False)
        self._claims: list[int] = []
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        self._release = threading.Timer(0, self._cancel_jobs)

    def threads(self) -> int:
        """Return how many runs the connected workers can make at once."""
        return sum(self.client.nthreads().values())

    def look(self) -> dict[str, dict[str, Any]]:
        """Return Dask's description of each worker, by address."""
        found = self.client.sync(self.client.scheduler.identity, callback_timeout=120)
        return dict(found["workers"])

    def tend(self, present: list[str], dismissed: dict[str, str]) -> None:
        """Keep up the batch jobs, given the workers' names, and why some are of no use."""
        with self._lock:
            if self.jobs and self._claims:
                for worker, why in dismissed.items():
                    self.jobs.dismiss(worker, why)
                self.jobs.tend(max(self._claims), present)

    def warn(self, note: str) -> None:
        if note not in self._warned:
            self._warned.add(note)
            logging.getLogger("frontrace").warning(note)

    def claim(self, workers: int) -> None:
        self._release.cancel()
        with self._lock:
            self._claims.append(workers)

    def release(self, workers: int, *, linger: bool) -> None:
        with self._lock:
            if workers in self._claims:
                self._claims.remove(workers)
        self._release.cancel()
        if not linger:
            self._cancel_jobs()
        elif self.jobs:
            self._release = threading.Timer(_LINGER_SECONDS, self._cancel_jobs)
            self._release.daemon = True
            self._release.start()

    def close(self) -> None:
        with self._lock:
            self._claims.clear()
            if self.client.status == "connecting":  # It would log its cut attempt as a traceback.
                logging.getLogger("distributed.client").disabled = True
            self.client.close()
            if self.jobs:
                self.jobs.close()

    def _cancel_jobs(self) -> None:
        with self._lock:
            if self.jobs and not self._claims:
                self.jobs.cancel_all()


def connect(scheduler: str) -> Connection:
    """Return this process's connection to a scheduler's address, or to one of `BATCH_SYSTEMS`."""
    if scheduler not in _connections or _connections[scheduler].client.status != "running":
        try:
            _connections[scheduler] = Connection(scheduler)
        except ImportError as error:
            remedy = "In a checkout, install it with: pip install '.[cluster]'"
            raise InputError(f"A cluster needs the extra `cluster`. {remedy}") from error
        except (OSError, ValueError, RuntimeError) as error:
            remedy = (
                "Check the job's description in Dask's jobqueue.yaml."
                if scheduler in BATCH_SYSTEMS
                else f"Give an address like tcp://host:8786, or one of: {', '.join(BATCH_SYSTEMS)}."
            )
            cause = " ".join(str(error).split()).rstrip(".")
            raise InputError(
                f"Cannot use the scheduler {scheduler!r}: {cause}. {remedy}"
            ) from error
        atexit.register(_connections[scheduler].close)
    return _connections[scheduler]
