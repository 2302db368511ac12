"""What ParamILS, MO-ParamILS and exhaustive evaluation promise beyond the common contract."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from frontrace.configurators.grid import Grid
from frontrace.configurators.protocol import RaceEnded
from frontrace.errors import InputError
from frontrace.metrics.criteria import Criteria
from frontrace.metrics.metric import ReportedCost
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import TuningSettings
from frontrace.spaces.parameter_file import parse_parameters
from tunings import SPACE, problem_of, tune

SMALL = parse_parameters('x "" i (0, 4)\nwaste "" i (0, 5)\nmode "" c (good, bad, broken)')
PARETO = {(x, 0, "good") for x in range(5)}


def two_costs(request):
    x, waste, mode = request.values
    random, common = Random(repr(request[:2])), request.entry.instance + waste + (mode == "bad")
    cost, time = (common + part + random.gauss(0, 0.1) for part in (x, 4 - x))
    return Outcome(Status.CRASH) if mode == "broken" else Outcome(cost=cost, time=time)


def trading(**options):
    return problem_of(SMALL, criteria=Criteria(("cost", "time"), ReportedCost()), **options)


def test_the_grid_keeps_small_ranges_and_says_what_it_does_to_wide_ones():
    space = parse_parameters('a "" i (1, 3)\nb "" r (0, 1)\nc "" i,log (1, 10000)')
    grid = Grid(space, 5)
    assert grid.note().endswith("b: 0, 0.25, 0.5, 0.75, 1; c: 1, 10, 100, 1000, 10000.")
    assert len(set(grid.everything(75))) == 75 and grid.everything(74) is None
    assert Grid(SMALL, 7).note() == "" and Grid(SMALL, 7).everything(99) == SMALL.enumerate(99)


def test_neighbours_are_valid_and_change_one_parameter_or_what_depends_on_it():
    grid, random = Grid(SPACE, 3), np.random.default_rng(0)
    everything = set(grid.everything(5000))
    for values in (grid.draw(random) for _ in range(20)):
        found = set(grid.neighbours(values, random))
        changed = {v: {k for k, x in enumerate(v) if x != values[k]} for v in everything}
        assert {v for v in everything if len(changed[v]) == 1} <= found <= everything
        assert all(len(changed[v]) == 1 or changed[v] <= {2, 3, 5} for v in found)


@pytest.mark.parametrize(("method", "budget"), [("mo-paramils", 250), ("exhaustive", 200)])
def test_the_elites_are_the_pareto_set_in_order(method, budget):
    tuning = tune(method, trading(budget=budget), two_costs)
    assert list(tuning.elites) == sorted(PARETO) and len(tuning.runs) <= budget
    assert tuning.said == tune(method, trading(budget=budget), two_costs).said


@pytest.mark.parametrize("method", ["mo-paramils", "exhaustive"])
@pytest.mark.parametrize(("penalty", "winner"), [(None, "slow"), (20, "quick")])
def test_a_failure_counts_at_its_penalty_in_each_indicator(method, penalty, winner):
    def target(request):  # One in ten costs 20 or 100, for means of 2.9 or 10.9 against 10.
        cost = 10 if request.values == ("slow",) else 1
        failed = cost == 1 and request.entry.instance == 0
        return Outcome(Status.CRASH) if failed else Outcome(cost=cost, time=10)

    problem = problem_of(parse_parameters('k "" c (slow, quick)'), runs_each=10, budget=20)
    settings = TuningSettings(failure_cost=penalty)
    criteria = Criteria(("cost", "time"), ReportedCost(), settings=settings)
    problem = replace(problem, criteria=criteria, instances=tuple(range(10)))
    elites = tune(method, problem, target).elites
    assert elites[0] == (winner,) and ("slow",) in elites


def test_a_stopped_search_has_incumbents_and_a_later_stage_goes_on():
    first = tune("mo-paramils", trading(budget=40), two_costs)
    assert all(race.elites for race in first.of(RaceEnded)) and first.of(RaceEnded)[0].runs < 15
    later = replace(trading(budget=250), stage=1, history=first.history, elites=first.elites)
    assert set(tune("mo-paramils", later, two_costs).elites) == PARETO


def test_basic_gives_everything_the_same_runs_and_focused_favours_the_best():
    basic, focused = (
        tune(method, problem_of(SMALL, budget=120, runs_each=runs), two_costs)
        for method, runs in (("paramils-basic", 4), ("paramils", None))
    )
    counts = list(Counter(run.values for run in basic.runs).values())
    assert set(counts[:-2]) == {4} and max(counts) == 4  # The budget cuts the last two short.
    counts = Counter(run.values for run in focused.runs)
    assert counts[0, 0, "good"] == max(counts.values()) > 4 and min(counts.values()) == 1


def test_exhaustive_evaluation_makes_whole_passes_or_refuses():
    tuning = tune("exhaustive", problem_of(SMALL, budget=200), two_costs)
    assert Counter(run.values for run in tuning.runs) == dict.fromkeys(SMALL.enumerate(99), 2)
    assert tuning.elites[0] == (0, 0, "good") and "90 configurations" in tuning.ending
    more = tune("exhaustive", tuning.continued(budget=270), two_costs)
    assert len(more.runs) == 90 and "3 times" in more.ending
    assert (
        tune("exhaustive", problem_of(SMALL, budget=90), lambda _: Outcome(Status.CRASH)).elites
        == ()
    )
    with pytest.raises(InputError, match="takes 270 runs, but the budget is 200"):
        tune("exhaustive", problem_of(SMALL, budget=200, runs_each=3))
    with pytest.raises(InputError, match="too many"):
        tune("exhaustive", problem_of(budget=200, grid=50))
