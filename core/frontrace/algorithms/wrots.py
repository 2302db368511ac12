"""W-RoTS (López-Ibáñez, Paquete and Stützle 2006): one taboo search for each of many weights.

For a fixed budget, short searches cover many weights and long searches cover a few of them well.
"""

import math
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path

import numpy as np

from frontrace.algorithms.bqap import Instance, read_instance
from frontrace.algorithms.finds import Finds
from frontrace.algorithms.rots import advance
from frontrace.algorithms.settings import Settings, generator
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.formats import front_and_trace
from frontrace.runs import Outcome

ITERATIONS_PER_FACILITY = 400
# Iterations between two looks at the clock.
_SLICE = 1000


def run(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    iterations: int | None = None,
    seconds: float | None = None,
    archive_all: bool = False,
) -> Outcome:
    """Solve the bQAP in the file `instance`, minimising both objectives.

    Parameters
    ----------
    parameters
        `length` is ℓ: each search makes ℓ·n iterations, for n facilities.
    iterations, seconds
        The run stops at the first limit it meets. With neither, it makes 400·n iterations.
    archive_all
        Offer the archive every visited solution, not only the best of each search.

    Returns
    -------
    Outcome
        Its `front` has shape (points, 2). Its `trace` has a row for each improvement of the
        archive: iterations so far, then both objectives. A solution is the location of each
        facility, counted from 0.
    """
    settings = Settings("W-RoTS", {**parameters, "iterations": iterations})
    length = settings.count("length")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"W-RoTS cannot run for {seconds!r} seconds. Give a positive number.")
    problem = _load(instance)
    if iterations is not None:
        budget: float = settings.count("iterations")
    else:
        budget = math.inf if seconds else ITERATIONS_PER_FACILITY * problem.size
    steps = length * problem.size
    log, finds = _search(problem, steps, seed, budget, seconds or math.inf, archive_all)
    front, trace = front_and_trace(log, maximise=(False, False))
    front = front[np.argsort(front[:, 0])]
    names = tuple(f"facility {k}" for k in range(problem.size))
    return Outcome(front=front, trace=trace, solutions=finds.behind(front), variables=names)


def weights() -> Iterator[float]:
    """Yield 1, 0, 1/2, 1/4, 3/4, 1/8, 3/8, …"""
    yield from (1.0, 0.0)
    for level in count(1):
        yield from (odd / 2**level for odd in range(1, 2**level, 2))


def _search(
    problem: Instance, length: int, seed: int, budget: float, seconds: float, archive_all: bool
) -> tuple[Floats, Finds]:
    """Return what the archive is offered: rows of iterations and both objectives, and layouts."""
    n = problem.size
    rng = generator(seed)
    state = np.zeros((n + 2 + (_SLICE if archive_all else 0), n), dtype=np.int64)
    best = np.empty((1, 2))
    # Load the compiled code before the clock starts.
    advance(problem.distances, problem.flows, 1.0, 0, np.zeros(n), state, best)
    deadline = time.perf_counter() + seconds
    bests, visited, finds = [], [], Finds()
    spent, finished = 0, False
    for weight in weights():
        done = 0
        while done < length and not finished:
            steps = int(min(_SLICE, length - done, budget - spent))
            costs = np.empty((1 + steps, 2)) if archive_all else best
            draws = rng.random(n + 2 * steps)
            advance(problem.distances, problem.flows, weight, done, draws, state, costs)
            if archive_all:
                log = np.column_stack([spent + 1 + np.arange(steps), costs[1:]])
                visited.append(front_and_trace(log, maximise=(False, False))[1])
                rows = visited[-1][:, 0].astype(int) - spent - 1
                finds.add(visited[-1][:, 1:], state[n + 2 + rows])
            done += steps
            spent += steps
            finished = spent >= budget or time.perf_counter() >= deadline
        bests.append((spent, costs[0, 0], costs[0, 1]))
        finds.add(costs[:1], state[n + 1 : n + 2])
        if finished:
            break
    return np.vstack([*visited, np.array(bests)]), finds


def _load(instance: str) -> Instance:
    if not instance:
        raise InputError("W-RoTS needs an instance. Give the path of a bQAP file.")
    path = Path(instance)
    if not path.is_file():
        raise InputError.at(path, None, "there is no such file. Check the path.")
    status = path.stat()
    return _read_once(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=128)
def _read_once(path: Path, *_version: int) -> Instance:
    return read_instance(path)
