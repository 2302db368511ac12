"""What a target is, whether it is a program or a Python function."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from msgspec import Struct

from frontrace.arrays import Floats
from frontrace.metrics import StopLine
from frontrace.runs import Outcome, Status

LOG_BYTES = 4096
OUTPUT_LIMIT = 128 * 2**20
LOG_LIMIT = 4 * 2**30
OVERFLOW = Outcome(
    Status.OVERFLOW,
    problem=f"It gave more than {OUTPUT_LIMIT >> 20} MB of output or {LOG_LIMIT >> 30} GB of log.",
)

Send = Callable[[Floats], None]
"""Takes the next lines of a trace whose run is still going."""


class Call(Struct, frozen=True):
    """Everything that a target needs for one run.

    Attributes
    ----------
    parameters, arguments
        The configuration, as a dictionary and as command-line words.
    instance
        The instance's words; empty if there are no instances.
    alive
        The IDs of the configurations still racing. Only a call to the evaluator has any.
    stop
        The line at which the run is stopped, if its trace falls behind.
    """

    parameters: dict[str, int | float | str | None]
    arguments: list[str]
    instance: tuple[str, ...]
    seed: int
    configuration_id: int = 1
    instance_id: str = "1"
    bound: float | None = None
    alive: tuple[int, ...] = ()
    stop: StopLine | None = None


class Target(Protocol):
    """Runs one call inside a worker process. A fault is an outcome, not an exception."""

    def __call__(self, call: Call, send: Send | None = None) -> Outcome: ...


class Executor(Protocol):
    """Runs calls in parallel, starting them in the order submitted."""

    workers: int

    def submit(self, call: Call) -> Future[Outcome]: ...

    def trace_so_far(self, call: Call) -> Floats:
        """Return what a call under way has reported of its trace, which may be nothing."""

    def cancel_waiting(self) -> None:
        """Cancel the calls that have not started."""

    def close(self) -> None:
        """End every run at once. Their futures never give an outcome."""


def log_tail(log: bytes | bytearray) -> str:
    return log[-LOG_BYTES:].decode(errors="replace").strip()
