"""Ending a process together with everything that it started.

On Linux the caller becomes a subreaper, so even a descendant that detaches itself stays its own.
On Windows a Job Object holds the tree, and ends it when the owner's handle closes.
"""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from subprocess import Popen

import psutil

_PR_SET_CHILD_SUBREAPER = 36
# Windows' CREATE_SUSPENDED, so that a process can start nothing before it is in its job.
SUSPENDED = 0x4 if sys.platform == "win32" else 0


def adopt_orphans() -> None:
    """Have orphaned descendants become children of this process, where the system can."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill_descendants() -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()


def end_descendants() -> None:
    """Kill and reap every descendant. Without any, this is one system call."""
    if sys.platform != "win32":
        with suppress(ChildProcessError):
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    kill_descendants()
                    os.wait()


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


def describe_exit(status: int) -> str:
    """Return a sentence for a non-zero exit status, negative for a signal."""
    if status < 0 and -status in signal.valid_signals():
        return f"It was ended by signal {-status} ({signal.strsignal(-status)})."
    return f"It exited with status {status}."
