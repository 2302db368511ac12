"""Planning the synthetic plant's production with NSGA-II, for high and dependable profit.

The simulation budget is fixed, so judging each plan more carefully leaves fewer plans to try.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial

import moocore
import numpy as np
from numpy.random import Generator

from frontrace.algorithms.evolution import nsga2, selection, variation
from frontrace.algorithms.evolution.loop import Evolution, Selection
from frontrace.algorithms.plant import JOB_NAMES, JOBS, draw_downtimes, synthetic_plant
from frontrace.algorithms.settings import Settings, generator
from frontrace.arrays import Floats
from frontrace.runs import Outcome

FINAL_SCENARIOS = 200
SBX_INDEX = 15


def _rounded_sbx(children: Floats, probability: float, rng: Generator) -> None:
    demand = synthetic_plant().demand
    variation.simulated_binary_crossover(children, demand, probability, SBX_INDEX, rng)
    children.round(out=children)


# The shares of the horizon between which each start fills the lines, best-paying jobs first.
_LOADS = {"random": None, "greedy": (0.0, 1.0), "light": (0.0, 0.5), "heavy": (0.5, 1.0)}
_SELECTIONS: dict[str, Selection] = {
    "tournament": selection.binary_tournament,
    "random": selection.at_random,
}
_CROSSOVERS: dict[str, Callable[[Floats, float, Generator], None]] = {
    "uniform": variation.uniform_crossover,
    "one_point": variation.one_point_crossover,
    "sbx": _rounded_sbx,
}
_MUTATIONS = {"step": variation.step_mutation, "reset": variation.reset_mutation}


def run(
    parameters: Mapping[str, object], instance: str | None, seed: int, *, simulations: int = 20_000
) -> Outcome:
    """Search for plans. There is one plant, so `instance` is not used.

    Each generation is simulated in fresh scenarios, which all of its plans share.

    Returns
    -------
    Outcome
        Its `front` has shape (plans, 2): mean profit, maximised, and the profit's standard
        deviation, minimised. Both are measured in 200 scenarios that are the same for every run.
        A solution is a plan: the lots of each job.
    """
    settings = Settings("Planning", {**parameters, "simulations": simulations})
    size = settings.count("population", 2, 10_000)
    replications = settings.count("replications", 2, 1000)
    evaluations = settings.count("simulations", replications) // replications
    select = _SELECTIONS[settings.choice("selection", _SELECTIONS)]
    cross = _CROSSOVERS[settings.choice("crossover", _CROSSOVERS)]
    mutate = _MUTATIONS[settings.choice("mutation", _MUTATIONS)]
    per_pair = settings.number("crossover_probability", 0, 1)
    per_job = settings.number("mutation_probability", 0, 1)
    plant, rng = synthetic_plant(), generator(seed)

    def evaluate(plans: Floats) -> Floats:
        return _objectives(plans, draw_downtimes(replications, rng))

    def vary(children: Floats) -> None:
        cross(children, per_pair, rng)
        mutate(children, plant.demand, per_job, rng)
        plant.repair(children, rng)

    if loads := _LOADS[settings.choice("init", _LOADS)]:
        first = plant.greedy(rng.uniform(*loads, size))
    else:
        first = np.floor(rng.random((size, JOBS)) * (plant.demand + 1))
        plant.repair(first, rng)
    evolution = Evolution(evaluate, select, vary, partial(nsga2.survive, size=size))
    plans, _ = evolution.run(first, evaluations, rng)
    values = _objectives(plans, _final_downtimes())
    best = np.flatnonzero(moocore.is_nondominated(values))
    best = best[np.argsort(values[best, 1])]
    lots = plans[best].astype(np.int64)
    return Outcome(front=values[best] * [-1, 1], solutions=lots, variables=JOB_NAMES)


def _objectives(plans: Floats, downtimes: Floats) -> Floats:
    profits = synthetic_plant().profits(plans, downtimes)
    return np.column_stack((-profits.mean(axis=1), profits.std(axis=1, ddof=1)))


@cache
def _final_downtimes() -> Floats:
    # No run's seed gives this stream.
    return draw_downtimes(FINAL_SCENARIOS, generator(0).spawn(1)[0])
