import numpy as np
import pytest
from scipy import stats

from frontrace.metrics.criteria import Criteria, WeightedSum, spread
from frontrace.metrics.dominance import beats, nondominated
from frontrace.metrics.metric import ReportedCost
from frontrace.metrics.rank_tests import friedman_p, significant_ranks
from frontrace.objectives import Objective
from frontrace.runs import Outcome


def test_the_spread_of_gaps_of_one_and_three_is_a_half():
    front = [[2.4, 0.8], [0, 4], [0.6, 3.2]]
    assert spread(np.array(front)) == spread(np.array([*front, [0, 4], [3, 5]])) == 0.5
    assert spread(np.array(front[:2])) == 0 and spread(np.array(front[:1])) == 1


def test_every_indicator_is_minimised():
    objectives = Objective("cost", ideal=0, ref=4), Objective("profit", True, ideal=10, ref=0)
    names = ("hypervolume", "spread", "cost", "profit", "time")
    criteria = Criteria(names, ReportedCost(), objectives)
    outcome = Outcome(front=np.array([[1.0, 5], [2, 8]]), seconds=0.5)
    criteria.observe(0, outcome)
    assert criteria.labels == ("1-hypervolume", "spread", "cost", "-profit", "time")
    assert criteria.values(0, outcome) == pytest.approx([1 - 21 / 40, 0, 1, -8, 0.5])
    assert WeightedSum(criteria, (0, 0, 2, 1, 0)).cost(0, outcome) == -6


def test_the_nondominated_are_those_that_nothing_beats():
    tables = np.random.default_rng(0).random((40, 3, 2))
    unbeaten = [k for k, table in enumerate(tables) if not any(beats(t, table) for t in tables)]
    assert sorted(nondominated(tables)) == unbeaten


def test_ranks_count_only_significant_differences():
    costs = np.random.default_rng(1).normal([3, 0, 0, 6], 1, (25, 4)).round()
    assert friedman_p(costs) == pytest.approx(stats.friedmanchisquare(*costs.T).pvalue)
    assert significant_ranks(costs)[0].tolist() == [3, 1, 1, 4]
    costs[:, 1] = np.inf
    assert significant_ranks(costs)[0].tolist() == [2, 4, 1, 3]
    assert significant_ranks(costs[:4])[0].tolist() == [1] * 4
    assert significant_ranks(np.zeros((9, 3)))[1] == 1
