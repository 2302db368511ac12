"""Ending a process together with everything that it started.

On Linux the caller becomes a subreaper, so even a descendant that detaches itself stays its own.
Elsewhere orphans leave the tree, and are found by their session or by a mark in their environment.
On Windows a Job Object holds the tree, and ends it when the owner's handle closes.
"""

import ctypes
import os
import secrets
import signal
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from subprocess import Popen

import psutil

_PR_SET_CHILD_SUBREAPER, _PR_GET_CHILD_SUBREAPER = 36, 37
_MARK = "FRONTRACE_WORKER"
# Set only in a worker and its supervisor, whose session is theirs alone to end.
_own_mark = ""
# Windows' CREATE_SUSPENDED, so that a process can start nothing before it is in its job.
SUSPENDED = 0x4 if sys.platform == "win32" else 0


def marked_environment() -> dict[str, str]:
    """Return the environment for a worker. It keeps the marks of any workers above this one."""
    return os.environ | {_MARK: f"{os.environ.get(_MARK, '')}:{secrets.token_hex(8)}"}


def become_worker() -> None:
    """Answer for all that has this process's session or its `marked_environment`."""
    global _own_mark
    _own_mark = os.environ[_MARK]


def adopt_orphans() -> None:
    """Have orphaned descendants become children of this process, where the system can."""
    if sys.platform == "linux":
        _library().prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill_descendants() -> None:
    """Kill all that is below a worker or its supervisor."""
    descendants = psutil.Process().children(recursive=True)
    sessions = {_session(process.pid) for process in descendants}
    _kill(descendants)
    if _own_mark and not _adopts_orphans():
        _kill_strays(sessions, _own_mark)


def end_descendants() -> None:
    """Kill and reap every descendant of a worker or its supervisor. Quick if there are none."""
    if sys.platform != "win32":
        if _own_mark and not _adopts_orphans():
            _kill_strays({_session(0)}, _own_mark)
        with suppress(ChildProcessError):
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    kill_descendants()
                    os.wait()


def _adopts_orphans() -> bool:
    adopts = ctypes.c_int(0)
    if sys.platform == "linux":
        _library().prctl(_PR_GET_CHILD_SUBREAPER, ctypes.byref(adopts), 0, 0, 0)
    return bool(adopts)


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def _kill_strays(sessions: Collection[int | None], mark: str = "") -> None:
    """Kill those in some sessions, or with a mark, until none can start another."""
    spared = {os.getpid(), os.getppid()}
    while True:
        strays = []
        for pid in set(psutil.pids()) - spared:
            with suppress(psutil.Error):
                session = _session(pid)
                if (session and session in sessions) or (mark and _has_mark(pid, mark)):
                    strays.append(psutil.Process(pid))
        if not strays:
            return
        _kill(strays)
        spared.update(process.pid for process in strays)


def _has_mark(pid: int, mark: str) -> bool:
    process = psutil.Process(pid)
    return process.create_time() >= _birth() and process.environ().get(_MARK, "").startswith(mark)


@cache
def _birth() -> float:
    return psutil.Process().create_time()


def _session(pid: int) -> int | None:
    if sys.platform != "win32":
        with suppress(OSError):
            return os.getsid(pid)
    return None


def _kill(processes: Collection[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def cpu_of_children() -> float:
    """Return the CPU seconds of the descendants that have been reaped. Windows does not tell."""
    if sys.platform == "win32":
        return 0.0
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class ProcessTree:
    """A child process, started `SUSPENDED` in a session of its own, and its descendants."""

    def __init__(self, process: Popen[bytes]) -> None:
        self._process, self._cpu_before = process, cpu_of_children()
        if sys.platform == "win32":
            import win32api
            import win32con
            import win32job

            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            flags = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            limits["BasicLimitInformation"]["LimitFlags"] = flags
            win32job.SetInformationJobObject(self._job, kind, limits)
            rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            handle = win32api.OpenProcess(rights, False, process.pid)
            win32job.AssignProcessToJobObject(self._job, handle)
            psutil.Process(process.pid).resume()

    def cpu_seconds(self) -> float:
        """Return the user and system time of the whole tree, once `end_descendants` has run."""
        if sys.platform == "win32":
            import win32job

            kind = win32job.JobObjectBasicAccountingInformation
            used = win32job.QueryInformationJobObject(self._job, kind)
            return float(used["TotalUserTime"] + used["TotalKernelTime"]) / 1e7
        return cpu_of_children() - self._cpu_before

    def kill(self) -> None:
        if sys.platform == "win32":
            import win32job

            win32job.TerminateJobObject(self._job, 1)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            if not _adopts_orphans():  # Such as what `timeout` has put in a group of its own.
                _kill_strays({self._process.pid})


def describe_exit(status: int) -> str:
    """Return a sentence for a non-zero exit status, negative for a signal."""
    if status < 0 and -status in signal.valid_signals():
        return f"It was ended by signal {-status} ({signal.strsignal(-status)})."
    return f"It exited with status {status}."
