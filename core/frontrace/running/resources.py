"""Where runs execute."""

import os
from dataclasses import dataclass, field
from threading import Event

from frontrace.errors import InputError
from frontrace.running.cluster_connection import BATCH_SYSTEMS, connect
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Executor
from frontrace.scenarios.scenario import Scenario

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
    scheduler
        The address of a Dask scheduler, or one of `BATCH_SYSTEMS`.
    pause
        Set it from any thread to let the current runs finish and then raise `Paused`.
    """

    workers: int | None = None
    scheduler: str | None = None
    pause: Event = field(default_factory=Event)

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MOST_WORKERS:
            raise InputError(f"Cannot use {self.workers} workers. Give 1 to {MOST_WORKERS}.")

    def worker_count(self, scenario: Scenario) -> int:
        if scenario.target.concurrent is False:
            return 1
        if self.scheduler in BATCH_SYSTEMS:
            return self.workers or scenario.tuning.workers or _LEAST_ON_A_CLUSTER
        if self.scheduler and not self.workers:
            return min(MOST_WORKERS, max(_LEAST_ON_A_CLUSTER, connect(self.scheduler).threads()))
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or scenario.tuning.workers or cores or 1

    def executor(self, scenario: Scenario) -> Executor:
        if not self.scheduler:
            return LocalExecutor(scenario, self.worker_count(scenario))
        connection = connect(self.scheduler)
        from frontrace.running.cluster_executor import ClusterExecutor  # Needs the extra.

        return ClusterExecutor(scenario, self.worker_count(scenario), connection)
