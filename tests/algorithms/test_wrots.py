import time
from itertools import islice, permutations

import numpy as np
import pytest

from frontrace.algorithms import bqap, rots, wrots
from frontrace.errors import InputError


def search(instance, weight, draws):
    """Return the objectives of the best placement, then of each visited one."""
    n = instance.size
    state = np.zeros((n + 2, n), dtype=np.int64)
    costs = np.empty((1 + (len(draws) - n) // 2, 2))
    rots.advance(instance.distances, instance.flows, weight, 0, draws, state, costs)
    return costs


def search_by_definition(instance, weight, draws):
    n = instance.size
    place = np.zeros(n, dtype=int)
    for i in range(n):
        j = int(draws[i] * (i + 1))
        place[i], place[j] = place[j], i
    taboo = -(n * np.arange(1, n + 1)[:, None] + np.arange(1, n + 1))
    mix = np.array([weight, 1 - weight])
    best, visited = instance.costs(place), []
    for now, pair in enumerate(draws[n:].reshape(-1, 2), start=1):
        moves = []
        for i, j in zip(*np.triu_indices(n, 1), strict=True):
            swapped = place.copy()
            swapped[[i, j]] = place[[j, i]]
            cost = instance.costs(swapped) @ mix
            free = min(taboo[i, place[j]], taboo[j, place[i]])
            aspired = free < now - 2 * n * n or cost < best @ mix
            if aspired or free < now:
                moves.append((not aspired, cost, i, j))
        if moves:
            _, cost, i, j = min(moves)
            low, high = 9 * n // 10, 11 * n // 10
            taboo[[i, j], place[[i, j]]] = now + low + (pair * (high - low + 1)).astype(int)
            place[[i, j]] = place[[j, i]]
            best = instance.costs(place) if cost < best @ mix else best
        visited.append(instance.costs(place))
    return np.array([best, *visited])


def written(tmp_path, instance):
    path = tmp_path / "instance.dat"
    path.write_text(bqap.format_instance(instance))
    return str(path)


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize(("size", "weight"), [(2, 1.0), (5, 0.0), (10, 0.375)])
def test_every_move_follows_the_definition(size, weight, symmetric):
    rng = np.random.default_rng(size)
    matrices = rng.integers(0, 9, (3, size, size)).astype(float)
    if symmetric:
        matrices += matrices.transpose(0, 2, 1).copy()
    instance = bqap.Instance(matrices[0], matrices[1:])
    draws = rng.random(size + 2 * 300)
    assert np.array_equal(
        search(instance, weight, draws), search_by_definition(instance, weight, draws)
    )


def test_a_search_continues_where_it_paused():
    instance = bqap.uniform_instance(12, 0, seed=1)
    draws = np.random.default_rng(0).random(12 + 2 * 600)
    state, costs = np.zeros((14, 12), dtype=np.int64), np.empty((301, 2))
    rots.advance(instance.distances, instance.flows, 0.5, 0, draws[:612], state, costs)
    rots.advance(instance.distances, instance.flows, 0.5, 300, draws[600:], state, costs)
    whole = search(instance, 0.5, draws)
    assert np.array_equal(costs, np.vstack([whole[:1], whole[301:]]))


def test_solves_nug12(data, tmp_path):
    numbers = np.array((data / "instances/qaplib/nug12.dat").read_text().split(), dtype=float)
    a, b = numbers[1:].reshape(2, 12, 12)
    path = written(tmp_path, bqap.Instance(b, np.array([a, a])))
    for seed in range(10):
        front = wrots.run({"length": 100}, path, seed, iterations=1200).front
        assert front.tolist() == [[578, 578]]


def test_finds_both_ends_of_the_exact_front(tmp_path):
    instance = bqap.uniform_instance(6, -0.5, seed=3)
    everything = np.array([instance.costs(np.array(p)) for p in permutations(range(6))])
    front = wrots.run({"length": 20}, written(tmp_path, instance), 1).front
    assert np.array_equal(front.min(axis=0), everything.min(axis=0))
    assert set(map(tuple, front)) <= set(map(tuple, everything))


@pytest.mark.parametrize("archive_all", [False, True])
def test_replaying_the_trace_gives_the_front(tmp_path, archive_all):
    path = written(tmp_path, bqap.uniform_instance(15, -0.5, seed=1))
    outcome = wrots.run({"length": 7}, path, 4, archive_all=archive_all)
    archive = []
    for _, *point in outcome.trace.tolist():
        assert not any(a <= point[0] and b <= point[1] for a, b in archive)
        archive = [kept for kept in archive if kept[0] < point[0] or kept[1] < point[1]] + [point]
    assert sorted(archive) == outcome.front.tolist()
    times = outcome.trace[:, 0]
    assert (np.diff(times) >= 0).all() and times[-1] <= 400 * 15
    assert archive_all != all(t % (7 * 15) == 0 or t == 400 * 15 for t in times)


def test_the_seed_decides_the_result(tmp_path):
    path = written(tmp_path, bqap.uniform_instance(20, 0, seed=1))
    first, again, other = (wrots.run({"length": 2}, path, seed).trace for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_an_edited_instance_is_read_again(tmp_path):
    fronts = [
        wrots.run({"length": 2}, written(tmp_path, bqap.uniform_instance(n, 0, seed=1)), 1).front
        for n in (5, 15)
    ]
    assert fronts[0].max() < fronts[1].min()


def test_a_time_limit_cuts_a_long_search_short(tmp_path):
    path = written(tmp_path, bqap.uniform_instance(20, 0, seed=1))
    start = time.perf_counter()
    outcome = wrots.run({"length": 10**12}, path, 1, seconds=0.05)
    assert len(outcome.front) == 1 and time.perf_counter() - start >= 0.05


def test_weights_halve_the_gaps():
    assert list(islice(wrots.weights(), 7)) == [1, 0, 1 / 2, 1 / 4, 3 / 4, 1 / 8, 3 / 8]


@pytest.mark.parametrize(
    ("parameters", "options", "message"),
    [
        ({}, {}, "needs length"),
        ({"length": 0}, {}, "length = 0"),
        ({"length": 1.5}, {}, "length = 1.5"),
        ({"length": 1}, {"iterations": 0}, "iterations = 0"),
        ({"length": 1}, {"seconds": -1}, "-1 seconds"),
    ],
)
def test_bad_settings_are_named(tmp_path, parameters, options, message):
    with pytest.raises(InputError, match=message):
        wrots.run(parameters, written(tmp_path, bqap.uniform_instance(5, 0, 1)), 1, **options)
