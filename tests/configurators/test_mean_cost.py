"""The winner minimises the mean, whatever is typical."""

from math import inf
from random import Random

import pytest

from frontrace.benchmark.task import Task
from frontrace.metrics.metric import ReportedCost
from frontrace.metrics.run_costs import RunCosts
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import Capping, TuningSettings
from frontrace.spaces.parameter_file import parse_parameters
from tunings import problem_of, tune

SPACE = parse_parameters('kind "" c (steady, risky)\nx "" r (0, 1)')
CRASH = Outcome(Status.CRASH)


def draw(*key):
    return Random(repr(key)).random()


def winners(method, risky, instances=1, budget=300, **settings):
    def cost(values, instance, seed):
        typical = 2 if values[0] == "steady" else risky(values, instance, seed)
        return typical + values[1] / 5 + draw(values, seed, 1) / 10

    task = Task(SPACE, cost, range(instances))
    tunings = (TuningSettings(budget=budget, seed=seed, **settings) for seed in (1, 2, 3))
    return {task.winner(method, each)[0] for each in tunings}


@pytest.mark.parametrize("method", ["guided", "race", "paramils"])
@pytest.mark.parametrize("disaster", [30, inf])
def test_a_disaster_on_one_instance_counts(method, disaster):
    assert winners(method, lambda v, i, s: disaster if i == 2 else 0.1, 3) == {"steady"}


def test_ranks_decide_where_they_are_asked_for():
    assert winners("race", lambda v, i, s: 30 if i == 2 else 0.1, 5, test="F-test") == {"risky"}


@pytest.mark.parametrize("shared", [True, False])
def test_rare_disasters_count(shared):
    def risky(values, _, seed):
        return 200 if draw(shared or values, seed) < (0.1 if shared else 0.05) else 0.5

    assert winners("guided", risky, budget=500) == {"steady"}


@pytest.mark.parametrize(
    ("disaster", "test", "winner"),
    [(200, None, "steady"), (inf, None, "steady"), (10, None, "risky"), (200, "F-test", "risky")],
)
def test_a_race_counts_disasters_too_rare_for_one_configurations_runs(disaster, test, winner):
    def risky(values, _, seed):
        return disaster if draw(values, seed) < 0.05 + 0.05 * (disaster == inf) else 0.5

    assert winners("race", risky, budget=500, test=test) == {winner}


@pytest.mark.parametrize("method", ["guided", "race"])
def test_crashes_that_strike_anywhere_do_not_mislead(method):
    def cost(values, _, seed):
        return inf if draw(values, seed) < 0.05 else 100 + values[1] + draw(seed) / 100

    assert Task(SPACE, cost).winner(method, TuningSettings(budget=300, seed=1))[1] < 0.1


@pytest.mark.parametrize("method", ["guided", "race"])
def test_the_winner_stands_just_outside_a_region_that_crashes_half_the_time(method):
    def cost(values, _, seed):
        return inf if values[1] < 0.3 and draw(seed) < 0.5 else 100 + values[1] + draw(seed) / 100

    for seed in (1, 2, 3):
        winner = Task(SPACE, cost).winner(method, TuningSettings(budget=300, seed=seed))
        assert 0.3 <= winner[1] < 0.45


@pytest.mark.parametrize("method", ["guided", "race", "paramils"])
def test_a_time_budget_keeps_the_cut_off(method):
    def target(request):
        time = min(2 + 2 * request.values[1], request.bound)
        return Outcome(cost=time, time=time)

    problem = problem_of(SPACE, time_budget=60, bound=3, bound_penalty=10)
    assert {run.bound for run in tune(method, problem, target).runs[:-1]} == {3}


@pytest.mark.parametrize(
    ("settings", "outcome", "limit", "expected"),
    [
        ({}, CRASH, None, 70),
        ({"failure_cost": 50}, CRASH, None, 50),
        ({"bound": 9, "bound_penalty": 10}, CRASH, 9, 90),
        ({"bound": 9, "bound_penalty": 10}, Outcome(cost=9, time=9), 9, 90),
        ({"bound": 9, "bound_penalty": 10}, Outcome(cost=1000, time=1), 9, 1000),
        ({"bound": 9, "capping": Capping()}, Outcome(cost=4, time=4), 4, 9),
    ],
)
def test_penalties(settings, outcome, limit, expected):
    costs = RunCosts(ReportedCost(), TuningSettings(**settings))
    for cost in (5, 7):
        costs.observe(0, Outcome(cost=cost))
    assert costs.cost(0, outcome, limit) == expected


@pytest.mark.parametrize("method", ["guided", "race"])
def test_the_wild_costs_of_hopeless_configurations_are_not_charged_to_good_ones(method):
    space = parse_parameters('kind "" c (slow, quick)\nx "" r (0, 1)\ny "" r (0, 1)')

    def cost(values, _, seed):
        kind, x, y = values
        if kind == "quick" and x + y > 1.2 and abs(x - y) < 0.6:
            return 1e5 * 500 ** (draw(values, seed) < 0.2)
        return (1000 if kind == "slow" else 500 - 100 * max(x, y)) + 50 * draw(values, seed)

    tunings = (TuningSettings(budget=500, seed=seed) for seed in (1, 2, 3))
    assert {Task(space, cost).winner(method, each)[0] for each in tunings} == {"quick"}
