import sys

import numpy as np
import pytest
from scipy.stats import binom, ks_2samp

from frontrace.algorithms import ga
from frontrace.errors import InputError

BASELINE = {"mu": 1, "lambda": 1, "mutation_rate": 0.01}
MIXED = {"mu": 4, "lambda": 6, "mutation_rate": 0.05, "crossover_probability": 0.6}


@pytest.fixture
def ioh():
    return pytest.importorskip("ioh")


@pytest.mark.parametrize(("name", "expected"), [("onemax", 678), ("leadingones", 5435)])
def test_the_baseline_takes_as_long_as_theory_says(name, expected):
    ends = np.array([ga.run(BASELINE, f"{name}-100", seed).trace[-1] for seed in range(200)])
    assert (ends[:, 1] == 100).all()
    assert ends[:, 0].mean() == pytest.approx(expected, rel=0.08)


def test_it_takes_as_long_as_a_plain_version_of_the_algorithm():
    def plain(rng, n=20):
        parents, spent = list(rng.random((4, n)) < 0.5), 4
        while True:
            children = []
            for _ in range(6):
                first, second = (parents[k] for k in rng.permutation(4)[:2])
                if rng.random() < 0.6:
                    child = np.where(rng.random(n) < 0.5, first, second)
                    spent += (child != first).any() and (child != second).any()
                else:
                    while not (flips := rng.random(n) < 0.05).any():
                        pass
                    child, spent = first ^ flips, spent + 1
                if child.all():
                    return spent
                children.append(child)
            parents = sorted(parents + children, key=np.count_nonzero)[-4:]

    ours = [ga.run(MIXED, "onemax-20", seed).trace[-1, 0] for seed in range(2000)]
    assert ks_2samp(ours, [plain(np.random.default_rng(k)) for k in range(300)]).pvalue > 0.01


def test_mutation_flips_a_binomial_number_of_bits_but_never_none():
    pool, rng = np.zeros((10_001, 8), np.uint8), np.random.default_rng(1)
    for child in range(1, len(pool)):
        ga._mutate(pool, child, 0, 0.1, rng)
    expected = np.append(0, binom.pmf(range(1, 9), 8, 0.1) / binom.sf(0, 8, 0.1))
    counts = np.bincount(pool[1:].sum(axis=1, dtype=int), minlength=9)
    assert counts / 10_000 == pytest.approx(expected, abs=0.015)
    assert np.ptp(pool.mean(axis=0)) < 0.02


def test_a_population_that_only_copies_itself_stops():
    trace = ga.run(MIXED | {"crossover_probability": 1}, "onemax-100", 1, evaluations=1000).trace
    assert trace[-1, 1] < 100


def test_problems_have_the_names_and_numbers_of_ioh(ioh):
    names = ioh.ProblemClass.PBO.problems
    assert tuple(names[number].lower() for number in sorted(names)) == ga.PROBLEMS


@pytest.mark.parametrize("number", range(1, 26))
def test_every_fitness_in_a_trace_is_iohs(ioh, monkeypatch, number):
    problem, search, seen = ioh.get_problem(number, 1, 100, ioh.ProblemClass.PBO), ga._search, {}

    def watched(kind, optimum, pool, *rest):
        for spent, row in search(kind, optimum, pool, *rest):
            seen[spent] = problem(pool[row].tolist())
            yield spent, row

    monkeypatch.setattr(ga, "_search", watched)
    trace = ga.run(MIXED, f"{ga.PROBLEMS[number - 1]}-100", 1, evaluations=500).trace
    assert trace[:, 1].tolist() == [seen[spent] for spent in trace[:, 0]]
    assert (np.diff(trace, axis=0) > 0).all()
    assert (trace[0, 0], trace[-1, 1]) == (1, max(seen.values()))
    assert max(seen) <= 500


def test_a_size_that_the_problem_cannot_have_is_refused(ioh):
    with pytest.raises(InputError, match=r"nqueens cannot have 50 bits.*square"):
        ga.run(BASELINE, "nqueens-50", 1)


def test_only_the_other_problems_need_ioh(monkeypatch):
    monkeypatch.setitem(sys.modules, "ioh", None)
    assert ga.run(BASELINE, "onemax-10", 1).trace[-1, 1] == 10
    with pytest.raises(InputError, match=r"pip install '\.\[ioh\]'"):
        ga.run(BASELINE, "labs-10", 1)
