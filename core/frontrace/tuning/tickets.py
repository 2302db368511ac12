"""Runs that have been asked for, and the simplest source of them: a fixed list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from msgspec import structs

from frontrace.configurators import Request
from frontrace.running import Call
from frontrace.runs import Outcome, time_taken
from frontrace.storage import Purpose, Run
from frontrace.tuning.numbering import Numbering


@dataclass(slots=True)
class Meter:
    """What an activity has spent of its total: runs, or with `least_time`, the target's seconds."""

    activity: str
    total: float
    least_time: float | None = None
    done: float = 0
    failed: int = 0

    @property
    def unit(self) -> str:
        return "runs" if self.least_time is None else "s"

    def count(self, run: Run) -> None:
        self.failed += run.outcome.failed
        if run.purpose is not Purpose.EVALUATOR:
            self.done += 1 if self.least_time is None else time_taken(run.outcome, self.least_time)


@dataclass(slots=True, eq=False)
class Ticket:
    """A run to make. Its `run` lacks the outcome until it is finished."""

    run: Run
    call: Call
    finished: bool = False

    @classmethod
    def issue(
        cls, numbering: Numbering, request: Request, purpose: Purpose, stage: int, order: int
    ) -> "Ticket":
        call, (instance, seed) = numbering.call(request), request.entry
        call = structs.replace(call, stop=request.stop) if request.stop else call
        number = numbering.configuration(request.values)
        purpose = Purpose.EVALUATOR if request.alive else purpose
        return cls(Run(number, instance, seed, purpose, Outcome(), stage, order, call.bound), call)

    def finish(self, outcome: Outcome) -> Run:
        self.run, self.finished = structs.replace(self.run, outcome=outcome), True
        return self.run


class Asker(Protocol):
    """What a driver serves. It is asked again and again, unless it awaits a run or is over."""

    meter: Meter

    @property
    def is_over(self) -> bool: ...

    @property
    def awaited(self) -> Ticket | None:
        """The run without which it cannot go on."""

    def ask(self) -> Sequence[Ticket]:
        """Take one step, and return the runs that can now start."""

    def tell(self, ticket: Ticket, outcome: Outcome) -> None:
        """Store an outcome. They may come in any order, and the caller commits them."""


class FixedRuns:
    """An `Asker` for given runs, outside the budget."""

    def __init__(self, tickets: list[Ticket], activity: str, save: Callable[[Run], object]) -> None:
        self._new, self._left, self._save = tickets, tickets[::-1], save
        self.meter = Meter(activity, sum(not ticket.call.alive for ticket in tickets))

    @property
    def is_over(self) -> bool:
        return not self._left

    @property
    def awaited(self) -> Ticket | None:
        return self._left[-1] if self._left and not self._new else None

    def ask(self) -> Sequence[Ticket]:
        new, self._new = self._new, []
        return new

    def tell(self, ticket: Ticket, outcome: Outcome) -> None:
        self.meter.count(ticket.finish(outcome))
        self._save(ticket.run)
        while self._left and self._left[-1].finished:
            self._left.pop()
