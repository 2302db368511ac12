"""The (μ+λ) genetic algorithm of Ye, Doerr, Wang and Bäck 2022, on IOHprofiler's PBO problems."""

from collections.abc import Generator, Mapping
from functools import lru_cache

import numpy as np
from scipy.special import bdtrc

from frontrace.algorithms.genetic import kernels
from frontrace.algorithms.genetic.kernels import FOUND, SPENT, WORD, Rules
from frontrace.algorithms.genetic.problems import PROBLEMS, Landscape, landscape
from frontrace.algorithms.settings import Settings, generator, sized_problem
from frontrace.arrays import Floats, Integers
from frontrace.progress import finish
from frontrace.runs import Outcome

SIZES = range(4, 10_001)
_REPORT_EVERY = 256


def run(
    parameters: Mapping[str, object], instance: str, seed: int, *, evaluations: int = 50_000
) -> Outcome:
    """Maximise a problem such as "onemax-100", until the optimum or the last evaluation.

    Parameters
    ----------
    parameters
        `mu` parents make `lambda` children. A child comes from uniform crossover with
        `crossover_probability`, if there are two parents. Otherwise it is a copy in which each bit
        flips with `mutation_rate`, and at least one does.

    Returns
    -------
    Outcome
        Its `trace` has a row for each improvement: evaluations so far, then the fitness. Only
        the last has a solution, its bits.
    """
    return finish(report(parameters, instance, seed, evaluations=evaluations))


def report(
    parameters: Mapping[str, object], instance: str, seed: int, *, evaluations: int = 50_000
) -> Generator[tuple[float, float], None, Outcome]:
    """Make a `run` that can be stopped: yield each improvement, and now and then the best."""
    land, rules = _read(parameters, instance, evaluations)
    population = kernels.begin(land.problem, rules, int(_states(seed, 1)[0]), _REPORT_EVERY)
    trace, spent, ended = list[tuple[float, float]](), 0, False
    while not ended:
        ended = kernels.advance(land.problem, rules, population, spent + _REPORT_EVERY)
        spent = int(population.state[SPENT])
        if count := population.state[FOUND]:
            times, values = population.found[:count].T
            trace += zip(times.tolist(), land.fitness(values).tolist(), strict=True)
            yield from trace[-count:]
        if spent > trace[-1][0]:
            yield spent, trace[-1][1]
    bits = (population.strings[-2, :, None] >> np.arange(WORD) & 1).ravel()[: land.problem.size]
    return Outcome(trace=np.array(trace), solutions=[*(None for _ in trace[1:]), bits.tolist()])


def hitting_times(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    runs: int,
    targets: Floats,
    evaluations: int = 50_000,
) -> Floats:
    """Return when runs first reached each rising target, or ∞, in the shape (runs, targets).

    The first run is that of `run` with this seed, and each ends at the last target.
    """
    land, rules = _read(parameters, instance, evaluations)
    levels = land.least_values(targets)
    rules = rules._replace(goal=min(rules.goal, int(levels[-1])))
    return kernels.hits(land.problem, rules, _states(seed, runs), levels)


def _read(
    parameters: Mapping[str, object], instance: str, evaluations: int
) -> tuple[Landscape, Rules]:
    settings = Settings("The GA", {**parameters, "evaluations": evaluations})
    mu, children = settings.count("mu", 1, 10_000), settings.count("lambda", 1, 10_000)
    rate = settings.number("mutation_rate", 1e-6, 1)
    crossover = settings.number("crossover_probability", 0, 1) if mu > 1 else 0.0
    budget = settings.count("evaluations", 1, 10**12)
    name, size = sized_problem(instance, PROBLEMS, SIZES)
    land = landscape(name, size)
    return land, Rules(mu, children, crossover, _flips(size, rate), budget, land.optimum)


@lru_cache(maxsize=256)
def _flips(size: int, rate: float) -> Floats:
    """Return the chances of at most 1, 2, … flips, given that there is one."""
    more = np.asarray(bdtrc(np.arange(size + 1), size, rate), np.float64)
    return 1 - more[1:] / float(more[0])


def _states(seed: int, runs: int) -> Integers:
    return generator(seed).integers(2**63, size=runs)
