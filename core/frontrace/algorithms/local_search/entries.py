"""The local search's entries among the built-in targets and the examples."""

from collections.abc import Callable

import numpy as np

from frontrace.algorithms.descriptions import Algorithm, Example, Option
from frontrace.algorithms.local_search import spaces
from frontrace.algorithms.local_search.flow_shop import format_taillard, taillard_times
from frontrace.algorithms.local_search.tsp import format_tsplib, uniform_cities

_TARGETS = "frontrace.algorithms.local_search.targets"
_OPTIONS = {
    "evaluations": Option(int, "total evaluations (default: 100 for each neighbour)"),
    "seconds": Option(float, "stop after this many seconds"),
}

ALGORITHMS = {
    "mols": Algorithm(
        function=f"{_TARGETS}:run",
        summary="Multi-objective local search for the flow shop and the travelling salesman",
        parameters=spaces.RANGES,
        output="front",
        options=_OPTIONS,
    ),
    "mols-schedule": Algorithm(
        function=f"{_TARGETS}:run_schedule",
        summary="Up to three multi-objective local searches, one after another",
        parameters=spaces.THREE_STAGES,
        output="front",
        options=_OPTIONS,
    ),
    "mols-control": Algorithm(
        function=f"{_TARGETS}:run_control",
        summary="Multi-objective local search that chooses its exploration as it runs",
        parameters=spaces.CONTROL,
        output="front",
        options=_OPTIONS,
    ),
}

_SPACES = {
    "parameters.txt": spaces.SMALL,
    "parameters-60.txt": spaces.STRATEGIES,
    "parameters-10920.txt": spaces.LARGE,
    "parameters-ranges.txt": spaces.RANGES,
}
_SCHEDULES = {"parameters.txt": spaces.TWO_STAGES, "parameters-658860.txt": spaces.THREE_STAGES}


def _instances(suffix: str, text: Callable[[int], str]) -> dict[str, str]:
    names = [f"{part}/{k}{suffix}" for part in ("train", "test") for k in (1, 2, 3, 4)]
    return {name: text(number) for number, name in enumerate(names, start=1)}


def _flow_shops(jobs: int, machines: int) -> dict[str, str]:
    def shop(k: int) -> str:
        # Taillard's generator is linear, so seeds in a regular pattern give related instances.
        seed = int(np.random.default_rng(k).integers(1, 2**30))
        return format_taillard(taillard_times(jobs, machines, seed))

    return _instances(".txt", shop)


def _pairs_of_maps(cities: int) -> dict[str, str]:
    def pair(k: int) -> str:
        seeds = (2 * k, 2 * k + 1)
        return "".join(format_tsplib(f"map{s}", uniform_cities(cities, s)) for s in seeds)

    return _instances(".tsp", pair)


EXAMPLES = {
    "mols-flowshop": Example(
        "Design a local search for flow shops, trading makespan against flowtime",
        lambda: _SPACES | _flow_shops(30, 10),
    ),
    "mols-tsp": Example(
        "Design a local search for tours that are short on two maps at once",
        lambda: _SPACES | _pairs_of_maps(50),
    ),
    "mols-schedule": Example(
        "Find a schedule that changes the local search part-way through each run",
        lambda: _SCHEDULES | _flow_shops(30, 10),
    ),
    "mols-control": Example(
        "Compare ways for a local search to choose its exploration as it runs",
        lambda: {"parameters.txt": spaces.CONTROL} | _flow_shops(20, 5),
    ),
}
