"""A target to tune, and one tuning of it in this process."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isfinite
from statistics import fmean

from frontrace.configurators import (
    Configurator,
    Problem,
    RaceEnded,
    RaceEvent,
    Request,
    find_method,
)
from frontrace.metrics import ReportedCost
from frontrace.runs import Outcome, Status
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Space, Values


@dataclass(frozen=True, slots=True)
class Task:
    """A target whose cost depends only on the configuration, the instance and the seed.

    Attributes
    ----------
    cost
        Lower is better; infinity is a crash.
    initial
        Its own default settings, if tunings start from them.
    """

    space: Space
    cost: Callable[[Values, int, int], float]
    training: range = range(1, 101)
    testing: range = range(101, 141)
    initial: tuple[Values, ...] = ()

    def run(self, request: Request) -> Outcome:
        cost = self.cost(request.values, *request.entry)
        return Outcome(cost=cost) if isfinite(cost) else Outcome(Status.CRASH)

    def score(self, values: Values) -> float:
        """Return the mean cost on the test instances, with seed 0."""
        return fmean(self.cost(values, instance, 0) for instance in self.testing)

    def problem(self, settings: TuningSettings) -> Problem:
        return Problem(
            space=self.space,
            settings=settings,
            metric=ReportedCost(),
            instances=tuple(self.training),
            initial=self.initial,
        )

    def winner(self, method: str, settings: TuningSettings) -> Values | None:
        said = serve(find_method(method)(self.problem(settings)), self.run)
        return next(iter([news for news in said if isinstance(news, RaceEnded)][-1].elites), None)


def serve(
    configurator: Configurator, run: Callable[[Request], Outcome]
) -> Iterator[Request | RaceEvent]:
    """Drive a configurator as a tuning does, without workers or an archive. Yield all it says."""
    waiting: deque[Request] = deque()
    while True:
        for said in configurator.ask():
            yield said
            if isinstance(said, Request):
                waiting.append(said)
        if not waiting:
            return
        request = waiting.popleft()
        configurator.tell(request, run(request))
