"""What the search needs of each problem: its matrix, its moves and its greedy solutions."""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from frontrace.algorithms.local_search.flow_shop import read_taillard
from frontrace.algorithms.local_search.kernels import (
    BITS,
    INSERT,
    REVERSE,
    SWAP,
    Orders,
    Packed,
    Problem,
    evaluate,
)
from frontrace.algorithms.local_search.tsp import read_tsplib
from frontrace.arrays import Floats, Integers
from frontrace.errors import InputError
from frontrace.text import read_text

_LONGEST_REMEMBERED = 20_000


def load_problem(instance: str | None) -> Problem:
    """Read a Taillard file, two `.tsp` files, or one `.tsp` file that holds two problems."""
    if not instance:
        raise InputError("The local search needs an instance. Give a Taillard or TSPLIB file.")
    paths = [Path(instance)]
    if _has_tours(instance) and not paths[0].is_file():
        paths = list(map(Path, re.split(r"(?i)(?:(?<=\.tsp)|(?<=\.tsp\.xz))[ ,]+", instance)))
    texts = tuple(map(read_text, paths))
    read = _read if sum(map(len, texts)) <= _LONGEST_REMEMBERED else _read.__wrapped__
    return read(instance, tuple(paths), texts)


def _has_tours(instance: str) -> bool:
    return instance.lower().endswith((".tsp", ".tsp.xz"))


@lru_cache(maxsize=16)
def _read(instance: str, paths: tuple[Path, ...], _texts: tuple[str, ...]) -> Problem:
    """The texts are part of the key, so that an edited file is read again."""
    if not _has_tours(instance):
        return flow_shop(read_taillard(paths[0]))
    maps = [places for path in paths for places in read_tsplib(path)]
    if len(maps) != 2 or len(maps[0]) != len(maps[1]):
        problem = (
            f"found {' and '.join(str(len(places)) for places in maps)} cities, but two objectives "
            "need two problems of one size. Name two files, as in 'a.tsp b.tsp', or join them."
        )
        raise InputError.at(instance, None, problem)
    return travelling_salesman(*maps)


def flow_shop(times: Integers) -> Problem:
    """Minimise makespan and flowtime, by insertions and swaps. `times` is (jobs, machines)."""
    jobs = len(times)
    near, far = np.triu_indices(jobs, 2)
    # Exchanging adjacent jobs is an insertion either way and a swap, and is listed once.
    moves = [
        _pack(INSERT, *np.triu_indices(jobs, 1)),
        _pack(INSERT, far, near),
        _pack(SWAP, near, far),
    ]
    return Problem(False, np.ascontiguousarray(times, np.int32), np.concatenate(moves))


def travelling_salesman(first: Floats, second: Floats) -> Problem:
    """Minimise a closed tour's length on two maps of the same cities, by 2-opt moves."""
    cities = len(first)
    distances = np.empty((cities, cities, 2), np.int32)
    for objective, places in enumerate((first, second)):
        points = places[:, 0] + 1j * places[:, 1]
        for row in range(0, cities, 64):  # In blocks, to keep the temporary arrays small.
            block = points[row : row + 64, None]
            distances[row : row + 64, :, objective] = np.abs(block - points) + 0.5
    # The first city stays in place, and reversing all the others would give the same tour.
    ends = np.arange(cities)
    moves = [_pack(REVERSE, i, ends[i + 1 : cities - (i == 1)]) for i in range(1, cities - 1)]
    return Problem(True, distances.reshape(cities, -1), np.concatenate(moves))


def greedy_solutions(problem: Problem, rng: Generator) -> Orders:
    """Return one solution for each objective: by NEH, or nearest neighbour from a random city."""
    if problem.tours:
        starts = rng.integers(len(problem.data), size=2)
        return np.array([_nearest_neighbour(problem.data[:, k::2], starts[k]) for k in (0, 1)])
    return _both_nehs(problem.data.tobytes(), len(problem.data)).copy()


@lru_cache(maxsize=16)
def _both_nehs(content: bytes, jobs: int) -> Orders:
    times = np.frombuffer(content, np.int32).reshape(jobs, -1).copy()
    return np.array([_neh(times, objective) for objective in (0, 1)])


def _pack(kind: int, i: Integers | int, j: Integers) -> Packed:
    return (kind << 2 * BITS | i << BITS | j).astype(np.int32)


def _neh(times: Packed, objective: int) -> Orders:
    """Insert the jobs, longest first, each at its first best position (Nawaz et al. 1983)."""
    order = np.argsort(-times.sum(axis=1), kind="stable").astype(np.uint16)
    for last in range(1, len(order)):
        insertions = Problem(False, times, _pack(INSERT, last, np.arange(last + 1)))
        costs = np.empty((last + 1, 2), np.int64)
        evaluate(insertions, order[: last + 1], costs)
        best = costs[:, objective].argmin()
        order[best], order[best + 1 : last + 1] = order[last], order[best:last].copy()
    return order


def _nearest_neighbour(distances: Packed, start: int) -> Orders:
    tour, visited = [start], np.zeros(len(distances))
    for _ in range(len(distances) - 1):
        visited[tour[-1]] = np.inf
        tour.append(int((distances[tour[-1]] + visited).argmin()))
    return np.array(tour, np.uint16)
