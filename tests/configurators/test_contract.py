"""What every tuning method promises."""

from collections import Counter
from math import inf
from random import Random

import pytest

from frontrace.configurators.protocol import Eliminated, RaceBegan, RaceEnded, Request
from frontrace.errors import InputError
from frontrace.metrics.metric import ReportedCost
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import Capping
from frontrace.spaces.parameter_file import parse_parameters
from tunings import SPACE, loss, noise, noisy, problem_of, timed, tune

pytestmark = pytest.mark.parametrize(
    "method", ["race", "guided", "paramils", "paramils-basic", "mo-paramils"]
)
CRASH = Outcome(Status.CRASH)
GOOD = 0.25


def check_news(tuning):
    """Races do not overlap, their news names their members, and no run is made twice."""
    members = None
    for news in tuning.said:
        if isinstance(news, RaceBegan):
            assert members is None
            members = news.members
            assert len(set(members)) == len(members)
        elif isinstance(news, Eliminated):
            assert news.values in members and news.reason.endswith(".")
            assert "{rival}" not in news.reason or news.rival in set(members) - {news.values}
        elif isinstance(news, RaceEnded):
            assert set(news.elites) <= set(members)
            members = None
    assert members is None and tuning.ending.endswith(".")
    runs = [request[:2] for request, _ in tuning.problem.history if not request.alive]
    assert max(Counter(runs + [request[:2] for request in tuning.runs]).values()) == 1


@pytest.mark.parametrize("budget", [1, 2, 3, 5, 9, 17, 29, 30, 31, 45, 70, 130])
def test_any_budget_is_kept_and_gives_a_winner_that_has_run(method, budget):
    tuning = tune(method, problem_of(budget=budget))
    check_news(tuning)
    assert budget / 2 <= len(tuning.runs) <= budget
    assert tuning.elites[0] in {request.values for request in tuning.runs}


def test_it_finds_a_good_valid_configuration_and_names_runners_up(method):
    tuning = tune(method, problem_of(budget=400))
    check_news(tuning)
    assert loss(tuning.elites[0]) < GOOD and len(tuning.elites) > 1
    assert sum(request.values == tuning.elites[0] for request in tuning.runs) >= 5
    assert len(tuning.runs) > 380 and tuning.of(RaceEnded)[0].runs <= 130
    for request in tuning.runs:
        assert SPACE.values_of(SPACE.as_dict(request.values)) == request.values


def test_the_seed_decides_everything(method):
    first, again, other = (tune(method, problem_of(budget=150, seed=s)).said for s in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    "cost",
    [
        lambda r: -100 + loss(r.values) + noise(r),
        lambda r: r.entry.instance - 10 + loss(r.values) + noise(r),
        lambda r: float(int(5 * loss(r.values))),
        lambda r: 1e-200 * (loss(r.values) + noise(r)),
        lambda r: 1e12 + loss(r.values) + noise(r),
        lambda r: 1e300 if loss(r.values) > 1 else loss(r.values) + noise(r),
    ],
    ids=["negative", "both signs", "ties and zeros", "tiny", "far from zero", "huge penalty"],
)
@pytest.mark.filterwarnings("error")
def test_costs_of_any_sign_and_size(method, cost):
    tuning = tune(method, problem_of(budget=300), lambda request: Outcome(cost=cost(request)))
    assert loss(tuning.elites[0]) < 0.45


@pytest.mark.parametrize("cost", [0.0, 7.0])
def test_a_flat_landscape_has_a_winner(method, cost):
    tuning = tune(method, problem_of(budget=150), lambda _: Outcome(cost=cost))
    check_news(tuning)
    assert tuning.of(RaceEnded)[-1].cost == cost


def test_failures_rank_last(method):
    def target(request):
        unlucky = Random(repr(request)).random() < 0.05 or request.entry.instance == 3
        return CRASH if unlucky or request.values[2] == "b" else noisy(request)

    tuning = tune(method, problem_of(budget=400), target)
    check_news(tuning)
    assert tuning.elites[0][2] != "b" and loss(tuning.elites[0]) < 0.5 + GOOD


def test_a_target_that_nearly_always_fails_is_tuned(method):
    tuning = tune(method, problem_of(budget=400), lambda r: noisy(r) if r[0][0] < 0.1 else CRASH)
    check_news(tuning)
    assert tuning.elites[0][0] < 0.1


def test_a_target_that_always_fails_has_no_winner(method):
    tuning = tune(method, problem_of(budget=150), lambda _: CRASH)
    check_news(tuning)
    assert tuning.elites == () and len(tuning.runs) <= 150


@pytest.mark.parametrize("instances", [1, 3, 30])
def test_a_deterministic_target_runs_once_on_an_instance(method, instances):
    problem = problem_of(budget=250, instances=instances, deterministic=True)
    tuning = tune(method, problem, lambda r: Outcome(cost=loss(r.values) + r.entry.instance))
    check_news(tuning)
    assert len({(r.values, r.entry.instance) for r in tuning.runs}) == len(tuning.runs) > 200
    assert loss(tuning.elites[0]) < GOOD
    if instances == 1:
        assert loss(tuning.elites[0]) == min(loss(request.values) for request in tuning.runs)


@pytest.mark.parametrize(("size", "deterministic"), [(1, False), (4, False), (4, True), (90, True)])
def test_an_exhausted_space_ends_early_and_says_why(method, size, deterministic):
    space = parse_parameters(f'k "" c ({", ".join(map(str, range(size)))})')
    problem = problem_of(space, 2, budget=1000, deterministic=deterministic)
    tuning = tune(method, problem, lambda request: Outcome(cost=float(request.values[0])))
    check_news(tuning)
    assert tuning.elites[0] == ("0",) and len(tuning.runs) < 200
    assert "configuration" in tuning.ending and "budget" not in tuning.ending


def test_a_wholly_forbidden_space_is_refused(method):
    space = parse_parameters('x "" r (0, 1)\ny "" r (0, 1)\n[forbidden]\nx + y >= 0')
    with pytest.raises(InputError, match="forbidden"):
        tune(method, problem_of(space, budget=100))


def test_initial_configurations_run_first_and_can_win(method):
    needle = SPACE.from_unit([0.77, 0.2, 0.1, 0.5, 0.5, 0.5, 0.5])
    initial = (SPACE.from_unit([0.5] * 7), needle)
    problem = problem_of(budget=300, initial=initial)
    tuning = tune(method, problem, lambda r: Outcome(cost=0.1) if r.values == needle else noisy(r))
    assert tuple(request.values for request in tuning.runs[:2]) == initial
    assert tuning.elites[0] == needle


@pytest.mark.parametrize("more", [0, 1, 4, 20, 200])
@pytest.mark.parametrize("rescored", [False, True])
def test_a_later_stage_counts_its_history(method, more, rescored):
    first = tune(method, problem_of(budget=150))
    second = tune(method, first.continued(rescored, budget=len(first.runs) + more))
    assert more // 2 * (more > 20) <= len(second.runs) <= more
    if second.of(RaceEnded) or rescored:
        check_news(second)
        assert loss(second.elites[0]) < loss(first.elites[0]) + 0.2


def test_a_new_metric_overturns_the_elites(method):
    first = tune(method, problem_of(budget=200))
    second = tune(method, first.continued(True, budget=350, metric=ReportedCost(maximise=True)))
    check_news(second)
    assert loss(second.elites[0]) > 1.5


def test_an_evaluator_judges_finished_runs_one_at_a_time(method):
    def target(request):
        return noisy(request._replace(alive=())) if request.alive else Outcome(time=1.0)

    tuning = tune(method, problem_of(budget=300, evaluator=True), target)
    check_news(tuning)
    made = set()
    for request in tuning.of(Request):
        assert all((values, request.entry) in made for values in request.alive)
        made.add(request[:2])
    assert loss(tuning.elites[0]) < GOOD and len(tuning.runs) <= 300


@pytest.mark.parametrize("seconds", [3, 60, 2500])
@pytest.mark.parametrize(
    ("bound", "capping"),
    [(None, None), (100, None), (100, Capping()), (100, Capping(bound_type="instance"))],
)
def test_a_time_budget_is_kept(method, seconds, bound, capping):
    problem = problem_of(time_budget=seconds, bound=bound, capping=capping, bound_digits=2)
    tuning = tune(method, problem, timed)
    check_news(tuning)
    assert tuning.elites and all((run.bound or 0) <= (bound or inf) for run in tuning.runs)
    spent = sum(outcome.time for _, outcome in tuning.history)
    if bound or seconds > 1000:  # Without a bound, nothing stops one long run.
        assert spent <= seconds + 1e-9
    if seconds > 1000:
        assert spent > 0.8 * seconds and loss(tuning.elites[0]) < GOOD
        assert (len({run.bound for run in tuning.runs}) > 5) == bool(capping)
