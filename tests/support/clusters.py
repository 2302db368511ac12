"""A real Dask cluster on the loopback interface."""

from contextlib import contextmanager


@contextmanager
def loopback_cluster(processes, threads=1):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with LocalCluster(n_workers=processes, threads_per_worker=threads, **options) as cluster:
        yield cluster
