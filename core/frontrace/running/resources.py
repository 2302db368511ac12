"""Where runs execute."""

import os
from dataclasses import dataclass, field
from numbers import Integral
from threading import Event
from typing import Literal

from frontrace.errors import InputError
from frontrace.running.binding import Binding
from frontrace.running.cluster.connection import connect
from frontrace.running.cluster.jobs import BATCH_SYSTEMS
from frontrace.running.in_process import InProcessExecutor
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Executor
from frontrace.scenarios import Scenario

MOST_WORKERS = 1024
# Runs kept waiting on a cluster, at least, since its workers may not all have joined yet.
_LEAST_ON_A_CLUSTER = 8


@dataclass(frozen=True, slots=True)
class Resources:
    """Workers, here or on a cluster. None of this can change a result.

    Attributes
    ----------
    workers
        None takes the cluster's threads, or else the scenario's number, or else the cores.
        A target whose runs cannot overlap gets one, whatever is asked for.
        "here" calls a Python target in this process, and raises what it raises. With None, so is a
        callable called that has no time-out, but an exception is a failed run.
    scheduler
        The address of a Dask scheduler, or one of `BATCH_SYSTEMS`.
    pause
        Set it from any thread to let the current runs finish and then raise `Paused`.
    binding
        The objects behind a scenario that was made in Python.
    """

    workers: int | Literal["here"] | None = None
    scheduler: str | None = None
    pause: Event = field(default_factory=Event)
    binding: Binding | None = None

    def __post_init__(self) -> None:
        workers = self.workers
        is_count = isinstance(workers, Integral) and not isinstance(workers, bool)
        if workers not in (None, "here") and not (is_count and 1 <= int(workers) <= MOST_WORKERS):
            raise InputError(f"Cannot use {workers!r} workers. Give 1 to {MOST_WORKERS}.")
        if not isinstance(self.scheduler, str | None):
            remedy = "Give its address, such as client.scheduler.address."
            raise InputError(f"The scheduler cannot be {self.scheduler!r:.80}. {remedy}")

    def is_in_process(self, scenario: Scenario) -> bool:
        target, asked = scenario.target, self.workers or scenario.tuning.workers
        by_default = bool(target.callable) and not asked and not target.timeout
        return not self.scheduler and (asked == "here" or by_default)

    def worker_count(self, scenario: Scenario) -> int:
        if scenario.target.concurrent is False or self.is_in_process(scenario):
            return 1
        workers = 0 if self.workers == "here" else int(self.workers or 0)
        if self.scheduler in BATCH_SYSTEMS:
            return workers or scenario.tuning.workers or _LEAST_ON_A_CLUSTER
        if self.scheduler and not workers:
            return min(MOST_WORKERS, max(_LEAST_ON_A_CLUSTER, connect(self.scheduler).threads()))
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return workers or scenario.tuning.workers or cores or 1

    def binding_for(self, scenario: Scenario) -> Binding | None:
        """Return the binding if the scenario needs one, and refuse one that lacks anything."""
        if not scenario.target.callable:
            return None
        if self.binding is None or self.binding.run is None:
            raise InputError(
                f"The target is the Python function {scenario.target.callable!r}, which an archive "
                "does not store. Give it again, in Python: Archive(path).resume(run)."
            )
        self.binding.require_objects(scenario)
        return self.binding

    def executor(self, scenario: Scenario) -> Executor:
        binding = self.binding_for(scenario)
        if self.is_in_process(scenario):
            return InProcessExecutor(scenario, binding, guarded=self.workers != "here")
        packed = binding.pack() if binding else b""
        if not self.scheduler:
            return LocalExecutor(scenario, self.worker_count(scenario), packed)
        connection = connect(self.scheduler)
        from frontrace.running.cluster.executor import ClusterExecutor  # Needs the extra.

        return ClusterExecutor(scenario, self.worker_count(scenario), connection, packed)
