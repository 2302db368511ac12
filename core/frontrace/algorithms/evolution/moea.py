"""NSGA-II, SPEA2 and IBEA as anytime targets (Radulescu, López-Ibáñez and Stützle 2013).

They differ only in who survives. Each takes an instance such as "zdt1-30", a problem and its number
of variables D, and these options:

evaluations
    The budget, by default 100·D.
improvements
    Return a row for each improvement of the archive: evaluations, then the objective values.
    Otherwise the trace has a row for each of 100 checkpoints: evaluations, then the share of a
    fixed box that the archive does not dominate. All are minimised.

The archive is unbounded, sees every evaluation, and does not influence the search. It is the
front, and each point's solution is its decision vector, scaled to the unit cube.
"""

from collections.abc import Mapping
from functools import lru_cache, partial

import moocore
import numpy as np

from frontrace.algorithms.evolution import ibea, nsga2, spea2
from frontrace.algorithms.evolution.loop import Evolution, Survival
from frontrace.algorithms.evolution.problems import PROBLEMS
from frontrace.algorithms.evolution.selection import binary_tournament
from frontrace.algorithms.evolution.variation import polynomial_mutation, simulated_binary_crossover
from frontrace.algorithms.finds import Finds
from frontrace.algorithms.settings import Settings, generator, sized_problem
from frontrace.arrays import Floats
from frontrace.attainment.box import MARGIN, Box
from frontrace.formats.logs import front_and_trace
from frontrace.metrics.growth import growth
from frontrace.runs import Outcome

EVALUATIONS_PER_VARIABLE = 100
CHECKPOINTS = 100
MAX_EVALUATIONS = 10_000_000
MAX_MEMBERS = 5000
SIZES = range(3, 10_001)


def run_nsga2(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    improvements: bool = False,
) -> Outcome:
    settings = Settings("NSGA-II", parameters)
    survive = partial(nsga2.survive, size=_population(settings))
    return _run(settings, survive, instance, seed, evaluations, improvements)


def run_spea2(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    improvements: bool = False,
) -> Outcome:
    settings = Settings("SPEA2", parameters)
    size = settings.count("archiveSize", 2, MAX_MEMBERS)
    survive = partial(spea2.survive, size=size, k=settings.count("k"))
    return _run(settings, survive, instance, seed, evaluations, improvements)


def run_ibea(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    improvements: bool = False,
) -> Outcome:
    settings = Settings("IBEA", parameters)
    kappa = settings.number("scalingFactor", 1e-9, 1000)
    survive = partial(ibea.survive, size=_population(settings), kappa=kappa)
    return _run(settings, survive, instance, seed, evaluations, improvements)


@lru_cache(maxsize=128)
def bounds(name: str, size: int) -> Box:
    """Return the box from the true ideal point to just beyond 1,000 fixed random solutions."""
    problem = PROBLEMS[name]
    ideal = np.array(problem.ideal)
    worst = problem.evaluate(generator(0).random((1000, size))).max(axis=0)
    return Box(tuple(ideal), tuple(ideal + MARGIN * (worst - ideal)))


def _population(settings: Settings) -> int:
    return settings.count("populationSize", 2, MAX_MEMBERS)


def _run(
    settings: Settings,
    survive: Survival,
    instance: str,
    seed: int,
    evaluations: int | None,
    improvements: bool,
) -> Outcome:
    name, size = sized_problem(instance, PROBLEMS, SIZES)
    budget = EVALUATIONS_PER_VARIABLE * size
    if evaluations is not None:
        options = Settings(settings.algorithm, {"evaluations": evaluations})
        budget = options.count("evaluations", 1, MAX_EVALUATIONS)
    crossover = (
        settings.number("crossoverProbability", 0, 1),
        settings.count("crossoverDistrIndex", 0, 1000),
    )
    mutation = (
        settings.number("externalMutationProbability", 0, 1),
        settings.number("internalMutationProbability", 0, 1),
        settings.count("mutationDistrIndex", 0, 1000),
    )
    rng, upper, finds = generator(seed), np.ones(size), Finds()

    def evaluate(solutions: Floats) -> Floats:
        values = PROBLEMS[name].evaluate(solutions)
        finds.add(values, solutions)
        return values

    def vary(children: Floats) -> None:
        simulated_binary_crossover(children, upper, *crossover, rng)
        polynomial_mutation(children, upper, *mutation, rng)

    evolution = Evolution(evaluate, binary_tournament, vary, survive)
    _, log = evolution.run(rng.random((_population(settings), size)), budget, rng)
    if improvements:
        rows = np.column_stack((np.arange(1, budget + 1, dtype=float), log))
        front, trace = front_and_trace(rows, [False] * log.shape[1])
    else:
        front, trace = moocore.filter_dominated(log), _quality(bounds(name, size).to_unit(log))
    front = front[np.argsort(front[:, 0])]
    return Outcome(front=front, trace=trace, solutions=finds.behind(front))


def _quality(unit: Floats) -> Floats:
    """Return the share of the unit box that is still undominated at each checkpoint."""
    inside = np.flatnonzero((unit < 1).all(axis=1))
    times, volumes = growth((inside + 1).astype(float), unit[inside], 1.0)
    checkpoints = np.unique(np.ceil(np.arange(1, CHECKPOINTS + 1) * len(unit) / CHECKPOINTS))
    reached = np.append(0, volumes)[np.searchsorted(times, checkpoints, "right")]
    return np.column_stack((checkpoints, 1 - reached))
