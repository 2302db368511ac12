import itertools
import time

import moocore
import numpy as np
import pytest

from frontrace.algorithms.local_search import kernels
from frontrace.algorithms.local_search import search as search_module
from frontrace.algorithms.local_search.configuration import Configuration
from frontrace.algorithms.local_search.flow_shop import taillard_times
from frontrace.algorithms.local_search.problems import (
    flow_shop,
    greedy_solutions,
    load_problem,
    travelling_salesman,
)
from frontrace.algorithms.local_search.search import Search
from frontrace.algorithms.local_search.tsp import uniform_cities

EXPLORATIONS = ["all", "all_imp", "imp", "imp_ndom", "ndom"]


class Shop:
    """The flow shop, by its definition."""

    def __init__(self, size, machines=6, seed=123456):
        self.times = taillard_times(size, machines, seed)
        self.problem = flow_shop(self.times)

    def costs(self, order):
        ends, flowtime = [0] * (self.times.shape[1] + 1), 0
        for job in order:
            for k, duration in enumerate(self.times[job].tolist(), start=1):
                ends[k] = max(ends[k], ends[k - 1]) + duration
            flowtime += ends[-1]
        return ends[-1], flowtime

    def neighbours(self, order):
        found = set()
        for i, j in itertools.permutations(range(len(order)), 2):
            moved, swapped = list(order), list(order)
            moved.insert(j, moved.pop(i))
            swapped[i], swapped[j] = order[j], order[i]
            found |= {tuple(moved), tuple(swapped)}
        return found


class Tours:
    """The travelling salesman, by its definition."""

    def __init__(self, size):
        self.maps = np.array([uniform_cities(size, 1), uniform_cities(size, 2)])
        self.problem = travelling_salesman(*self.maps)

    def costs(self, order):
        legs = self.maps[:, list(order)] - self.maps[:, np.roll(order, 1)]
        return tuple(np.floor(np.linalg.norm(legs, axis=2) + 0.5).sum(axis=1).astype(int).tolist())

    def neighbours(self, order):
        n, order = len(order), tuple(order)
        cuts = [(i, j) for i in range(1, n) for j in range(i + 2, n + 1) if j - i < n - 1]
        return {order[:i] + order[i:j][::-1] + order[j:] for i, j in cuts}


both = pytest.mark.parametrize("kind", [Shop, Tours])


def finished(problem, evaluations, seed=1, **settings):
    configuration = Configuration(**settings)
    search = Search(problem, configuration, seed, evaluations)
    while not search.reached(1):
        search.descend(configuration)
    return search


def members(archive):
    """{objectives: (birth, solution)}"""
    columns = archive.keys[:, : archive.size[0]].T.tolist()
    return {(a, b): (born, archive.orders[slot].tolist()) for a, b, born, _, slot in columns}


def nondominated(points):
    return set(map(tuple, moocore.filter_dominated(np.array(list(points))).tolist()))


def covers(a, b):
    return a[0] <= b[0] and a[1] <= b[1]


def in_file_order(problem):
    stay = problem._replace(moves=np.array([1 << kernels.BITS | 1], np.int32))
    costs = np.empty((1, 2), np.int64)
    kernels.evaluate(stay, np.arange(len(problem.data), dtype=np.uint16), costs)
    return costs[0].tolist()


def test_known_values_of_taillards_first_instance():
    shop = Shop(20, 5, 873654221)
    assert in_file_order(shop.problem) == [1448, 18286]
    assert finished(shop.problem, 500_000).front()[0, 0] >= 1278


def test_known_values_of_kroab100(data):
    folder = data / "instances" / "tsp"
    problem = load_problem(f"{folder / 'kroA100.tsp'} {folder / 'kroB100.tsp'}")
    assert in_file_order(problem) == [191387, 157190]


@both
@pytest.mark.parametrize("size", [4, 5, 11])
def test_moves_give_each_neighbour_once_at_its_true_cost(kind, size):
    case = kind(size)
    order = np.random.default_rng(size).permutation(size).astype(np.uint16)
    costs = np.empty((len(case.problem.moves), 2), np.int64)
    kernels.evaluate(case.problem, order, costs)
    expected = map(case.costs, case.neighbours(order.tolist()))
    assert sorted(map(tuple, costs.tolist())) == sorted(expected)


def test_neh_inserts_each_job_at_its_best_position():
    shop = Shop(12)
    for objective, found in enumerate(greedy_solutions(shop.problem, np.random.default_rng(1))):
        order = []
        for job in sorted(range(12), key=lambda job: -shop.times[job].sum()):
            options = [[*order[:p], job, *order[p:]] for p in range(len(order) + 1)]
            order = options[np.argmin([shop.costs(option)[objective] for option in options])]
        assert found.tolist() == order


def test_nearest_neighbour_always_takes_the_shortest_leg():
    tours = Tours(12)
    greedy = greedy_solutions(tours.problem, np.random.default_rng(1))
    for places, tour in zip(tours.maps, greedy, strict=True):
        assert sorted(tour) == list(range(12))
        for p in range(11):
            assert np.linalg.norm(places[tour[p + 1 :]] - places[tour[p]], axis=1).argmin() == 0


@both
@pytest.mark.parametrize("perturbation", ["restart", "kick", "kick_all"])
@pytest.mark.parametrize("exploration", ["all", "imp_ndom", "ndom"])
def test_a_small_problem_is_solved_exactly(kind, exploration, perturbation):
    case = kind(6)
    search = finished(case.problem, 10_000, explor_strat=exploration, perturb_strat=perturbation)
    exact = nondominated(map(case.costs, itertools.permutations(range(6))))
    assert list(map(tuple, search.front().tolist())) == sorted(exact)


@both
@pytest.mark.parametrize("reference", ["pick", "arch"])
@pytest.mark.parametrize("exploration", EXPLORATIONS)
@pytest.mark.parametrize("selection", ["all", "oldest", "newest"])
def test_an_iteration_of_whole_scans_accepts_what_the_rules_say(
    kind, selection, exploration, reference
):
    case = kind(10)
    search = finished(case.problem, 25, init_strat="rand", explor_size=1, seed=3)
    search._evaluations = 10**9
    start, spent = members(search.working), search.spent
    by_age = sorted(start, key=start.get, reverse=selection == "newest")
    selected = by_age if selection == "all" else by_age[:2]
    accepted = set()
    for point in selected:
        others = list(start) if reference == "arch" else [point]
        for new in map(case.costs, case.neighbours(start[point][1])):
            if exploration in ("imp", "all_imp"):
                accepted |= {new for other in others if covers(new, other) and new != other}
            elif not any(covers(other, new) for other in others):
                accepted.add(new)
    search.descend(
        Configuration(
            select_strat=selection,
            select_size=2,
            explor_strat=exploration,
            explor_ref=reference,
            explor_size=1000,
            iteration_length=1,
        )
    )
    assert search.spent - spent == len(selected) * len(case.problem.moves)
    assert members(search.working).keys() == nondominated([*start, *accepted])


@pytest.mark.parametrize("exploration", ["imp", "imp_ndom", "ndom"])
def test_a_scan_stops_at_the_first_neighbour_that_counts(exploration):
    problem, improved, widened = Tours(30).problem, [], []
    one = Configuration("rand", explor_strat=exploration, explor_size=1, iteration_length=1)
    for seed in range(30):
        search = Search(problem, one, seed)
        (start,) = members(search.working)
        search.descend(one)
        assert max(born for born, _ in members(search.working).values()) == search.spent
        improved.append(start not in members(search.working))
        widened.append(search.working.size[0] > 1)
    assert (all(improved), any(widened)) == (exploration != "ndom", exploration != "imp")


def test_neighbours_come_in_uniformly_random_order():
    problem, first = Shop(3).problem, []
    for seed in range(1500):
        search = finished(problem, 2, seed, init_strat="rand")
        first.append(search._problem.moves[0])
    counts = np.unique(first, return_counts=True)[1]
    assert len(counts) == 5
    assert np.abs(counts - 300).max() < 55


@both
def test_a_descent_ends_at_a_pareto_local_optimum(kind):
    case = kind(9)
    patient = Configuration("rand", iteration_length=10**9, iteration_stagnation=10**9)
    search = Search(case.problem, patient, 1)
    search.descend(patient)
    working = members(search.working)
    around = [case.costs(n) for _, order in working.values() for n in case.neighbours(order)]
    assert nondominated([*working, *around]) == working.keys()


def test_only_the_working_archive_is_bounded():
    problem = Tours(30).problem
    bounded = finished(problem, 20_000, archive_size=5)
    unbounded = finished(problem, 20_000, archive_size=5, archive_strat="unbounded")
    assert bounded.working.size[0] <= 5 < min(bounded.result.size[0], unbounded.working.size[0])


def test_stagnation_ends_a_descent():
    problem = Tours(30).problem
    full = Configuration(archive_size=2, explor_size=1, iteration_stagnation=1)
    search = Search(problem, full, 1)
    search.descend(full)
    assert search.spent < 200
    assert not search.working.keys[kernels.EXPLORED].any()


@both
@pytest.mark.parametrize("evaluations", [1, 2, 777, 30_000])
@pytest.mark.parametrize("exploration", EXPLORATIONS)
def test_the_budget_is_exact_and_the_front_is_real(kind, exploration, evaluations):
    case = kind(25)
    search = finished(case.problem, evaluations, explor_strat=exploration, perturb_strat="kick_all")
    outcome = search.outcome()
    front = list(map(tuple, outcome.front.tolist()))
    assert search.spent == evaluations
    assert (np.sort(search.solutions()) == np.arange(25)).all()
    assert [case.costs(order) for order in search.solutions()] == front
    assert sorted(nondominated(outcome.trace[:, 1:])) == front
    assert (np.diff(outcome.trace[:, 0]) > 0).all()
    assert outcome.trace[-1, 0] <= evaluations


def test_pauses_do_not_change_the_search(monkeypatch):
    problem = Tours(30).problem
    usual = finished(problem, 50_000, select_size=3).front()
    monkeypatch.setattr(search_module, "_TRACE_GROWTH", 1)
    assert np.array_equal(finished(problem, 50_000, select_size=3).front(), usual)
    assert not np.array_equal(finished(problem, 50_000, 2, select_size=3).front(), usual)


@pytest.mark.parametrize("exploration", ["all", "ndom"])
def test_times_too_long_for_the_vectors_give_the_same_search(exploration):
    times = np.random.default_rng(1).integers(1, 100, (13, 4))
    short, long = (
        finished(flow_shop(times * unit), 5000, explor_strat=exploration) for unit in (1, 1000)
    )
    assert np.array_equal(short.outcome().trace * [1, 1000, 1000], long.outcome().trace)


def test_the_clock_stops_a_descent_part_way(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", itertools.count().__next__)
    search = Search(Tours(200).problem, Configuration(), 1, seconds=30)
    search.descend(Configuration(explor_strat="all"))
    assert search.reached(1)
    assert 0 < search.spent < 60_000


@both
def test_each_kernel_is_compiled_once(kind):
    finished(kind(8).problem, 5000, perturb_strat="restart")
    compiled = [each for each in vars(kernels).values() if hasattr(each, "signatures")]
    assert max(len(each.signatures) for each in compiled) == 1
