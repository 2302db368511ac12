"""Lets a method be written as a plain loop that yields runs."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from frontrace.configurators.protocol import Ended, RaceEvent, Request
from frontrace.runs import Outcome

T = TypeVar("T")

# A list of runs waits until no run is out, a single run does not wait, and None waits for one.
Steps = Generator[list[Request] | Request | RaceEvent | None, None, T]


class Stepwise:
    """A `Configurator` around a generator that returns why it ended."""

    def __init__(self, steps: Steps[str], record: Callable[[Request, Outcome], None]) -> None:
        self._steps: Steps[str] | None = steps
        self._record = record
        self._out = self._allowed = 0

    def ask(self) -> Sequence[Request | RaceEvent]:
        said: list[Request | RaceEvent] = []
        while self._steps and self._out <= self._allowed:
            try:
                step = next(self._steps)
            except StopIteration as stop:
                self._steps, step = None, Ended(stop.value)
            if step is None:
                self._allowed = self._out - 1
            elif isinstance(step, list):
                said += step
                self._out, self._allowed = self._out + len(step), 0
            else:
                said.append(step)
                self._out = self._allowed = self._out + isinstance(step, Request)
        return said

    def tell(self, request: Request, outcome: Outcome) -> None:
        self._out -= 1
        self._record(request, outcome)
