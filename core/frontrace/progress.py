"""Long work is a generator: it yields progress, returns its result, and stops when closed."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from frontrace.errors import FrontraceError

if TYPE_CHECKING:
    from frontrace.arrays import Floats
    from frontrace.storage import Contents

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Progress:
    """How far one activity has come. Everything that it counts has been saved.

    Attributes
    ----------
    running
        A description of each run under way.
    contents
        The archive at this moment.
    notice
        A sentence to show once.
    traces
        The description and the trace so far of each slow run under way on one instance.
    """

    activity: str
    done: float = 0
    total: float = 0
    unit: str = "runs"
    failed: int = 0
    seconds_left: float | None = None
    running: tuple[str, ...] = ()
    contents: "Contents | None" = None
    notice: str = ""
    traces: "tuple[tuple[str, Floats], ...]" = ()


Work = Generator[Progress, None, T]


class Paused(FrontraceError):
    """The work was asked to pause, and has saved the runs that were under way."""


def finish(work: Generator[S, None, T], observe: Callable[[S], None] | None = None) -> T:
    """Do the work and return its result. If `observe` raises, the work is stopped."""
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
            if observe:
                observe(progress)


def describe_duration(seconds: float) -> str:
    """Return a rough duration, such as "40 s" or "2.5 h"."""
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{round(seconds / size, seconds < 10 * size):g} {unit}"
    return f"{max(1, round(seconds))} s"
