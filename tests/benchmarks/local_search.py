"""Evaluations a second of the local search, on generated instances, in CPU time.

To time the compiler too, point NUMBA_CACHE_DIR at an empty folder.
"""

from time import process_time

from frontrace.algorithms.local_search.configuration import Configuration
from frontrace.algorithms.local_search.flow_shop import taillard_times
from frontrace.algorithms.local_search.problems import flow_shop, travelling_salesman
from frontrace.algorithms.local_search.search import Search
from frontrace.algorithms.local_search.tsp import uniform_cities


def measure(problem, evaluations, exploration):
    """Return the seconds to start, and the evaluations a second after that."""
    configuration = Configuration(explor_strat=exploration)
    start = process_time()
    search = Search(problem, configuration, 1, evaluations)
    ready = process_time()
    while not search.reached(1):
        search.descend(configuration)
    return ready - start, evaluations / (process_time() - ready)


def cases():
    for jobs in (50, 200):
        yield f"{jobs} jobs, 20 machines", flow_shop(taillard_times(jobs, 20, 1)), 2 * 10**7 // jobs
    for cities in (100, 500):
        maps = uniform_cities(cities, 1), uniform_cities(cities, 2)
        yield f"{cities} cities", travelling_salesman(*maps), 10**7


if __name__ == "__main__":
    loading, _ = measure(flow_shop(taillard_times(5, 2, 1)), 100, "ndom")
    print(f"Compiling or loading the kernels: {loading:.2f} s")
    for name, problem, evaluations in cases():
        for exploration in ("imp", "ndom", "all"):
            start, rate = measure(problem, evaluations, exploration)
            print(f"{name}, {exploration}: {rate:,.0f} a second; start {1000 * start:.1f} ms")
