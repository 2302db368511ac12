"""Lets a method be written as a plain loop that yields batches of runs."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from frontrace.configurators.protocol import Ended, News, Request
from frontrace.runs import Outcome

T = TypeVar("T")

# Yielding a list waits until all its runs have been recorded.
Steps = Generator[list[Request] | News, None, T]


class Stepwise:
    """A `Configurator` around a generator that returns why it ended."""

    def __init__(self, steps: Steps[str], record: Callable[[Request, Outcome], None]) -> None:
        self._steps: Steps[str] | None = steps
        self._record = record
        self._waiting = 0

    def ask(self) -> Sequence[Request | News]:
        said: list[Request | News] = []
        while self._steps and not self._waiting:
            try:
                step = next(self._steps)
            except StopIteration as stop:
                self._steps, step = None, Ended(stop.value)
            if isinstance(step, list):
                said += step
                self._waiting = len(step)
            else:
                said.append(step)
        return said

    def tell(self, request: Request, outcome: Outcome) -> None:
        self._waiting -= 1
        self._record(request, outcome)
