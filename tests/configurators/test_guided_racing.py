from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from threadpoolctl import threadpool_limits

from frontrace.configurators.guided import surrogate
from frontrace.configurators.guided.edges import find_edges
from frontrace.configurators.guided.evidence import Evidence, best_scale
from frontrace.configurators.guided.features import Encoder
from frontrace.configurators.guided.gaussian_process import GaussianProcess
from frontrace.configurators.guided.spread import Spread
from frontrace.configurators.guided.standing import standing
from frontrace.configurators.guided.star import Star
from frontrace.configurators.methods import default_method, find_method
from frontrace.configurators.protocol import RaceBegan, Request
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.runs import Outcome
from frontrace.scenarios.scenario import Capping, Scenario, TargetSettings, TuningSettings
from frontrace.spaces.parameter_file import parse_parameters
from tunings import SPACE, loss, noisy, problem_of, timed, tune


def random_runs():
    random = np.random.default_rng(0)
    members, groups = np.arange(60) % 20, random.permutation(60) % 6
    return members, groups, members / 5 + 3 * groups + random.normal(size=60)


def uncapped(members, groups, costs):
    return Evidence(members, groups, costs, np.zeros(len(costs), bool))


def test_estimates_are_weighted_least_squares():
    members, groups, costs = random_runs()
    evidence, noise = uncapped(members, groups, costs), np.linspace(0.5, 3, 60)
    design = np.hstack([np.eye(20)[members], np.eye(6)[groups], evidence.scores[:, None]])
    design /= np.sqrt(noise[:, None])
    fit = np.linalg.lstsq(design[:, :-1], design[:, -1])[0]
    estimates = evidence.estimates(noise)
    assert np.diff(estimates.means) == pytest.approx(np.diff(fit[:20]), abs=1e-4)
    scatter = ((design[:, :-1] @ fit - design[:, -1]) ** 2).sum()
    assert estimates.scatter == pytest.approx(scatter, rel=1e-3)


def test_the_gradient_of_the_hyperparameters():
    random, encoder = np.random.default_rng(1), Encoder(SPACE, bowls=True)
    units = [
        SPACE.to_unit(SPACE.from_unit(row)) for row in random.uniform(0, 0.8, (20, 7)).tolist()
    ]
    data = encoder(np.array(units)), uncapped(*random_runs()).estimates(np.ones(60))
    process, point = GaussianProcess(encoder, learn_bowl=True), random.normal(size=16)
    expected = approx_fprime(point, lambda x: process._loss(x, *data)[0], 1e-4)
    assert process._loss(point, *data)[1] == pytest.approx(expected, rel=1e-3, abs=0.02)


def test_the_scale_is_logarithmic_only_where_instances_multiply():
    _, groups, costs = random_runs()
    assert best_scale(costs - 8, groups).unit is None
    for sign in (1, -1):
        assert best_scale(sign * np.exp(costs), groups).unit


def test_the_model_cannot_save_a_loser():
    costs = np.arange(6.0)[:, None] + [0, 0.1, 5]
    costs[::2, 0] += 0.2
    board = Scoreboard(problem_of())
    survivors, reasons = standing(board, costs, costs < 0, np.array([0, -9, -99]), np.zeros(3))
    assert survivors == [1, 0] and list(reasons) == [2]


def test_a_member_stopped_early_does_not_beat_one_that_finished():
    costs, board = np.array([[9.0, 3, 3], [12, 3, 11]]), Scoreboard(problem_of())
    survivors, reasons = standing(board, costs, costs == 3, None, np.zeros(3))
    assert survivors == [0, 2] and reasons == {1: "Too slow to finish any run."}


def test_capped_runs_are_estimated_as_a_tobit_regression_does():
    members, groups = np.arange(4000) % 2, np.arange(4000) // 400
    logs = members + groups / 5 + np.random.default_rng(0).normal(size=4000)
    limits = groups / 5 + 0.8
    evidence = Evidence(members, groups, np.exp(np.minimum(logs, limits)), logs > limits)
    means = np.zeros(2)
    for _ in range(5):
        means = evidence.uncapped(means, np.ones(4000), 1 / evidence.unit).means
    assert np.diff(means) * evidence.unit == pytest.approx(1, abs=0.12)


def test_the_changes_that_pay_combine_to_the_optimum():
    space = parse_parameters('a "" c (x, y, z)\nb "" o (0, 1, 2, 3)\nc "" c (p, q) | a != "z"')
    costs = {"x": 3, "y": 0, "z": 1, "0": 2, "1": 1, "2": 0, "3": 4, "p": 1, "q": 0, None: 1}
    centre = ("x", "0", "p")
    star = Star(space, centre, np.array([space.to_unit(centre)]), np.random.default_rng(0))
    scores = np.array([[sum(map(costs.get, values)) for values in star.points]])
    assert len(star.points) == 7 and star.optima(scores) == [("y", "2", "q")]


def test_a_slanted_edge_is_found_among_failures_that_strike_anywhere():
    random = np.random.default_rng(0)
    positions, anywhere = random.random((400, 12)), random.random(400) < 0.08
    beyond = positions[:, 3] - positions[:, 7] > 0.3
    (edge,) = find_edges(positions, beyond | anywhere)
    assert set(np.flatnonzero(edge.direction)) == {3, 7}
    assert (edge.beyond(positions) != beyond).mean() < 0.02
    assert not list(find_edges(positions, anywhere))


def test_the_spread_follows_only_what_changes_the_noise():
    random = np.random.default_rng(0)
    positions, errors = random.random((500, 12)), random.normal(size=500)
    spread = Spread.find(positions, errors * np.exp(1.5 * positions[:, 4]))
    assert spread.columns == (4,) and spread.slopes[1] == pytest.approx(3, abs=0.5)
    assert not Spread.find(positions, errors).columns


@pytest.mark.parametrize("width", [8, 32, 128])
def test_it_keeps_its_width_asked_ahead_until_the_final(width):
    guided, waiting, depths = find_method("guided")(problem_of(budget=800, width=width)), [], []
    for _ in range(500):
        waiting += [said for said in guided.ask() if isinstance(said, Request)]
        depths.append(len(waiting))
        request = waiting.pop(0)
        guided.tell(request, noisy(request))
    assert set(depths) == {width}


def test_the_threads_of_linear_algebra_change_nothing():
    with threadpool_limits(1):
        alone = tune("guided", problem_of(budget=400)).said
    with threadpool_limits(2):
        assert tune("guided", problem_of(budget=400)).said == alone


def test_an_earlier_archive_guides_from_the_first_run_and_costs_nothing():
    prior = tune("race", problem_of(budget=300, seed=9)).history
    cold = problem_of(budget=60)
    before, after = tune("guided", cold), tune("guided", replace(cold, prior=prior))
    assert 55 <= len(after.runs) <= 60
    first_before, first_after = (
        fmean(loss(r.values) for r in t.runs[:30]) for t in (before, after)
    )
    assert first_after < first_before / 2 and loss(after.elites[0]) < 0.15


def test_it_learns_on_once_the_model_has_to_forget(monkeypatch):
    monkeypatch.setattr(surrogate, "_MOST_CONFIGURATIONS", 60)
    assert loss(tune("guided", problem_of(budget=1300)).elites[0]) < 0.1


@pytest.mark.parametrize(
    ("target", "tuning", "method"),
    [
        ({}, {"budget": 5, "test": "t-test"}, "guided"),
        ({}, {"time_budget": 9, "bound": 1, "capping": Capping()}, "guided"),
        ({}, {"time_budget": 9, "bound": 1, "capping": Capping(aggregate="best")}, "race"),
        ({}, {"block_size": 2}, "race"),
        ({}, {"elites": "gower"}, "race"),
        ({"evaluator": ("judge",)}, {}, "race"),
    ],
)
def test_the_default_method(target, tuning, method):
    scenario = Scenario(
        folder="", parameters="", target=TargetSettings(**target), tuning=TuningSettings(**tuning)
    )
    assert default_method(scenario) == method


def test_only_costly_quiet_groups_are_telling():
    members, groups = np.arange(80) % 10, np.arange(80) // 10
    levels = np.array([9, 9, 9, 1, 1, 1, 3, 3])
    noise = np.array([0.1, 1, 0, 0.1, 1, 1, 1, 1])  # The third group's runs all tie.
    costs = levels[groups] * np.exp(noise[groups] * np.linspace(-1, 1, 10)[members])
    assert uncapped(members, groups, costs).telling_groups(np.zeros(10)).tolist() == [0]
    assert not len(uncapped(members, groups, costs - 5).telling_groups(np.zeros(10)))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_runs_decide_whether_costs_curve_upwards(sign):
    space = parse_parameters("\n".join(f'p{k} "" r (0, 1)' for k in range(6)))
    encoder, units = Encoder(space, bowls=True), np.random.default_rng(0).random((80, 6))
    costs = sign * ((units - 0.5) ** 2).sum(axis=1)
    estimates = uncapped(np.arange(80), np.zeros(80, int), costs).estimates(np.ones(80))
    process = GaussianProcess(encoder, learn_bowl=True)
    process.adapt(encoder(units), estimates)
    process.fit(encoder(units), estimates)
    assert sign * process._hyper.bowl > 0.3


def test_slow_runs_that_are_out_leave_time_for_the_final():
    def erratic(request):
        time = min(request.bound, 8 ** (request.entry.instance % 3) * timed(request).time)
        return Outcome(cost=time, time=time)

    for seed in range(1, 5):
        problem = problem_of(time_budget=9000, bound=1000, capping=Capping(), seed=seed)
        tuning = tune("guided", problem, erratic)
        *_, start = (k for k, said in enumerate(tuning.said) if isinstance(said, RaceBegan))
        before = sum(isinstance(said, Request) for said in tuning.said[:start])
        assert sum(outcome.time for _, outcome in tuning.history[:before]) <= 0.94 * 9000
