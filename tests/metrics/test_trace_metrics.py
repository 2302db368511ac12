from typing import get_args

import numpy as np
import pytest

from frontrace.metric_settings import MetricName, MetricSettings, Weighting
from frontrace.metrics.anytime import WEIGHTINGS
from frontrace.metrics.catalogue import METRICS
from frontrace.metrics.trace_metrics import TRACE_METRICS
from frontrace.objectives import Objective
from frontrace.runs import Outcome

UNIT = [Objective("cost", ideal=0, ref=1)]
FITNESS = [Objective("fitness", maximise=True)]
HITS = [[(1, 0), (10, 5)], [(1, 1), (30, 6)], [(1, 0), (20, 4), (101, 5)]]


def scored(name, objectives, traces, **settings):
    """Return each trace's cost, and the figure of all together."""
    metric = METRICS[name](objectives, MetricSettings(**settings))
    outcomes = [Outcome(trace=np.array(trace, float)) for trace in traces]
    for outcome in outcomes:
        metric.observe(0, outcome)
    summary = metric.summary([(metric.curve(0, each), metric.scale(0)) for each in outcomes])
    return [metric.cost(0, each) for each in outcomes], summary


def test_every_name_has_an_implementation():
    assert set(get_args(MetricName)) == set(METRICS)
    assert set(get_args(Weighting)) == set(WEIGHTINGS)


def test_anytime_hypervolume_of_a_known_trace():
    costs, _ = scored("anytime", UNIT, [[(0.1, 0.5), (0.5, 0.2)], []], horizon=1)
    assert costs == pytest.approx([-0.78, 0])


def fading(x):
    return 1 - np.exp(-5 * x)


@pytest.mark.parametrize(
    ("weighting", "g", "h"),
    [
        ("early", fading, float),
        ("late", lambda u: np.exp(5 * u), float),
        ("quality", float, fading),
    ],
)
def test_weightings_follow_their_formulas(weighting, g, h):
    area = (g(0.5) - g(0.1)) * (h(1.1) - h(0.5)) + (g(1.1) - g(0.5)) * (h(1.1) - h(0.2))
    whole = (g(1.1) - g(0)) * (h(1.1) - h(0))
    _, value = scored("anytime", UNIT, [[(0.1, 0.5), (0.5, 0.2)]], horizon=1, weighting=weighting)
    assert value == pytest.approx(1.21 * area / whole)


def test_log_time_and_clipping():
    _, value = scored("anytime", UNIT, [[(0, 7), (9, -3), (100, -4)]], horizon=99, log_time=True)
    assert value == pytest.approx(0.5 * 0.1 + 0.6 * 1.1)


def test_several_objectives_go_through_an_unbounded_archive():
    objectives = [Objective("a", ideal=0, ref=1), Objective("b", True, ideal=1, ref=0)]
    trace = [(0.5, 0.6, 1), (0.1, 0.1, 0.4), (0.7, 0.9, 0.1)]
    first, last = 0.5 / 1.21, (0.5 + 0.5 * 0.6) / 1.21
    assert scored("final", objectives, [trace], horizon=1)[1] == pytest.approx(last)
    area = 0.4 * (0.1 + first) + 0.6 * (0.1 + last)
    assert scored("anytime", objectives, [trace], horizon=1)[1] == pytest.approx(area)


def test_ert_and_auc_of_known_hitting_times():
    assert scored("ert", FITNESS, HITS, horizon=100, target=5)[1] == 70
    assert scored("auc", FITNESS, HITS, horizon=100, target=5, floor=5)[1] == pytest.approx(0.54)


def test_auc_counts_the_triples_of_run_target_and_budget():
    met = [
        any(time <= budget and fitness >= target for time, fitness in trace)
        for trace in HITS
        for target in np.linspace(-1, 6, 100)
        for budget in range(1, 51)
    ]
    _, value = scored("auc", FITNESS, HITS, horizon=50, target=6, floor=-1)
    assert value == pytest.approx(np.mean(met))


def test_auc_in_seconds_is_an_integral():
    _, value = scored("auc", UNIT, [[(0.5, 0)]], horizon=2)
    assert value == pytest.approx(0.75)


def test_ert_ranks_successes_by_time_and_misses_by_their_gap():
    traces = [[(5, 9)], [(100, 10)], [(99, 8)], [(1, 3)], [(1, -500)], []]
    costs, _ = scored("ert", FITNESS, traces, horizon=100, target=9)
    assert (np.diff(costs) > 0).all()
    assert scored("ert", FITNESS, traces[2:], horizon=100, target=9)[1] == np.inf


@pytest.mark.parametrize("name", TRACE_METRICS)
def test_untidy_lines_change_neither_the_curve_nor_the_scale(name):
    tidy = [(1, 9), (4, 5), (8, 2)]
    untidy = [(8, 2), (4, 6), (900, 1e6), (1, 9), (4, 5), (5, 5), (8, 2), (2, 70)]
    other, objectives = [(2, 7), (6, 3)], [Objective("cost")]
    assert scored(name, objectives, [untidy, other]) == scored(name, objectives, [tidy, other])


@pytest.mark.parametrize("name", TRACE_METRICS)
def test_a_scale_moves_only_at_a_refresh_and_beating_it_pays(name):
    metric = METRICS[name]([Objective("cost")], MetricSettings())
    old, new = (Outcome(trace=np.array(t, float)) for t in ([(1, 9), (8, 2)], [(1, 9), (4, 1)]))
    metric.observe(0, old)
    before = metric.cost(0, old)
    metric.observe(0, new)
    assert metric.cost(0, new) < metric.cost(0, old) == before
    assert metric.refresh()
    assert metric.cost(0, old) > before
    assert not metric.refresh()
