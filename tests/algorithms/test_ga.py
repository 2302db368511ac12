from random import Random

import numpy as np
import pytest
from scipy.stats import binom, hypergeom, ks_2samp

from frontrace.algorithms import ga
from frontrace.algorithms.genetic.problems import PROBLEMS, landscape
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


@pytest.mark.parametrize(("mu", "children", "crossover"), [(4, 6, 0.6), (2, 3, 0.85)])
def test_it_takes_as_long_as_a_plain_version_of_the_algorithm(mu, children, crossover):
    def plain(rng, n=16):
        parents, spent = [rng.getrandbits(n) for _ in range(mu)], mu
        while True:
            brood = []
            for _ in range(children):
                (first, second), flips = rng.sample(parents, 2), 0
                if rng.random() < crossover:
                    child = first ^ (first ^ second) & rng.getrandbits(n)
                    spent += child not in (first, second)
                else:
                    while not flips:
                        flips = sum((rng.random() < 0.05) << k for k in range(n))
                    child, spent = first ^ flips, spent + 1
                if child.bit_count() == n:
                    return spent
                brood.append(child)
            parents = sorted(parents + brood, key=int.bit_count)[-mu:]

    values = MIXED | {"mu": mu, "lambda": children, "crossover_probability": crossover}
    ours = ga.hitting_times(values, "onemax-16", 1, runs=20_000, targets=np.array([16.0]))[:, 0]
    assert ks_2samp(ours, [plain(Random(k)) for k in range(600)]).pvalue > 0.01


def test_mutation_flips_a_binomial_number_of_bits_but_never_none():
    values, levels = BASELINE | {"mutation_rate": 0.1}, np.arange(1.0, 9)
    hits = ga.hitting_times(values, "onemax-8", 1, runs=200_000, targets=levels, evaluations=2)
    first, best = (hits == 1).sum(axis=1), np.isfinite(hits).sum(axis=1)
    chances = binom.pmf(range(1, 9), 8, 0.1) / binom.sf(0, 8, 0.1)
    # Of k flips, a hypergeometric number hit the four zeros.
    gains = [chances @ hypergeom.pmf((g + np.arange(1, 9)) / 2, 8, 4, range(1, 9)) for g in (1, 2)]
    assert np.bincount((best - first)[first == 4])[1:3] / (first == 4).sum() == pytest.approx(
        gains, abs=0.005
    )


def test_a_population_that_only_copies_itself_stops():
    trace = ga.run(MIXED | {"crossover_probability": 1}, "onemax-100", 1, evaluations=1000).trace
    assert trace[-1, 1] < 100


def test_problems_have_the_names_and_numbers_of_ioh(ioh):
    names = ioh.ProblemClass.PBO.problems
    assert tuple(names[number].lower() for number in sorted(names)) == PROBLEMS


@pytest.mark.parametrize("number", range(1, 26))
def test_fitness_and_optimum_are_iohs(ioh, number):
    name = PROBLEMS[number - 1]
    for size in (9, 100, 144) if number in (21, 23) else (7, 62, 100, 121):
        problem = ioh.get_problem(number, 1, size, ioh.ProblemClass.PBO)
        for evaluations in (1, 10, 100, 3000):
            run = ga.run(MIXED, f"{name}-{size}", evaluations, evaluations=evaluations)
            assert run.trace[-1, 1] == pytest.approx(problem(run.solutions[-1]), abs=1e-12)
            assert (np.diff(run.trace, axis=0) > 0).all()
            assert run.trace[0, 0] == 1 and run.trace[-1, 0] <= evaluations
        found = landscape(name, size)
        if problem.optimum.y < np.inf and (name != "concatenatedtrap" or size == 100):
            assert found.optimum / found.unit == problem.optimum.y


@pytest.mark.parametrize("name", ["leadingones", "labs", "nqueens", "nklandscapes"])
def test_hitting_times_are_those_of_the_trace(name):
    trace = ga.run(MIXED, f"{name}-100", 3, evaluations=2000).trace
    targets = np.linspace(trace[0, 1] - 1, trace[-1, 1] + 1, 50)
    [hits, _] = ga.hitting_times(MIXED, f"{name}-100", 3, runs=2, targets=targets, evaluations=2000)
    assert hits.tolist() == [trace[trace[:, 1] >= t, 0].min(initial=np.inf) for t in targets]


def test_a_size_that_the_problem_cannot_have_is_refused():
    with pytest.raises(InputError, match=r"nqueens cannot have 50 bits.*square"):
        ga.run(BASELINE, "nqueens-50", 1)
