import itertools
from pkgutil import resolve_name

import moocore
import numpy as np
import pytest
from pymoo.operators.crossover.sbx import cross_sbx
from pymoo.operators.mutation.pm import mut_pm
from pymoo.problems import get_problem
from scipy.special import logsumexp
from scipy.stats import ks_2samp

from frontrace.algorithms.catalogue import ALGORITHMS
from frontrace.algorithms.evolution import ibea, nsga2, spea2, variation
from frontrace.algorithms.evolution.loop import Evolution
from frontrace.algorithms.evolution.moea import bounds
from frontrace.algorithms.evolution.problems import PROBLEMS
from frontrace.algorithms.evolution.selection import at_random, binary_tournament
from frontrace.errors import InputError
from frontrace.preferences.volumes import hypervolume
from pymoo_runs import run_pymoo

MOEAS = ("nsga2", "spea2", "ibea")


def run(name, instance="zdt1-10", seed=1, options=None, **changes):
    algorithm = ALGORITHMS[name]
    function = resolve_name(algorithm.function)
    return function({**algorithm.defaults, **changes}, instance, seed, **options or {})


def pools():
    """Yield objectives with many fronts, with a single one, and full of ties and copies."""
    rng = np.random.default_rng(0)
    for objectives, n in itertools.product((2, 3), (2, 3, 9, 24, 40)):
        points = rng.random((n, objectives))
        yield points * [1, 30, 5][:objectives]
        yield points / points.sum(axis=1, keepdims=True)
        yield np.floor(points * 5)
        yield rng.multinomial(8, [1 / objectives] * objectives, n).astype(float)
    yield np.ones((6, 2))


def scaled(values):
    spans = np.ptp(values, axis=0)
    return values / np.where(spans, spans, 1)


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("size", [3, 10, 25])
def test_problem_values_agree_with_pymoo(name, size):
    theirs = get_problem(name, n_var=size)
    x = np.vstack([np.random.default_rng(1).random((50, size)), np.zeros(size), np.ones(size)])
    expected = theirs.evaluate(theirs.xl + x * (theirs.xu - theirs.xl))
    assert np.allclose(PROBLEMS[name].evaluate(x), expected, rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_ideal_point_is_that_of_the_pareto_front(name):
    x = np.full((300_000, 3), 0.5 if name in ("zdt4", *(f"dtlz{k}" for k in range(1, 6))) else 0.0)
    x[:, 0] = np.linspace(0, 1, len(x))
    if name.startswith("dtlz"):
        x[:, 1] = x[:, 0]
    lowest = PROBLEMS[name].evaluate(x).min(axis=0)
    assert lowest == pytest.approx(PROBLEMS[name].ideal, abs=1e-6)


def test_nsga2_ranks_and_crowds_as_defined():
    for values in pools():
        ranks, crowding = moocore.pareto_rank(values), np.zeros(len(values))
        for rank, k in itertools.product(set(ranks), range(values.shape[1])):
            front = sorted(np.flatnonzero(ranks == rank), key=lambda i: (values[i, k], *values[i]))
            line = values[front, k]
            crowding[front[1:-1]] += (line[2:] - line[:-2]) / (np.ptp(line) or 1)
            crowding[[front[0], front[-1]]] = np.inf
        kept, fitness = nsga2.survive(values, len(values) // 2)
        assert fitness == pytest.approx(ranks + 1 / (2 + crowding))
        assert sorted(fitness[kept]) == sorted(fitness)[: len(values) // 2]


@pytest.mark.parametrize("k", [1, 3, 50])
def test_spea2_keeps_what_its_definition_keeps(k):
    for values in pools():
        n, unit = len(values), scaled(values)
        dominates = (unit[:, None] <= unit).all(axis=2) & (unit[:, None] < unit).any(axis=2)
        squares = ((unit[:, None] - unit) ** 2).sum(axis=2)
        density = 1 / (2 + np.sqrt(np.sort(squares, axis=1)[:, min(k, n - 1)]))
        expected = dominates.sum(axis=1) @ dominates + density
        for size in (1, n // 3 + 1, n):
            kept, fitness = spea2.survive(values, size, k)
            assert np.array_equal(fitness[:, None] < fitness, expected[:, None] < expected)
            archive = sorted(np.flatnonzero(expected < 1), key=lambda i: tuple(unit[i]))
            if len(archive) <= size:
                archive = np.argsort(expected, kind="stable")[:size]
            while len(archive) > size:
                archive.remove(min(archive, key=lambda i: sorted(squares[i, archive])))
            assert sorted(values[kept].tolist()) == sorted(values[archive].tolist())


@pytest.mark.parametrize("kappa", [0.001, 0.05, 1])
def test_ibea_drops_what_recomputing_every_loss_would(kappa):
    rng = np.random.default_rng(2)
    for objectives, n, power in itertools.product((2, 3), (6, 40), (0, 1)):
        values = rng.random((n, objectives))
        values /= np.linalg.norm(values, axis=1, keepdims=True) ** power
        unit = scaled(values)
        indicator = (unit[:, None] - unit).max(axis=2)
        exponents = -indicator / (np.abs(indicator).max() * kappa)
        np.fill_diagonal(exponents, -np.inf)
        alive = list(range(n))
        while len(alive) > n // 2:
            alive.pop(logsumexp(exponents[np.ix_(alive, alive)], axis=0).argmax())
        kept, fitness = ibea.survive(values, n // 2, kappa)
        assert kept.tolist() == alive
        losses = logsumexp(exponents[np.ix_(alive, alive)], axis=0)
        assert fitness[kept] == pytest.approx(losses, abs=1e-6)


@pytest.mark.parametrize("index", [0, 15])
def test_the_real_operators_have_pymoos_distributions(index):
    n, rng, lower, upper = 20_000, np.random.default_rng(3), np.zeros(2), np.array([1.0, 8.0])
    pair, column = np.array([[0.02, 7.5], [0.4, 3.0]]), np.ones((n, 1))
    mates = pair[:, None].repeat(n, axis=1)
    ours = np.tile(pair, (n, 1))
    variation.simulated_binary_crossover(ours, upper, 1.0, index, rng)
    theirs = cross_sbx(mates, lower, upper, index * column, 0.5, column / 2, random_state=rng)
    samples = [(ours[0::2], theirs[0]), (ours[1::2], theirs[1])]
    ours, ones = mates[0].copy(), np.ones(n)
    variation.polynomial_mutation(ours, upper, 1.0, 0.3, index, rng)
    theirs = mut_pm(mates[0], lower, upper, index * ones, 0.3 * ones, False, random_state=rng)
    for first, second in [*samples, (ours, theirs)]:
        assert ks_2samp(first, second).statistic.max() < 0.02


@pytest.mark.parametrize(("child", "variable"), [(0, 1), (1, 0), (1, 1), (0.5, 0.4)])
def test_mutation_has_a_chance_for_each_child_and_each_variable(child, variable):
    children, rng = np.full((4000, 10), 0.5), np.random.default_rng(4)
    variation.polynomial_mutation(children, np.ones(10), float(child), float(variable), 20, rng)
    assert (children != 0.5).mean() == pytest.approx(child * variable, abs=0.01)
    assert (children != 0.5).any(axis=1).mean() == pytest.approx(child * (variable > 0), abs=0.03)


@pytest.mark.parametrize("cross", [variation.uniform_crossover, variation.one_point_crossover])
def test_crossovers_exchange_genes_between_mates(cross):
    children = np.tile([[0.0], [1.0]], (2000, 20))
    cross(children, 0.7, np.random.default_rng(5))
    assert (children[0::2] + children[1::2] == 1).all()
    assert children[0::2].any(axis=1).mean() == pytest.approx(0.7, abs=0.03)
    assert (np.diff(children[0::2]) >= 0).all() == (cross is variation.one_point_crossover)


def test_the_whole_number_mutations_reach_what_they_should():
    stepped, reset = np.tile([0.0, 2, 4], (2, 900, 1))
    rng, upper = np.random.default_rng(6), np.full(3, 4.0)
    variation.step_mutation(stepped, upper, 0.5, rng)
    variation.reset_mutation(reset, upper, 0.5, rng)
    assert [set(column) for column in stepped.T] == [{0, 1}, {1, 2, 3}, {3, 4}]
    assert (stepped[:, 1] != 2).mean() == pytest.approx(0.5, abs=0.05)
    assert set(reset[:, 1]) == {0, 1, 2, 3, 4}


def test_a_tournament_favours_low_fitness():
    winners = binary_tournament(np.array([3.0, 0, 2, 1]), 6000, np.random.default_rng(7))
    assert np.bincount(winners) / 6000 == pytest.approx([0, 1 / 2, 1 / 6, 1 / 3], abs=0.02)


@pytest.mark.parametrize("evaluations", [3, 7, 8, 100])
def test_the_loop_spends_exactly_its_budget(evaluations):
    rng = np.random.default_rng(8)
    evolution = Evolution(np.copy, at_random, lambda _: None, lambda v: nsga2.survive(v, 7))
    population, log = evolution.run(rng.random((7, 2)), evaluations, rng)
    assert (len(population), len(log)) == (min(7, evaluations), evaluations)


@pytest.mark.parametrize("name", MOEAS)
@pytest.mark.parametrize("instance", ["zdt3-15", "DTLZ7-10"])
def test_the_trace_is_the_hypervolume_of_the_archive(name, instance):
    problem, size = instance.lower().split("-")
    outcome, archive = run(name, instance), run(name, instance, options={"improvements": True})
    box = bounds(problem, int(size))
    assert outcome.trace[:, 0].tolist() == [int(size) * k for k in range(1, 101)]
    found = (archive.trace[archive.trace[:, 0] <= time, 1:] for time in outcome.trace[:, 0])
    assert 1 - outcome.trace[:, 1] == pytest.approx([hypervolume(each, box) for each in found])
    assert (np.diff(outcome.trace[:, 1]) <= 0).all()
    assert sorted(outcome.front.tolist()) == sorted(archive.front.tolist())
    assert not np.array_equal(outcome.trace, run(name, instance, seed=2).trace)


def test_a_long_run_with_three_objectives_ends_at_its_fronts_hypervolume():
    outcome = run("nsga2", "dtlz1-10", options={"evaluations": 60_000})
    assert outcome.trace[:, 0].tolist() == list(range(600, 60_001, 600))
    assert 1 - outcome.trace[-1, 1] == pytest.approx(
        hypervolume(outcome.front, bounds("dtlz1", 10))
    )


@pytest.mark.parametrize("name", ["nsga2", "spea2"])
@pytest.mark.parametrize("instance", ["zdt1-10", "dtlz2-10"])
def test_hypervolume_reaches_pymoos(name, instance):
    ours = np.mean([1 - run(name, instance, seed).trace[-1, 1] for seed in range(30)])
    assert ours > np.mean([run_pymoo(name, instance, seed)[0] for seed in range(10)]) - 0.01


@pytest.mark.parametrize("name", MOEAS)
def test_a_long_run_nears_the_true_front(name):
    x, y = run(name, options={"evaluations": 20_000}).front.T
    assert np.median(y - (1 - np.sqrt(x))) < 0.002
    assert np.ptp(x) > 0.95


@pytest.mark.parametrize("name", MOEAS)
def test_extreme_parameters_work(name):
    frozen = {"crossoverProbability": 0, "externalMutationProbability": 0}
    wild = {"crossoverDistrIndex": 0, "mutationDistrIndex": 0, "internalMutationProbability": 1}
    for changes, size, archive in itertools.product((frozen, wild), (11, 1000), (10, 1000)):
        sizes = {"populationSize": size, "archiveSize": archive, "scalingFactor": 0.001, "k": 50}
        quality = run(name, "dtlz4-3", options={"evaluations": size * 3}, **changes, **sizes).trace
        assert ((quality[:, 1] > 0) & (quality[:, 1] <= 1)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"instance": "zdt5-30"}, "no instance 'zdt5-30'.*zdt1-30"),
        ({"instance": "dtlz2-2"}, "from 3 to"),
        ({"instance": None}, "no instance"),
        ({"populationSize": 10.5}, "populationSize = 10.5"),
        ({"crossoverProbability": None}, "needs crossoverProbability"),
        ({"options": {"evaluations": 0}}, "evaluations = 0"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        run("nsga2", **arguments)
