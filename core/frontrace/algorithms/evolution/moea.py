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

Each `run_` function returns all that. Each `report_` function also yields the checkpoints as it
goes, so that a tuning can stop it.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from functools import lru_cache, partial, wraps
from itertools import tee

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
from frontrace.attainment import MARGIN, Box
from frontrace.formats import front_and_trace
from frontrace.metrics import growth
from frontrace.progress import finish
from frontrace.runs import Outcome

EVALUATIONS_PER_VARIABLE = 100
CHECKPOINTS = 100
# Measuring a few together keeps a small population's run from being mostly measurement.
_CHECKPOINTS_A_BATCH = 5
MAX_EVALUATIONS = 10_000_000
MAX_MEMBERS = 5000
SIZES = range(3, 10_001)


def _nsga2(settings: Settings) -> Survival:
    return partial(nsga2.survive, size=_population(settings))


def _spea2(settings: Settings) -> Survival:
    size = settings.count("archiveSize", 2, MAX_MEMBERS)
    return partial(spea2.survive, size=size, k=settings.count("k"))


def _ibea(settings: Settings) -> Survival:
    kappa = settings.number("scalingFactor", 1e-9, 1000)
    return partial(ibea.survive, size=_population(settings), kappa=kappa)


@lru_cache(maxsize=128)
def bounds(name: str, size: int) -> Box:
    """Return the box from the true ideal point to just beyond 1,000 fixed random solutions."""
    problem = PROBLEMS[name]
    ideal = np.array(problem.ideal)
    worst = problem.evaluate(generator(0).random((1000, size))).max(axis=0)
    return Box(tuple(ideal), tuple(ideal + MARGIN * (worst - ideal)))


def _population(settings: Settings) -> int:
    return settings.count("populationSize", 2, MAX_MEMBERS)


def _start(
    settings: Settings,
    survival: Callable[[Settings], Survival],
    instance: str,
    seed: int,
    evaluations: int | None,
) -> tuple[Iterator[Floats], int, Box, Finds]:
    """Return the objectives of each generation to come, the budget, the box and the archive."""
    survive = survival(settings)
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
    generations = evolution.generations(rng.random((_population(settings), size)), budget, rng)
    return (values for _, values in generations), budget, bounds(name, size), finds


def _report(
    title: str,
    survival: Callable[[Settings], Survival],
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    improvements: bool = False,
) -> Generator[tuple[float, float], None, Outcome]:
    settings = Settings(title, parameters)
    generations, budget, box, finds = _start(settings, survival, instance, seed, evaluations)
    (measured, kept), checkpoints = tee(generations), []
    for checkpoint in () if improvements else _quality(measured, budget, box):
        checkpoints.append(checkpoint)
        yield checkpoint
    log = np.concatenate(list(kept))
    if improvements:
        rows = np.column_stack((np.arange(1, budget + 1, dtype=float), log))
        front, trace = front_and_trace(rows, [False] * log.shape[1])
    else:
        front, trace = moocore.filter_dominated(log), np.array(checkpoints)
    front = front[np.argsort(front[:, 0])]
    return Outcome(front=front, trace=trace, solutions=finds.behind(front))


def _quality(generations: Iterable[Floats], budget: int, box: Box) -> Iterator[tuple[float, float]]:
    """Yield the share of the box that is still undominated at each checkpoint."""
    checkpoints = np.unique(np.ceil(np.arange(1, CHECKPOINTS + 1) * budget / CHECKPOINTS))
    archive, waiting, spent, told = np.empty((0, len(box.ideal))), [], 0, 0
    least = 1.0
    for values in generations:
        waiting.append(values)
        spent += len(values)
        due = int(np.searchsorted(checkpoints, spent, "right"))
        if due < told + _CHECKPOINTS_A_BATCH and spent < budget:
            continue
        unit = np.concatenate((archive, box.to_unit(np.concatenate(waiting))))
        inside = np.flatnonzero((unit < 1).all(axis=1))
        times, volumes = growth(inside + 1.0 + spent - len(unit), unit[inside], 1.0)
        reached = np.append(0, volumes)[np.searchsorted(times, checkpoints[told:due], "right")]
        left = np.minimum(1 - reached, least)  # Rounding differs between batches.
        least = float(left.min(initial=least))
        yield from zip(checkpoints[told:due].tolist(), left.tolist(), strict=True)
        archive, waiting, told = unit[inside], [], due
        if len(archive) and spent < budget:
            archive = moocore.filter_dominated(archive)


def _to_its_end(report: Callable[..., Generator[object, None, Outcome]]) -> Callable[..., Outcome]:
    @wraps(report, assigned=())
    def run(*arguments: object, **options: object) -> Outcome:
        return finish(report(*arguments, **options))

    return run


report_nsga2 = partial(_report, "NSGA-II", _nsga2)
report_spea2 = partial(_report, "SPEA2", _spea2)
report_ibea = partial(_report, "IBEA", _ibea)
# Scenarios and archives name these as their function.
run_nsga2, run_spea2, run_ibea = map(_to_its_end, (report_nsga2, report_spea2, report_ibea))
