"""The (μ+λ) genetic algorithm of Ye, Doerr, Wang and Bäck 2022, on IOHprofiler's PBO problems.

OneMax and LeadingOnes are compiled into the search. The `ioh` package evaluates the others.
"""

import math
from collections import abc
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from frontrace.algorithms.extras import optional_package
from frontrace.algorithms.reporting import to_its_end
from frontrace.algorithms.settings import Settings, generator, sized_problem
from frontrace.arrays import Floats, Integers
from frontrace.compiled import kernel
from frontrace.errors import InputError
from frontrace.runs import Outcome

Bits = NDArray[np.uint8]

_VARIANTS = ("dummy1", "dummy2", "neutrality", "epistasis", *(f"ruggedness{k}" for k in "123"))
PROBLEMS = (
    *("onemax", "leadingones", "linear"),
    *(base + variant for base in ("onemax", "leadingones") for variant in _VARIANTS),
    *("labs", "isingring", "isingtorus", "isingtriangular"),
    *("mis", "nqueens", "concatenatedtrap", "nklandscapes"),
)
"""In the order of their numbers, which start at 1."""

SIZES = range(4, 10_001)
_ONEMAX, _LEADINGONES = 1, 2
_GENERATIONS_PER_EVALUATION = 100
_COINS_PER_DRAW = 48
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
    return to_its_end(report)(parameters, instance, seed, evaluations=evaluations)


def report(
    parameters: Mapping[str, object], instance: str, seed: int, *, evaluations: int = 50_000
) -> abc.Generator[tuple[float, float], None, Outcome]:
    """Make a `run` that can be stopped: yield each improvement, and now and then the best."""
    settings = Settings("The GA", {**parameters, "evaluations": evaluations})
    mu, children = settings.count("mu", 1, 10_000), settings.count("lambda", 1, 10_000)
    rate = settings.number("mutation_rate", 1e-6, 1)
    crossover = settings.number("crossover_probability", 0, 1) if mu > 1 else 0.0
    budget = settings.count("evaluations", 1, 10**12)
    name, size = sized_problem(instance, PROBLEMS, SIZES)
    number = PROBLEMS.index(name) + 1
    problem = None if number in (_ONEMAX, _LEADINGONES) else _from_ioh(number, size)
    optimum = float(size) if problem is None else problem.optimum.y

    pool, fitness = np.zeros((mu + children, size), np.uint8), np.zeros(mu + children)
    limit = np.array([budget])
    search = _search(number, optimum, pool, fitness, mu, rate, crossover, limit, generator(seed))
    trace, best, bits = [], -math.inf, np.zeros(size, np.uint8)
    try:
        for spent, row in search:
            if problem is not None:
                fitness[row] = problem(pool[row].tolist())
            if improved := fitness[row] > best:
                best = fitness[row]
                trace.append((spent, best))
                bits[:] = pool[row]
            if improved or not spent % _REPORT_EVERY:
                yield spent, best
    finally:
        limit[0] = 0
        for _ in search:  # To its end: numba never frees an abandoned generator's arrays.
            pass
    return Outcome(trace=np.array(trace), solutions=[*(None for _ in trace[1:]), bits.tolist()])


def _from_ioh(number: int, size: int) -> Any:
    ioh = optional_package("ioh", extra="ioh")
    try:
        return ioh.get_problem(number, 1, size, ioh.ProblemClass.PBO)
    except ValueError as error:
        raise InputError(f"{PROBLEMS[number - 1]} cannot have {size} bits. {error}") from None


@kernel
def _search(
    problem: int,
    optimum: float,
    pool: Bits,
    fitness: Floats,
    mu: int,
    rate: float,
    crossover: float,
    limit: Integers,
    rng: Generator,
) -> Iterator[tuple[int, int]]:
    """Yield (evaluations, row of `pool`) for each string that the caller must see.

    For a compiled problem, those are the improvements and one now and then. For any other they are
    all new strings, and the caller fills in their `fitness`. The caller may lower `limit[0]`, the
    most evaluations.
    """
    rows = np.arange(len(pool))  # The parents, best first, and then the children.
    spent, best = 0, -1.0
    for generation in range(_GENERATIONS_PER_EVALUATION * limit[0]):
        if spent >= limit[0]:
            return
        start, stop = (mu, len(pool)) if generation else (0, mu)
        for place in range(start, stop):
            child, first = rows[place], int(rng.random() * mu)
            if not generation:
                for j in range(pool.shape[1]):
                    pool[child, j] = rng.random() < 0.5
            elif rng.random() < crossover:
                second = (first + 1 + int(rng.random() * (mu - 1))) % mu
                twin = _cross(pool, child, rows[first], rows[second], rng)
                if twin >= 0:
                    fitness[child] = fitness[twin]
                    continue
            else:
                _mutate(pool, child, rows[first], rate, rng)
            spent += 1
            if problem > _LEADINGONES:
                yield spent, child
            else:
                fitness[child] = _count_ones(pool, child, problem == _LEADINGONES)
                if fitness[child] > best or not spent % _REPORT_EVERY:
                    best = max(best, fitness[child])
                    yield spent, child
            if spent >= limit[0] or fitness[child] >= optimum:
                return
        for place in range(start, stop):  # Each newcomer moves ahead of all that are no better.
            child, rank = rows[place], min(place, mu - 1)
            if place >= mu and fitness[child] < fitness[rows[rank]]:
                continue
            rows[place] = rows[rank]
            while rank and fitness[rows[rank - 1]] <= fitness[child]:
                rows[rank] = rows[rank - 1]
                rank -= 1
            rows[rank] = child


@kernel
def _cross(pool: Bits, child: int, first: int, second: int, rng: Generator) -> int:
    """Mix two rows into `child`. Return the one that it equals, or -1."""
    coins = differences = from_first = 0
    for j in range(pool.shape[1]):
        pool[child, j] = pool[second, j]
        if pool[first, j] != pool[second, j]:
            if differences % _COINS_PER_DRAW == 0:
                coins = int(rng.random() * 2.0**_COINS_PER_DRAW)
            pool[child, j] ^= coins & 1
            from_first += coins & 1
            differences += 1
            coins >>= 1
    return second if from_first == 0 else first if from_first == differences else -1


@kernel
def _mutate(pool: Bits, child: int, parent: int, rate: float, rng: Generator) -> None:
    """Copy a row and flip each bit with probability `rate`, given that at least one flips."""
    size = pool.shape[1]
    for j in range(size):
        pool[child, j] = pool[parent, j]
    # The gaps between flips are geometric. Wrapping the first around cuts it off at the last bit.
    decay = -math.log1p(-rate)
    j = int(rng.standard_exponential() / decay) % size
    while j < size:
        pool[child, j] ^= 1
        j += 1 + int(rng.standard_exponential() / decay)


@kernel
def _count_ones(pool: Bits, row: int, leading: bool) -> int:
    count = 0
    if leading:
        while count < pool.shape[1] and pool[row, count]:
            count += 1
    else:
        for j in range(pool.shape[1]):
            count += pool[row, j]
    return count
