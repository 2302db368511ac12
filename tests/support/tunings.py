"""Small tunings, driven in this process."""

from dataclasses import dataclass, replace
from math import exp
from random import Random

from frontrace.benchmark.task import serve
from frontrace.configurators.methods import find_method
from frontrace.configurators.protocol import Ended, Problem, RaceBegan, RaceEnded, Request
from frontrace.metrics.metric import ReportedCost
from frontrace.runs import Outcome
from frontrace.scenarios.scenario import TuningSettings
from frontrace.spaces.parameter_file import parse_parameters

SPACE = parse_parameters("""
x     "" r (0, 1)
y     "" r,log (0.01, 10)
mode  "" c (a, b, c)
depth "" i (1, 20) | mode != "a"
level "" o (low, middle, high)
least "" i (0, depth)
fixed "" c (one)
[forbidden]
mode == "c" & x > 0.8
""")


def loss(values):
    """From 0 to about 2."""
    x, _, mode, depth, *_ = values
    return 2 * abs(x - 0.3) + 0.5 * (mode != "b") + abs((depth or 10) - 15) / 50


def noise(request):
    return Random(repr(request[:2])).gauss(0, 0.1)


def noisy(request):
    return Outcome(cost=1 + request.entry.instance + loss(request.values) + noise(request))


def timed(request):
    """The cost is the time, which stops at the run's bound."""
    time = exp(2 * loss(request.values) + request.entry.instance / 20 + noise(request))
    time = min(time, request.bound or time)
    return Outcome(cost=time, time=time)


def problem_of(space=SPACE, instances=20, seed=1, width=32, **options):
    settings = {
        name: options.pop(name) for name in TuningSettings.__struct_fields__ & options.keys()
    }
    return Problem(
        space=space,
        settings=TuningSettings(seed=seed, width=width, **settings),
        metric=options.pop("metric", ReportedCost()),
        instances=tuple(range(instances)),
        **options,
    )


@dataclass
class Tuning:
    problem: Problem
    said: list
    history: list

    def of(self, kind):
        return [news for news in self.said if isinstance(news, kind)]

    @property
    def runs(self):
        return [request for request in self.of(Request) if not request.alive]

    @property
    def elites(self):
        return self.of(RaceEnded)[-1].elites

    @property
    def ending(self):
        assert self.of(Ended) == self.said[-1:]
        return self.said[-1].reason

    def continued(self, rescored=False, **options):
        """Return the problem of the next stage."""
        sizes = () if rescored else tuple(len(race.members) for race in self.of(RaceBegan))
        return replace(
            problem_of(self.problem.space, **options),
            stage=1,
            history=self.history,
            elites=self.elites,
            past_races=sizes,
        )


def tune(method, problem, target=noisy):
    history = []

    def run(request):
        history.append((request, target(request)))
        return history[-1][1]

    return Tuning(problem, list(serve(find_method(method)(problem), run)), history)
