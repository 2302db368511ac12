"""Tuning a built-in target with no archive and no checks, for studies of millions of runs."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from frontrace.api import Workers
from frontrace.configurators import Entry, Problem, RaceEnded, Request, find_method
from frontrace.runs import Outcome
from frontrace.spaces import Values


@contextmanager
def mapper(workers: Workers) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yield a `map`. Threads do for workers, since the kernels release the GIL."""
    if not isinstance(workers, int):
        yield map
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def elites_by_race(
    problem: Problem, run: Callable[[Values, Entry], Outcome], workers: Workers = "here"
) -> list[tuple[Values, ...]]:
    """Tune, and return the elites of each race, best first. Racing is irace's, as in the papers."""
    method = find_method(problem.settings.method or "race")(replace(problem, disasters=False))
    elites, out = [], deque[tuple[Request, Iterator[Outcome]]]()
    with mapper(workers) as each:
        while True:
            for said in method.ask():
                if isinstance(said, Request):
                    out.append((said, each(run, [said.values], [said.entry])))
                elif isinstance(said, RaceEnded):
                    elites.append(said.elites)
            if not out:
                return elites
            request, outcome = out.popleft()
            method.tell(request, next(outcome))
