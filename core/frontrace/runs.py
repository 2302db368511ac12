"""What one run of a target gave."""

from enum import StrEnum
from typing import Any

import numpy as np
from msgspec import Struct

from frontrace.arrays import Floats

NO_POINTS: Floats = np.empty((0, 0))
NO_POINTS.flags.writeable = False


class Status(StrEnum):
    """How a run ended. Everything but `OK` is a failure, and ranks last."""

    OK = "ok"
    CRASH = "crash"
    TIMEOUT = "time-out"
    NAN = "nan"
    INFINITE = "infinite"
    JUNK = "junk"
    EMPTY = "empty"
    OVERFLOW = "overflow"


class Outcome(Struct, frozen=True, eq=False, gc=False):
    """The result of one run, in the user's units and signs.

    A Python target may return one, to report a front and a trace together.

    Attributes
    ----------
    cost, time
        As the target reported them, or None.
    front
        Shape (points, objectives).
    trace
        Shape (improvements, 1 + objectives): time or evaluations, then the objective values.
    seconds
        Wall time, as Frontrace measured it.
    log
        The tail of everything else that the target printed.
    problem
        For a failure, what went wrong, in one sentence.
    """

    status: Status = Status.OK
    cost: float | None = None
    time: float | None = None
    front: Floats = NO_POINTS
    trace: Floats = NO_POINTS
    seconds: float = 0.0
    exit_status: int = 0
    log: str = ""
    problem: str = ""
    solutions: Any = None
    violations: Floats | None = None

    @property
    def failed(self) -> bool:
        return self.status is not Status.OK


def time_taken(outcome: Outcome, least: float) -> float:
    """Return what a run takes from a time budget: its reported time, or else its wall time."""
    return max(least, outcome.seconds if outcome.time is None else outcome.time)
