"""Keeping enough batch jobs in the queue, each of which runs Dask workers.

dask-jobqueue writes the job scripts. They are submitted here, because it neither replaces a job
that has ended nor tells of one that was refused or has died.
"""

import itertools
import re
import secrets
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, inf
from os.path import expandvars
from pathlib import Path
from typing import Any, NamedTuple

from frontrace.errors import WorkError
from frontrace.running.target import LOG_BYTES, log_tail


class BatchSystem(NamedTuple):
    """A class of dask-jobqueue, a command that lists a job, and patterns for what that says."""

    cluster: str
    query: str
    ended: str
    stuck: str


BATCH_SYSTEMS = {
    "slurm": BatchSystem(
        "SLURMCluster",
        "squeue -h -j",
        r"\A\Z|Invalid job id",
        r"Partition(Time|Node)Limit|Max\w*PerJob|BadConstraints|launch failed",
    ),
    "pbs": BatchSystem(
        "PBSCluster", "qstat -f", r"Unknown Job|has finished|job_state = [CF]", r"Can Never Run.*"
    ),
    "sge": BatchSystem("SGECluster", "qstat -j", r"do not exist", r"error reason.*"),
}
_REMEDY = "Check the job's description in Dask's jobqueue.yaml."
# After this many failed jobs in a row, one more is tried now and then, as long as others live.
_MOST_FAILURES, _RETRY_SECONDS = 3, 60
# How long a job may be without workers: when it has begun to run, and once it has had some.
_START_SECONDS, _RESTART_SECONDS = 600, 10
# The queue is asked about one job at a time, ever more seldom.
_QUERY_SECONDS = 3, 60
_COMMAND_SECONDS = 120
_QUOTED_LINES = 12


@dataclass(slots=True)
class _Job:
    name: str
    number: str
    log: Path
    asked: float
    began: float = inf
    seen: float = inf
    useful: bool = False
    stuck: str = ""


class BatchJobs:
    """A scheduler in this process, and the jobs that serve it. One thread uses it at a time."""

    def __init__(self, system: str, warn: Callable[[str], None]) -> None:
        from unittest.mock import patch

        import dask

        # Importing it would take over Ctrl+C, and fail outside the main thread, as in the window.
        with patch("signal.signal"):
            import dask_jobqueue

        self._system, self._warn = BATCH_SYSTEMS[system], warn
        self._settings = settings = dask.config.get(f"jobqueue.{system}")
        options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        self.cluster = getattr(dask_jobqueue, self._system.cluster)(
            security=True,  # Without TLS, anyone on the network could run code as this user.
            scheduler_options=options | (settings.get("scheduler-options") or {}),
        )
        self._keeps_logs = bool(logs := settings.get("log-directory"))
        if not logs:
            shared = Path(expandvars(settings.get("shared-temp-directory") or ".")).expanduser()
            logs = tempfile.mkdtemp(prefix=".frontrace-jobs-", dir=shared)
        self._logs = Path(logs).absolute()
        self._names = map(f"frontrace-{secrets.token_hex(3)}-{{}}".format, itertools.count(1))
        self._jobs: list[_Job] = []
        self._failures, self._failed_at, self._failure = 0, -inf, ""
        self._asked, self._patience = -inf, float(_QUERY_SECONDS[0])

    def tend(self, cores: int, present: Collection[str]) -> None:
        """Replace ended jobs, given the names of the workers. Raise if no more can be had."""
        now = time.monotonic()
        for job in list(self._jobs):
            if any(_belongs(worker, job) for worker in present):
                job.began, job.seen = min(job.began, now), now
            elif self._has_ended(job, now):
                served = job.useful or job.began + _RETRY_SECONDS < job.seen < inf
                self._end(job, "" if served else self._last_words(job))
        while len(self._jobs) < ceil(cores / self._settings["cores"]):
            if self._failures >= _MOST_FAILURES:
                if not self._jobs:
                    raise WorkError(self._failure)
                if now < self._failed_at + _RETRY_SECONDS:
                    return
                self._failed_at = now
                self._submit()
                return
            if not self._submit():
                return

    def credit(self, worker: str) -> None:
        """Note that a worker has made a run, so that the end of its job is no failure."""
        for job in self._jobs.copy():
            job.useful |= _belongs(worker, job)

    def dismiss(self, worker: str, why: str) -> None:
        for job in [job for job in self._jobs if _belongs(worker, job)]:
            self._end(job, why)

    def cancel_all(self) -> None:
        jobs, self._jobs, self._failures = self._jobs, [], 0
        if jobs:
            _run(self.cluster.job_cls.cancel_command, *(job.number for job in jobs))

    def close(self) -> None:
        self.cancel_all()
        self.cluster.close()
        for part in ("ca_file", "cert", "key"):  # It leaves the workers' certificates to chance.
            if file := getattr(self.cluster, f"_job_{part}", None):
                file.close()
        if not self._keeps_logs:
            shutil.rmtree(self._logs, ignore_errors=True)

    def _submit(self) -> bool:
        name = next(self._names)
        log, file = self._logs / f"{name}.log", self._logs / f"{name}.sh"
        job = self._describe(name, log)
        file.write_text(job.job_script(), encoding="utf-8")
        status, output, errors = _run(job.submit_command, str(file))
        file.unlink()
        if status or not (found := re.search(job.job_id_regexp, output)):
            said = _quoted(f"{output}\n{errors}") or f" It exited with status {status}."
            self._fail(f"{job.submit_command} did not accept a job. {_REMEDY}{said}")
            return False
        self._jobs.append(_Job(name, found["job_id"], log, time.monotonic()))
        self._asked, self._patience = time.monotonic(), _QUERY_SECONDS[0]
        return True

    def _describe(self, name: str, log: Path) -> Any:
        own = self._settings.get("job-script-prologue") or self._settings.get("env-extra") or []
        mark_end = f": >{shlex.quote(str(log.with_suffix('.ended')))}"
        traps = [f"trap {shlex.quote(mark_end)} EXIT", "trap exit TERM"]
        prologue = [f"exec >>{shlex.quote(str(log))} 2>&1", *traps, *own]
        scheduler = self.cluster.scheduler
        return self.cluster.job_cls(
            getattr(scheduler, "contact_address", None) or scheduler.address,
            name=name,
            log_directory=str(self._logs),
            job_script_prologue=prologue,
            **self.cluster.new_spec["options"],
        )

    def _has_ended(self, job: _Job, now: float) -> bool:
        if job.log.exists():
            job.began = min(job.began, now)
        if job.log.with_suffix(".ended").exists():
            return True
        if job.seen < inf:
            return now > job.seen + _RESTART_SECONDS
        waiting = (each.asked for each in self._jobs if each.seen == inf)
        if now > self._asked + self._patience and job.asked == min(waiting):
            self._asked = job.asked = now
            status, output, errors = _run(self._system.query, job.number)
            # Of several queues, the reason may concern only one.
            stuck = "," not in str(self._settings.get("queue")) and self._system.stuck
            if stuck and (found := re.search(stuck, output)):
                job.stuck = found[0]
            if job.stuck or re.search(self._system.ended, output + errors or "?" * bool(status)):
                return True
            self._patience = min(1.5 * self._patience, _QUERY_SECONDS[1])
        return now > job.began + _START_SECONDS

    def _end(self, job: _Job, failure: str) -> None:
        self._jobs.remove(job)
        _run(self.cluster.job_cls.cancel_command, job.number)
        if failure:
            self._fail(failure)
        else:
            self._failures = 0

    def _fail(self, failure: str) -> None:
        self._failures += 1
        self._failed_at, self._failure = time.monotonic(), failure
        if self._failures == _MOST_FAILURES and any(job.seen < inf for job in self._jobs):
            self._warn(f"Going on with fewer jobs. {failure}")

    def _last_words(self, job: _Job) -> str:
        if job.stuck:
            return f"Batch job {job.number} can never start ({job.stuck}). {_REMEDY}"
        patterns = (f"*-{job.number}.err", f"{job.number}.*", f"*.o{job.number}")
        files = [job.log, *(file for pattern in patterns for file in self._logs.glob(pattern))]
        said = _quoted("\n".join(map(_tail, files)))
        remedy = (
            f"{_REMEDY} Its log ends:{said}"
            if said
            else f"It left no log. Check that the nodes can write to {self._logs.parent}."
        )
        return f"Batch job {job.number} ended before it made a run. {remedy}"


def _belongs(worker: str, job: _Job) -> bool:
    return f"{worker}-".startswith(f"{job.name}-")


def _run(command: str, *words: str) -> tuple[int, str, str]:
    """Return the exit status, output and errors of one of the batch system's commands."""
    try:
        done = subprocess.run(
            [*shlex.split(command), *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
            start_new_session=True,  # Ctrl+C must not lose the number of a submitted job.
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return 1, "", str(error)
    return done.returncode, log_tail(done.stdout), log_tail(done.stderr)


def _tail(file: Path) -> str:
    with suppress(OSError), file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - LOG_BYTES))
        return log_tail(stream.read())
    return ""


def _quoted(text: str) -> str:
    lines = [line for line in text.splitlines() if line.strip()]
    return "".join(f"\n    {line}" for line in lines[-_QUOTED_LINES:])
