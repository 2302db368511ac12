"""Running a target that reports as it goes to its end."""

from collections.abc import Callable, Generator
from functools import wraps
from typing import ParamSpec

from frontrace.runs import Outcome

P = ParamSpec("P")


def to_its_end(report: Callable[P, Generator[object, None, Outcome]]) -> Callable[P, Outcome]:
    @wraps(report, assigned=())
    def run(*args: P.args, **kwargs: P.kwargs) -> Outcome:
        steps = report(*args, **kwargs)
        while True:
            try:
                next(steps)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome

    return run
